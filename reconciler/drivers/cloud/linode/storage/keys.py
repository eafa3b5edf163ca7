"""Access keys. Linode shows a key's secret once, so a key counts only while its Secret has it."""

import time
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from reconciler.core.resource import Body
from reconciler.core.times import format_time
from reconciler.drivers.cloud.calls import CloudError
from reconciler.drivers.cloud.linode.client import Linode, NotFoundError
from reconciler.drivers.cloud.linode.storage.buckets import BUCKETS, s3_host
from reconciler.drivers.cloud.linode.storage.delivery import Delivery
from reconciler.drivers.cloud.objects import Found
from reconciler.drivers.cloud.provider import ObjectType, Place, Request

_KEYS = "/object-storage/keys"
_LONGEST_LABEL = 50


class StorageKey(ObjectType[Linode]):
    name = "storage-key"
    is_marked = True
    awaits_successor = True
    immutable = frozenset(["buckets"])

    def list(self, client: Linode, place: Place) -> Sequence[Found]:
        keys = client.all(_KEYS)
        deliveries: dict[str, dict[str, Delivery]] = defaultdict(dict)
        for address in map("/".join, client.secrets.generated()):
            if delivery := Delivery.read(client.secrets, address):
                deliveries[delivery.id][address] = delivery
        return [_found(client, key, deliveries[str(key["id"])]) for key in keys]

    def create(self, client: Linode, request: Request) -> Found:
        (address,) = request.fields["secrets"]
        client.secrets.prepare(*address.split("/"))
        grants = request.initial["grants"]
        bucket, hostname = grants[0]["bucket_name"], _hostname(client, grants[0])
        label = f"{request.mark} {client.secrets.identity()} {request.name}"[
            :_LONGEST_LABEL
        ].rstrip()
        key = client.create(_KEYS, {"label": label, "bucket_access": grants})
        delivery = Delivery(
            id=str(key["id"]),
            access=key["access_key"],
            secret=key["secret_key"],
            bucket=bucket,
            hostname=hostname,
            s3_host=s3_host(bucket, hostname),
            generation=request.initial["generation"],
            created=format_time(time.time()),
            format=request.fields["format"],
        )
        delivery.write(client.secrets, address)
        return _found(client, key, {address: delivery})

    def update(self, client: Linode, found: Found, request: Request) -> None:
        """Move or mend the Secret. If it is lost, revoke the key, and the engine makes another."""
        (address,) = request.fields["secrets"]
        client.secrets.prepare(*address.split("/"))
        deliveries = _deliveries_of(client, found)
        if not deliveries and client.secrets.identity() not in found.name.split():
            raise CloudError(
                f"the Secret {address} was written to another secrets directory. "
                "Use that one, or raise keyGeneration to replace the key"
            )
        if not deliveries:
            client.delete(f"{_KEYS}/{found.id}")
            return
        delivery = replace(next(iter(deliveries.values())), format=request.fields["format"])
        delivery.write(client.secrets, address)
        for former in deliveries.keys() - {address}:
            delivery.withdraw(client.secrets, former)

    def delete(self, client: Linode, found: Found, place: Place) -> None:
        """The Secret goes first: once the key is gone, nothing leads to it."""
        for address, delivery in _deliveries_of(client, found).items():
            delivery.withdraw(client.secrets, address)
        client.delete(f"{_KEYS}/{found.id}")


def bucket_of(grant: Body) -> str:
    return f"{grant['region']}/{grant['bucket_name']}"


def described(grants: Iterable[Body]) -> list[str]:
    return sorted({f"{bucket_of(each)} {each['permissions']}" for each in grants})


def _deliveries_of(client: Linode, found: Found) -> dict[str, Delivery]:
    now = {address: Delivery.read(client.secrets, address) for address in found.fields["secrets"]}
    return {address: each for address, each in now.items() if each and each.id == found.id}


def _hostname(client: Linode, grant: Body) -> str:
    bucket = bucket_of(grant)
    try:
        return str(client.get(f"{BUCKETS}/{bucket}")["hostname"])
    except NotFoundError:
        raise CloudError(f"there is no bucket {bucket}. Declare it, or mend bucketAccess") from None


def _found(client: Linode, key: Body, deliveries: Mapping[str, Delivery]) -> Found:
    """Its name is the whole label, so it never collides: labels need not be unique."""
    fields: Body = {"buckets": described(key.get("bucket_access") or ()), "secrets": [*deliveries]}
    outputs = {}
    for address, delivery in deliveries.items():
        fields["format"] = delivery.format if delivery.is_intact(client.secrets, address) else None
        outputs = {"generation": delivery.generation, "created": delivery.created}
    marks = frozenset(key["label"].split()[:1])
    return Found(str(key["id"]), key["label"], fields, outputs, marks)
