"""That an instance runs."""

from collections.abc import Sequence

from reconciler.drivers.cloud.calls import BusyError, UncertainError
from reconciler.drivers.cloud.linode.client import Linode
from reconciler.drivers.cloud.linode.machine.part import OFF, Part, instance_of, path_of
from reconciler.drivers.cloud.objects import Found
from reconciler.drivers.cloud.provider import Place, Request


class Boot(Part):
    """Its scope is the addresses that the instance has once it runs, which become its outputs."""

    name = "boot"
    awaits_removal_of = ("disk",)  # which can go only while the instance is off

    def list(self, client: Linode, place: Place) -> Sequence[Found]:
        instance = instance_of(place)
        state = instance.live["state"]
        if state != "running":
            state = client.get(path_of(place))["status"]
        busy = "" if state in ("running", *OFF) else state
        return [Found(instance.id, instance.name, {"state": state}, place.scope, busy=busy)]

    def create(self, client: Linode, request: Request) -> Found | None:
        """A second boot is an error, so after a lost reply the state is read again."""
        try:
            body = {"config_id": int(request.initial["profile"])}
            client.create(f"{path_of(request.place)}/boot", body)
        except UncertainError as error:
            raise BusyError(str(error)) from None
        return None

    def update(self, client: Linode, found: Found, request: Request) -> Found | None:
        return self.create(client, request)
