import json

import pytest

from reconciler.core.finding import Finding, Place
from reconciler.core.resource import Origin
from reconciler.manifests.locate import locate

TEXT = """\
---
---
kind: A
base: &base
  mtu: 1500
spec:
  <<: *base
  née: "é"
  empty:
  pools:
    - network: x
    - y
  copy: *base
"""


def place(text, path, document=0, file="a.yaml", within=(), **fields):
    finding = Finding("schema/x", "wrong", Origin(file, document, within), path=path, **fields)
    return locate([finding], lambda _: text.encode())[0].place


@pytest.mark.parametrize(
    ("path", "span"),
    [
        ((), (3, 1, 4)),
        (("missing",), (3, 1, 4)),
        (("spec", "née"), (8, 8, 3)),
        (("spec", "empty"), (9, 3, 5)),
        (("spec", "missing", "deeper"), (6, 1, 4)),
        (("spec", "pools"), (10, 3, 5)),
        (("spec", "pools", 0), (11, 7, 7)),
        (("spec", "pools", 1), (12, 7, 1)),
        (("spec", "mtu"), (5, 8, 4)),
        (("spec", "copy", "mtu"), (5, 8, 4)),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_path_leads_to_where_the_field_was_written(path, span, newline):
    assert place(TEXT.replace("\n", newline), path, 1) == (*span, TEXT.splitlines()[span[0] - 1])


def test_key_can_be_asked_for():
    assert place(TEXT, ("spec", "née"), 1, at_key=True)[:3] == (8, 3, 3)


def test_item_of_a_list_is_found_behind_a_broken_document():
    text = "a: [\n---\nkind: List\nitems:\n- kind: A\n"
    assert place(text, ("kind",), 1, within=("items", 0))[:2] == (5, 9)


def test_long_line_is_located_but_not_kept():
    text = json.dumps({"a": "x" * 1000, "b": 12})
    assert place(text, ("b",), file="a.json") == Place(1, text.index("12") + 1, 2, "")


@pytest.mark.parametrize("text", ["", "a: [", "a: 1"])
def test_file_that_has_changed_gives_its_first_line(text):
    assert place(text, ("a",), 3) == place("a: [", ("a",)) == Place(1, 1)


@pytest.mark.parametrize(
    ("text", "path"),
    [
        ("kind: Secret\ndata:\n  a: hunter2", ("data", "a")),
        ("spec: {rootPass: hunter2, size: 1}", ("spec", "size")),
        ("rootPass:\n  hunter2", ("rootPass",)),
        ("a: &a hunter2\nrootPass: *a", ("a",)),
        ("size: 1 # rootPass: hunter2", ("size",)),
        ("items: [{kind: A}, {data: {a: hunter2},\n  kind: Secret}]", ("items", 0)),
    ],
)
def test_line_with_a_secret_is_not_kept(text, path):
    assert place(text, path).text == ""


def test_line_beside_a_secret_is_kept():
    assert place("password: hunter2\nsize: 1", ("size",)).text == "size: 1"


def test_findings_are_sorted_and_related_and_each_file_is_read_once():
    files = {"a.yaml": b"x: 1\nz: 2", "b.yaml": b"\nx: 1"}
    findings = [
        Finding("a/a", "twice", Origin("b.yaml"), related=Origin("a.yaml", 0, ("z",))),
        Finding("a/a", "second", Origin("a.yaml"), path=("z",)),
        Finding("a/a", "first", Origin("a.yaml"), place=Place(1, 2)),
    ]
    messages = [finding.message for finding in locate(findings, files.pop)]
    assert messages == ["first", "second", "twice (see a.yaml:2:4)"]
