"""Object Storage: buckets, the keys that open them, and the Secrets that hold those keys."""

from reconciler.drivers.cloud.linode.storage.buckets import Bucket, BucketAccess
from reconciler.drivers.cloud.linode.storage.expand import (
    BUCKET,
    KEY,
    bucket_status,
    expand_bucket,
    expand_key,
    key_status,
)
from reconciler.drivers.cloud.linode.storage.keys import StorageKey

TYPES = (Bucket(), BucketAccess(), StorageKey())
EXPANDERS = {BUCKET: expand_bucket, KEY: expand_key}
STATUSES = {BUCKET: bucket_status, KEY: key_status}
