"""Cards that are handed to workloads."""

from typing import Literal

from pydantic import Field

from reconciler.kinds.base import Model, NamedManifest, OpenModel, Status
from reconciler.kinds.network.api import served_as
from reconciler.kinds.network.references import (
    Members,
)


class SharedSriov(Model):
    enabled: bool
    """Splits each chosen card into virtual functions."""
    num_vfs: int | None = Field(None, alias="numVFs", ge=0)
    """How many virtual functions to make on each card."""


class Sharing(Model):
    sriov: SharedSriov | None = None
    """How the cards are shared through SR-IOV."""


class UnderlaySpec(Model):
    member_node_network_interfaces: list[Members]
    """The cards to offer; not their virtual functions."""
    mode: Literal["Dedicated", "Shared"] = "Shared"
    """A workload gets a whole card if Dedicated, or a virtual function if Shared."""
    auto_bonding: bool = True
    """Offers a node's cards, or one function of each, as one device. Makes no kernel bond."""
    shared: Sharing | None = None
    """Applies if the mode is Shared."""


class UnderlayStatus(Status):
    """What the nodes report about the chosen cards."""

    sriov: OpenModel | None = None
    """The cards that support SR-IOV, and those that have it on."""


class UnderlayNetwork(NamedManifest):
    """Cards that workloads use directly, with no bridge between."""

    api = served_as(plural="underlaynetworks", namespaced=False)

    spec: UnderlaySpec | None = None
    """Which cards, and how they are handed out."""
    status: UnderlayStatus | None = None
