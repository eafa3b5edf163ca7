"""Applies the built-in policies, and those of a repository, to one resource at a time."""

from collections.abc import Mapping

from reconciler.core.finding import Finding
from reconciler.core.resource import Body, FieldPath, Key, Resource, value_at
from reconciler.validation.catalog import Catalog
from reconciler.validation.cel.engine import Activation, CelError
from reconciler.validation.policy.definition import Binding, Policy
from reconciler.validation.policy.environment import ENVIRONMENT, SURVEY, Survey
from reconciler.validation.policy.index import Index
from reconciler.validation.policy.request import Operation, Request, Target, with_name_label
from reconciler.validation.policy.rulebook import POLICY_KINDS, ParamsError, Rulebook
from reconciler.validation.policy.selection import Bound, Selection, select

_Type = tuple[str, str, str, Operation]


class Policies:
    def __init__(
        self,
        rules: Mapping[Key, Resource],
        resources: Mapping[Key, Resource],
        old: Mapping[Key, Resource],
        catalog: Catalog,
        with_builtin: bool = True,
    ) -> None:
        """`rules` has the policies, their params and the namespaces; `lookup` sees `resources`."""
        self.rulebook = Rulebook(rules, catalog)
        self.survey = Survey(Index(resources, catalog))
        self._old = old
        self._catalog = catalog
        self._with_builtin = with_builtin
        self._selections: dict[_Type, Selection | None] = {}
        self._quotas: dict[tuple[object, ...], list[Finding]] = {}

    @classmethod
    def builtin(cls, catalog: Catalog) -> "Policies":
        return cls({}, {}, {}, catalog)

    def check(self, resource: Resource, old: Resource | None) -> list[Finding]:
        """Judge a resource that passed its schema: as an update of `old`, or else as new."""
        return self._check(resource, old, "CREATE" if old is None else "UPDATE")

    def check_removal(self, old: Resource) -> list[Finding]:
        return self._check(old, old, "DELETE")

    def basis(self, rules: Mapping[Key, Resource]) -> list[object]:
        """All that a verdict depends on besides its resource, unless a policy asks the survey."""
        params = (policy.param_kind for policy in self.rulebook.policies)
        kinds = {
            "Namespace",
            *(kind for _, kind in POLICY_KINDS),
            *(each["kind"] for each in params if each),
        }
        return [self._catalog, *(found for key, found in rules.items() if key.kind in kinds)]

    def target(self, resource: Resource, operation: Operation) -> Target:
        group, kind, namespace, _ = resource.key
        known, plural = self._catalog.get(group, kind), self._catalog.plural(group, kind)
        served = tuple(known.versions) if known else ()
        return Target(group, resource.version, kind, plural, bool(namespace), operation, served)

    def namespace_of(self, request: Request) -> Body | None:
        """A removed resource is judged by the labels its namespace had, if that is removed too."""
        name = request.resource.key.namespace
        if not name:
            return None
        if declared := self.rulebook.namespace(name):
            return declared
        former = self._old.get(Key("", "Namespace", "", name)) if request.is_removal else None
        return with_name_label(former.body if former else {"metadata": {"name": name}})

    def _check(
        self, resource: Resource, old: Resource | None, operation: Operation
    ) -> list[Finding]:
        key = resource.key.group, resource.version, resource.key.kind, operation
        try:
            selection = self._selections[key]
        except KeyError:
            target = self.target(resource, operation)
            selection = self._selections[key] = select(target, self.rulebook, self._with_builtin)
        if selection is None:
            return []
        SURVEY.set(self.survey)
        request = Request(resource, old, selection.target)
        findings = self._apply_rules(selection, request) if selection.bound else []
        for policy, match in selection.schemas:
            if match.version_for(request, self.namespace_of):
                findings += policy.check(request)
        return list(dict.fromkeys(findings)) if findings else findings

    def _apply_rules(self, selection: Selection, request: Request) -> list[Finding]:
        likeness, asked = _likeness(request, selection.parts), self.survey.questions
        if likeness in selection.passing:
            return []
        values = self._values(request, request.target.version, selection.words)
        activation = ENVIRONMENT.activate(values)
        all_pass = selection.all_pass is not None and _holds(selection.all_pass, activation)
        if all_pass and likeness and self.survey.questions == asked:
            selection.passing.add(likeness)
        findings = []
        for bound in selection.unjoined if all_pass else selection.bound:
            if version := bound.version_for(request, self.namespace_of):
                apply = self._apply_quota if bound.policy.is_quota else self._apply
                findings += apply(bound, request, version, activation)
        return findings

    def _apply_quota(
        self, bound: Bound, request: Request, version: str, activation: Activation
    ) -> list[Finding]:
        """A quota says the same of all resources in a namespace, so it is worked out once."""
        resource = request.resource
        key = id(bound), request.namespace
        if key in self._quotas:
            self.survey.questions += 1
            return [
                each._replace(origin=resource.origin, resource=resource.key)
                for each in self._quotas[key]
            ]
        findings = self._apply(bound, request, version, activation)
        if all(each.origin == resource.origin for each in findings):  # The others name it.
            self._quotas[key] = findings
        return findings

    def _apply(
        self, bound: Bound, request: Request, version: str, activation: Activation
    ) -> list[Finding]:
        """`activation` is for the version as written, and no params."""
        policy, binding = bound.policy, bound.binding
        try:
            all_params = self.rulebook.params(policy, binding, request.namespace)
        except ParamsError as error:
            return [_without_params(policy, binding, request, error)]
        findings = []
        for params in all_params:
            if params or version != request.target.version:
                activation = ENVIRONMENT.activate(
                    self._values(request, version, policy.words, params)
                )
            if not _holds(policy.verdict, activation):
                from reconciler.validation.policy.inquiry import Inquiry

                values = self._values(request, version, policy.words, params)
                findings += Inquiry(policy, binding, request, values).findings()
        return findings

    def _values(
        self, request: Request, version: str, words: frozenset[str], params: Resource | None = None
    ) -> dict[str, Body | None]:
        """Every resource comes this way, so the variables that no policy names are left out."""
        values = request.objects(version)
        if "params" in words:
            values["params"] = params.body if params else None
        if "request" in words:
            values["request"] = request.details(version)
        if "namespaceObject" in words:
            values["namespaceObject"] = self.namespace_of(request)
        return values


def _likeness(request: Request, parts: tuple[FieldPath, ...] | None) -> str | None:
    """It is taken only where the old object adds nothing, which is so for nearly every resource."""
    resource, old, target = request
    if parts is None or (old and old is not resource):
        return None
    objects = request.objects(target.version)
    body = objects["object"] or objects["oldObject"]
    absent = ...  # which `has()` tells from null
    return repr([value_at(body, part[:-1]).get(part[-1], absent) for part in parts])


def _holds(source: str, activation: Activation) -> bool:
    """An error is no verdict yet: the inquiry will find which rule it came from."""
    try:
        return ENVIRONMENT.compile(source, is_checked=True).holds(activation)
    except CelError:
        return False


def _without_params(
    policy: Policy, binding: Binding, request: Request, error: ParamsError
) -> Finding:
    """As in Kubernetes, this denies even if the binding only warns."""
    assert binding.resource is not None
    return Finding(
        policy.rule,
        f"the policy has no parameters for {request.resource.key}: {error}",
        binding.resource.origin,
        request.resource.key,
        ("spec", "paramRef"),
        "Add the parameters, or mend this paramRef.",
        "warning" if policy.ignores_failures else "error",
        related=request.place,
    )
