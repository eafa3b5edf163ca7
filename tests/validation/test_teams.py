import pytest

from reconciler.judge import Context, judge
from reconciler.manifests.reader import Reader
from reconciler.manifests.sources import Contents
from reconciler.reports.documents import as_yaml
from reconciler.revision import Revision
from tests.policies import policy
from tests.resources import BASE, claim, network, network_class, pool

TEAMS = {"teams": [{"paths": ["teams/web"], "namespaces": ["web", "web-*"]}]}
CLAIMS = {"apiGroups": ["*"], "resources": ["ipaddresses"], "operations": ["CREATE", "UPDATE"]}
POLICY = policy("object.spec.type == 'Auto'", name="only-auto", rule=CLAIMS)


def rules(project):
    return project.run("validate", "--format", "json").rules


def exception(name="api", **rest):
    resource = {"kind": "IPAddress", "namespace": "web", "name": name}
    return {
        "exceptions": [{"rule": "policy/only-auto", "resource": resource, "reason": "r", **rest}]
    }


@pytest.mark.parametrize(
    ("settings", "file", "resource", "expected"),
    [
        (TEAMS, "teams/web/a.yaml", pool(), []),
        (TEAMS, "teams/web/deep/a.yaml", pool(namespace="web-test"), []),
        (TEAMS, "teams/web/a.yaml", pool(namespace="data"), ["team-namespace"]),
        (TEAMS, "teams/webby/a.yaml", pool(), ["team-namespace"]),
        (TEAMS, "teams/web/a.yaml", pool(renamed_from="data/pool"), ["team-namespace"]),
        (TEAMS, "teams/web/a.yaml", network_class(), ["team-cluster-wide"]),
        (TEAMS, "teams/web/a.yaml", POLICY, ["team-cluster-wide"]),
        (TEAMS, "a.yaml", network_class(), []),
        ({"clusterPaths": ["cluster/"]}, "cluster/a.yaml", network_class(), []),
        ({"clusterPaths": ["cluster/"]}, "web/cluster/a.yaml", POLICY, ["team-cluster-wide"]),
        ({"clusterPaths": ["cluster/"]}, "a.yaml", pool(), []),
        ({"clusterPaths": ["a/"], "policyPaths": ["b/"]}, "a/a.yaml", POLICY, ["team-policy"]),
        ({"clusterPaths": ["a/"], "policyPaths": ["b/"]}, "b/a.yaml", POLICY, []),
    ],
)
def test_folder_declares_only_what_it_may(project, settings, file, resource, expected):
    project.write(settings, file="reconciler.yaml")
    project.write(resource, file=file)
    assert rules(project) == [f"policy/{rule}" for rule in expected]


def test_exception_covers_only_the_resource_that_it_names(project):
    project.write(*BASE, POLICY, claim("api", "10.0.0.5"), claim("db", "10.0.0.6"))
    project.write(exception(), file="reconciler.yaml")
    (finding,) = project.run("validate", "--format", "json").json["findings"]
    assert finding["resource"]["name"] == "db"
    project.write(exception("*"), file="reconciler.yaml")
    assert rules(project) == []


def test_expired_exception_warns_for_what_is_accepted_and_blocks_nobody(project):
    project.write(exception("api*", expires="2027-01-15"), file="reconciler.yaml")
    resources = (*BASE, POLICY, claim("api", "10.0.0.5"))
    assert project.start(*resources).rules == []
    project.now += 16 * 3600  # midnight
    outcome = project.apply(*resources, claim("new"))
    (finding,) = outcome.json["findings"]
    assert (outcome.code, finding["severity"]) == (0, "warning")
    assert "exception held until 2027-01-15T23:59:59Z" in finding["message"]
    assert project.addresses() == {"api": "10.0.0.5", "new": "10.0.0.1"}
    assert project.apply(*resources, claim("api2", "10.0.0.6")).json["plan"]["verdict"] == "refused"


@pytest.mark.parametrize(
    ("change", "field"),
    [({"rule": "schema/required"}, "rule"), ({"expires": "next week"}, "expires")],
)
def test_mistake_in_an_exception_is_pointed_at(project, change, field):
    project.write(exception(**change), file="reconciler.yaml")
    (finding,) = project.run("validate", "--format", "json").json["findings"]
    assert finding["path"] == f"exceptions[0].{field}"


def test_exception_cannot_make_an_unusable_claim_pass(project):
    static = claim("api", "10.0.0.5")
    del static["spec"]["static"]
    project.write(network_class(), pool(), network(), static)
    project.write(exception(rule="policy/claim-address"), file="reconciler.yaml")
    assert rules(project) == ["policy/unusable"]


@pytest.mark.parametrize("names", [["Reconciler.YAML"], ["reconciler.yaml", "reconciler.yml"]])
def test_settings_that_would_not_be_read_are_refused(project, names):
    for name in names:
        project.write(TEAMS, file=name)
    assert rules(project) == ["schema/misplaced"]


def test_broken_settings_refuse_a_revision_even_if_the_accepted_one_has_them_too():
    files = {"reconciler.yaml": b"teams: nonsense\n", "a.yaml": as_yaml(BASE).encode()}
    accepted, revision = (Revision.load(Contents(files), Reader()) for _ in range(2))
    assert judge(revision, Context(0, accepted.resources, accepted=lambda: accepted)).is_refused
