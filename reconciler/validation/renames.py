"""Reads the annotation that gives a resource's former name."""

from collections.abc import Mapping

from reconciler.core.finding import Finding
from reconciler.core.resource import OWN_GROUP, Key, Resource

RENAMED_FROM = f"{OWN_GROUP}/renamed-from"
RENAMED_FROM_PATH = ("metadata", "annotations", RENAMED_FROM)


def find_renames(resources: Mapping[Key, Resource]) -> tuple[dict[Key, Key], list[Finding]]:
    """Return the new key for each former one."""
    renames: dict[Key, Key] = {}
    findings = []
    claimed = {key: former for key, found in resources.items() if (former := former_key(found))}
    for key, former in sorted(claimed.items()):
        if (
            not former.name
            or "/" in former.namespace
            or bool(former.namespace) != bool(key.namespace)
        ):
            form = "name, or namespace/name" if key.namespace else "name alone"
            message = f"{former.qualified_name!r} is not a name that {key} could have had"
            finding = _finding(resources[key], "policy/renamed-from", message, f"Write the {form}.")
        elif former in resources:
            message = f"{key} says it was renamed from {former}, which still exists"
            hint = "Remove the old resource, or the annotation if the rename is long done."
            finding = _finding(resources[key], "conflict/renamed-from", message, hint)
            finding = finding.beside(resources[former], ("metadata", "name"))
        elif former in renames:
            message = f"{renames[former]} also says it was renamed from {former}"
            finding = _finding(resources[key], "conflict/renamed-from", message, "Only one can be.")
            finding = finding.beside(resources[renames[former]], RENAMED_FROM_PATH)
        else:
            renames[former] = key
            continue
        findings.append(finding)
    return renames, findings


def former_key(resource: Resource) -> Key | None:
    annotations = resource.body["metadata"].get("annotations")
    text = annotations.get(RENAMED_FROM) if isinstance(annotations, dict) else None
    if not isinstance(text, str):
        return None
    namespace, _, name = text.strip().rpartition("/")
    former = resource.key._replace(namespace=namespace or resource.key.namespace, name=name)
    return None if former == resource.key else former


def _finding(resource: Resource, rule: str, message: str, hint: str) -> Finding:
    return Finding.on(resource, rule, RENAMED_FROM_PATH, message, hint)
