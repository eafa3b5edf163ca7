"""Yandex resources for tests of the whole driver."""

from collections import Counter
from copy import deepcopy
from types import MappingProxyType

from yandex.cloud.compute.v1.instance_pb2 import Instance

from reconciler.drivers.cloud import yandex
from tests.simulators.yandex.rules import FOLDER, IMAGE, SUBNETS

ZONES = list(SUBNETS)


def _resource(api_version, kind, name, spec):
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, "spec": spec}


def folder(**spec):
    defaults = {"folderID": FOLDER, "zones": ZONES, "subnets": SUBNETS, "defaultImageID": IMAGE}
    spec = deepcopy(defaults | spec)
    return _resource("reconciler.gitops/v1alpha1", "YandexCloud", "default", spec)


def instance_class(**spec):
    spec = {"cores": 2, "memory": 4096} | spec
    return _resource("deckhouse.io/v1", "YandexInstanceClass", "worker", spec)


def group(replicas=None, **settings):
    reference = {"kind": "YandexInstanceClass", "name": "worker"}
    instances = {"classReference": reference, "minPerZone": 1, "maxPerZone": 3} | settings
    spec = {"nodeType": "CloudEphemeral", "cloudInstances": instances}
    made = _resource("deckhouse.io/v1", "NodeGroup", "worker", spec)
    if replicas is not None:
        made["metadata"]["annotations"] = {"reconciler.gitops/replicas-per-zone": str(replicas)}
    return made


class YandexScenario:
    types = yandex.TYPES
    delicate_writes = ("POST .*/Create$",)
    objects = MappingProxyType(dict.fromkeys(ZONES, 1))
    blocked = ()

    def __init__(self, cloud, secrets_dir, monkeypatch):
        self.cloud = cloud
        self._strangers = [
            cloud.compute.add("worker", ZONES[0], labels={"role": "worker"}).id,
            cloud.compute.add(
                "spot", ZONES[1], status=Instance.STOPPED, scheduling_policy={"preemptible": True}
            ).id,
        ]
        self.resources = [folder(), instance_class(preemptible=True), group()]

    def census(self):
        return Counter(instance.zone_id for instance in self.cloud.instances())

    def strangers(self):
        return [deepcopy(each) for each in self.cloud.instances() if each.id in self._strangers]

    def change(self):
        self.cloud.instances()[-1].status = Instance.STOPPED
        return [folder(), instance_class(preemptible=True, cores=4), group()]

    @staticmethod
    def purpose(request):
        """A create's labels hold a mark, which may be drawn anew for each attempt."""
        return repr(request), request.json.get("instance_id") or request.json["name"]
