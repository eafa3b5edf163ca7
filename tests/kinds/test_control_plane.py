import json
import re

import pytest

from reconciler.core.bundled import SCHEMAS
from tests.project import invoke
from tests.shared import shared

FILES = {
    "ControlPlaneNode": "control-plane.deckhouse.io/controlplanenode",
    "ControlPlaneOperation": "control-plane.deckhouse.io/controlplaneoperation",
    "KubeSchedulerWebhookConfiguration": "deckhouse.io/kubeschedulerwebhookconfiguration",
}


def needs(node, prefix=""):
    """Yield each field's path, and whether it is required or else filled in."""
    node = node.get("items", node)
    for name, field in node.get("properties", {}).items():
        yield prefix + name, name in node.get("required", []) or "default" in field
        yield from needs(field, f"{prefix}{name}.")


@pytest.mark.parametrize("kind", FILES)
def test_kind_has_the_fields_of_the_published_reference(kind):
    reference = shared("reference/fields-control-plane.txt").read_text("utf-8")
    page = reference.partition(f"{kind}\n\nScope: ")[2].partition("\n\nScope: ")[0]
    entries = re.findall(r"• ((?:spec|status|webhooks)[\w.-]*)\n([^•]*)", page)
    theirs = {path: "Required value" in text or "Default: " in text for path, text in entries}
    ours = dict(needs(json.loads((SCHEMAS / f"{FILES[kind]}_v1alpha1.json").read_bytes())))
    assert ours == theirs | {"apiVersion": True, "kind": True, "metadata": True}


def test_bundle_that_is_not_base64_is_refused_with_the_command_that_makes_one():
    text = shared("upstream/deckhouse/examples/scheduler-webhook.yaml").read_text("utf-8")
    outcome = invoke("validate", "-", stdin=text)
    assert outcome.code == 1
    assert "base64 -w0 ca.crt" in outcome.stdout
    mended = text.replace("ABCD=", "LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCg==")
    assert invoke("validate", "-", "--format", "json", stdin=mended).rules == []


def test_operation_needs_a_step():
    operation = {
        "apiVersion": "control-plane.deckhouse.io/v1alpha1",
        "kind": "ControlPlaneOperation",
        "metadata": {"name": "defrag", "namespace": "kube-system"},
        "spec": {"nodeName": "master-0", "component": "Etcd", "steps": []},
    }
    outcome = invoke("validate", "-", "--format", "json", stdin=json.dumps(operation))
    assert outcome.rules == ["schema/size"]
