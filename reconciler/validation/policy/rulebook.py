"""The policies that a revision declares, with the parameters and namespaces that they rely on."""

from collections import defaultdict
from collections.abc import Mapping

from reconciler.core.finding import Finding, errors
from reconciler.core.resource import OWN_GROUP, Body, Key, Resource
from reconciler.core.selector import Selector
from reconciler.validation.catalog import Catalog
from reconciler.validation.policy.compilation import compile_error
from reconciler.validation.policy.definition import Binding, Policy
from reconciler.validation.policy.index import Index
from reconciler.validation.policy.request import labels_of, with_name_label
from reconciler.validation.policy.schema_policy import SchemaPolicy

POLICY = "admissionregistration.k8s.io", "ValidatingAdmissionPolicy"
BINDING = "admissionregistration.k8s.io", "ValidatingAdmissionPolicyBinding"
SCHEMA_POLICY = OWN_GROUP, "SchemaPolicy"
POLICY_KINDS = {POLICY, BINDING, SCHEMA_POLICY}


class ParamsError(Exception):
    """A binding cannot supply the parameters that it promises."""


class Rulebook:
    """Whatever breaks its schema is left out in silence: the check of schemas reports it."""

    def __init__(self, resources: Mapping[Key, Resource], catalog: Catalog) -> None:
        self.policies: list[Policy] = []
        self.schema_policies: list[SchemaPolicy] = []
        self.defects: list[Finding] = []
        """One error for each policy that does not compile, and so is in neither list."""
        self._catalog = catalog
        self._index = Index(resources, catalog)
        self._namespaces: dict[str, Body | None] = {}
        self._params: dict[tuple[Key, str], list[Resource]] = {}
        self._read(
            [resources[key] for key in sorted(k for k in resources if k[:2] in POLICY_KINDS)]
        )

    def namespace(self, name: str) -> Body | None:
        if name not in self._namespaces:
            found = self._index.get("", "Namespace", "", name)
            self._namespaces[name] = with_name_label(found.body) if found else None
        return self._namespaces[name]

    def params(self, policy: Policy, binding: Binding, namespace: str) -> list[Resource | None]:
        """Return each value of `params` with which to judge a resource of that namespace."""
        if not (policy.param_kind and binding.param_ref and binding.resource):
            return [None]
        key = binding.resource.key, binding.param_ref.get("namespace") or namespace
        if key not in self._params:
            self._params[key] = self._find_params(policy.param_kind, binding.param_ref, key[1])
        if self._params[key] or binding.param_ref["parameterNotFoundAction"] == "Allow":
            return list(self._params[key])
        raise ParamsError(self._absence(policy.param_kind, binding.param_ref, key[1]))

    def _find_params(self, param_kind: Body, reference: Body, namespace: str) -> list[Resource]:
        group, kind = _group_and_kind(param_kind)
        is_namespaced = self._catalog.is_namespaced(group, kind)
        if is_namespaced and not namespace:
            raise ParamsError("paramRef needs a namespace, since the resource has none")
        if not is_namespaced and reference.get("namespace"):
            raise ParamsError(f"paramRef has a namespace, but {kind} is cluster-wide")
        if "name" in reference:
            found = self._index.get(group, kind, namespace, reference["name"])
            return [found] if found else []
        selector = Selector.of(reference.get("selector", {}))
        candidates = self._index.all(group, kind, namespace)
        return [each for each in candidates if selector.matches(labels_of(each.body))]

    def _absence(self, param_kind: Body, reference: Body, namespace: str) -> str:
        group, kind = _group_and_kind(param_kind)
        which = f"named {reference['name']}" if "name" in reference else "that the selector matches"
        where = f" in the namespace {namespace}" if self._catalog.is_namespaced(group, kind) else ""
        return f"there is no {kind} {which}{where}"

    def _read(self, declared: list[Resource]) -> None:
        bindings = defaultdict(list)
        for resource in declared:
            if resource.key[:2] == BINDING and isinstance(spec := resource.body.get("spec"), dict):
                bindings[str(spec.get("policyName"))].append(resource)
        for resource in filter(self._is_sound, declared):
            if resource.key[:2] == POLICY:
                self._add_policy(resource, bindings[resource.key.name])
            elif resource.key[:2] == SCHEMA_POLICY:
                self._add_schema_policy(SchemaPolicy(resource))

    def _add_policy(self, resource: Resource, bindings: list[Resource]) -> None:
        sound = tuple(map(Binding.parse, filter(self._is_sound, bindings)))
        policy = Policy(resource, sound) if bindings else Policy(resource)
        if defect := compile_error(policy):
            self.defects.append(defect)
        else:
            self.policies.append(policy)

    def _add_schema_policy(self, policy: SchemaPolicy) -> None:
        if defect := policy.compile_error():
            self.defects.append(defect)
        else:
            self.schema_policies.append(policy)

    def _is_sound(self, resource: Resource) -> bool:
        return not errors(self._catalog.check(resource))


def _group_and_kind(param_kind: Body) -> tuple[str, str]:
    return param_kind["apiVersion"].rpartition("/")[0], param_kind["kind"]
