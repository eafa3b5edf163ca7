"""Buckets, whose id is `region/label`, and their access settings, which Linode lists apart."""

from collections.abc import Sequence

from reconciler.core.resource import Body
from reconciler.drivers.cloud.calls import CloudError
from reconciler.drivers.cloud.linode.client import Linode
from reconciler.drivers.cloud.linode.s3 import S3
from reconciler.drivers.cloud.linode.storage.delivery import Delivery
from reconciler.drivers.cloud.objects import Found
from reconciler.drivers.cloud.provider import ObjectType, Place, Request

BUCKETS = "/object-storage/buckets"


class Bucket(ObjectType[Linode]):
    """Its scope is the Secret of the key that empties it."""

    name = "bucket"
    holds_data = True
    immutable = frozenset(["region"])

    def listing_key(self, place: Place) -> None:
        """One listing has them all, whatever their scope."""

    def list(self, client: Linode, place: Place) -> Sequence[Found]:
        return [_found(bucket) for bucket in client.all(BUCKETS)]

    def create(self, client: Linode, request: Request) -> Found:
        return _found(client.create(BUCKETS, request.fields | request.initial))

    def update(self, client: Linode, found: Found, request: Request) -> None:
        raise CloudError("a bucket cannot move to another region")

    def delete(self, client: Linode, found: Found, place: Place) -> None:
        key = Delivery.read(client.secrets, place.scope) if place.scope else None
        if key:
            label, hostname = found.outputs["label"], found.outputs["hostname"]
            S3(s3_host(label, hostname), key.access, key.secret, client.caller).purge(label)
        try:
            client.delete(f"{BUCKETS}/{found.id}")  # an empty one needs no key
        except CloudError as error:
            if key:
                raise
            raise CloudError(
                f"the bucket {found.name} cannot be emptied, since the Secret of its accessKeyRef "
                f"is missing. Put the bucket and the key back until both are ready. {error}"
            ) from None


class BucketAccess(ObjectType[Linode]):
    """Every bucket has exactly one, so it is only ever changed."""

    name = "bucket-access"
    goes_with_parent = True
    ID = "settings"

    def list(self, client: Linode, place: Place) -> Sequence[Found]:
        access = client.get(_access_path(place))
        fields = {"acl": access["acl"], "cors_enabled": bool(access.get("cors_enabled"))}
        return [Found(self.ID, self.ID, fields)]

    def create(self, client: Linode, request: Request) -> None:
        client.put(_access_path(request.place), request.fields)

    def update(self, client: Linode, found: Found, request: Request) -> None:
        self.create(client, request)

    def delete(self, client: Linode, found: Found, place: Place) -> None:
        raise CloudError("access settings go only with their bucket")


def s3_host(label: str, hostname: str) -> str:
    return hostname.removeprefix(f"{label}.")


def _access_path(place: Place) -> str:
    assert place.parent is not None
    return f"{BUCKETS}/{place.parent.id}/access"


def _found(bucket: Body) -> Found:
    id = f"{bucket['region']}/{bucket['label']}"
    outputs = {name: bucket[name] for name in ("label", "hostname", "created")}
    return Found(id, id, {"region": bucket["region"]}, outputs)
