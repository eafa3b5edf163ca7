"""The kinds of Kubernetes itself that sit beside ours in a repository."""

from typing import Annotated, Any

from pydantic import Field

from reconciler.kinds.base import Api, Model, NamedManifest, Nullable, Status

_DIGIT = r"[A-Za-z0-9+/][\r\n]*"
_BASE64 = rf"[\r\n]*(({_DIGIT}){{4}})*(({_DIGIT}){{2}}(=[\r\n]*){{2}}|({_DIGIT}){{3}}=[\r\n]*)?"

Base64 = Annotated[str, Field(pattern=rf"^{_BASE64}$", description="Bytes in base64.")]


class NamespaceSpec(Model):
    finalizers: list[str] | None = None
    """What must finish before the namespace can go."""


class Namespace(NamedManifest):
    """A scope for names, usually one for each team or project."""

    api = Api(group="", version="v1", plural="namespaces", namespaced=False, short_names=("ns",))

    spec: NamespaceSpec | None = None
    """How the namespace is removed."""
    status: Status | None = None


class ConfigMap(NamedManifest):
    """Settings that are not secret, such as the parameters of a policy."""

    api = Api(group="", version="v1", plural="configmaps", namespaced=True, short_names=("cm",))

    data: dict[str, str] | None = None
    """Text, by key."""
    binary_data: dict[str, Base64] | None = None
    """Bytes, by key."""
    immutable: bool | None = None
    """Forbids later changes to the data."""


SecretValue = Annotated[
    str,
    Field(
        pattern=rf"^({_BASE64}|ENC\[.*\])$",
        description="Bytes in base64, or the ENC[...] that SOPS made of them.",
    ),
]


class Secret(NamedManifest):
    """Credentials. In a repository, their values are encrypted with SOPS."""

    api = Api(group="", version="v1", plural="secrets", namespaced=True)

    type: str | None = None
    """What the secret is for, such as Opaque or kubernetes.io/tls."""
    data: dict[str, Annotated[SecretValue, Nullable]] | None = None
    """Bytes, by key."""
    string_data: dict[str, Annotated[str, Nullable]] | None = None
    """Text, by key. Wins over the same key in data."""
    immutable: bool | None = None
    """Forbids later changes to the data."""
    sops: dict[str, Any] | None = None
    """What SOPS needs to decrypt the values."""
