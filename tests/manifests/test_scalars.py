import json

import pytest

from reconciler.manifests.parse import parse_values
from reconciler.manifests.scalars import Memo
from tests.shared import shared


def read(text):
    """Return the value as JSON, which tells 1 from 1.0 and true, or the rule that refuses it."""
    values, findings = parse_values("a.yaml", f"value: {text}\n".encode())
    return findings[0].rule if findings else json.dumps(values[0]["value"], sort_keys=True)


def test_values_read_as_the_api_server_read_them():
    for line in shared("conformance/yaml-scalars.jsonl").read_text().splitlines():
        case = json.loads(line)
        if case.get("error"):
            assert read(case["yaml"]).startswith("yaml/"), case
        else:
            assert read(case["yaml"]) == json.dumps(case["value"], sort_keys=True), case


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("YES", True),
        ("Off", False),
        ("", None),
        ("010", 8),
        ("08", 8),
        ("-0X1f", -31),
        ("0b-11", -3),
        ("1__0", 10),
        ("2.", 2),
        ("-0.0", 0),
        (".2_5", 0.25),
        ("1.2345678901234567e18", 1234567890123456800),
        ("9223372036854775807", 2**63 - 1),
        ("9223372036854775808", 2.0**63),
        ("0xFFFFFFFFFFFFFFFF", 2.0**64),
        ("1e19", 1e19),
        ('!!int "12"', 12),
        ("!!float 3", 3),
        ("!!binary aGk=", "hi"),
        ("!!binary 4oI=", "\ufffd\ufffd"),
        ("!Ref 12", "12"),
        ("! 12", "12"),
    ],
)
def test_scalar_takes_the_type_that_go_gives_it(text, value):
    assert read(text) == json.dumps(value)


@pytest.mark.parametrize(
    "text", ["yEs", "0x", "0o8", "._5", "_1", "1e999", "inf", "<<", "0x1p2", "10:20:30", "\u0661"]
)
def test_near_miss_stays_text(text):
    assert read(text) == json.dumps(text)


def test_very_long_digits_stay_text():
    assert read("7" * 50_000) == json.dumps("7" * 50_000)


@pytest.mark.parametrize(
    "text", [".inf", "-.INF", ".NaN", "!!int 1.5", "!!bool 1", "!!null x", "!!binary aGk"]
)
def test_value_that_json_or_its_tag_cannot_hold_is_refused(text):
    assert read(text) == "yaml/value"


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("on", "true"),
        ("0x10", "16"),
        ("1.0", "1"),
        ("1e6", "1e+06"),
        ("3.14159265358979", "3.1415927"),
        ("1e40", ".inf"),
        ("'010'", "010"),
    ],
)
def test_key_becomes_a_string(text, key):
    assert read(f"{{{text}: 0}}") == json.dumps({key: 0})


@pytest.mark.parametrize("text", ["~", "[a]"])
def test_key_with_no_spelling_in_json_is_refused(text):
    assert read(f"{{{text}: 0}}") == "yaml/key"


def test_memo_stays_bounded():
    memo = Memo(int)
    assert [memo[str(number)] for number in range(50_000)] == list(range(50_000))
    assert len(memo) <= 20_000
