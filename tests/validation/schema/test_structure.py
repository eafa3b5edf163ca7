"""Corners of structural schemas. The verdicts are those of kube-apiserver 1.34."""

import pytest

from reconciler.core.resource import Key, Origin, Resource
from reconciler.validation.schema.formats import FORMATS
from reconciler.validation.schema.structure import Schema

STRING = {"type": "string"}
SHORT = {"type": "string", "maxLength": 1}
BY_NAME = {
    "type": "array",
    "x-kubernetes-list-type": "map",
    "x-kubernetes-list-map-keys": ["name"],
    "items": {"type": "object", "properties": {"name": STRING, "value": SHORT}},
}


def resource(spec):
    return Resource(Key("x.example", "Toy", "", "a"), "v1", {"spec": spec}, Origin("toy.yaml"))


def check(node, spec):
    schema = Schema({"type": "object", "properties": {"spec": node}})
    return schema.check(resource(spec))


@pytest.mark.parametrize("name", FORMATS)
def test_example_in_the_hint_of_a_format_is_valid(name):
    assert check(STRING | {"format": name}, FORMATS[name].example) == []


@pytest.mark.parametrize(
    ("name", "good", "bad"),
    [
        ("ipv4", "010.0.0.1", "1.2.3"),
        ("ipv4", "::ffff:1.2.3.4", "::"),
        ("ipv6", "::", "fe80::1%eth0"),
        ("cidr", "10.0.0.0/08", "10.0.0.0/033"),
        ("mac", "0000.5e00.5301", "00005e005301"),
        ("duration", "3 days", "5 x"),
        ("date-time", "2024-02-29t10:00:00z", "2024-02-29T10:00:60Z"),
        ("date", "0000-01-01", "2024-02-30"),
        ("byte", "aGk=", ""),
        ("hostname", "é.com", "a-b-c"),
        ("uri", "/a", "http://a b"),
        ("email", "A <a@b.c>", "a..b@c"),
    ],
)
def test_formats_are_judged_as_the_server_does(name, good, bad):
    assert check(STRING | {"format": name}, good) == []
    assert [found.rule for found in check(STRING | {"format": name}, bad)] == ["schema/format"]


@pytest.mark.parametrize(
    ("node", "good", "bad", "rule"),
    [
        (STRING | {"pattern": r"^\d[[:alnum:]]$"}, "1a", "٣a", "pattern"),
        ({"type": "integer", "format": "int32"}, 2**31, 2**63, "range"),
        ({"type": "integer", "maximum": 3, "exclusiveMaximum": True}, 2, 3, "range"),
        ({"x-kubernetes-int-or-string": True}, "a", 1.5, "type"),
        (STRING | {"nullable": True, "not": {"maxLength": 1}}, None, "a", "alternatives"),
        ({"type": "object"}, {}, {"a": 1}, "unknown-field"),
        (BY_NAME, [{"name": "a"}], [{"name": "a"}, {"name": "a", "value": "b"}], "duplicate-item"),
    ],
)
def test_extensions_of_kubernetes_are_enforced(node, good, bad, rule):
    assert check(node, good) == []
    assert [found.rule for found in check(node, bad)] == [f"schema/{rule}"]


def test_root_password_is_never_shown():
    [finding] = check(
        {"type": "object", "properties": {"rootPass": SHORT}}, {"rootPass": "hunter2"}
    )
    assert finding.message == "spec.rootPass has too many characters"
