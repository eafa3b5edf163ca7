"""Policies, bindings and resources to judge, in few words."""

from reconciler.core.resource import Document, Origin
from reconciler.validation.admission import admit_all
from reconciler.validation.catalog import Catalog

CATALOG = Catalog.builtin()
ADMISSION = "admissionregistration.k8s.io/v1"
WIDGETS = {
    "apiGroups": ["example.com"],
    "apiVersions": ["*"],
    "resources": ["*"],
    "operations": ["*"],
}


def manifest(api_version, kind, name, namespace=None, labels=None, **fields):
    metadata = {"name": name, "namespace": namespace, "labels": labels}
    metadata = {field: value for field, value in metadata.items() if value}
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, **fields}


def widget(name="one", namespace="web", labels=None, **spec):
    return manifest("example.com/v1", "Widget", name, namespace, labels, spec=spec)


def policy(*rules, name="example", rule=None, match=None, conditions=(), variables=None, **spec):
    spec |= {
        "matchConstraints": {"resourceRules": [WIDGETS | (rule or {})], **(match or {})},
        "matchConditions": [
            {"name": f"c{number}", "expression": each} for number, each in enumerate(conditions)
        ],
        "variables": [{"name": key, "expression": each} for key, each in (variables or {}).items()],
        "validations": [{"expression": each} if isinstance(each, str) else each for each in rules],
    }
    return manifest(ADMISSION, "ValidatingAdmissionPolicy", name, spec=spec)


def binding(of="example", actions=("Deny",), name=None, **spec):
    spec |= {"policyName": of, "validationActions": list(actions)}
    return manifest(ADMISSION, "ValidatingAdmissionPolicyBinding", name or of, spec=spec)


def identified(bodies, catalog=CATALOG):
    """Each resource is in a file named after it."""
    documents = (Document(body, Origin(f"{body['metadata']['name']}.yaml")) for body in bodies)
    resources = [catalog.identify(document)[0] for document in documents]
    return {resource.key: resource for resource in resources}


def admit(*bodies, old=()):
    return admit_all(identified(bodies), identified(old), CATALOG)
