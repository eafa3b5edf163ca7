import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reconciler.core.bundled import POLICIES
from reconciler.core.duration import parse_duration
from reconciler.core.finding import errors
from reconciler.core.resource import Document, Origin, format_path
from reconciler.manifests.parse import parse, parse_values
from reconciler.validation.catalog import Catalog
from reconciler.validation.policy import Policies
from reconciler.validation.policy.builtin import CASES_SUFFIX, load
from reconciler.validation.policy.compilation import compile_error
from tests.shared import shared

CATALOG = Catalog.builtin()
BUILTIN = Policies.builtin(CATALOG)
POLICY_FILES = sorted(set(POLICIES.glob("*/*.yaml")) - set(POLICIES.glob(f"*/*{CASES_SUFFIX}")))


def suite(policy_file):
    file = policy_file.with_suffix(CASES_SUFFIX)
    [content], findings = parse_values(file.name, file.read_bytes())
    assert findings == []
    return content


CASES = [
    pytest.param(file.stem, content["base"], case, id=f"{file.stem}: {case['name']}")
    for file in POLICY_FILES
    for content in [suite(file)]
    for case in content["cases"]
]


def resource(body):
    identified, findings = CATALOG.identify(Document(body, Origin("case.yaml")))
    assert findings == []
    return identified


def check_pool(**spec):
    head = {"apiVersion": "network.deckhouse.io/v1alpha1", "kind": "IPAddressPool"}
    return BUILTIN.check(resource({**head, "metadata": {"name": "a"}, "spec": spec}), None)


@pytest.mark.parametrize(("policy", "base", "case"), CASES)
def test_case_gets_its_verdict_and_no_other_finding(policy, base, case):
    new = resource(base | case["object"])
    old = resource(base | case["oldObject"]) if "oldObject" in case else None
    assert CATALOG.check(new) == []
    around = {each.key: each for each in [*map(resource, case.get("resources", [])), new]}

    findings = Policies({}, around, {}, CATALOG).check(new, old)

    assert ("deny" if errors(findings) else "warn" if findings else "allow") == case["expect"]
    assert [format_path(finding.path) for finding in findings] == case.get("fields", [])
    for finding in findings:
        assert finding.rule == f"policy/{policy}"
        assert case.get("says", "") in f"{finding.message}. {finding.hint}"
        assert "could not be evaluated" not in finding.message
        assert finding.hint.endswith(".")


@pytest.mark.parametrize("file", POLICY_FILES, ids=lambda file: file.stem)
def test_every_policy_has_a_case_for_each_verdict(file):
    verdicts = {case["expect"] for case in suite(file)["cases"]}
    assert verdicts in ({"allow", "deny"}, {"allow", "warn"})


def test_upstream_examples_break_no_policy():
    files = sorted(shared("upstream/deckhouse/examples").glob("sdn-*.yaml"))
    # One example has a number where its schema wants a string.
    texts = [file.read_bytes().replace(b"- 1200", b'- "1200"') for file in files]
    documents = [document for text in texts for document in parse("sdn.yaml", text).documents]
    assert documents
    for document in documents:
        assert BUILTIN.check(resource(document.body), None) == []


def test_one_mistake_among_a_thousand_entries_is_the_only_finding():
    subnets = [f"10.{number // 250}.{number % 250}" for number in range(1000)]
    entries = [
        {
            "network": f"{subnet}.0/24",
            "ranges": [f"{subnet}.10-{subnet}.20"],
            "routes": [{"destination": "0.0.0.0/0", "via": f"{subnet}.1"}],
        }
        for subnet in subnets
    ]
    assert check_pool(pools=entries) == []
    entries[700]["ranges"].append("192.0.2.1")
    [finding] = check_pool(pools=entries)
    assert format_path(finding.path) == "spec.pools[700].ranges[1]"


def test_pool_with_too_many_entries_gets_one_finding():
    [finding] = check_pool(pools=[{"network": "10.0.0.0/24"}] * 20_000)
    assert finding.message == "the pool has 20000 entries, and may have 4096"


def test_an_entry_may_have_a_thousand_ranges():
    subnets = [f"10.{number // 250}.{number % 250}" for number in range(1000)]
    ranges = [f"{subnet}.10-{subnet}.20" for subnet in subnets]
    assert check_pool(pools=[{"network": "10.0.0.0/8", "ranges": ranges}]) == []


NUMBERS = st.from_regex(r"[0-9]{0,22}(\.[0-9]{0,22})?", fullmatch=True)
UNITS = st.sampled_from(["ns", "us", "µs", "μs", "ms", "s", "m", "h", "d", "", " ", "\n"])
TERMS = st.lists(st.builds(str.__add__, NUMBERS, UNITS), max_size=3).map("".join)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.builds(str.__add__, st.sampled_from(["", "+", "-"]), TERMS))
def test_a_ttl_is_allowed_exactly_when_it_parses_and_fits(ttl):
    try:
        is_valid = parse_duration(ttl) < 2**63 / 1e9
    except ValueError:
        is_valid = False
    findings = check_pool(leaseTTL=ttl, pools=[{"network": "10.0.0.0/24"}])
    assert len(findings) == (0 if is_valid else 1)


@pytest.mark.parametrize("file", POLICY_FILES, ids=lambda file: file.stem)
def test_every_expression_has_sound_types_since_no_run_checks_them(file):
    assert compile_error(load(file)) is None
