"""The kinds in which people write policies."""

from typing import Annotated, Any, Literal

from pydantic import Field

from reconciler.core.resource import OWN_GROUP
from reconciler.kinds.base import Api, ListMap, Model, NamedManifest, Reference, Rule, Status

_GROUP = "admissionregistration.k8s.io"

Text = Annotated[str, Field(min_length=1)]
Words = Annotated[list[str], Field(min_length=1)]
Actions = Annotated[
    list[Literal["Deny", "Warn", "Audit"]],
    Field(min_length=1, max_length=3),
    Rule("!('Deny' in self && 'Warn' in self)", "choose Deny or Warn, not both"),
]


class LabelRequirement(Model):
    key: Text
    """The name of the label."""
    operator: Literal["In", "NotIn", "Exists", "DoesNotExist"]
    """What is asked of the label."""
    values: list[str] | None = None
    """The values that In and NotIn compare it with."""


CheckedRequirement = Annotated[
    LabelRequirement,
    Rule(
        "(self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)",
        "In and NotIn need values, and Exists and DoesNotExist take none",
    ),
]


class Selector(Model):
    match_labels: dict[str, str] | None = None
    """Labels that must all be there, with these values."""
    match_expressions: list[CheckedRequirement] | None = None
    """Further requirements, all of which must hold."""


class ResourceRule(Model):
    api_groups: Words
    """The API groups: "" is the core group, and "*" is any."""
    api_versions: Words
    """The versions, or "*"."""
    resources: Words
    """The kinds, by their plurals in lower case, or "*"."""
    operations: Annotated[
        list[Literal["CREATE", "UPDATE", "DELETE", "CONNECT", "*"]], Field(min_length=1)
    ]
    """Whether the resource is being added, changed or removed. CONNECT never happens in Git."""
    resource_names: list[str] | None = None
    """Narrows the rule to resources with one of these names."""
    scope: Literal["Cluster", "Namespaced", "*"] = "*"
    """Narrows the rule to cluster-wide or to namespaced kinds."""


class MatchResources(Model):
    resource_rules: list[ResourceRule] | None = None
    """A resource must fit one of these rules, if there are any."""
    exclude_resource_rules: list[ResourceRule] | None = None
    """A resource that fits one of these rules is left alone."""
    namespace_selector: Selector | None = None
    """Chooses by the labels of the resource's Namespace. Other cluster-wide kinds always pass."""
    object_selector: Selector | None = None
    """Chooses by the labels that the resource has, or had before the change."""
    match_policy: Literal["Exact", "Equivalent"] = "Equivalent"
    """Equivalent lets a rule for one version of a kind cover its other versions."""


class MatchConstraints(MatchResources):
    resource_rules: Annotated[list[ResourceRule], Field(min_length=1)]
    """A resource must fit one of these rules."""


class ParamKind(Model):
    api_version: Text
    """The group and version of the parameters."""
    kind: Text
    """Their kind, such as ConfigMap."""


class MatchCondition(Model):
    name: Text
    """Tells this condition from the others."""
    expression: Text
    """CEL that is false for the resources to skip."""


class Variable(Model):
    name: Annotated[str, Field(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]
    """What follows `variables.` in later expressions."""
    expression: Text
    """CEL that is evaluated when the variable is first needed."""


class Validation(Model):
    expression: Text
    """CEL that is true for an acceptable resource."""
    message: str | None = None
    """What is wrong, in the first sentence, and then how to mend it."""
    message_expression: str | None = None
    """CEL that builds the message. If it fails or is blank, `message` is shown."""
    reason: Literal["Unauthorized", "Forbidden", "Invalid", "RequestEntityTooLarge"] | None = None
    """Chooses the HTTP status in a cluster, and has no effect here."""


class AuditAnnotation(Model):
    key: Text
    """The name of the entry in a cluster's audit log."""
    value_expression: Text
    """CEL for its value. It must compile, but is not evaluated here."""


class PolicySpec(Model):
    match_constraints: MatchConstraints
    """The resources that the policy is about."""
    match_conditions: Annotated[list[MatchCondition], ListMap("name")] | None = None
    """Narrows the match in CEL: the policy is skipped if any of these is false."""
    param_kind: ParamKind | None = None
    """The kind of resource that bindings supply as `params`."""
    variables: Annotated[list[Variable], ListMap("name")] | None = None
    """Named expressions, each of which may use those before it."""
    validations: list[Validation] | None = None
    """The rules. Each one that is false is a finding."""
    audit_annotations: list[AuditAnnotation] | None = None
    """What a cluster would add to its audit log."""
    failure_policy: Literal["Fail", "Ignore"] = "Fail"
    """Ignore makes an expression that cannot be evaluated a warning."""


class ValidatingAdmissionPolicy(NamedManifest):
    """Rules in CEL. Without a binding, they deny whatever they match and find at fault."""

    api = Api(group=_GROUP, version="v1", plural="validatingadmissionpolicies", namespaced=False)

    spec: Annotated[
        PolicySpec,
        Rule(
            "has(self.validations) && size(self.validations) > 0 || has(self.auditAnnotations)",
            "a policy needs at least one entry in validations",
        ),
    ]
    """What is matched, and what is asked of it."""
    status: Status | None = None


class ParamRef(Model):
    name: Text | None = None
    """The one resource to use."""
    selector: Selector | None = None
    """Chooses resources by label. The policy must hold with each of them."""
    namespace: str | None = None
    """Where to look. Left out, it is the namespace of the resource that is judged."""
    parameter_not_found_action: Literal["Allow", "Deny"]
    """What happens to a resource for which there are no parameters."""


CheckedParamRef = Annotated[
    ParamRef, Rule("has(self.name) != has(self.selector)", "set either name or selector")
]


class BindingSpec(Model):
    policy_name: Annotated[Text, Reference("ValidatingAdmissionPolicy")]
    """A policy of this repository. Built-in policies cannot be bound."""
    validation_actions: Actions
    """Deny makes a failed rule an error. Warn and Audit make it a warning."""
    match_resources: MatchResources | None = None
    """Narrows what the policy matches."""
    param_ref: CheckedParamRef | None = None
    """The resources, of the policy's paramKind, that it sees as `params`."""


class ValidatingAdmissionPolicyBinding(NamedManifest):
    """Says where a policy applies, with which parameters, and whether it denies or warns."""

    api = Api(
        group=_GROUP, version="v1", plural="validatingadmissionpolicybindings", namespaced=False
    )

    spec: BindingSpec
    """The policy, and how it is applied."""


class SchemaPolicySpec(Model):
    match_constraints: MatchConstraints
    """The resources that the policy is about."""
    json_schema: dict[str, Any] = Field(alias="schema")
    """A JSON Schema for the whole resource: draft 2020-12, unless `$schema` names another."""
    validation_actions: Actions = Field(default=["Deny"])
    """Deny makes a violation an error. Warn and Audit make it a warning."""
    message: str | None = None
    """Shown with each violation, to say why the rule exists or how to comply."""


class SchemaPolicy(NamedManifest):
    """A JSON Schema that the matching resources must satisfy."""

    api = Api(group=OWN_GROUP, version="v1alpha1", plural="schemapolicies", namespaced=False)

    spec: SchemaPolicySpec
    """What is matched, and what is asked of it."""
