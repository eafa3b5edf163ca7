"""What Crossplane gives every resource that it manages, whatever the cloud object is."""

from typing import Annotated, Literal

from pydantic import Field

from reconciler.kinds.base import DateTime, Int64, ListMap, Model, Reference

PROVIDER_GROUP = "ionoscloud.crossplane.io"
COMPUTE_GROUP = f"compute.{PROVIDER_GROUP}"
K8S_GROUP = f"k8s.{PROVIDER_GROUP}"

Action = Literal["Observe", "Create", "Update", "Delete", "LateInitialize", "*"]


class Resolution(Model):
    resolution: Literal["Required", "Optional"] = "Required"
    """Whether it is an error to find no target."""
    resolve: Literal["Always", "IfNotPresent"] | None = None
    """Whether to look for the target on every pass, or only until its id is known."""


class ByName(Model):
    name: str
    """The name of the target."""
    policy: Resolution | None = None
    """When the target is looked for, and whether it must exist."""


class ByLabels(Model):
    match_labels: dict[str, str] | None = None
    """The target has all of these labels."""
    match_controller_ref: bool | None = None
    """The target also has the same controller as this resource."""
    policy: Resolution | None = None
    """When the target is looked for, and whether it must exist."""


def target(kind: str, group: str, id_field: str) -> Reference:
    """Mark a `ByName`, which must resolve unless an id beside it wins or its policy excuses it."""
    required = {"policy.resolution": "Required"}
    return Reference(kind, group=group, beaten_by=id_field, only_if=required)


class SecretName(Model):
    name: str
    """The name of the Secret."""
    namespace: str
    """The namespace of the Secret."""


class SecretMetadata(Model):
    labels: dict[str, str] | None = None
    """Labels for the secret, or tags where the store has those."""
    annotations: dict[str, str] | None = None
    """Annotations for the secret, where the store has them."""
    type: str | None = None
    """The type of the Secret, when the store is Kubernetes."""


class Publication(Model):
    name: str
    """What the secret is called in the store."""
    config_ref: ByName = Field({"name": "default"}, validate_default=True)
    """The configuration of the store."""
    metadata: SecretMetadata | None = None
    """What to attach to the secret."""


class ManagedSpec(Model):
    """What should exist in the cloud, and how it is looked after."""

    provider_config_ref: Annotated[
        ByName, Reference("ProviderConfig", group=PROVIDER_GROUP, optional=True)
    ] = Field({"name": "default"}, validate_default=True)
    """The ProviderConfig with the credentials. The operator may supply it."""
    management_policies: list[Action] = Field(["*"])
    """What may be done to the cloud object. `*` is everything, and an empty list pauses."""
    deletion_policy: Literal["Orphan", "Delete"] = "Delete"
    """Whether the cloud object stays or goes when this resource is removed."""
    write_connection_secret_to_ref: SecretName | None = None
    """The Secret that receives what a client needs to connect, such as a kubeconfig."""
    publish_connection_details_to: Publication | None = None
    """A secret store that receives what a client needs to connect."""


class Condition(Model):
    type: str
    """The aspect of health, such as Ready or Synced."""
    status: str
    """True, False or Unknown."""
    reason: str
    """One word for the cause."""
    message: str | None = None
    """The cause, for people."""
    last_transition_time: DateTime
    """Never set. The state branch's history tells when the status changed."""
    observed_generation: Int64 | None = None
    """Never set, since resources in Git have no generation."""


class ConditionedStatus(Model):
    conditions: Annotated[list[Condition], ListMap("type")] | None = None
    """The aspects of health, one of each type."""


class ManagedStatus(ConditionedStatus):
    observed_generation: Int64 | None = None
    """Never set, since resources in Git have no generation."""


class Observation(Model):
    state: str | None = None
    """Where the cloud object is in its life, such as BUSY, AVAILABLE or ACTIVE."""
