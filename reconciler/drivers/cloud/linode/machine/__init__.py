"""LinodeMachine: an instance that is made unbooted, fitted out, and only then booted."""

from reconciler.drivers.cloud.linode.machine.attachment import Attachment
from reconciler.drivers.cloud.linode.machine.boot import Boot
from reconciler.drivers.cloud.linode.machine.disks import DataDisk, RootDisk
from reconciler.drivers.cloud.linode.machine.expansion import expand
from reconciler.drivers.cloud.linode.machine.instance import Instance
from reconciler.drivers.cloud.linode.machine.profile import Profile
from reconciler.drivers.cloud.linode.machine.status import status

TYPES = (Instance(), RootDisk(), DataDisk(), Profile(), Attachment(), Boot())
EXPANDERS = {"LinodeMachine": expand}
STATUSES = {"LinodeMachine": status}
