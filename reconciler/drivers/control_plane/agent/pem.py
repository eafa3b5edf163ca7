"""Keys and certificates, read from PEM and compared by what they are, not by how they are spelt."""

import base64
import hashlib
import re
from collections.abc import Iterable

from cryptography import x509
from cryptography.hazmat.primitives.asymmetric.types import PublicKeyTypes
from cryptography.hazmat.primitives.serialization import (
    Encoding,
    PublicFormat,
    load_pem_private_key,
    load_pem_public_key,
)

_BLOCK = re.compile(rb"-----BEGIN ([A-Z ]+)-----.+?-----END \1-----", re.DOTALL)


def certificates(data: bytes) -> list[x509.Certificate]:
    """A file that is missing or damaged has none."""
    try:
        return x509.load_pem_x509_certificates(data)
    except ValueError:
        return []


def bundle(chain: Iterable[x509.Certificate]) -> bytes:
    return b"".join(each.public_bytes(Encoding.PEM) for each in chain)


def public_half(private: bytes) -> PublicKeyTypes | None:
    try:
        # Proving that an RSA key's factors are prime takes longer than the rest of a pass.
        key = load_pem_private_key(private, None, unsafe_skip_rsa_key_validation=True)
    except (ValueError, TypeError):
        return None
    return key.public_key()


def public_keys(data: bytes) -> dict[str, bytes]:
    """Return the keys in a file of public keys and certificates, each in PEM, by its id."""
    keys = (
        x509.load_pem_x509_certificate(block[0]).public_key()
        if block[1] == b"CERTIFICATE"
        else load_pem_public_key(block[0])
        for block in _BLOCK.finditer(data)
    )
    return {key_id(key): public_pem(key) for key in keys}


def public_pem(key: PublicKeyTypes) -> bytes:
    return key.public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo)


def key_id(key: PublicKeyTypes) -> str:
    """The `kid` by which Kubernetes names the key in a token."""
    digest = hashlib.sha256(key.public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo))
    return base64.urlsafe_b64encode(digest.digest()).decode().rstrip("=")
