"""The status of the kinds that have no cloud objects. It follows from the manifests alone."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping

from reconciler.core.resource import LINODE_GROUP, Body, Key, Resource
from reconciler.drivers.cloud.kinds import DRIVEN_KINDS

Resources = Mapping[Key, Resource]

_CLASS = ("deckhouse.io", "YandexInstanceClass")
_CONFIG = ("ionoscloud.crossplane.io", "ProviderConfig")
_TEMPLATE = (LINODE_GROUP, "LinodeMachineTemplate")


def _classes(resources: Resources) -> dict[Key, Body]:
    consumers = defaultdict(list)
    for key, spec in _specs(resources, "yandex"):
        named = spec.get("cloudInstances", {}).get("classReference", {})
        consumers[named.get("kind"), named.get("name")].append(key.name)
    return {
        key: {"nodeGroupConsumers": sorted(consumers[key.kind, key.name])}
        for key in resources
        if key[:2] == _CLASS
    }


def _configs(resources: Resources) -> dict[Key, Body]:
    users = Counter(spec["providerConfigRef"]["name"] for _, spec in _specs(resources, "ionos"))
    return {key: {"users": users[key.name]} for key in resources if key[:2] == _CONFIG}


def _templates(resources: Resources) -> dict[Key, Body]:
    def passed_on(template: Resource) -> Body:
        spec = template.body.get("spec", {}).get("template", {}).get("spec", {})
        return {name: spec[name] for name in ("tags", "firewallID") if name in spec}

    return {key: passed_on(each) for key, each in resources.items() if key[:2] == _TEMPLATE}


def _specs(resources: Resources, provider: str) -> Iterator[tuple[Key, Body]]:
    for key, resource in resources.items():
        if DRIVEN_KINDS.get(key[:2]) == provider:
            yield key, resource.body["spec"]


IMPLIED_STATUSES: Mapping[tuple[str, str], Callable[[Resources], dict[Key, Body]]] = {
    _CLASS: _classes,
    _CONFIG: _configs,
    _TEMPLATE: _templates,
}
"""By group and kind: gives the status of every resource of that kind."""
