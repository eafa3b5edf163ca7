"""Buckets and access keys."""

import secrets

from tests.simulators.linode.api import ApiError, route


def add_bucket(table, label, region="us-ord", acl="private", cors_enabled=False):
    """`_objects` holds the bytes of each version, by (name, version); None is a delete marker."""
    bucket = {
        "label": label,
        "region": region,
        "hostname": f"{label}.{region}-1.linodeobjects.com",
        "created": "2026-03-04T05:06:07",
        "_access": {"acl": acl, "cors_enabled": cors_enabled},
        "_objects": {},
        "_uploads": {},
    }
    return table("buckets").add(bucket, id=f"{region}/{label}")


def add_key(table, label, bucket_access):
    key = {
        "label": label,
        "access_key": secrets.token_hex(10).upper(),
        "secret_key": "[REDACTED]",
        "_secret": secrets.token_hex(20),
        "limited": True,
        "bucket_access": bucket_access,
    }
    return table("keys").add(key)


@route("GET", "/object-storage/buckets")
def list_buckets(call):
    return call.page(call.table("buckets"))


@route("POST", "/object-storage/buckets")
def create_bucket(call):
    """For a bucket that the account has already, Linode answers as if it had just made it."""
    id = "{region}/{label}".format_map(call.json)
    if id in call.table("buckets"):
        return call.table("buckets")[id]
    if any(id in account.table("buckets") for account in call.linode.accounts.values()):
        raise ApiError(400, "The bucket already exists", field="label")
    return add_bucket(call.table, **call.json)


@route("GET", "/object-storage/buckets/{region}/{label}")
def get_bucket(call, region, label):
    return call.table("buckets")[f"{region}/{label}"]


@route("DELETE", "/object-storage/buckets/{region}/{label}")
def delete_bucket(call, region, label):
    bucket = get_bucket(call, region, label)
    if bucket["_objects"] or bucket["_uploads"]:
        raise ApiError(400, "Bucket is not empty")
    call.table("buckets").remove(f"{region}/{label}")


@route("GET", "/object-storage/buckets/{region}/{label}/access")
def get_access(call, region, label):
    return get_bucket(call, region, label)["_access"]


@route("PUT", "/object-storage/buckets/{region}/{label}/access")
def update_access(call, region, label):
    get_access(call, region, label).update(call.json)


@route("GET", "/object-storage/keys")
def list_keys(call):
    return call.page(call.table("keys"))


@route("POST", "/object-storage/keys")
def create_key(call):
    if not 3 <= len(call.json["label"]) <= 50:
        raise ApiError(400, "Length must be 3-50 characters", field="label")
    for grant in call.json["bucket_access"]:
        if "{region}/{bucket_name}".format_map(grant) not in call.table("buckets"):
            raise ApiError(400, "Bucket not found", field="bucket_access")
    key = add_key(call.table, **call.json)
    return key | {"secret_key": key["_secret"]}


@route("DELETE", "/object-storage/keys/{key_id}")
def revoke_key(call, key_id):
    call.table("keys").remove(key_id)
