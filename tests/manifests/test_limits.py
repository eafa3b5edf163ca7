import pytest

from reconciler.manifests.limits import MAX_DEPTH, MAX_FILE_BYTES
from reconciler.manifests.parse import parse


def rules(text, file="a.yaml"):
    return [finding.rule for finding in parse(file, text.encode()).findings]


def nested(depth, inside=""):
    return "[" * depth + inside + "]" * depth


def doubling(times):
    return "- &a0 [x]\n" + "".join(f"- &a{n + 1} [*a{n}, *a{n}]\n" for n in range(times))


def test_oversized_file_is_refused():
    assert rules("#" * (MAX_FILE_BYTES + 1)) == ["yaml/limit"]


@pytest.mark.parametrize("file", ["a.yaml", "a.json"])
def test_nesting_is_allowed_up_to_the_limit_and_no_further(file):
    assert rules(nested(MAX_DEPTH), file) == []
    assert rules(nested(MAX_DEPTH + 1), file) == ["yaml/limit"]
    assert rules(nested(100_000), file) == ["yaml/limit"]


def test_nesting_counts_through_aliases():
    assert rules(f"- &a {nested(50)}\n- {nested(49, '*a')}") == []
    assert rules(f"- &a {nested(50)}\n- {nested(50, '*a')}") == ["yaml/limit"]


def test_alias_bomb_is_refused():
    assert rules(doubling(60)) == ["yaml/limit"]


def test_small_bombs_share_one_budget():
    assert rules(doubling(12)) == []
    assert rules("---\n".join([doubling(12)] * 100)) == ["yaml/limit"]


def test_long_text_cannot_be_repeated_without_end():
    assert rules(f"- &a {'x' * 100_000}\n" + "- *a\n" * 100) == ["yaml/limit"]


def test_recursive_alias_is_refused():
    assert rules("a: &a [*a]") == ["yaml/limit"]


def test_ordinary_aliases_are_allowed_in_any_number_of_documents():
    labels = ", ".join(f"k{n}: v" for n in range(10))
    assert rules(f"---\na: &l {{{labels}}}\nb: [*l, *l, *l, *l]\n" * 3_000) == []
