"""Cloud firewalls, with the rules and the sets of addresses that several of them can share."""

from typing import Annotated, Literal

from pydantic import Field

from reconciler.kinds.base import ListAtomic, Model, NamedManifest, NotEmpty
from reconciler.kinds.linode.api import served_as
from reconciler.kinds.linode.references import AddressSetRef, CloudSpec, FirewallRuleRef
from reconciler.kinds.linode.status import CloudStatus, EmptyStatus

Action = Literal["ACCEPT", "DROP"]


class Addresses(Model):
    ipv4: list[str] | None = None
    """IPv4 addresses or CIDR blocks."""
    ipv6: list[str] | None = None
    """IPv6 addresses or CIDR blocks."""


class AddressSet(NamedManifest):
    """A named list of addresses that firewall rules can share."""

    api = served_as("addresssets", "addrset")

    spec: Annotated[Addresses, NotEmpty]
    """The addresses in the set."""
    status: EmptyStatus | None = None
    """Always empty."""


class FirewallRuleSpec(Model):
    label: str = Field(min_length=3)
    """The name that Linode shows for the rule."""
    description: str | None = None
    """A note on what the rule is for."""
    action: Action
    """What happens to a packet that matches."""
    protocol: Literal["TCP", "UDP", "ICMP", "IPENCAP"]
    """The protocol to match."""
    ports: str | None = None
    """The TCP or UDP ports to match, such as `22,8000-8080`. All of them if left out."""
    addresses: Addresses | None = None
    """The peers to match: sources in an inbound rule, destinations in an outbound one."""
    address_set_refs: Annotated[list[AddressSetRef], ListAtomic] | None = None
    """AddressSets whose addresses are matched as well."""


class FirewallRule(NamedManifest):
    """A rule that several firewalls can share."""

    api = served_as("firewallrules", "fwr")

    spec: FirewallRuleSpec
    """The traffic to match, and what to do with it."""
    status: EmptyStatus | None = None
    """Always empty."""


class LinodeFirewallSpec(CloudSpec):
    firewall_id: int | None = Field(None, alias="firewallID")
    """The id of a firewall that already exists."""
    enabled: bool = False
    """Whether the rules are enforced. A disabled firewall lets everything through."""
    inbound_policy: Action = "ACCEPT"
    """What happens to incoming traffic that no rule matches."""
    inbound_rules: Annotated[list[FirewallRuleSpec], ListAtomic] | None = None
    """Rules for incoming traffic. The first match decides."""
    inbound_rule_refs: Annotated[list[FirewallRuleRef], ListAtomic] | None = None
    """FirewallRules that apply to incoming traffic as well."""
    outbound_policy: Action = "ACCEPT"
    """What happens to outgoing traffic that no rule matches."""
    outbound_rules: Annotated[list[FirewallRuleSpec], ListAtomic] | None = None
    """Rules for outgoing traffic. The first match decides."""
    outbound_rule_refs: Annotated[list[FirewallRuleRef], ListAtomic] | None = None
    """FirewallRules that apply to outgoing traffic as well."""


class LinodeFirewall(NamedManifest):
    """A cloud firewall, which machines and NodeBalancers can stand behind."""

    api = served_as("linodefirewalls", "lfw")

    spec: Annotated[LinodeFirewallSpec, NotEmpty]
    """The firewall that is wanted."""
    status: CloudStatus | None = None
    """The firewall as it was last seen."""
