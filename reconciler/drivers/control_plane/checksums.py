"""Which settings each component depends on, as the checksums that stand for them.

A checksum may change where the rendered files do not. Then nothing is restarted.
"""

import hashlib
import json
from collections.abc import Collection
from typing import NamedTuple

from reconciler.drivers.control_plane.components import (
    API_SERVER,
    CONTROLLER_MANAGER,
    ETCD,
    SCHEDULER,
    Component,
)
from reconciler.drivers.control_plane.desired import Desired
from reconciler.kinds.own_control_plane import Member

_FOR_ALL = ("kubernetesVersion", "imageRepository", "featureGates")


class Checksums(NamedTuple):
    config: str = ""
    pki: str = ""
    ca: str = ""


def checksums_of(
    desired: Desired, node: Member, component: Component, ca: str, signing_keys: Collection[str]
) -> Checksums:
    cluster = desired.spec.cluster_configuration.model_dump(exclude_defaults=True)
    etcd, api_server = desired.etcd.model_dump(exclude_defaults=True), cluster.get("apiServer", {})
    etcd_names = [etcd.pop(field, []) for field in ("serverCertSANs", "peerCertSANs")]
    api_names = api_server.pop("certSANs", [])
    networking, port = cluster.get("networking", {}), desired.spec.api_server_port
    keys = [sorted(signing_keys), sorted(desired.signature.distrusted_keys)]
    manager = cluster.get("controllerManager", {})
    config = {
        ETCD: [etcd],
        API_SERVER: [api_server, networking, port, keys],
        CONTROLLER_MANAGER: [manager, networking, cluster.get("clusterName")],
        SCHEDULER: [cluster.get("scheduler", {}), desired.extenders],
    }
    names = {
        ETCD: [etcd_names],
        API_SERVER: [api_names, networking, cluster.get("controlPlaneEndpoint")],
    }
    kubeconfig_port = port if component.kubeconfigs else None
    return Checksums(
        _digest(*config[component], *map(cluster.get, _FOR_ALL), node.name, node.address),
        _digest(*names.get(component, []), cluster.get("encryptionAlgorithm"), kubeconfig_port),
        ca,
    )


def _digest(*inputs: object) -> str:
    return hashlib.sha256(json.dumps(inputs, sort_keys=True).encode()).hexdigest()
