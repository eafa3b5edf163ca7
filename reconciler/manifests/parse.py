"""Turns the bytes of a file into documents, as Kubernetes would read them."""

import re
from typing import TYPE_CHECKING, NamedTuple, TypeGuard

from yaml import YAMLError

from reconciler.core.finding import Finding, Place
from reconciler.core.resource import Body, Document, Origin
from reconciler.manifests.limits import MAX_FILE_BYTES, AliasBudget, too_large
from reconciler.manifests.overlooked import overlooked
from reconciler.manifests.problem import UnreadableError
from reconciler.manifests.text import UTF16_MARKS, decode, documents
from reconciler.manifests.values import Builder, open_document

if TYPE_CHECKING:
    from reconciler.manifests.diagnosis import Diagnosis

_LIST_FIELDS = {"apiVersion", "kind", "metadata", "items"}
_BOUNDARY = re.compile(rb"\n---[ \t\r\n]")
_CONTENT = re.compile(rb"^(?:\xef\xbb\xbf)?+[ \t]*+[^\s#]", re.MULTILINE)


class Parsed(NamedTuple):
    documents: list[Document]
    skipped: int
    """Documents with neither an apiVersion nor a kind. Empty ones are not counted."""
    findings: list[Finding]
    count: int = 0  # type: ignore[assignment]
    """Every YAML document seen, empty and broken ones too."""


class _Value(NamedTuple):
    """A document of any shape. The content is None if it is empty or broken."""

    content: object
    has_nulls: bool


def parse(file: str, data: bytes) -> Parsed:
    """Return the documents that have an apiVersion or a kind, with each List expanded."""
    values, findings = _read(file, data)
    found: list[Document] = []
    skipped = 0
    for number, (content, has_nulls) in enumerate(values):
        if _is_manifest(content):
            skipped += _expand(Document(content, Origin(file, number), has_nulls), found, findings)
        elif content is None:
            continue
        elif finding := overlooked(content, Origin(file, number)):
            findings.append(finding)
        else:
            skipped += 1
    if any(finding.place is None for finding in findings):
        from reconciler.manifests.locate import locate

        findings = locate(findings, lambda _: data)
    return Parsed(found, skipped, findings, len(values))


def parse_values(file: str, data: bytes) -> tuple[list[object], list[Finding]]:
    """Return the value of every document that is neither empty nor broken."""
    values, findings = _read(file, data)
    return [value.content for value in values if value.content is not None], findings


def split(data: bytes, pieces: int) -> list[bytes]:
    """Cut YAML between documents into at most this many pieces, each of which parses alone."""
    has_directives = b"%YAML" in data or b"%TAG" in data
    content = _CONTENT.search(data)
    if has_directives or not content or data.startswith(UTF16_MARKS) or len(data) > MAX_FILE_BYTES:
        return [data]
    starts = [0]
    for piece in range(1, pieces):
        boundary = _BOUNDARY.search(
            data, max(len(data) * piece // pieces, starts[-1], content.end())
        )
        if not boundary:
            break
        starts.append(boundary.start() + 1)
    return [data[start:end] for start, end in zip(starts, [*starts[1:], len(data)], strict=True)]


def _read(file: str, data: bytes) -> tuple[list[_Value], list[Finding]]:
    if len(data) > MAX_FILE_BYTES:
        return [], [_refusal(file, too_large())]
    try:
        text = decode(data)
    except UnicodeDecodeError:
        problem = UnreadableError("encoding", "the UTF-16 is damaged", "Save the file as UTF-8.")
        return [], [_refusal(file, problem)]
    return _read_text(file, text)


def _read_text(file: str, text: str) -> tuple[list[_Value], list[Finding]]:
    values: list[_Value] = []
    findings: list[Finding] = []
    budget = AliasBudget(len(text))
    diagnosis = None
    for number, (offset, source) in enumerate(documents(file, text)):
        try:
            builder = Builder(open_document(file, source), budget)
            content = builder.build()
            if builder.lost_text and _is_manifest(content):
                raise builder.lost_text
            if not builder.has_duplicates:
                values.append(_Value(content, builder.has_nulls))
                continue
            diagnosis = diagnosis or _diagnose(file, text)
            findings += diagnosis.duplicates(number, offset, source)
        except (UnreadableError, YAMLError, ValueError) as error:
            diagnosis = diagnosis or _diagnose(file, text)
            findings.append(diagnosis.failure(error, number, offset, source))
        values.append(_Value(None, True))
        if findings[-1].rule == "yaml/limit":
            break
    return values, findings


def _diagnose(file: str, text: str) -> "Diagnosis":
    """Clean files never pay for this import."""
    from reconciler.manifests.diagnosis import Diagnosis

    return Diagnosis(file, text)


def _refusal(file: str, problem: UnreadableError) -> Finding:
    return Finding(
        problem.rule, problem.message, Origin(file), hint=problem.hint, place=Place(1, 1)
    )


def _is_manifest(content: object) -> TypeGuard[Body]:
    return isinstance(content, dict) and ("apiVersion" in content or "kind" in content)


def _expand(document: Document, found: list[Document], findings: list[Finding]) -> int:
    """Add a document, or the items of a List, to those found. Return how many were skipped."""
    body, origin, has_nulls = document
    kind, items = body.get("kind"), body.get("items")
    if kind == "List" and not isinstance(items, list):
        if items is not None or not body.keys() <= _LIST_FIELDS:
            message, hint = (
                "a List needs a list of items",
                "Put each resource under items, after a dash.",
            )
            findings.append(Finding("yaml/list", message, origin, path=("items",), hint=hint))
        return 0
    if not (isinstance(items, list) and isinstance(kind, str) and kind.endswith("List")):
        found.append(document)
        return 0
    if not body.keys() <= _LIST_FIELDS:
        message = f"a {kind} has only apiVersion, kind, metadata and items"
        findings.append(Finding("yaml/list", message, origin, hint="Move the rest into an item."))
    inherited = {} if kind == "List" else _item_type(body)
    skipped = 0
    for index, item in enumerate(items):
        item_origin = origin._replace(path=(*origin.path, "items", index))
        if not isinstance(item, dict):
            message, hint = (
                f"item {index} of the List is not a mapping",
                "Write a whole resource, or remove the item.",
            )
            findings.append(Finding("yaml/list", message, item_origin, hint=hint))
        elif _is_manifest(item := inherited | item):
            skipped += _expand(Document(item, item_origin, has_nulls), found, findings)
        else:
            skipped += 1
    return skipped


def _item_type(typed_list: Body) -> Body:
    """Return the apiVersion and kind that the items of, say, a LinodeMachineList may leave out."""
    version = {"apiVersion": typed_list["apiVersion"]} if "apiVersion" in typed_list else {}
    return version | {"kind": typed_list["kind"].removesuffix("List")}
