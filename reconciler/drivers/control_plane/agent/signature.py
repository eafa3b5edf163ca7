"""The keys that sign service-account tokens.

Each node makes its own, and no private key leaves it. Public keys go through etcd, which only the
control plane can write, and not through the reports, which any node could forge.
"""

import time
from pathlib import Path

from reconciler.core.times import format_time, parse_time
from reconciler.drivers.control_plane.agent import pem
from reconciler.drivers.control_plane.agent.layout import SIGNING_KEY, TRUSTED_KEYS, contents
from reconciler.drivers.control_plane.agent.setbacks import StepError
from reconciler.drivers.control_plane.agent.site import Site, write
from reconciler.drivers.control_plane.components import API_SERVER
from reconciler.drivers.control_plane.operation import Operation

_PREFIX = "/reconciler/signing-keys/"


def note_signing_key(site: Site) -> None:
    """A key has no date of its own, so its life counts from when it is first seen."""
    key = _id_of(contents(SIGNING_KEY))
    if key != site.journal.signing_key:
        site.journal.signing_key = key
        site.journal.signing_since = key and format_time(time.time())


def next_key_id(site: Site) -> str | None:
    return _id_of(contents(_next_key_file(site)))


def prepare_next_key(site: Site) -> None:
    """Once the key is near its end, make the next. It is kept only after it is published."""
    since, life = site.journal.signing_since, site.desired.signature_life
    is_due = since and life.is_due(parse_time(since) + life.seconds, int(time.time()))
    if is_due and not next_key_id(site):
        key = site.kubeadm.signing_key()
        _publish(site, key)
        write(_next_key_file(site), key)


def renew_signature(site: Site, _: Operation) -> str:
    if key := next_key_id(site):
        if key not in _held_keys():
            raise StepError(f"{TRUSTED_KEYS} lacks the next key, {key}")
        _publish(site, contents(SIGNING_KEY))  # for the nodes that join later
        write(SIGNING_KEY, contents(_next_key_file(site)))
        _next_key_file(site).unlink()
    note_signing_key(site)
    return f"signs with {site.journal.signing_key}"


def sync_trusted_keys(site: Site) -> None:
    """A key that was ever trusted stays so, until it is distrusted by name."""
    held = _held_keys()
    published = pem.public_keys(b"".join(site.etcd.values(_PREFIX)))
    distrusted = site.desired.signature.distrusted_keys
    known = held | site.authorities.trusted_keys | published
    trusted = {key: data for key, data in known.items() if key not in distrusted}
    check_is_trusted(site, contents(SIGNING_KEY), "the key that this node signs with")
    if trusted.keys() != held.keys():
        site.check_may_change(API_SERVER, str(TRUSTED_KEYS))
        write(TRUSTED_KEYS, b"".join(trusted.values()))


def check_is_trusted(site: Site, private: bytes, what: str) -> None:
    if (key := _id_of(private)) in site.desired.signature.distrusted_keys:
        raise StepError(f"{what}, {key}, is among the distrustedKeys")


def _held_keys() -> dict[str, bytes]:
    try:
        return pem.public_keys(contents(TRUSTED_KEYS))
    except ValueError:
        raise StepError(f"{TRUSTED_KEYS} is not a list of PEM public keys") from None


def _publish(site: Site, private: bytes) -> None:
    if key := pem.public_half(private):
        site.etcd.put(_PREFIX + pem.key_id(key), pem.public_pem(key))


def _id_of(private: bytes) -> str | None:
    key = pem.public_half(private)
    return pem.key_id(key) if key else None


def _next_key_file(site: Site) -> Path:
    return site.folder / "next-signing.key"
