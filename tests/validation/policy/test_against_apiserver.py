"""A real kube-apiserver and we judge the same changes by the same bound policies.

The server names only the first policy that denies. So all of them are compared in one round in
which they warn, and then some are compared alone as they deny.
"""

import re

import pytest

from reconciler.validation.admission import admit_by
from reconciler.validation.catalog import Catalog
from reconciler.validation.schema import foreign
from reconciler.validation.schema.kind import Kind
from tests.policies import CATALOG, admit, binding, identified, manifest, policy, widget
from tests.rigs.apiserver import apiserver
from tests.rigs.programs import wait_until

VERSIONS = ("v1", "v2")
WITH_WIDGETS = Catalog(
    [
        *CATALOG,
        Kind(
            "example.com",
            "Widget",
            "widgets",
            True,
            {name: foreign.kind("example.com", name, "Widget").versions[name] for name in VERSIONS},
        ),
    ]
)
OPEN = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
CRD = manifest(
    "apiextensions.k8s.io/v1",
    "CustomResourceDefinition",
    "widgets.example.com",
    spec={
        "group": "example.com",
        "scope": "Namespaced",
        "names": {"kind": "Widget", "plural": "widgets"},
        "versions": [
            {"name": name, "served": True, "storage": name == "v1", "schema": OPEN}
            for name in VERSIONS
        ],
    },
)


def namespace(name, **labels):
    return manifest("v1", "Namespace", name, labels=labels)


def limit(name, where, most, **labels):
    return manifest("v1", "ConfigMap", name, where, labels, data={"most": str(most)})


def role(name, **labels):
    return manifest("rbac.authorization.k8s.io/v1", "ClusterRole", name, labels=labels)


def having(key, operator, *values):
    return {"matchExpressions": [{"key": key, "operator": operator, "values": list(values)}]}


def params(on_absence="Deny", **reference):
    return {"paramRef": reference | {"parameterNotFoundAction": on_absence}}


STORED = [
    namespace("web", env="prod"),
    namespace("data", env="test"),
    namespace("idle", env="prod"),
    limit("limit", "web", 5, tier="a"),
    limit("strict", "web", 1, tier="a"),
    role("kept", guard="on"),
    widget("small", size=1),
    widget("guarded", labels={"guard": "on"}, size=3),
    widget("large", "default", size=9),
]
CHANGES = [
    ("POST", widget("new", size=1)),
    ("POST", widget("new", labels={"guard": "on"}, size=7)),
    ("POST", widget("new", "data", size=3)),
    ("POST", widget("new", "default")),
    ("POST", widget("other", size=2) | {"apiVersion": "example.com/v2"}),
    ("POST", namespace("fresh", env="prod")),
    ("POST", namespace("fresh")),
    ("POST", role("new")),
    ("PUT", widget("small", size=6)),
    ("PUT", widget("guarded", size=2)),
    ("PUT", namespace("idle", env="test")),
    ("DELETE", widget("guarded", labels={"guard": "on"}, size=3)),
    ("DELETE", widget("large", "default", size=9)),
    ("DELETE", role("kept", guard="on")),
    ("DELETE", namespace("idle", env="prod")),
]

ANY = {"apiGroups": ["", "example.com", "rbac.authorization.k8s.io"]}
ANY_RULE = ANY | {"apiVersions": ["*"], "resources": ["*"], "operations": ["*"]}
WRITES = {"operations": ["CREATE", "UPDATE"]}
PROD = {"matchLabels": {"env": "prod"}}
BY_NAME = having("kubernetes.io/metadata.name", "In", "default", "fresh")
LIMITS = {"apiVersion": "v1", "kind": "ConfigMap"}
WITHIN = policy(
    "object.spec.?size.orValue(0) <= int(params.data.most)", rule=WRITES, paramKind=LIMITS
)

POLICIES = {
    "plain": (policy("object.spec.size < 5", rule=WRITES), {}),
    "ignore": (policy("object.spec.size < 5", failurePolicy="Ignore"), {}),
    "removal": (
        policy("object == null && oldObject.spec.size < 5", rule={"operations": ["DELETE"]}),
        {},
    ),
    "growth": (
        policy("oldObject == null || object == null || object.spec.size >= oldObject.spec.size"),
        {},
    ),
    "names": (policy("false", rule={"resourceNames": ["small", "other"]}), {}),
    "cluster": (policy("false", rule=ANY | {"scope": "Cluster"}), {}),
    "namespaced": (policy("false", rule=ANY | {"scope": "Namespaced"}), {}),
    "subresources": (
        policy("false", rule=ANY | {"resources": ["widgets/*", "namespaces/status"]}),
        {},
    ),
    "exclude": (
        policy(
            "false",
            rule=ANY,
            match={
                "excludeResourceRules": [
                    ANY_RULE | {"resourceNames": ["new"]},
                    ANY_RULE | {"operations": ["UPDATE"]},
                ]
            },
        ),
        {},
    ),
    "exact": (policy("false", rule={"apiVersions": ["v2"]}, match={"matchPolicy": "Exact"}), {}),
    "equivalent": (
        policy(
            "object.apiVersion == 'example.com/v2'",
            "request.kind.version == 'v2' && request.requestKind.version == 'v1'",
            rule=WRITES | {"apiVersions": ["v2"]},
        ),
        {},
    ),
    "prod": (policy("false", rule=ANY, match={"namespaceSelector": PROD}), {}),
    "name-label": (policy("false", rule=ANY, match={"namespaceSelector": BY_NAME}), {}),
    "not-prod": (policy("false", match={"namespaceSelector": having("env", "NotIn", "prod")}), {}),
    "guard": (policy("false", rule=ANY, match={"objectSelector": having("guard", "Exists")}), {}),
    "unguarded": (policy("false", match={"objectSelector": having("guard", "DoesNotExist")}), {}),
    "bound-labels": (policy("false"), {"matchResources": {"namespaceSelector": PROD}}),
    "bound-rules": (policy("false"), {"matchResources": {"resourceRules": [ANY_RULE | WRITES]}}),
    "conditions": (
        policy("false", conditions=["object.spec.size > 2", "request.name != 'guarded'"]),
        {},
    ),
    "variables": (
        policy(
            "variables.twice < 6",
            variables={
                "size": "object.spec.size",
                "unused": "object.nope",
                "twice": "variables.size * 2",
            },
            rule=WRITES,
        ),
        {},
    ),
    "request": (
        policy(
            "request.operation != 'UPDATE' && request.namespace == 'web' "
            "&& request.resource.resource == 'widgets'"
        ),
        {},
    ),
    "own-namespace": (policy("request.?namespace.orValue('') == 'fresh'", rule=ANY), {}),
    "namespace-object": (
        policy(
            "namespaceObject == null || namespaceObject.metadata.labels.?env.orValue('') == 'prod'",
            rule=ANY,
        ),
        {},
    ),
    "param-name": (WITHIN, params(name="limit", namespace="web")),
    "param-nearby": (WITHIN, params("Allow", name="limit")),
    "param-selector": (WITHIN, params("Allow", selector={"matchLabels": {"tier": "a"}})),
    "param-none": (policy("params == null && request.name == 'new'", paramKind=LIMITS), {}),
}
# These deny even under a binding that warns, which would hide the warnings of the others.
MISCONFIGURED = {
    "param-missing": (WITHIN, params(name="limit")),
    "param-unscoped": (policy("true", rule=ANY, paramKind=LIMITS), params("Allow", name="limit")),
}


def named(name, body):
    return body | {"metadata": {"name": name}}


def url(body, with_name=True):
    version, metadata = body["apiVersion"], body["metadata"]
    root = "/api/v1" if version == "v1" else f"/apis/{version}"
    scope = f"/namespaces/{metadata['namespace']}" if "namespace" in metadata else ""
    return f"{root}{scope}/{foreign.plural(body['kind'])}" + f"/{metadata['name']}" * with_name


def create(server, *bodies):
    for body in bodies:
        response = server.post(url(body, with_name=False), json=body)
        assert response.is_success, response.text


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with apiserver(tmp_path_factory.mktemp("apiserver")) as client:
        create(client, CRD)
        wait_until(lambda: client.get("/apis/example.com/v2/widgets").is_success, "the CRD")
        create(client, *STORED)
        create(
            client, *(named(name, each) for name, (each, _) in (POLICIES | MISCONFIGURED).items())
        )
        yield client


def their_verdict(server, method, body):
    """Return the policies that denied, and those that warned."""
    if method == "PUT":
        stored = server.get(url(body)).json()["metadata"]
        body = body | {
            "metadata": body["metadata"] | {"resourceVersion": stored["resourceVersion"]}
        }
    content = None if method == "DELETE" else body
    response = server.request(method, url(body, method != "POST") + "?dryRun=All", json=content)
    denied = set() if response.is_success else policies_in(response.text)
    assert response.is_success or denied, response.text
    return denied, policies_in(response.headers.get("warning", ""))


def policies_in(text):
    return set(re.findall(r"ValidatingAdmissionPolicy '([\w-]+)'", text))


def our_verdict(rules, method, body):
    old, change = identified([*STORED, *rules], WITH_WIDGETS), identified([body], WITH_WIDGETS)
    kept = {key: resource for key, resource in old.items() if key not in change}
    findings = admit_by(old, kept if method == "DELETE" else kept | change, old, WITH_WIDGETS)
    # Under failurePolicy: Ignore, we warn of what the server passes over in silence.
    heard = [
        each
        for each in findings
        if not (each.rule == "policy/ignore" and "evaluated" in each.message)
    ]
    return tuple(
        {each.rule.removeprefix("policy/") for each in heard if each.severity == severity}
        for severity in ("error", "warning")
    )


def bind(server, bindings):
    """Replace the bindings. A last one that warns shows when the server has taken them all in."""
    server.delete(url(binding(), with_name=False)).raise_for_status()
    mark = f"mark-{len(server.get(url(policy(), with_name=False)).json()['items'])}"
    signal = policy("false", name=mark, rule={"apiGroups": [""], "resources": ["secrets"]})
    create(server, signal, *bindings, binding(mark, ["Warn"]))
    probe = manifest("v1", "Secret", "probe", "web")
    wait_until(lambda: mark in their_verdict(server, "POST", probe)[1], "the bindings")


def test_we_warn_of_the_same_changes(server):
    bindings = [binding(name, ["Warn"], **spec) for name, (_, spec) in POLICIES.items()]
    rules = [*bindings, *(named(name, each) for name, (each, _) in POLICIES.items())]
    bind(server, bindings)
    theirs = [their_verdict(server, *change) for change in CHANGES]
    assert [our_verdict(rules, *change) for change in CHANGES] == theirs
    for name in POLICIES:
        assert {name in warned for _, warned in theirs} == {True, False}, name


DENYING = ["plain", "ignore", "removal", "prod", "conditions", "param-selector"]


@pytest.mark.parametrize(
    ("name", "action"),
    [*((name, "Deny") for name in DENYING), *((name, "Warn") for name in MISCONFIGURED)],
)
def test_we_deny_the_same_changes(server, name, action):
    body, spec = (POLICIES | MISCONFIGURED)[name]
    bound = binding(name, [action], **spec)
    bind(server, [bound])
    theirs = [their_verdict(server, *change) for change in CHANGES]
    assert [our_verdict([named(name, body), bound], *change) for change in CHANGES] == theirs
    assert any(denied for denied, _ in theirs)


@pytest.mark.parametrize(
    "body",
    [
        binding(actions=["Deny", "Audit"]),
        binding(actions=["Deny", "Warn"]),
        binding(actions=[]),
        binding(paramRef={"name": "limit"}),
        binding(**params()),
        binding(**params(name="limit", selector={})),
        binding(matchResources={"objectSelector": having("a", "In")}),
        policy(),
        policy("1 +"),
        policy("1"),
        policy("true", variables={"unused": "nope"}),
        policy("true", variables={"a": "true"}, conditions=["variables.a"]),
        policy({"expression": "true", "messageExpression": "1"}),
        policy("true", rule={"operations": ["PATCH"]}),
    ],
)
def test_we_refuse_the_same_policies(server, body):
    response = server.post(url(body, with_name=False) + "?dryRun=All", json=body)
    assert (admit(body) == []) == response.is_success, response.text
