import re

import pytest

from reconciler.core.finding import Finding, Place
from reconciler.core.resource import Key, Origin
from reconciler.reports.findings import as_json, as_text, printable

FINDING = Finding(
    "schema/range",
    "5000 is above 4094",
    Origin("net/vlan.yaml"),
    Key("example.com", "Network", "web", "front"),
    ("spec", "vlans", 0, "id"),
    hint="Use a lower id.",
    place=Place(12, 9, 4, "    id: 5000"),
)


def test_text_has_a_header_an_excerpt_and_a_hint():
    assert as_text(FINDING).splitlines() == [
        "net/vlan.yaml:12:9: error: 5000 is above 4094 [schema/range]",
        "  12 |     id: 5000",
        "     |         ^^^^",
        "  Use a lower id.",
    ]


def test_header_stands_alone_without_a_line_or_a_hint():
    finding = FINDING._replace(hint="", place=Place(1, 2), severity="warning")
    assert as_text(finding) == "net/vlan.yaml:1:2: warning: 5000 is above 4094 [schema/range]"


@pytest.mark.parametrize(("before", "cells"), [("\t", 4), ("名前", 4), ("e\u0301", 1), ("\x1b", 4)])
def test_carets_stay_under_the_culprit(before, cells):
    finding = FINDING._replace(place=Place(1, len(before) + 1, 2, f"{before}x値"))
    assert as_text(finding).splitlines()[2] == "    | " + " " * cells + "^^^"


def test_colour_changes_no_text():
    coloured = as_text(FINDING, colour=True)
    assert coloured != as_text(FINDING) == re.sub(r"\x1b\[[0-9;]+m", "", coloured)


def test_harmful_characters_are_spelt_out_and_others_kept():
    assert printable("é名\x1b[2J\n\u202e\udce9\x9b") == r"é名\x1b[2J\n\u202e\xe9\x9b"


def test_nothing_from_a_manifest_reaches_the_terminal_raw():
    bad = "\x1b\r"
    finding = Finding(bad, bad, Origin(bad), hint=bad, place=Place(1, 1, 1, bad))
    assert as_text(finding).replace("\n", "").isprintable()


def test_json_joins_the_message_and_the_hint():
    assert as_json(FINDING) == {
        "file": "net/vlan.yaml",
        "line": 12,
        "column": 9,
        "severity": "error",
        "rule": "schema/range",
        "resource": {"kind": "Network", "namespace": "web", "name": "front"},
        "path": "spec.vlans[0].id",
        "message": "5000 is above 4094. Use a lower id.",
    }


def test_json_resource_is_null_when_there_is_none():
    assert as_json(FINDING._replace(resource=None))["resource"] is None
