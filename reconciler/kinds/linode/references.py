"""How one Linode resource names another."""

from typing import Annotated

from reconciler.kinds.base import MapAtomic, Model, Reference


class ObjectReference(Model):
    marks = (MapAtomic,)

    name: str | None = None
    """The name of the resource."""
    namespace: str | None = None
    """Its namespace. By default, that of the resource which refers to it."""
    api_version: str | None = None
    """Its API group and version. If given, the group must be that of the Linode kinds."""
    kind: str | None = None
    """Its kind. If given, it must be the one that the field leads to."""
    uid: str | None = None
    """The id that an API server gave it. Refused, since it is found by name."""
    resource_version: str | None = None
    """The revision of it that an API server held. Refused, since it is found by name."""
    field_path: str | None = None
    """A path to one part of it. Refused, since all of it is used."""


class SecretReference(Model):
    marks = (MapAtomic,)

    name: str | None = None
    """The name of the Secret."""
    namespace: str | None = None
    """Its namespace. By default, that of the resource which refers to it."""


AccessKeyRef = Annotated[ObjectReference, Reference("LinodeObjectStorageKey")]
AddressSetRef = Annotated[ObjectReference, Reference("AddressSet")]
FirewallRef = Annotated[ObjectReference, Reference("LinodeFirewall")]
FirewallRuleRef = Annotated[ObjectReference, Reference("FirewallRule")]
PlacementGroupRef = Annotated[ObjectReference, Reference("LinodePlacementGroup")]
VpcRef = Annotated[ObjectReference, Reference("LinodeVPC")]
SecretRef = Annotated[SecretReference, Reference("Secret", group="", optional=True)]
"""Secrets come from outside Git, so the repository need not hold this one."""


class CloudSpec(Model):
    """The spec of something that lives in a Linode account."""

    credentials_ref: SecretRef | None = None
    """The Secret with the API token to use. Without it, the operator's own token is used."""
