"""From the two storage kinds to their objects, and from those back to a status."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Mapping

from reconciler.core.resource import LINODE_GROUP, OWN_GROUP, Body, Key, Resource
from reconciler.drivers.cloud.linode.accounts import account_of, referred
from reconciler.drivers.cloud.linode.storage.buckets import Bucket, BucketAccess
from reconciler.drivers.cloud.linode.storage.delivery import DEFAULT_FORMAT, PLACEHOLDER
from reconciler.drivers.cloud.linode.storage.keys import StorageKey, bucket_of, described
from reconciler.drivers.cloud.objects import Desired, Record, Ref
from reconciler.drivers.cloud.provider import RefusedError, World
from reconciler.drivers.secrets import is_entry_name, is_secret_name
from reconciler.validation.renames import former_key

BUCKET, KEY = "LinodeObjectStorageBucket", "LinodeObjectStorageKey"


def expand_bucket(bucket: Resource, world: World) -> list[Desired]:
    spec, account = bucket.body["spec"], account_of(bucket, world)
    _refuse_rivals(bucket, world, _bucket_id, "bucket")
    key = _emptying_key(bucket, world) if spec.get("forceDeleteBucket") else None
    access = {"acl": spec["acl"], "cors_enabled": spec["corsEnabled"]}
    is_adopted = bucket.annotations.get(f"{OWN_GROUP}/adopt") == "true"
    first_name = (former_key(bucket) or bucket.key).name
    itself = Desired(
        Ref(bucket.key, Bucket.name),
        account,
        _bucket_id(bucket),
        {"region": spec["region"]},
        {"label": bucket.key.name, **access},
        scope=key and _secret_address(key),
        outlived_by=(_key_ref(key),) if key else (),
        adopt=f"{spec['region']}/{first_name}" if is_adopted else None,
        keep=key is None,
    )
    settings = Desired(
        Ref(bucket.key, BucketAccess.name),
        account,
        BucketAccess.ID,
        access,
        parent=itself.ref,
        adopt=BucketAccess.ID if is_adopted else None,
        keep=itself.keep,
    )
    return [itself, settings]


def expand_key(key: Resource, world: World) -> list[Desired]:
    _refuse_unusable_secret(key)
    _refuse_rivals(key, world, _secret_address, "Secret")
    grants, generation = _grants(key), key.body["spec"]["keyGeneration"]
    for bucket_id in map(bucket_of, grants):
        if not re.fullmatch(r"[-a-z0-9]+/[a-z0-9][-.a-z0-9]*", bucket_id):  # it goes into a URL
            raise RefusedError(f"{bucket_id!r} is not a region and the name of a bucket")
    buckets = _index(world, BUCKET, _bucket_id)
    declared = (each for grant in grants for each in buckets.get(bucket_of(grant), ()))
    desired = Desired(
        _key_ref(key),
        account_of(key, world),
        f"{key.key.name} (generation {generation})",
        {"buckets": described(grants), "secrets": [_secret_address(key)], "format": _format(key)},
        {"grants": grants, "generation": generation},
        # Not after the bucket itself, which could then not be deleted before this key.
        after=tuple(Ref(bucket, BucketAccess.name) for bucket in declared),
    )
    return [desired]


def bucket_status(bucket: Resource, _: World, records: Mapping[Ref, Record], ready: bool) -> Body:
    record = records.get(Ref(bucket.key, Bucket.name))
    if record is None or record.id is None:
        return {"ready": ready}
    created = record.outputs["created"].removesuffix("Z")
    return {"ready": ready, "hostname": record.outputs["hostname"], "creationTime": f"{created}Z"}


def key_status(key: Resource, world: World, records: Mapping[Ref, Record], ready: bool) -> Body:
    """Until a rotation has stored the new key, the status tells of the one before."""
    record = records.get(_key_ref(key))
    if record is None or not record.outputs:
        record = world.shared(_stored_keys, lambda: _stored_keys(records)).get(key.key)
    if record is None or record.id is None:
        return {"ready": ready}
    return {
        "ready": ready,
        "accessKeyRef": int(record.id),
        "lastKeyGeneration": record.outputs["generation"],
        "creationTime": record.outputs["created"],
    }


def _stored_keys(records: Mapping[Ref, Record]) -> dict[Key, Record]:
    return {
        ref.owner: each
        for ref, each in records.items()
        if ref.type == StorageKey.name and each.outputs
    }


def _bucket_id(bucket: Resource) -> str:
    return f"{bucket.body['spec']['region']}/{bucket.key.name}"


def _emptying_key(bucket: Resource, world: World) -> Resource:
    spec = bucket.body["spec"]
    if "accessKeyRef" not in spec:
        raise RefusedError("forceDeleteBucket needs an accessKeyRef, to empty the bucket with")
    name = referred(bucket, spec["accessKeyRef"], KEY)
    key = world.resources.get(name)
    if key is None or name.namespace != bucket.key.namespace:
        raise RefusedError(f"accessKeyRef must name a {KEY} in {bucket.key.namespace}, not {name}")
    writable = {each["region"] for each in _grants(key) if each["permissions"] == "read_write"}
    if spec["region"] not in writable:
        raise RefusedError(f"{name} cannot empty the bucket. Give it read_write in bucketAccess")
    _refuse_unusable_secret(key)
    return key


def _key_ref(key: Resource) -> Ref:
    """A key cannot be changed, so another generation, or other buckets, make another object."""
    grants = _grants(key)
    terms = " ".join([bucket_of(grants[0]), *described(grants)])
    digest = hashlib.sha256(terms.encode()).hexdigest()[:8]
    return Ref(key.key, StorageKey.name, f"{key.body['spec']['keyGeneration']}-{digest}")


def _grants(key: Resource) -> list[Body]:
    return [
        {
            "bucket_name": each["bucketName"],
            "region": each["region"],
            "permissions": each["permissions"],
        }
        for each in key.body["spec"]["bucketAccess"]
    ]


def _secret_address(key: Resource) -> str:
    name = key.body["spec"]["generatedSecret"].get("name") or f"{key.key.name}-obj-key"
    return f"{key.key.namespace}/{name}"


def _format(key: Resource) -> dict[str, str]:
    spec = key.body["spec"]
    return spec["generatedSecret"].get("format") or spec.get("secretDataFormat") or DEFAULT_FORMAT


def _refuse_unusable_secret(key: Resource) -> None:
    """Policies stop most of this at the gate, but an exception can lift a policy."""
    secret, namespace = key.body["spec"]["generatedSecret"], key.key.namespace
    if (secret.get("namespace") or namespace) != namespace:
        raise RefusedError(f"the generatedSecret of {key.key} must be in {namespace}")
    if secret.get("name") and not is_secret_name(secret["name"]):
        raise RefusedError(f"no Secret can be called {secret['name']!r}")
    for entry, template in _format(key).items():
        if not is_entry_name(entry):
            raise RefusedError(f"no entry of a Secret can be called {entry!r}")
        if "{{" in PLACEHOLDER.sub("-", template):
            raise RefusedError(f"the format of {entry} is more than plain substitution")


def _refuse_rivals(
    resource: Resource, world: World, identify: Callable[[Resource], str], noun: str
) -> None:
    name = identify(resource)
    for rival in _index(world, resource.key.kind, identify)[name]:
        if rival != resource.key:
            raise RefusedError(f"{rival} wants the {noun} {name} too. Choose another name")


def _index(world: World, kind: str, identify: Callable[[Resource], str]) -> Mapping[str, list[Key]]:
    def build() -> Mapping[str, list[Key]]:
        index = defaultdict(list)
        for key, resource in world.resources.items():
            if key[:2] == (LINODE_GROUP, kind):
                index[identify(resource)].append(key)
        return index

    return world.shared(identify, build)
