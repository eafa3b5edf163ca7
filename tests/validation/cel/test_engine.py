import json
import subprocess
import sys

import pytest

from reconciler.validation.cel.engine import CelError, Environment
from reconciler.validation.cel.library import Function
from reconciler.validation.cel.values import bytes_value, duration_value, timestamp_value
from tests.shared import shared

ENVIRONMENT = Environment(["object"])


def holds(source, value=None):
    return ENVIRONMENT.compile(source).holds(ENVIRONMENT.activate({"object": value}))


def outcome(source):
    environment = Environment(["object", "request"])
    values = {"object": {"data": {"a": "1"}}, "request": {"operation": "CREATE"}}
    try:
        return json.dumps(environment.compile(source).holds(environment.activate(values)))
    except CelError:
        return "error"


def test_expressions_give_the_recorded_results():
    lines = shared("conformance/expressions.jsonl").read_text().splitlines()
    recorded = {case["expression"]: case["result"] for case in map(json.loads, lines)}
    assert recorded
    assert {source: outcome(source) for source in recorded} == recorded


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
        "dyn({'a': optional.of(1)}).family() == 4",
        "dyn([{'a': optional.of(1)}]).sum() == 1",
        "dyn([dyn(1), dyn({'a': optional.of(1)})]).max() == 1",
        "{'a': 1}.transformMap(k, v, optional.of(v)).size() == 1",
        "'%s'.format([{'a': optional.of(1)}]) == ''",
        r"isIP('%s'.format([b'\xff']))",
        "internal.sum([{'a': optional.of(1)}], 0) == 1 && [1].sum() == 1",
        "sign(quantity('1e999999999')) == 1",
        "(" * 500 + "[1].sum() == 1" + ")" * 500,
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
        assert holds("'%s'.format([[object.a]]) == '[null]'", {"a": None})
        with pytest.raises(CelError, match="not bool"):
            holds("object.a", {"a": None})

    evaluate()
    before = sys.getrefcount(None)
    for _ in range(5000):
        evaluate()
    assert sys.getrefcount(None) > before - 2500


def test_times_and_bytes_can_sit_anywhere_in_the_data():
    data = [duration_value(-1_500_000_001), timestamp_value(-1, 5), bytes_value(b"a\0b")]
    assert holds("object.a[0] == duration('-1.500000001s')", {"a": data})
    assert holds("object[1] == timestamp('1969-12-31T23:59:59.000000005Z')", data)
    assert holds(r"object[2] == b'a\x00b'", data)


def test_extra_function_may_return_any_json():
    environment = Environment([], [Function("get", (str,), object, {"a": {"b": [None]}}.get)])
    source = "get('a').b[0] == null && get('z') == null"
    assert environment.compile(source).holds(environment.activate({}))


def test_activation_outlives_the_loading_of_a_library():
    environment = Environment(["object"])
    activation = environment.activate({"object": "1Ki"})
    assert environment.compile("quantity(object).asInteger() == 1024").holds(activation)


def test_comments_and_strings_are_not_rewritten():
    assert holds("[1, 2] // .sum(\n .sum() == 3 && '$0.sum()'.substring(0, 2) == '$0'")


def test_only_the_libraries_that_an_expression_names_are_imported():
    script = (
        "import sys; from reconciler.validation.cel.engine import Environment;"
        "Environment([]).compile('isSemver(\"1\")');"
        "print(*(name for name in sys.modules if '.libraries.' in name))"
    )
    output = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert output.split() == ["reconciler.validation.cel.libraries.versions"]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("'é' == \u2018a\u2019", "left single quotation mark"),
        ("1\u00a0== 1", "no-break space"),
        pytest.param("é" + "'\\" * 45_000, "small letter e", id="open strings"),
        ("'é' == nothing", "undeclared reference"),
        pytest.param(f"'{'a' * 100_000}' == ''", "longer than 100,000 characters", id="long"),
    ],
)
def test_source_that_does_not_compile_is_told_the_cause(source, cause):
    with pytest.raises(CelError, match=cause):
        holds(source)
