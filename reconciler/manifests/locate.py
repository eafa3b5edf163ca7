"""Gives findings their lines and columns, by reading again only the documents they are in."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile
from typing import NamedTuple

from yaml import YAMLError

from reconciler.core.finding import Finding, Place
from reconciler.core.parallel import parallel_map, processes_for
from reconciler.core.resource import FieldPath, Origin
from reconciler.manifests.lines import Lines
from reconciler.manifests.outline import Field, Node, Outline
from reconciler.manifests.problem import UnreadableError
from reconciler.manifests.secrecy import holds_root_password, may_hold_secret, names_credential
from reconciler.manifests.text import decode, documents

_LAST_RESORT = Place(1, 1)
_DOCUMENTS_PER_PROCESS = 500


class _Target(NamedTuple):
    origin: Origin
    path: FieldPath = ()
    at_key: bool = False
    malformed: bool = False
    """The file's structure cannot be trusted to tell secrets from other lines."""

    @classmethod
    def of(cls, finding: Finding) -> "_Target":
        return cls(finding.origin, finding.path, finding.at_key, finding.stage == "yaml")


class _Passage(NamedTuple):
    """A document that has findings, with what is known of its whole file."""

    file: str
    lines: Lines
    has_secrets: bool
    offset: int
    source: str
    targets: list[_Target]


def locate(findings: Iterable[Finding], read: Callable[[str], bytes]) -> list[Finding]:
    """Return the findings in reading order, each with a place. No file is read twice."""
    findings = list(findings)
    wanted: dict[str, dict[int, set[_Target]]] = defaultdict(lambda: defaultdict(set))
    for finding in findings:
        for target in _targets(finding):
            wanted[target.origin.file][target.origin.document].add(target)
    passages = [each for file in wanted for each in _passages(file, read, wanted[file])]
    found = parallel_map(_places_in, passages, processes_for(len(passages), _DOCUMENTS_PER_PROCESS))
    places = {
        target: place
        for passage, each in zip(passages, found, strict=True)
        for target, place in zip(passage.targets, each, strict=False)
    }
    return sorted((_placed(finding, places) for finding in findings), key=_reading_order)


def _targets(finding: Finding) -> Iterator[_Target]:
    if finding.place is None:
        yield _Target.of(finding)
    if finding.related:
        yield _Target(finding.related)


def _placed(finding: Finding, places: dict[_Target, Place]) -> Finding:
    place = finding.place or places.get(_Target.of(finding), _LAST_RESORT)
    if finding.is_secret:
        place = place._replace(text="")
    if finding.resource and finding.resource.kind == "Secret":
        # In `{password:hunter2}`, the value is part of the key.
        plain = takewhile(lambda step: not re.search("[:= ]", str(step)), finding.path)
        finding = finding._replace(path=tuple(plain))
    if not finding.related:
        return finding._replace(place=place)
    other = places.get(_Target(finding.related), _LAST_RESORT)
    message = f"{finding.message} (see {finding.related.file}:{other.line}:{other.column})"
    return finding._replace(place=place, message=message, related=None)


def _reading_order(finding: Finding) -> tuple[str, int, int, str]:
    place = finding.where
    return finding.origin.file, place.line, place.column, finding.rule


def _passages(
    file: str, read: Callable[[str], bytes], targets: dict[int, set[_Target]]
) -> Iterator[_Passage]:
    try:
        text = decode(read(file))
    except (OSError, UnicodeDecodeError):
        return
    lines, has_secrets = Lines(text), may_hold_secret(text)
    for number, (offset, source) in enumerate(documents(file, text)):
        if number in targets:
            yield _Passage(file, lines, has_secrets, offset, source, list(targets[number]))


def _places_in(passage: _Passage) -> list[Place]:
    file, lines, has_secrets, offset, source, targets = passage
    try:
        root = Outline(file, source, offset).root
    except (UnreadableError, YAMLError, ValueError):
        return []  # The file has changed since it was judged.
    hidden = _secret_lines(root, lines) if has_secrets else set()
    is_withheld = has_secrets and holds_root_password(source)
    places = []
    for target in targets:
        node = _find(root, target)
        show = not (is_withheld or (has_secrets and target.malformed))
        place = lines.place(node.start, node.end, show=show)
        is_secret = place.line in hidden or (has_secrets and names_credential(place.text))
        places.append(place._replace(text="") if is_secret else place)
    return places


def _find(root: Node, target: _Target) -> Node:
    """Return the value if it is a scalar that was written, and otherwise the nearest key."""
    field = Field(None, root)
    at_key = target.at_key
    for step in (*target.origin.path, *target.path):
        if step not in field.value.children:
            at_key = True
            break
        field = field.value.children[step]
    key, value = field
    is_written_scalar = value.scalar is not None and value.end > value.start
    if key and (at_key or not is_written_scalar):
        return key
    first = next(iter(value.children.values()), None)
    return first.key if first and first.key else value


def _secret_lines(root: Node, lines: Lines) -> set[int]:
    """Return the lines of every Secret and credential, wherever an alias takes them from."""
    hidden: set[int] = set()
    seen: set[tuple[int, bool]] = set()
    pending = [(root, False)]
    while pending:
        node, secret = pending.pop()
        if (id(node), secret) in seen:
            continue
        seen.add((id(node), secret))
        secret = secret or _is_secret(node)
        if secret:
            hidden.update(lines.numbers(node.start, node.end))
        for name, (key, value) in node.children.items():
            pending.append((value, secret or names_credential(str(name))))
            if key and secret:
                pending.append((key, True))
    return hidden


def _is_secret(node: Node) -> bool:
    kind = node.children.get("kind")
    scalar = kind.value.scalar if kind else None
    named = scalar is not None and scalar.value.lower() in ("secret", "secrets", "secretlist")
    return named or "stringData" in node.children
