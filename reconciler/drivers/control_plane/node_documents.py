"""A node as a ControlPlaneNode."""

from reconciler.core.condition import Condition
from reconciler.core.resource import Body
from reconciler.core.times import format_time
from reconciler.drivers.control_plane.components import API_SERVER, ETCD, Component
from reconciler.drivers.control_plane.desired import Desired
from reconciler.drivers.control_plane.documents import document, timed
from reconciler.drivers.control_plane.nodes import HAD_ETCD, SIGNING_KEY, Node

_CERTIFICATES = "CertificatesHealthy"


def node_document(node: Node, desired: Desired, before: Body, now: int) -> Body:
    metadata = {
        "name": node.name,
        "creationTimestamp": before.get("metadata", {}).get("creationTimestamp", format_time(now)),
        "annotations": _given({HAD_ETCD: node.had_etcd and "true", SIGNING_KEY: node.signing_key}),
    }
    spec = {
        "caChecksum": node.wanted[ETCD].ca,
        "components": {
            component.pod: {"checksums": {"config": wanted.config, "pki": wanted.pki}}
            for component, wanted in node.wanted.items()
        },
    }
    authorities = {node.applied(component).ca for component in node.wanted}
    former = before.get("status", {}).get("caChecksum")
    conditions = [_readiness(node, component) for component in node.wanted]
    status = {
        "caChecksum": (len(authorities) == 1 and authorities.pop()) or former,
        "components": {each.pod: _component(node, each, desired) for each in node.wanted},
        "conditions": timed([*conditions, _certificates(node, desired, now)], before, now),
    }
    return document("ControlPlaneNode", metadata, _given(spec), _given(status))


def _component(node: Node, component: Component, desired: Desired) -> Body:
    observed = node.observed(component)
    expiries = dict(observed.expiries)
    if component is API_SERVER and (expiry := node.signature_expiry(desired)):
        expiries["signature"] = format_time(expiry)
    return _given(
        {
            "checksums": _given(node.applied(component)._asdict()),
            "certificatesExpirationTime": expiries,
            "lastCertObserveTime": observed.observed,
        }
    )


def _readiness(node: Node, component: Component) -> Condition:
    if node.obstacle:
        return Condition(component.condition, "Unknown", "NotObserved", node.obstacle)
    complaint = node.observed(component).complaint
    reason = "NotReady" if complaint else "Ready"
    return Condition.of(component.condition, not complaint, reason, complaint or "")


def _certificates(node: Node, desired: Desired, now: int) -> Condition:
    expiries = [node.expiry(component) for component in node.wanted]
    if node.report is None or None in expiries:
        return Condition(_CERTIFICATES, "Unknown", "NotObserved", "not all have been read yet")
    ca = node.wanted[ETCD].ca
    if node.report.offered_ca not in (None, ca):
        message = "its Secret holds other authorities than those of the other nodes"
        return Condition.of(_CERTIFICATES, False, "SecretDiffers", message)
    if any(node.applied(component).ca != ca for component in node.wanted):
        return Condition.of(_CERTIFICATES, False, "Drifted", "not all are as they should be")
    ends = {"a certificate": min(filter(None, expiries)), "an authority": node.ca_expiry}
    for what, expiry in ends.items():
        if expiry and desired.certificate_life.is_due(expiry, now):
            message = f"{what} expires at {format_time(expiry)}"
            return Condition.of(_CERTIFICATES, False, "Expiring", message)
    return Condition.of(_CERTIFICATES, True, "Healthy")


def _given(fields: Body) -> Body:
    return {name: value for name, value in fields.items() if value}
