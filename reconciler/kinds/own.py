"""The reconciler's own kinds: the settings of a repository, and the files of the state branch."""

from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from reconciler.core.resource import OWN_GROUP
from reconciler.kinds.base import Api, Keywords, Manifest, Model, NamedManifest

Time = Annotated[str, Field(json_schema_extra={"format": "date-time"})]


def own_api(plural: str) -> Api:
    return Api(
        group=OWN_GROUP,
        version="v1alpha1",
        plural=plural,
        namespaced=False,
        status_subresource=False,
    )


class ResourceName(Model):
    """Names one resource."""

    kind: str
    """Its kind."""
    namespace: str = ""
    """Its namespace; empty if it is cluster-wide."""
    name: str
    """Its name."""


Names = Annotated[list[str], Field(min_length=1)]


class Team(Model):
    """Folders, and the namespaces that their files may declare."""

    paths: Names
    """Patterns as in `.gitignore`, from the top of the manifests."""
    namespaces: Names
    """Names, in which `*` stands for any text."""


class PolicyException(Model):
    """Lets resources off one policy."""

    rule: str
    """The rule as findings show it, such as `policy/ssh-open`."""
    resource: ResourceName
    """What is let off. In its name and namespace, `*` stands for any text."""
    reason: Annotated[str, Field(min_length=1)]
    """Why, for whoever reviews it."""
    expires: str | None = None
    """The last day on which it holds, in UTC; or a moment, as RFC 3339 writes it."""


class Settings(Manifest):
    """How a repository is read and judged. It is the file `reconciler.yaml`, at the top."""

    api: ClassVar[Api] = own_api("settings")

    include: list[str] | None = None
    """Read only the files that match one of these patterns, written as in `.gitignore`."""
    exclude: list[str] | None = None
    """Leave out the files that match one of these patterns, written as in `.gitignore`."""
    teams: list[Team] | None = None
    """With any, a namespaced resource must be in a folder that may declare its namespace."""
    cluster_paths: list[str] | None = None
    """Where cluster-wide kinds may be. By default, anywhere outside the teams' folders."""
    policy_paths: list[str] | None = None
    """Where policies and their bindings may be. By default, wherever cluster-wide kinds may."""
    exceptions: list[PolicyException] | None = None
    """The resources that are let off a policy."""


Object = Annotated[dict[str, Any], Keywords({"x-kubernetes-preserve-unknown-fields": True})]


class PolicyCase(Model):
    """One change, and what the policies should say of it."""

    name: str
    """What the case shows."""
    object: Object | None = None
    """The resource. Leave it out to test the removal of `oldObject`."""
    old_object: Object | None = None
    """The resource as it was. Leave it out to test a new resource."""
    resources: list[Object] | None = None
    """Whole resources around it: what `lookup` sees, and any parameters or namespaces."""
    expect: Literal["allow", "warn", "deny"]
    """The verdict."""
    fields: list[str] | None = None
    """Where the findings point, in order."""
    says: str | None = None
    """Text that each finding has in its message or its hint."""


class PolicyTest(Manifest):
    """Cases for the policies of `NAME.yaml`, kept beside it in `NAME.test.yaml`."""

    api: ClassVar[Api] = own_api("policytests")

    base: Object | None = None
    """Top-level fields that each `object` and `oldObject` starts from."""
    cases: Annotated[list[PolicyCase], Field(min_length=1)]
    """The cases."""


class StateSource(Model):
    """The manifests that a state follows."""

    repository: str
    """The address given to `init`, without credentials. It is a note for people."""
    branch: str
    """The only branch whose revisions are accepted."""
    path: str
    """The folder of the manifests; empty for the top of the repository."""


class Fault(Model):
    """One reason for a refusal. It has no message, since a message may quote a value."""

    rule: str
    """The rule that was broken."""
    file: str
    """The file, from the top of the repository."""
    line: int
    """The line, counted from one."""


class Refusal(Model):
    """A revision that has errors."""

    commit: str
    """The revision."""
    errors: int
    """How many errors it has."""
    faults: list[Fault]
    """The first hundred of them."""


class Hold(Model):
    """A revision that removes too much to be accepted without approval."""

    commit: str
    """The revision."""
    digest: str
    """What `approve` must be given."""
    reason: str
    """What it removes, in words."""


class State(Manifest):
    """The head of the state branch, in `state.yaml`. Only the reconciler writes it."""

    api: ClassVar[Api] = own_api("states")

    format: Literal[1]
    """The layout of the branch. A release refuses a format newer than its own."""
    id: str
    """Tells this state from every other."""
    source: StateSource
    accepted: str | None = None
    """The commit whose manifests are in force."""
    refused: Refusal | None = None
    held: Hold | None = None
    approvals: list[str] | None = None
    """Digests that were approved and have not been used yet."""


class VlanLeaseSpec(Model):
    """A VLAN id and its holder."""

    id: Annotated[int, Field(ge=1, le=4094)]
    """The id."""
    network_ref: ResourceName
    release_timestamp: Time | None = None
    """When the network gave the id up. It is not given out automatically for an hour."""


class VLANLease(NamedManifest):
    """The VLAN id of a network, on the state branch. Only the reconciler writes it."""

    api: ClassVar[Api] = own_api("vlanleases")

    spec: VlanLeaseSpec


class PendingSpec(Model):
    """What is waiting, and why."""

    resource_ref: ResourceName
    reason: str
    """The cause, as one word."""
    message: str
    """The cause, as a sentence."""


class PendingAllocation(NamedManifest):
    """A claim or a network that could not be served. Only the reconciler writes it."""

    api: ClassVar[Api] = own_api("pendingallocations")

    spec: PendingSpec
