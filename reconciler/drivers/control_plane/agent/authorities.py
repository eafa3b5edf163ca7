"""The certificate authorities in the Secret. No message shows anything of a key."""

import hashlib
from collections.abc import Mapping

from cryptography import x509

from reconciler.drivers.control_plane.agent import pem
from reconciler.drivers.control_plane.agent.layout import PKI, contents
from reconciler.drivers.control_plane.agent.setbacks import StepError
from reconciler.drivers.control_plane.components import API_SERVER

_NAMES = API_SERVER.authorities


class Authorities:
    """Each is a list of certificates: the first one signs, and all are trusted."""

    def __init__(self, secret: str, entries: Mapping[str, bytes], is_arbiter: bool) -> None:
        self._secret, self._entries = secret, entries
        self.chains = {name: pem.certificates(self._entry(f"{name}.crt")) for name in _NAMES}
        try:
            self.trusted_keys = pem.public_keys(self._entry("sa.pub"))
        except ValueError:
            raise self._fault("sa.pub", "is not a list of PEM public keys") from None
        for name, chain in self.chains.items():
            if not chain:
                raise self._fault(f"{name}.crt", "holds no PEM certificate")
            self._check_succession(name)
        for name in ["etcd/ca"] if is_arbiter else _NAMES:
            if pem.public_half(self.key(name)) != self.signer(name).public_key():
                raise self._fault(
                    f"{name}.key", "is not the key of the first certificate beside it"
                )
        signing_key = None if is_arbiter else pem.public_half(self.key("sa"))
        if not (is_arbiter or (signing_key and pem.key_id(signing_key) in self.trusted_keys)):
            raise self._fault("sa.key", "is not the key of anything in sa.pub")

    def signer(self, name: str) -> x509.Certificate:
        return self.chains[name][0]

    def key(self, name: str) -> bytes:
        return self._entry(f"{name}.key")

    @property
    def checksum(self) -> str:
        """It goes into Git, so it covers only what is public."""
        public = [*map(pem.bundle, self.chains.values()), *sorted(self.trusted_keys.values())]
        return hashlib.sha256(b"\0".join(public)).hexdigest()

    @property
    def expiry(self) -> float:
        return min(self.signer(name).not_valid_after_utc.timestamp() for name in _NAMES)

    def _check_succession(self, name: str) -> None:
        """While a change rolls, nodes on either side of it must trust each other."""
        old = [each.public_key() for each in pem.certificates(contents(PKI / f"{name}.crt"))]
        new = [each.public_key() for each in self.chains[name]]
        if old and not (old[0] in new and new[0] in old):
            raise self._fault(
                f"{name}.crt",
                f"cannot follow {PKI / name}.crt. Is it another cluster's? To change an authority, "
                "roll out in turn: the new one after the old, the new one first, the new one alone",
            )

    def _entry(self, path: str) -> bytes:
        if (data := self._entries.get(path.replace("/", "-"))) is None:
            raise self._fault(path, "is missing")
        return data

    def _fault(self, path: str, complaint: str) -> StepError:
        return StepError(f"{path.replace('/', '-')} of the Secret {self._secret} {complaint}")
