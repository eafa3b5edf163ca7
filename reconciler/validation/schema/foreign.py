"""What can be said of other people's kinds without their schemas."""

import re
from functools import cache

from reconciler.validation.schema.kind import Kind, Version
from reconciler.validation.schema.metadata import ANY_NAME
from reconciler.validation.schema.structure import Schema

_CLUSTER_WIDE = {
    "": "ComponentStatus Namespace Node PersistentVolume",
    "admissionregistration.k8s.io": """
        MutatingAdmissionPolicy MutatingAdmissionPolicyBinding MutatingWebhookConfiguration
        ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding ValidatingWebhookConfiguration
    """,
    "apiextensions.k8s.io": "CustomResourceDefinition",
    "apiregistration.k8s.io": "APIService",
    "certificates.k8s.io": "CertificateSigningRequest ClusterTrustBundle",
    "flowcontrol.apiserver.k8s.io": "FlowSchema PriorityLevelConfiguration",
    "networking.k8s.io": "IngressClass IPAddress ServiceCIDR",
    "node.k8s.io": "RuntimeClass",
    "rbac.authorization.k8s.io": "ClusterRole ClusterRoleBinding",
    "resource.k8s.io": "DeviceClass DeviceTaintRule ResourceSlice",
    "scheduling.k8s.io": "PriorityClass",
    "storage.k8s.io": "CSIDriver CSINode StorageClass VolumeAttachment VolumeAttributesClass",
}

# Only Kubernetes has groups with no dot in their name, so their kinds can be listed in full.
_IN_DOTLESS_GROUPS = """
    Binding ComponentStatus ControllerRevision CronJob DaemonSet Deployment Endpoints Event Eviction
    HorizontalPodAutoscaler Job LimitRange Node PersistentVolume PersistentVolumeClaim Pod
    PodDisruptionBudget PodTemplate ReplicaSet ReplicationController ResourceQuota Service
    ServiceAccount StatefulSet
"""


def plural(kind: str) -> str:
    word = kind.lower()
    if word == "endpoints":
        return word
    if word.endswith(("s", "x", "z", "ch", "sh")):
        return f"{word}es"
    return re.sub(r"(?<=[^aeiou])y$", "ie", word) + "s"


def is_namespaced(group: str, kind: str) -> bool:
    return kind not in _CLUSTER_WIDE.get(group, "").split()


def is_in_dotless_group(kind: str) -> bool:
    return kind in _IN_DOTLESS_GROUPS.split()


def kind(group: str, version: str, name: str) -> Kind:
    versions = {version: Version(version, _any_schema)}
    return Kind(group, name, plural(name), is_namespaced(group, name), versions, foreign=True)


@cache
def _any_schema() -> Schema:
    return Schema({"type": "object", "x-kubernetes-preserve-unknown-fields": True}, ANY_NAME)
