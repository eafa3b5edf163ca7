"""The assignments as files: sorted, byte-stable, one for each node."""

from collections.abc import Mapping

from reconciler.allocation.assignments import Assignment, Assignments
from reconciler.allocation.convert import network_key
from reconciler.allocation.spans import parse_address
from reconciler.state.form import Form
from reconciler.state.ledger_files import document_name

ASSIGNMENTS = "status/assignments/"

_ASSIGNMENT = Form(
    """\
---
apiVersion: reconciler.gitops/v1alpha1
kind: AddressAssignment
metadata:
  name: {}
spec:
  ip: {}
  nodeName: "{}"
  ipAddressRef:
    kind: {}
    namespace: "{}"
    name: "{}"
  networkRef:
    kind: {}
    namespace: "{}"
    name: "{}"
""",
    '  release: "{}"\n',
)


def read_assignments(files: Mapping[str, bytes]) -> Assignments:
    documents = (blanks for path, data in files.items() for blanks in _ASSIGNMENT.read(path, data))
    return {found.claim: found for found in map(_assignment, documents)}


def changed_assignment_files(before: Assignments, after: Assignments) -> dict[str, bytes]:
    """Return the files that differ. One that is to go is empty."""
    stale = {found.node for found in {*before.values()} ^ {*after.values()}}
    texts: dict[str, list[str]] = {node: [] for node in stale}
    for found in sorted(found for found in after.values() if found.node in stale):
        texts[found.node].append(_text(found))
    return {f"{ASSIGNMENTS}{node}.yaml": "".join(parts).encode() for node, parts in texts.items()}


def _text(found: Assignment) -> str:
    claim, network, _, node, release = found
    name = document_name(claim)
    return _ASSIGNMENT.fill(name, found.ip, node, *claim[1:], *network[1:], ending=release)


def _assignment(blanks: tuple[str, ...]) -> Assignment:
    _, ip, node, *_, release = blanks
    claim, network = network_key(*blanks[3:6]), network_key(*blanks[6:9])
    return Assignment(claim, network, parse_address(ip), node, release or None)
