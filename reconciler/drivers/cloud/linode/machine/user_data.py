"""Gets a Secret's user data to an instance, and leaves no copy behind.

What is too large to go inline is put in the cluster's object store as a parcel. A tag on the
instance names the parcel and says when its link expires, so the instances' own listing shows
which parcels are spent.
"""

import gzip
import re
import time
from base64 import b64encode
from collections.abc import Iterable, Mapping

from reconciler.core.duration import parse_duration
from reconciler.core.resource import OWN_GROUP, Body, Resource
from reconciler.drivers.cloud.calls import BusyError, CloudError
from reconciler.drivers.cloud.linode.accounts import referred
from reconciler.drivers.cloud.linode.client import Linode
from reconciler.drivers.cloud.linode.s3 import S3
from reconciler.drivers.cloud.provider import RefusedError, Request

SPENT = "has_spent_user_data"

_ANNOTATION = f"{OWN_GROUP}/user-data"
_INLINE_LIMIT = 16_384
_LONGEST_LINK = 7 * 24 * 3600
_PARCEL_TAG = re.compile(r"(?P<key>rc-\w+-[0-9a-f]{12})-until-(?P<expiry>[0-9]+)")


def source_of(machine: Resource) -> Body | None:
    name = machine.annotations.get(_ANNOTATION)
    if name is None:
        return None
    if not re.fullmatch(r"[a-z0-9][-a-z0-9.]*", name):
        raise RefusedError(
            f"{_ANNOTATION} must be the bare name of a Secret in {machine.key.namespace}"
        )
    return {"namespace": machine.key.namespace, "name": name}


def store_of(cluster: Resource | None) -> Body | None:
    store = cluster.body["spec"].get("objectStore", {}) if cluster else {}
    if cluster is None or "credentialsRef" not in store:
        return None
    secret = referred(cluster, store["credentialsRef"], "Secret")
    if secret.namespace != cluster.key.namespace:
        raise RefusedError(
            f"objectStore of {cluster.key} names the Secret {secret.qualified_name}. "
            f"Use one in its own namespace, {cluster.key.namespace}"
        )
    duration = store.get("presignedURLDuration", "15m")
    try:
        seconds = int(parse_duration(duration))
    except ValueError as error:
        raise RefusedError(f"presignedURLDuration of {cluster.key}: {error}") from None
    if not 0 < seconds <= _LONGEST_LINK:
        raise RefusedError(f"presignedURLDuration of {cluster.key} is {duration}. Use 1s to 168h")
    return {"namespace": secret.namespace, "name": secret.name, "seconds": seconds}


def deliver(client: Linode, source: Body, request: Request) -> tuple[str, tuple[str, ...]]:
    """Return the payload for Linode, and the tags that the instance needs with it."""
    data = _read(client, source, "value")["value"]
    inline = data if len(data) < _INLINE_LIMIT else gzip.compress(data, mtime=0)
    if len(inline) < _INLINE_LIMIT:
        return b64encode(inline).decode(), ()
    if (store := request.place.scope) is None:
        raise CloudError(
            f"the user data is {len(inline):,} bytes even when gzipped, and must be under "
            f"{_INLINE_LIMIT:,}. Shorten it, or give the machine's cluster an objectStore"
        )
    if not can_open(client, store):  # a key in the same revision may be about to generate it
        raise BusyError(f"waiting for the Secret {store['namespace']}/{store['name']}")
    s3, bucket = _open(client, store)
    s3.put(bucket, request.mark, data)
    include = f"#include\n{s3.presigned_url(bucket, request.mark, store['seconds'])}\n"
    expiry = int(time.time()) + store["seconds"]
    return b64encode(include.encode()).decode(), (f"{request.mark}-until-{expiry}",)


def spent(tags: Iterable[str]) -> set[str]:
    parcels = filter(None, map(_PARCEL_TAG.fullmatch, tags))
    return {parcel[0] for parcel in parcels if int(parcel["expiry"]) < time.time()}


def discard(client: Linode, store: Body | None, tags: Iterable[str]) -> None:
    for parcel in filter(None, map(_PARCEL_TAG.fullmatch, tags)):
        if store:
            remove(client, store, parcel["key"])


def remove(client: Linode, store: Body, mark: str) -> None:
    s3, bucket = _open(client, store)
    s3.delete(bucket, mark)


def can_open(client: Linode, store: Body | None) -> bool:
    return store is not None and client.secrets.read(store["namespace"], store["name"]) is not None


def _open(client: Linode, store: Body) -> tuple[S3, str]:
    entries = ("bucket", "endpoint", "access", "secret")
    data = _read(client, store, *entries)
    bucket, endpoint, access, secret = (
        data[entry].decode(errors="replace").strip() for entry in entries
    )
    return S3(endpoint, access, secret, client.caller), bucket


def _read(client: Linode, secret: Body, *entries: str) -> Mapping[str, bytes]:
    subject = f"the Secret {secret['namespace']}/{secret['name']}"
    data = client.secrets.read(secret["namespace"], secret["name"])
    if data is None:
        raise CloudError(f"{subject} is not found: put it in --secrets-dir, or commit it with SOPS")
    if missing := [entry for entry in entries if not data.get(entry)]:
        raise CloudError(f"{subject} has no {', '.join(missing)}")
    return data
