"""Built-in policies that follow references, or need more addresses than a case file can show."""

import pytest

from reconciler.reports.documents import as_yaml
from tests.project import invoke

SECRET = "Y29ycmVjdGhvcnNl"


def linode(kind, name, **spec):
    head = {"apiVersion": "infrastructure.cluster.x-k8s.io/v1alpha2", "kind": kind}
    return {**head, "metadata": {"name": name, "namespace": "web"}, "spec": spec}


def firewall(**spec):
    return linode("LinodeFirewall", "edge", enabled=True, **spec)


def rule(ports="443", **fields):
    return {"label": "web", "action": "ACCEPT", "protocol": "TCP", "ports": ports, **fields}


def hosts(count, suffix=""):
    return [f"10.0.{number // 256}.{number % 256}{suffix}" for number in range(count)]


@pytest.fixture
def validate(tmp_path):
    def run(*resources, output="json"):
        (tmp_path / "resources.yaml").write_text(as_yaml(resources))
        return invoke("validate", "--format", output, tmp_path)

    return run


OFFICE = [{"name": "office"}]
TWENTY_FOUR = [rule(addresses={"ipv4": hosts(1)}) for _ in range(24)]


@pytest.mark.parametrize(
    ("inline", "in_set", "rules"),
    [
        (hosts(255), [], []),
        (hosts(256), [], ["policy/firewall-rule-count"]),
        (hosts(255), ["192.0.2.1"], ["policy/firewall-rule-count"]),
        (hosts(255), hosts(255, "/32"), []),
    ],
    ids=["255 fit", "256 split", "a set adds to them", "duplicates drop"],
)
def test_a_rule_counts_once_for_every_255_addresses(validate, inline, in_set, rules):
    last = rule(addresses={"ipv4": inline}, addressSetRefs=OFFICE)
    edge = firewall(inboundRules=TWENTY_FOUR, outboundRules=[last])
    assert validate(edge, linode("AddressSet", "office", ipv4=in_set)).rules == rules


def test_the_largest_firewall_is_allowed(validate):
    edge = firewall(inboundRules=[rule(addresses={"ipv4": hosts(25 * 255)})])
    assert validate(edge).rules == []


def test_ssh_is_followed_through_a_rule_to_its_set(validate):
    outcome = validate(
        firewall(inboundRuleRefs=[{"name": "ssh"}]),
        linode("FirewallRule", "ssh", **rule("22", addressSetRefs=OFFICE)),
        linode("AddressSet", "office", ipv4=["0.0.0.0/0"]),
    )
    assert (outcome.code, outcome.rules) == (0, ["policy/firewall-open-ssh"])


def test_a_missing_reference_causes_no_other_finding(validate):
    edge = firewall(
        inboundRules=[rule("22", addressSetRefs=OFFICE)], inboundRuleRefs=[{"name": "ssh"}]
    )
    assert validate(edge).rules == ["reference/not-found"] * 2


@pytest.mark.parametrize(
    "broken",
    [
        [linode("AddressSet", "office", ipv4="10.0.0.0/8"), linode("FirewallRule", "ssh")],
        [linode("AddressSet", "office", ipv6=[7]), linode("FirewallRule", "ssh", **rule(22))],
        [
            linode("AddressSet", "office", ipv4=["everyone"]),
            linode("FirewallRule", "ssh", **rule("ssh", addressSetRefs=OFFICE)),
        ],
    ],
    ids=["wrong shapes", "numbers for text", "refused by a policy"],
)
def test_a_refused_rule_or_set_causes_no_finding_on_its_firewall(validate, broken):
    edge = firewall(
        inboundRules=[rule("22", addressSetRefs=OFFICE)], inboundRuleRefs=[{"name": "ssh"}]
    )
    findings = validate(edge, *broken).json["findings"]
    assert {finding["resource"]["name"] for finding in findings} == {"office", "ssh"}


@pytest.mark.parametrize("output", ["text", "json"])
def test_a_denied_secret_is_never_printed(validate, output):
    head = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "token"}}
    outcome = validate(
        {**head, "data": {"first": SECRET}, "stringData": {"second": SECRET}},
        linode("LinodeMachine", "web", region="us-ord", type="g6-nanode-1", rootPass=SECRET),
        output=output,
    )
    assert "policy/secret-plain-text" in outcome.stdout
    assert "policy/machine-root-password" in outcome.stdout
    assert SECRET not in outcome.stdout + outcome.stderr
