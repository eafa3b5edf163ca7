"""Whose credentials a resource uses, and which resources its references mean."""

from reconciler.core.resource import Body, Key, Resource
from reconciler.drivers.cloud.linode.membership import cluster_of
from reconciler.drivers.cloud.objects import Account
from reconciler.drivers.cloud.provider import RefusedError, World


def account_of(resource: Resource, world: World) -> Account:
    """Its own Secret, then for a machine its cluster's, then the operator's token."""
    reference = resource.body["spec"].get("credentialsRef")
    if reference is None:
        cluster = cluster_of(resource, world) if resource.key.kind == "LinodeMachine" else None
        return account_of(cluster, world) if cluster else Account("linode")
    secret = referred(resource, reference, "Secret")
    if secret.namespace != resource.key.namespace:
        raise RefusedError(
            f"credentialsRef of {resource.key} names the Secret {secret.qualified_name}. "
            f"Use one in its own namespace, {resource.key.namespace}"
        )
    return Account("linode", secret.namespace, secret.name)


def referred(resource: Resource, reference: Body, kind: str) -> Key:
    if not reference.get("name"):
        raise RefusedError(f"a reference of {resource.key} to a {kind} needs a name")
    namespace = reference.get("namespace") or resource.key.namespace
    return Key(resource.key.group, kind, namespace, reference["name"])


def adopted(id_: int | None) -> str | None:
    """Return the object that an id in a spec hands over. Zero is how Go writes none."""
    return str(id_) if id_ else None
