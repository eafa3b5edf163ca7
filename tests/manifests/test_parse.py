import json
import random

import pytest

from reconciler.core.resource import Origin
from reconciler.manifests.parse import parse, parse_values, split

CLEAN = "kind: A\ntext: |\n  café\n  two\n---\nkind: B\n"


def bodies(data, file="a.yaml"):
    parsed = parse(file, data)
    assert parsed.findings == []
    return [document.body for document in parsed.documents]


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        f"\ufeff{CLEAN}".encode("utf-16-be"),
        CLEAN.replace("---\n", "---\n\ufeff").encode(),
        CLEAN.replace("---", "...\n--- # next").encode(),
        CLEAN.replace("---", "...\n%YAML 1.1\n# next\n---").encode(),
        f"# top\n\n%YAML 1.1\n---\n---\n{CLEAN}---\n# end".encode(),
    ],
)
def test_file_reads_the_same_however_it_was_saved(data):
    assert bodies(data) == [{"kind": "A", "text": "café\ntwo\n"}, {"kind": "B"}]


@pytest.mark.parametrize(("file", "data"), [("a.yaml", b""), ("a.yml", b"# x"), ("a.json", b"\n")])
def test_blank_file_holds_nothing(file, data):
    assert parse(file, data) == ([], 0, [], 0)


def test_other_documents_are_skipped_and_empty_ones_only_numbered():
    parsed = parse("a.yaml", b"# top\n---\n---\na: 1\n--- [1]\n--- text\n---\napiVersion: v1\n")
    assert [document.origin for document in parsed.documents] == [Origin("a.yaml", 4)]
    assert (parsed.skipped, parsed.count) == (3, 5)


def test_values_need_no_kind():
    assert parse_values("a.yaml", b"a: 1\n---\n--- [2]") == ([{"a": 1}, [2]], [])


def test_list_is_expanded_and_each_item_knows_its_path():
    parsed = parse("a.yaml", b"kind: List\nitems: [{kind: List, items: [{kind: A}]}, {a: 1}, 3]")
    assert [document.origin.path for document in parsed.documents] == [("items", 0, "items", 0)]
    assert [(finding.rule, finding.place[:2]) for finding in parsed.findings] == [
        ("yaml/list", (2, 51))
    ]
    assert parsed.skipped == 1


def test_items_of_a_typed_list_inherit_its_type():
    assert bodies(b"apiVersion: v1\nkind: AList\nitems: [{}, {kind: B}]") == [
        {"apiVersion": "v1", "kind": "A"},
        {"apiVersion": "v1", "kind": "B"},
    ]


def test_kind_that_only_ends_in_list_is_a_document():
    assert bodies(b"kind: AllowList\nspec: {}") == [{"kind": "AllowList", "spec": {}}]


def test_list_with_misspelt_items_does_not_pass_for_empty():
    assert parse("a.yaml", b"kind: List\nitem: [{kind: A}]").findings[0].rule == "yaml/list"


def test_every_duplicate_key_names_both_lines():
    parsed = parse("a.yaml", b"kind: A\nyes: 1\ntrue: 2\n---\nkind: B\nb:\n  c: 1\n  c: 2\n")
    assert parsed.documents == []
    assert [finding.message for finding in parsed.findings] == [
        'duplicate key "true" on line 3, first written on line 2',
        'duplicate key "c" on line 8, first written on line 7',
    ]


@pytest.mark.parametrize(
    ("broken", "line", "words"),
    [
        (b"a:\n\tb: 1", 4, "tab"),
        (b"<<<<<<< HEAD\na: 1\n=======\na: 2\n>>>>>>> theirs", 3, "Git conflict"),
        (b"```yaml\na: 1\n```", 3, "Markdown"),
        (b"a:\xc2\xa01\nb: 2", 3, "no-break space"),
        (b"a: {{ .Values.a }}", 3, "template"),
        (b"a: 1\nb: caf\xe9", 4, "0xE9"),
        (b"a: \xc3\xa9\xc3\xa9\xc3\xa9\nb: \x1b", 4, "U+001B"),
        (b"a: 'open\nb: 1", 3, "Close the quotes"),
        (b"a: 1\nb:2\nc: 3", 4, "space after the colon"),
        (b'a: "\\ud800"', 3, "escape"),
    ],
)
def test_broken_document_is_explained_and_its_neighbours_are_read(broken, line, words):
    parsed = parse("a.yaml", b"kind: A\n---\n" + broken + b"\n---\nkind: B\n")
    [finding] = parsed.findings
    assert finding.place.line == line
    assert words in finding.message + finding.hint
    assert [document.origin.document for document in parsed.documents] == [0, 2]


def test_truncated_utf16_is_a_finding():
    assert parse("a.yaml", CLEAN.encode("utf-16")[:-1]).findings[0].rule == "yaml/encoding"


@pytest.mark.parametrize("clue", ["kind: Secret", "rootPass: x"])
@pytest.mark.parametrize(
    "line",
    ["a: *hunter2", "a: !!int hunter2", "a: hunter2: x", "kind: List\nitems: [hunter2]"],
)
def test_file_with_secrets_is_never_quoted(clue, line):
    [finding] = parse("a.yaml", f"{clue}\n---\n{line}".encode()).findings
    assert "hunter2" not in repr(finding)


@pytest.mark.parametrize("layout", [{"indent": "\t"}, {"separators": (",", "\n:")}, {}])
def test_json_reads_as_json(layout):
    body = {"kind": "A", "k" * 2000: ["😀", "a/b", "\u2028", "yes", 1.5, None], "<<": {"on": {}}}
    assert bodies(json.dumps(body, **layout).replace("/", "\\/").encode(), "a.json") == [body]


def test_json_values_may_follow_one_another():
    assert bodies(b'{"kind": "A"}\n{"kind": 2.0}', "a.json") == [{"kind": "A"}, {"kind": 2}]


def test_half_a_surrogate_pair_never_reaches_a_value():
    assert bodies(rb'{"kind": "\ud83d"}', "a.json") == [{"kind": "\ufffd"}]


@pytest.mark.parametrize(
    ("data", "rule", "column"),
    [
        (b'{"a":1,"a":2}', "yaml/duplicate-key", 8),
        (b'{"a":1 "b":2}', "yaml/syntax", 8),
        (b'{"a":NaN}', "yaml/value", 6),
        (b'{"a":' + b"1" * 5000 + b"}", "yaml/value", 6),
        (b'{"a":"\xe9"}', "yaml/encoding", 7),
    ],
    ids=["duplicate", "comma", "nan", "digits", "latin-1"],
)
def test_mistake_in_json_is_pointed_at(data, rule, column):
    [finding] = parse("a.json", data).findings
    assert (finding.rule, finding.place.column) == (rule, column)


def test_split_gives_even_pieces():
    pieces = split(b"---\nkind: A\n" * 400, 4)
    assert [len(bodies(piece)) for piece in pieces] == pytest.approx([100] * 4, abs=1)


@pytest.mark.parametrize(
    "data", [CLEAN.encode("utf-16"), f"%YAML 1.1\n---\n{CLEAN}".encode(), b'{"a":\n1}']
)
def test_split_leaves_whole_what_it_cannot_cut_safely(data):
    assert split(data, 4) == [data]


def test_any_input_reads_the_same_in_pieces_or_gives_placed_findings():
    words = b'kind: A\n|a|: |\n|\n|  |- |\n---\n|...|&a |*a |<<: |{|}|[|]|"|#|\t|\r|\xe9|\xc2\x85'
    chance = random.Random(1)
    for _ in range(3000):
        data = b"".join(chance.choices(words.split(b"|"), k=8))
        whole = parse("a.yaml", data)
        assert all(finding.place for finding in whole.findings), data
        pieces = [parse("a.yaml", piece) for piece in split(data, 3)]
        if not any(piece.findings for piece in pieces):
            assert sum(piece.count for piece in pieces) == whole.count, data
            in_pieces = [document.body for piece in pieces for document in piece.documents]
            assert in_pieces == bodies(data), data


RESOURCE = {"apiVersion": "v1", "kind": "A", "metadata": {"name": "\U0001f600"}}


@pytest.mark.parametrize("file", ["a.json", "A.JSON", "a.yaml", "<stdin>"])
@pytest.mark.parametrize("count", [1, 3])
def test_json_reads_the_same_under_any_name(file, count):
    assert bodies(f"{json.dumps(RESOURCE)}\n".encode() * count, file) == [RESOURCE] * count


def test_yaml_that_starts_like_json_is_yaml():
    data = b'{"kind": "A"}\n---\n{kind: "\\u0042"}\n'
    assert bodies(data) == [{"kind": "A"}, {"kind": "B"}]


@pytest.mark.parametrize(
    ("content", "rule"),
    [
        ([RESOURCE], "yaml/list"),
        ({"items": [RESOURCE]}, "yaml/list"),
        ({key.title(): value for key, value in RESOURCE.items()}, "yaml/key"),
        ({f"\u201c{key}\u201d": value for key, value in RESOURCE.items()}, "yaml/key"),
    ],
)
def test_resources_in_a_form_that_kubernetes_refuses_are_not_skipped(content, rule):
    parsed = parse("a.json", json.dumps(content).encode())
    assert ([finding.rule for finding in parsed.findings], parsed.skipped) == ([rule], 0)


@pytest.mark.parametrize(
    "text", ["[]", "items: []", "[{kind: A}]", "{Kind: A, metadata: {}}", "script: [! grep a]"]
)
def test_documents_of_other_tools_are_skipped(text):
    assert parse("a.yaml", text.encode()) == ([], 1, [], 1)


@pytest.mark.parametrize("text", ["! has(a.b)", "!has(a.b)", "!a.b", "!(a == b)", "!a"])
def test_resource_never_loses_a_leading_exclamation_mark(text):
    (finding,) = parse("a.yaml", f"kind: A\nrule: {text}\n".encode()).findings
    assert (finding.rule, finding.place[:2]) == ("yaml/value", (2, 7))


@pytest.mark.parametrize("text", ["!Ref a", "! 'a'", "!!str a"])
def test_tag_that_is_meant_as_one_is_read(text):
    assert bodies(f"kind: A\nb: {text}".encode()) == [{"kind": "A", "b": "a"}]


@pytest.mark.parametrize(
    ("file", "text", "cause"),
    [
        ("a.yaml", "a: 1\n----\nb: 1", "does not separate documents"),
        ("a.yaml", "a: 1\n\u2014\nb: 1", "does not separate documents"),
        ("a.yaml", "a: [*]", "starts with ! or *"),
        ("a.yaml", "a:\n- *.yaml", "starts with ! or *"),
        ("a.yaml", "a: !has(b) || c", "starts with ! or *"),
        ("a.yaml", "a: 'b' in c", "after its closing quote"),
        ("a.json", '{"a": \u201cb\u201d}', "curly quote"),
    ],
)
def test_typing_slip_is_named(file, text, cause):
    (finding,) = parse(file, text.encode()).findings
    assert cause in finding.message
