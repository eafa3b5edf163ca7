"""The kind of ionoscloud.crossplane.io: where the credentials are."""

from typing import Literal

from reconciler.kinds.base import Api, Int64, Model, NamedManifest
from reconciler.kinds.ionos.crossplane import PROVIDER_GROUP, ConditionedStatus, SecretName


class SecretKey(SecretName):
    key: str
    """The entry of the Secret that holds the credentials."""


class Variable(Model):
    name: str
    """The name of the environment variable."""


class File(Model):
    path: str
    """The path of the file."""


class Credentials(Model):
    source: Literal["None", "Secret", "InjectedIdentity", "Environment", "Filesystem"]
    """Where the credentials are read from."""
    secret_ref: SecretKey | None = None
    """The place to read when the source is Secret."""
    env: Variable | None = None
    """The place to read when the source is Environment."""
    fs: File | None = None
    """The place to read when the source is Filesystem."""


class ProviderConfigSpec(Model):
    """How to sign in to IONOS Cloud."""

    credentials: Credentials
    """Locates a JSON object with a `token`, or with a `user` and a base64 `password`."""


class ProviderConfigStatus(ConditionedStatus):
    users: Int64 | None = None
    """How many resources sign in this way."""


class ProviderConfig(NamedManifest):
    """An account in IONOS Cloud."""

    api = Api(group=PROVIDER_GROUP, version="v1alpha1", plural="providerconfigs", namespaced=False)

    spec: ProviderConfigSpec
    status: ProviderConfigStatus | None = None
    """What was observed."""
