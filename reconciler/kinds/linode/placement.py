"""Groups of machines that are kept apart."""

from typing import Annotated, Literal

from pydantic import Field

from reconciler.kinds.base import Immutable, NamedManifest
from reconciler.kinds.linode.api import served_as
from reconciler.kinds.linode.references import CloudSpec
from reconciler.kinds.linode.status import CloudStatus


class LinodePlacementGroupSpec(CloudSpec):
    region: Annotated[str, Immutable] = Field(min_length=1)
    """The region of the group and of all its machines."""
    pg_id: int | None = Field(None, alias="pgID")
    """The id of a placement group that already exists."""
    placement_group_type: Annotated[Literal["anti_affinity:local"], Immutable] = (
        "anti_affinity:local"
    )
    """How machines are placed. The only type puts each on a different host."""
    placement_group_policy: Annotated[Literal["strict", "flexible"], Immutable] = "strict"
    """When no host is suitable, `strict` refuses a new machine and `flexible` takes it anyway."""


class LinodePlacementGroup(NamedManifest):
    """Spreads machines over physical hosts, so that they do not fail together."""

    api = served_as("linodeplacementgroups", "lpg")

    spec: LinodePlacementGroupSpec
    """The placement group that is wanted."""
    status: CloudStatus | None = None
    """The placement group as it was last seen."""
