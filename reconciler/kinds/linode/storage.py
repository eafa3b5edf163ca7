"""Object Storage: buckets, and the keys that open them."""

from typing import Annotated, Literal

from pydantic import Field

from reconciler.kinds.base import DateTime, Immutable, ListAtomic, Model, NamedManifest
from reconciler.kinds.linode.api import served_as
from reconciler.kinds.linode.references import AccessKeyRef, CloudSpec
from reconciler.kinds.linode.status import CloudStatus

SecretType = Literal["Opaque", "addons.cluster.x-k8s.io/resource-set"]


class LinodeObjectStorageBucketSpec(CloudSpec):
    region: Annotated[str, Immutable] = Field(min_length=1)
    """The region that stores the objects."""
    acl: Literal["private", "public-read", "authenticated-read", "public-read-write"] = "private"
    """Who may read and write without a key to this bucket."""
    cors_enabled: bool = True
    """Whether web pages may call the bucket: those of every origin, or of none."""
    access_key_ref: AccessKeyRef | None = None
    """The LinodeObjectStorageKey with which the bucket is emptied before a forced deletion."""
    force_delete_bucket: bool | None = None
    """Delete the bucket and its objects with this resource. Otherwise the bucket is left."""


class LinodeObjectStorageBucketStatus(CloudStatus):
    hostname: str | None = None
    """The DNS name at which the bucket answers."""
    creation_time: DateTime | None = None
    """When the bucket was made."""


class LinodeObjectStorageBucket(NamedManifest):
    """An S3-compatible bucket, which takes the name of this resource."""

    api = served_as("linodeobjectstoragebuckets", "lobj")

    spec: LinodeObjectStorageBucketSpec
    """The bucket that is wanted."""
    status: LinodeObjectStorageBucketStatus | None = None
    """The bucket as it was last seen."""


class BucketAccess(Model):
    bucket_name: str = Field(min_length=3, max_length=63)
    """The bucket's name in Linode. It need not be declared in this repository."""
    region: str = Field(min_length=1)
    """The region that the bucket is in."""
    permissions: Literal["read_only", "read_write"]
    """What the key may do there."""


class GeneratedSecret(Model):
    name: str | None = None
    """The Secret's name. By default, the name of this resource followed by `-obj-key`."""
    namespace: str | None = None
    """The Secret's namespace. By default, that of this resource."""
    type: SecretType = "Opaque"
    """The Secret's Kubernetes type."""
    format: dict[str, str] | None = None
    """A template for each entry of the Secret. It may hold `{{ .AccessKey }}`, `{{ .SecretKey }}`,
    `{{ .BucketName }}`, `{{ .BucketEndpoint }}` and `{{ .S3Endpoint }}`."""


class LinodeObjectStorageKeySpec(CloudSpec):
    bucket_access: Annotated[list[BucketAccess], ListAtomic] = Field(min_length=1)
    """The buckets that the key opens."""
    generated_secret: Annotated[GeneratedSecret, Immutable]
    """The Secret that the key is written to."""
    key_generation: int = 0
    """Change this number to replace the key with a new one."""
    secret_type: SecretType | None = None
    """Obsolete: set `generatedSecret.type`."""
    secret_data_format: dict[str, str] | None = None
    """Obsolete: set `generatedSecret.format`."""


class LinodeObjectStorageKeyStatus(CloudStatus):
    access_key_ref: int | None = None
    """Linode's id for the current key."""
    last_key_generation: int | None = None
    """The `keyGeneration` that the current key was made for."""
    creation_time: DateTime | None = None
    """When the Secret was written."""


class LinodeObjectStorageKey(NamedManifest):
    """An access key for some buckets, delivered as a Secret."""

    api = served_as("linodeobjectstoragekeys", "lobjkey")

    spec: LinodeObjectStorageKeySpec
    """The key that is wanted."""
    status: LinodeObjectStorageKeyStatus | None = None
    """The key as it was last seen."""
