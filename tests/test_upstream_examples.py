"""The examples that upstream projects publish pass `validate`, except where they are wrong."""

import re

import pytest

from tests.project import invoke
from tests.shared import shared

VARIABLES = {
    "CLUSTER_NAME": "demo",
    "LINODE_REGION": "us-ord",
    "LINODE_MACHINE_TYPE": "g6-standard-2",
    "LINODE_CONTROL_PLANE_MACHINE_TYPE": "g6-standard-4",
    "LINODE_SSH_PUBKEY": "ssh-ed25519 AAAA",
}
INNERMOST_VARIABLE = re.compile(r"\$\{(?P<name>\w+)(?::=(?P<default>[^${}]*))?\}")

# One example claims an address on a network that no example declares.
ASSUMED_NETWORK = """
apiVersion: network.deckhouse.io/v1alpha1
kind: ClusterNetwork
metadata: {name: corp-net}
spec:
  type: VLAN
  vlan: {id: 100}
  parentNodeNetworkInterfaces: {labelSelector: {matchLabels: {nic-group: extra}}}
  ipam: {ipAddressPoolRef: {kind: ClusterIPAddressPool, name: e2e-ipam-pool}}
"""


def filled_in(text):
    while INNERMOST_VARIABLE.search(text):
        text = INNERMOST_VARIABLE.sub(lambda it: it["default"] or VARIABLES[it["name"]], text)
    return text


def errors_in(examples, folder, *, leaving_out=()):
    """Validate a project's examples as one repository, since they refer to each other."""
    for file in shared(f"upstream/{examples}/examples").glob("*.yaml"):
        if file.name not in leaving_out:
            (folder / file.name).write_text(filled_in(file.read_text()))
    report = invoke("validate", "--format", "json", folder).json
    assert report["summary"]["resources"] > 0
    assert set(report["summary"]["kindsWithoutSchema"]) <= {"ClusterResourceSet", "Pod"}
    findings = report["findings"]
    return [(each["rule"], each["path"]) for each in findings if each["severity"] == "error"]


def test_linode_examples_get_no_error(tmp_path):
    assert errors_in("linode", tmp_path) == []


# The public and the private cluster are alternatives: they use the same names.
@pytest.mark.parametrize(
    "alternative", [("private-k8s-cluster.yaml",), ("k8s-cluster.yaml", "ipblock.yaml")]
)
def test_ionos_examples_get_no_error(tmp_path, alternative):
    assert errors_in("ionos", tmp_path, leaving_out=alternative) == []


def test_deckhouse_examples_get_errors_only_for_their_two_mistakes(tmp_path):
    (tmp_path / "assumed.yaml").write_text(ASSUMED_NETWORK)
    assert errors_in("deckhouse", tmp_path) == [
        ("schema/pattern", "webhooks[0].clientConfig.caBundle"),
        ("schema/type", "spec.vlan.idPool[1]"),
    ]
