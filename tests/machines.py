"""Linode machines, clusters and their templates in few words."""

from reconciler.manifests.reader import Reader
from reconciler.manifests.sources import Contents
from reconciler.reports.documents import as_yaml
from reconciler.revision import Revision

MACHINE = {"region": "us-ord", "type": "g6-standard-2"}


def load(*resources, **other_files):
    files = {f"{name}.yaml": data for name, data in other_files.items()}
    files["resources.yaml"] = as_yaml(resources).encode()
    return Revision.load(Contents(files), Reader())


def linode(kind, name, spec, namespace="web", labels=None, **annotations):
    """Each further keyword is one of our annotations: `renamed_from="old"`."""
    metadata = {"name": name, "namespace": namespace}
    ours = {f"reconciler.gitops/{key.replace('_', '-')}": text for key, text in annotations.items()}
    metadata |= ({"labels": labels} if labels else {}) | ({"annotations": ours} if ours else {})
    body = {"apiVersion": "infrastructure.cluster.x-k8s.io/v1alpha2", "kind": kind}
    return body | {"metadata": metadata} | ({"spec": spec} if spec else {})


def member_of(cluster):
    return {"cluster.x-k8s.io/cluster-name": cluster}


def machine(name, cluster="prod", spec=MACHINE, **rest):
    return linode("LinodeMachine", name, spec, labels=cluster and member_of(cluster), **rest)


def cluster(name="prod", use_vlan=True, **rest):
    spec = {"region": "us-ord", "network": {"useVlan": use_vlan}}
    return linode("LinodeCluster", name, spec, **rest)


def template(name="small", kind="LinodeMachineTemplate", spec=MACHINE, **rest):
    return linode(kind, name, {"template": {"spec": spec}}, **rest)
