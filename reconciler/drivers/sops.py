"""Decrypts a Secret in memory, with the operator's `sops`.

A file's `sops` metadata names servers, to which `sops` would take the operator's credentials. So
it is never given the file as written, only its values and the keys that the operator allows.
"""

import base64
import os
import re
import subprocess
from datetime import UTC, datetime
from functools import reduce
from operator import getitem
from typing import Any

import yaml

from reconciler.core.resource import Body, Resource
from reconciler.manifests.parse import parse_values

_COMMAND = ("sops", "--config", os.devnull, "--decrypt", "--input-type=yaml", "--output-type=yaml")
_TIMEOUT = 30
_LOCAL_KEYS = ("age", "pgp")
_ADDRESS_FIELDS = {"hc_vault": "vault_address", "azure_kv": "vault_url"}
_SETTING = re.compile(
    "version|lastmodified|mac|mac_only_encrypted|shamir_threshold"
    "|(un)?encrypted_(suffix|regex|comment_regex)"
)
_NOT_TEXT = re.compile(r"ENC\[.*,type:(?:int|float|bool|time)\]")
_TAMPERED = "its file was changed after it was encrypted. Edit it only with sops"
_FAILURES = {
    25: _TAMPERED,
    51: _TAMPERED,
    128: "sops has none of its keys. Set SOPS_AGE_KEY_FILE, or see RECONCILER_SOPS_KEYS",
}
"""By exit code, since what `sops` prints may quote a value."""


class SopsError(Exception):
    pass


class _Dumper(yaml.SafeDumper):
    """Writes moments as Go reads them."""


_Dumper.add_representer(
    datetime,
    lambda dumper, moment: dumper.represent_scalar(
        "tag:yaml.org,2002:timestamp", moment.replace(tzinfo=moment.tzinfo or UTC).isoformat()
    ),
)


def decrypt(secret: Resource, file: bytes) -> dict[str, bytes]:
    """The whole file is decrypted: one checksum covers all its documents, and their names."""
    try:
        return _entries(_decrypted(secret, file) if "sops" in secret.body else secret.body)
    except (yaml.YAMLError, ValueError, LookupError, TypeError, AttributeError):
        raise SopsError("it is not as sops writes a Secret, or its data is not base64") from None


def _decrypted(secret: Resource, file: bytes) -> Body:
    _require_text(secret.body)
    documents = list(yaml.load_all(file, yaml.CSafeLoader))
    metadata = {"sops": _vetted(secret.body["sops"])}
    vetted = [(document or {}) | metadata for document in documents]
    plain = _run(yaml.dump_all(vetted, Dumper=_Dumper, sort_keys=False, default_style='"'))
    values, findings = parse_values("decrypted.yaml", plain)
    if findings:
        raise ValueError
    document: Any = values[secret.origin.document]
    return dict(reduce(getitem, secret.origin.path, document))


def _require_text(body: Body) -> None:
    """sops keeps the value of a number and not its spelling, so 0123 would come back as 83."""
    for field in ("data", "stringData"):
        for name, value in (body.get(field) or {}).items():
            if value and _NOT_TEXT.fullmatch(value):
                raise SopsError(
                    f"{field}.{name} was encrypted as a number, a boolean or a date. "
                    "Edit it with sops, and write it again in quotes"
                )


def _vetted(metadata: Body) -> Body:
    """Every list holds keys, so a kind that a later `sops` adds is left out too."""
    vetted: Body = {}
    for name, value in metadata.items():
        if name == "key_groups" and value:
            vetted[name] = [_vetted(group) for group in value]
        elif isinstance(value, list):
            vetted[name] = [key for key in value if _is_allowed(name, key)]
        elif _SETTING.fullmatch(name) and isinstance(value, str | int):
            vetted[name] = value
    return vetted


def _is_allowed(kind: str, key: Body) -> bool:
    """A kind whose keys each name their own server is allowed by that address."""
    allowed = os.environ.get("RECONCILER_SOPS_KEYS", "").replace(",", " ").split()
    name = key.get(_ADDRESS_FIELDS[kind]) if kind in _ADDRESS_FIELDS else kind
    return kind in _LOCAL_KEYS or name in allowed


def _run(text: str) -> bytes:
    try:
        done = subprocess.run(
            [*_COMMAND, "/dev/stdin"], input=text.encode(), capture_output=True, timeout=_TIMEOUT
        )
    except FileNotFoundError:
        raise SopsError("it is encrypted, and sops is not on PATH") from None
    except subprocess.TimeoutExpired:
        raise SopsError(f"sops took more than {_TIMEOUT} s") from None
    if done.returncode:
        unknown = f"sops exited with {done.returncode}. Does RECONCILER_SOPS_KEYS allow its keys?"
        raise SopsError(_FAILURES.get(done.returncode, unknown))
    return done.stdout


def _entries(body: Body) -> dict[str, bytes]:
    def values(field: str) -> dict[str, str]:
        written = (body.get(field) or {}).items()
        return {name: "" if value is None else value for name, value in written}

    binary = {
        name: base64.b64decode("".join(value.split()), validate=True)
        for name, value in values("data").items()
    }
    return binary | {name: value.encode() for name, value in values("stringData").items()}
