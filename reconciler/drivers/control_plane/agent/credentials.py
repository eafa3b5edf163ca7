"""The steps that keep authorities, certificates and kubeconfigs as they should be."""

import base64
import time
from contextlib import suppress
from typing import NamedTuple

import yaml
from cryptography import x509
from cryptography.exceptions import InvalidSignature

from reconciler.core.resource import Body
from reconciler.core.times import format_time
from reconciler.drivers.control_plane.agent import pem
from reconciler.drivers.control_plane.agent.journal import Observed
from reconciler.drivers.control_plane.agent.layout import (
    PKI,
    SIGNING_KEY,
    contents,
    inputs_of,
    kubeconfig_file,
)
from reconciler.drivers.control_plane.agent.setbacks import StepError
from reconciler.drivers.control_plane.agent.signature import check_is_trusted
from reconciler.drivers.control_plane.agent.site import Site, write
from reconciler.drivers.control_plane.components import API_SERVER
from reconciler.drivers.control_plane.operation import Operation

_ISSUERS = {"apiserver-etcd-client": "etcd/ca", "front-proxy-client": "front-proxy-ca"}


class _Credential(NamedTuple):
    certificate: x509.Certificate
    key: bytes

    @classmethod
    def of(cls, certificate: bytes, key: bytes) -> "_Credential | None":
        chain = pem.certificates(certificate)
        return cls(chain[0], key) if chain else None

    @property
    def traits(self) -> set[str]:
        """What a ControlPlane decides of it."""
        key = self.certificate.public_key()
        traits = {f"{getattr(key, 'key_size', 0)}-bit key"}
        with suppress(x509.ExtensionNotFound):
            names = self.certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName)
            traits.update(str(name.value) for name in names.value)
        return traits

    def is_sound(self, site: Site, issuer: str) -> bool:
        certificate = self.certificate
        try:
            certificate.verify_directly_issued_by(site.authorities.signer(issuer))
        except (ValueError, TypeError, InvalidSignature):
            return False
        expiry = int(certificate.not_valid_after_utc.timestamp())
        is_due = site.desired.certificate_life.is_due(expiry, int(time.time()))
        return pem.public_half(self.key) == certificate.public_key() and not is_due


def sync_ca(site: Site, operation: Operation) -> str:
    authorities, written = site.authorities, []
    if authorities.checksum != operation.checksums.ca:
        raise StepError("the Secret here holds other authorities than those of the other nodes")
    for name in operation.component.authorities:
        certificate, key, chain = PKI / f"{name}.crt", PKI / f"{name}.key", authorities.chains[name]
        if pem.certificates(contents(certificate)) != chain:
            site.check_may_change(operation.component, str(certificate))
            write(certificate, pem.bundle(chain))
            written.append(certificate.name)
        if pem.public_half(contents(key)) != chain[0].public_key():
            write(key, authorities.key(name))
            written.append(key.name)
    # From here on the signing key is the node's own, and RenewSignature replaces it.
    if operation.component is API_SERVER and pem.public_half(contents(SIGNING_KEY)) is None:
        check_is_trusted(site, authorities.key("sa"), "sa.key of the Secret")
        write(SIGNING_KEY, authorities.key("sa"))
        written.append(SIGNING_KEY.name)
    return _wrote(written)


def renew_certificates(site: Site, operation: Operation) -> str:
    written = []
    for name in operation.component.certificates:
        issuer = "etcd/ca" if name.startswith("etcd/") else _ISSUERS.get(name, "ca")
        certificate, key = site.kubeadm.certificate(name, issuer, site.authorities)
        if not _will_do(
            site, operation, f"{name}.crt", issuer, _held(name), _Credential.of(certificate, key)
        ):
            write(PKI / f"{name}.key", key)
            write(PKI / f"{name}.crt", certificate)
            written.append(f"{name}.crt")
    return _wrote(written)


def renew_kubeconfigs(site: Site, operation: Operation) -> str:
    """People take super-admin.conf off their nodes, so it is made only along with admin.conf."""
    written = []
    trusted = base64.b64encode(pem.bundle(site.authorities.chains["ca"])).decode()
    for name in operation.component.kubeconfigs:
        file, held = kubeconfig_file(name), _held_kubeconfig(name)
        if name == "super-admin" and not file.exists() and kubeconfig_file("admin").exists():
            continue
        fresh = site.kubeadm.kubeconfig(name, site.authorities)
        fresh["clusters"][0]["cluster"]["certificate-authority-data"] = trusted
        is_fit = _will_do(site, operation, file.name, "ca", _user_of(held), _user_of(fresh))
        if is_fit and held and _cluster_of(held) == _cluster_of(fresh):
            continue
        if is_fit and file in inputs_of(operation.component):
            site.check_may_change(operation.component, f"the server or the CA in {file.name}")
        write(file, yaml.safe_dump(fresh).encode())
        written.append(file.name)
    return _wrote(written)


def observe_certificates(site: Site, operation: Operation) -> str:
    component = operation.component
    held = {f"{name}.crt": _held(name) for name in component.certificates}
    held |= {f"{name}.conf": _user_of(_held_kubeconfig(name)) for name in component.kubeconfigs}
    expiries = {
        name: format_time(each.certificate.not_valid_after_utc.timestamp())
        for name, each in held.items()
        if each
    }
    site.journal.observed[component.pod] = Observed(
        time=format_time(time.time()), expiries=expiries
    )
    return f"the first runs out at {min(expiries.values(), default='no known time')}"


def _will_do(
    site: Site,
    operation: Operation,
    name: str,
    issuer: str,
    held: _Credential | None,
    fresh: _Credential | None,
) -> bool:
    if held is None or fresh is None:
        return False
    if differences := held.traits ^ fresh.traits:
        site.check_may_change(operation.component, f"{name}: {', '.join(sorted(differences))}")
    return not differences and held.is_sound(site, issuer)


def _held(name: str) -> _Credential | None:
    return _Credential.of(contents(PKI / f"{name}.crt"), contents(PKI / f"{name}.key"))


def _held_kubeconfig(name: str) -> Body | None:
    with suppress(yaml.YAMLError):
        match found := yaml.safe_load(contents(kubeconfig_file(name))):
            case {"clusters": [{"cluster": {}}, *_], "users": [{"user": {}}, *_]}:
                return dict(found)
    return None


def _user_of(kubeconfig: Body | None) -> _Credential | None:
    user = kubeconfig["users"][0]["user"] if kubeconfig else {}
    return _Credential.of(
        _decoded(user, "client-certificate-data"), _decoded(user, "client-key-data")
    )


def _cluster_of(kubeconfig: Body) -> tuple[object, ...]:
    cluster = kubeconfig["clusters"][0]["cluster"]
    return cluster.get("server"), pem.certificates(_decoded(cluster, "certificate-authority-data"))


def _decoded(fields: Body, name: str) -> bytes:
    try:
        return base64.b64decode(fields.get(name, ""))
    except (ValueError, TypeError):
        return b""


def _wrote(names: list[str]) -> str:
    return f"wrote {', '.join(names)}" if names else "unchanged"
