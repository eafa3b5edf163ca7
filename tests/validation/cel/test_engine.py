import json
import re
import sys

import pytest

from reconciler.validation.cel.engine import CelError, Environment
from tests.shared import shared

ENVIRONMENT = Environment(["object"])


def holds(source, value=None):
    return ENVIRONMENT.compile(source).holds(ENVIRONMENT.activate({"object": value}))


def test_address_functions_give_the_recorded_results():
    lines = shared("conformance/expressions.jsonl").read_text().splitlines()
    pattern = re.compile(r"\b(ip|cidr|isIP|isCIDR)\b")
    cases = [case for case in map(json.loads, lines) if pattern.search(case["expression"])]
    assert cases
    for case in cases:
        assert json.dumps(holds(case["expression"])) == case["result"], case


@pytest.mark.parametrize(
    "source",
    [
        "!isIP('::ffff:10.0.0.1') && !isIP(' 10.0.0.1') && !isIP('') && isIP('::')",
        "!isCIDR('10.0.0.0/024') && !isCIDR('10.0.0.0/255.0.0.0') && !isCIDR('10.0.0.0/33')",
        "ip('FD00:0::1') == ip('fd00::1') && ip.isCanonical('fd00::1')",
        "ip('ff12::1').isLinkLocalMulticast() && !ip('224.0.1.1').isLinkLocalMulticast()",
        "ip('127.9.9.9').isLoopback() && !ip('255.255.255.255').isGlobalUnicast()",
        "cidr('10.0.0.9/24') != cidr('10.0.0.0/24') && cidr('10.0.0.9/24').containsIP('10.0.0.1')",
        "cidr('10.0.0.9/24').masked() == cidr('10.0.0.0/24') && cidr('::/0').prefixLength() == 0",
        "!cidr('10.0.0.0/24').containsCIDR(cidr('10.0.0.0/23'))",
        "!cidr('::/0').containsIP('10.0.0.1') && !cidr('::/0').containsCIDR('10.0.0.0/8')",
        "2 < 2.5",
    ],
)
def test_expression_holds_as_in_kubernetes(source):
    assert holds(source)


@pytest.mark.parametrize(
    "source",
    [
        "ip('10.0.0').family() == 4",
        "ip.isCanonical('nope')",
        "cidr('10.0.0.0/8').containsIP('nope')",
        "cidr('10.0.0.0/8').family() == 4",
        "isIP(dyn(optional.of('10.0.0.1')))",
        "true || 2 < 2.5 && nope",
    ],
)
def test_misuse_is_an_error(source):
    with pytest.raises(CelError):
        holds(source)


@pytest.mark.parametrize("text", ["a\0b", "a\ud800b"])
def test_strings_reach_the_engine_whole(text):
    assert holds("size(object.items[0]) == 3", {"items": [text]})


def test_evaluation_keeps_the_reference_count_of_none():
    def evaluate():
        assert holds("object.a == null", {"a": None})
        with pytest.raises(CelError, match="not bool"):
            holds("object.a", {"a": None})

    evaluate()
    before = sys.getrefcount(None)
    for _ in range(1000):
        evaluate()
    assert sys.getrefcount(None) > before - 500
