"""`state.yaml`: what a state follows, and what it made of the latest revision."""

import re
from typing import NamedTuple

import yaml

from reconciler.core.failure import CannotRunError
from reconciler.core.resource import OWN_GROUP

HEAD_FILE = "state.yaml"
FORMAT = 1


class Followed(NamedTuple):
    repository: str
    branch: str
    path: str


class Fault(NamedTuple):
    rule: str
    file: str
    line: int


class Refusal(NamedTuple):
    commit: str
    errors: int
    faults: tuple[Fault, ...]


class Hold(NamedTuple):
    commit: str
    digest: str
    reason: str


class Head(NamedTuple):
    id: str
    source: Followed
    accepted: str | None = None
    refused: Refusal | None = None
    held: Hold | None = None
    approvals: tuple[str, ...] = ()


class _Dumper(yaml.SafeDumper):
    """Also quotes text that only Kubernetes takes for another type, such as `12e345` or `y`."""


_Dumper.add_implicit_resolver("!ambiguous", re.compile(r"[-+.0-9]|[yYnN]$"), None)


def head_fields(head: Head) -> dict[str, object]:
    return {name: _plain(value) for name, value in head._asdict().items() if value}


def write_head(head: Head) -> bytes:
    document = {"apiVersion": f"{OWN_GROUP}/v1alpha1", "kind": "State", "format": FORMAT}
    return yaml.dump(document | head_fields(head), Dumper=_Dumper, sort_keys=False).encode()


def check_format(data: bytes) -> None:
    """Refuse a newer format. Any other damage is for the seal to find."""
    try:
        found = yaml.safe_load(data)["format"]
    except (yaml.YAMLError, KeyError, TypeError, ValueError):
        return
    if isinstance(found, int) and found > FORMAT:
        raise CannotRunError(
            f"the state has format {found}, which is newer than this release's {FORMAT}.\n"
            "Upgrade reconciler. Nothing was changed."
        )


def read_head(data: bytes) -> Head:
    fields = yaml.safe_load(data)
    refused, held = fields.get("refused"), fields.get("held")
    if refused:
        faults = tuple(Fault(**fault) for fault in refused["faults"])
        refused = Refusal(refused["commit"], refused["errors"], faults)
    return Head(
        id=fields["id"],
        source=Followed(**fields["source"]),
        accepted=fields.get("accepted"),
        refused=refused,
        held=Hold(**held) if held else None,
        approvals=tuple(fields.get("approvals", ())),
    )


def _plain(value: object) -> object:
    if isinstance(value, Followed | Fault | Refusal | Hold):
        return {name: _plain(field) for name, field in value._asdict().items()}
    return [_plain(item) for item in value] if isinstance(value, tuple) else value
