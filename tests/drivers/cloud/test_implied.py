import json

from reconciler.core.resource import LINODE_GROUP
from reconciler.drivers.cloud.implied import IMPLIED_STATUSES
from reconciler.manifests.reader import Reader
from reconciler.manifests.sources import Contents
from reconciler.revision import Revision


def manifest(api_version, kind, name, **spec):
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, "spec": spec}


def statuses(group, kind, *manifests):
    files = {f"{at}.json": json.dumps(each).encode() for at, each in enumerate(manifests)}
    resources = Revision.load(Contents(files), Reader()).resources
    return {key.name: status for key, status in IMPLIED_STATUSES[group, kind](resources).items()}


def test_class_lists_the_groups_that_use_it():
    def group(name, kind):
        order = {"classReference": {"kind": kind, "name": "small"}}
        return manifest("deckhouse.io/v1", "NodeGroup", name, cloudInstances=order)

    kind = "YandexInstanceClass"
    classes = [manifest("deckhouse.io/v1", kind, name) for name in ("small", "large")]
    groups = [group("web", kind), group("api", kind), group("far", "AWSInstanceClass")]
    assert statuses("deckhouse.io", kind, *classes, *groups) == {
        "small": {"nodeGroupConsumers": ["api", "web"]},
        "large": {"nodeGroupConsumers": []},
    }


def test_provider_config_counts_those_that_use_it_by_default_too():
    group = "ionoscloud.crossplane.io"
    configs = [manifest(f"{group}/v1alpha1", "ProviderConfig", name) for name in ("default", "b")]
    blocks = [manifest(f"compute.{group}/v1alpha1", "IPBlock", name) for name in ("one", "two")]
    assert statuses(group, "ProviderConfig", *configs, *blocks) == {
        "default": {"users": 2},
        "b": {"users": 0},
    }


def test_machine_template_shows_what_it_passes_on():
    kind, passed = "LinodeMachineTemplate", {"tags": ["web"], "firewallID": 7}
    template = manifest(f"{LINODE_GROUP}/v1alpha2", kind, "web", template={"spec": passed})
    assert statuses(LINODE_GROUP, kind, template) == {"web": passed}
