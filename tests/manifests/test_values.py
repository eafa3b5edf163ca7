import pytest

from reconciler.manifests.parse import parse, parse_values


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("{<<: {a: 1, b: 1}, a: 2}", {"a": 2, "b": 1}),
        ("{a: 2, <<: {a: 1}}", {"a": 2}),
        ("{<<: [{a: 1}, {a: 2, b: 2}]}", {"a": 1, "b": 2}),
        ("{<<: {a: 1}, <<: {b: 2}}", {"a": 1, "b": 2}),
        ("{'<<': 1}", {"<<": 1}),
        ("[&m {a: 1}, {<<: *m}]", [{"a": 1}, {"a": 1}]),
        ("[&x 1, &x 2, *x]", [1, 2, 2]),
        ("[{&k a: 1}, {*k : *k}]", [{"a": 1}, {"a": "a"}]),
    ],
)
def test_aliases_and_merge_keys_are_resolved(text, value):
    assert parse_values("a.yaml", text.encode()) == ([value], [])


@pytest.mark.parametrize(
    ("text", "rule", "line", "column"),
    [("a: &x 1\n---\nb: *x", "yaml/alias", 3, 4), ("a:\n  <<: 1", "yaml/merge", 2, 3)],
)
def test_bad_alias_or_merge_is_pointed_at(text, rule, line, column):
    [finding] = parse_values("a.yaml", text.encode())[1]
    assert (finding.rule, *finding.place[:2]) == (rule, line, column)


@pytest.mark.parametrize("field", ["a:", "a: [~]", "a: {b: null}", "a: &x", "a: !!null ''"])
def test_every_null_is_announced(field):
    assert parse("a.yaml", f"kind: A\n{field}".encode()).documents[0].has_nulls


def test_document_without_nulls_says_so():
    assert not parse("a.yaml", b"kind: A\na: ['null', '']").documents[0].has_nulls
