"""Two bonds or bridges of one node cannot have one name."""

from collections.abc import Iterable, Iterator

from reconciler.core.finding import Finding
from reconciler.core.resource import NETWORK_GROUP, FieldPath, Resource


def check_link_names(sound: Iterable[Resource]) -> Iterator[Finding]:
    owners: dict[tuple[str, str], tuple[Resource, FieldPath]] = {}
    interfaces = (each for each in sound if each.key[:2] == (NETWORK_GROUP, "NodeNetworkInterface"))
    for interface in sorted(interfaces, key=lambda each: each.key):
        spec = interface.body.get("spec", {})
        for block in {"bond", "bridge"} & spec.keys():
            name, path = spec[block][f"{block}Name"], ("spec", block, f"{block}Name")
            owner, place = owners.setdefault((spec["nodeName"], name), (interface, path))
            if owner is not interface:
                message = f"{name} on {spec['nodeName']} is already the name of {owner.key}"
                finding = Finding.on(
                    interface, "conflict/link-name", path, message, "Choose another."
                )
                yield finding.beside(owner, place)
