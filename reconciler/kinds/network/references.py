"""How one network resource points at others: by their labels, or by name."""

from typing import Literal

from reconciler.kinds.base import Model


class LabelSelector(Model):
    match_labels: dict[str, str]
    """An interface is chosen if it has all of these labels."""


class OptionalLabelSelector(Model):
    match_labels: dict[str, str] | None = None
    """An interface is chosen if it has all of these labels."""


class Parents(Model):
    label_selector: LabelSelector
    """Chooses NodeNetworkInterfaces by their labels."""


class ClassParents(Model):
    label_selector: OptionalLabelSelector
    """Chooses NodeNetworkInterfaces by their labels."""


class Members(Model):
    label_selector: LabelSelector | None = None
    """Chooses NodeNetworkInterfaces by their labels."""


class NamedReference(Model):
    name: str
    """The name of the target."""


class PoolReference(NamedReference):
    kind: Literal["IPAddressPool"]
    """The kind of the target."""


class ClusterPoolReference(NamedReference):
    kind: Literal["ClusterIPAddressPool"]
    """The kind of the target."""


class NetworkReference(NamedReference):
    kind: Literal["Network", "ClusterNetwork"]
    """The kind of the target."""


class ClusterNetworkReference(NamedReference):
    kind: Literal["ClusterNetwork"]
    """The kind of the target."""
