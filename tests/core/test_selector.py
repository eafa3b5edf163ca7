import pytest

from reconciler.core.selector import Selector

LABELS = {"tier": "web", "example.com/zone": "a", "empty": ""}


@pytest.mark.parametrize(
    ("text", "matches"),
    [
        ("", True),
        ("tier=web", True),
        ("tier == web , example.com/zone=a", True),
        ("tier=web,example.com/zone=b", False),
        ("tier!=web", False),
        ("other!=web", True),
        ("empty=", True),
        ("tier", True),
        ("!tier", False),
        ("tier in (db, web),!other", True),
        ("tier notin (web)", False),
        ("other notin (web)", True),
    ],
)
def test_selector_matches_as_kubectl_does(text, matches):
    assert Selector.parse(text).matches(LABELS) is matches


@pytest.mark.parametrize("text", ["=web", "tier in web", "a=b c=d", "a,,b"])
def test_malformed_selector_is_refused(text):
    with pytest.raises(ValueError, match="is not like"):
        Selector.parse(text)
