"""Takes a policy rule by rule, to say what a resource did wrong. Only failures come this way."""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress

from reconciler.core.finding import Finding
from reconciler.core.resource import Body, FieldPath, format_path
from reconciler.manifests.secrecy import holds_secret
from reconciler.validation.cel.engine import CelError, Expression
from reconciler.validation.cel.fields import fields_read
from reconciler.validation.policy.blame import Culprit, culprits
from reconciler.validation.policy.definition import Binding, Clause, Policy, Validation
from reconciler.validation.policy.environment import ENVIRONMENT, SURVEY
from reconciler.validation.policy.request import Request
from reconciler.validation.policy.secrecy import is_credential

_VALUES_SHOWN = 3
_LONGEST_VALUE = 80


class Inquiry:
    def __init__(
        self, policy: Policy, binding: Binding, request: Request, values: Mapping[str, Body | None]
    ) -> None:
        self._policy = policy
        self._severity = binding.severity
        self._request = request
        self._values = values
        self._subject = "oldObject" if request.is_removal else "object"
        self._body = values[self._subject] or {}
        self._is_secret = request.holds_secret
        self._sees_secret = self._is_secret or holds_secret(values.get("params") or {})
        self._secrets_given = SURVEY.get().secrets_given

    def findings(self) -> list[Finding]:
        """A false condition skips the policy, even if another cannot be evaluated."""
        failures = []
        for condition in self._policy.conditions:
            try:
                if not self._holds(condition, self._body):
                    return []
            except CelError as error:
                failures.append(self._unevaluated("a match condition", condition, error))
        validations = self._policy.validations
        return failures[:1] or [finding for each in validations for finding in self._validate(each)]

    def _validate(self, validation: Validation) -> list[Finding]:
        rule = validation.expression
        try:
            if self._holds(rule, self._body):
                return []
        except CelError as error:
            return [self._unevaluated("a rule", rule, error)]
        guilty = self._culprits(rule, lambda body: self._fails(rule, body))
        return [self._violation(validation, culprit) for culprit in guilty]

    def _culprits(self, clause: Clause, fails: Callable[[Body], bool]) -> list[Culprit]:
        fields = fields_read(self._policy.standalone(clause.source), self._subject)
        return culprits(self._body, fields, fails)

    def _fails(self, clause: Clause, body: Body) -> bool:
        try:
            return not self._holds(clause, body)
        except CelError:
            return False

    def _holds(self, clause: Clause, body: Body) -> bool:
        activation = ENVIRONMENT.activate({**self._values, self._subject: body})
        return self._compile(clause).holds(activation)

    def _compile(self, clause: Clause) -> Expression:
        return ENVIRONMENT.compile(self._policy.standalone(clause.source))

    @property
    def _may_quote(self) -> bool:
        """Ask after evaluating, since `lookup` may have brought a secret in."""
        return not self._sees_secret and SURVEY.get().secrets_given == self._secrets_given

    def _violation(self, validation: Validation, culprit: Culprit) -> Finding:
        resource, rule = self._request.resource, self._policy.rule
        message, hint = self._words(validation, culprit)
        if self._request.is_removal:
            message = f"removing {resource.key}: {message}"
            return self._at_policy(validation.expression, message, hint)
        return Finding.on(resource, rule, culprit.path, message, hint, self._severity)

    def _words(self, validation: Validation, culprit: Culprit) -> tuple[str, str]:
        """As in Kubernetes, a messageExpression that fails or is blank gives way to the message."""
        if validation.message_expression:
            activation = ENVIRONMENT.activate({**self._values, self._subject: culprit.body})
            with suppress(CelError):
                text = self._compile(validation.message_expression).text(activation)
                if text.strip() and self._may_quote:
                    return _message_and_hint(text)
        message, hint = _message_and_hint(validation.message)
        message = message or f"failed expression: {' '.join(validation.expression.source.split())}"
        values = "" if self._is_secret else _quote(culprit.values, self._body)
        return f"{message} ({values})" if values else message, hint

    def _unevaluated(self, what: str, clause: Clause, error: CelError) -> Finding:
        """A built-in policy is not the user's to mend, so its finding is at the resource."""
        resource = self._request.resource
        reason = error if self._may_quote else "the reason is withheld, as it may quote a secret"
        message = f"{what} could not be evaluated for {resource.key}: {reason}"
        if self._policy.is_builtin and not self._request.is_removal:
            [culprit] = self._culprits(clause, lambda _: False)
            hint = "Mend this field, which the policy cannot read."
            rule = self._policy.rule
            return Finding.on(resource, rule, culprit.path, message, hint, self._severity)
        hint = "Mend the resource or the expression."
        if self._policy.param_kind and not self._values.get("params"):
            hint += " params is null until a binding has a paramRef."
        elif "key" in str(error).lower():
            hint += " Guard an optional field with has() or .? and orValue()."
            hint += " `reconciler policy test` finds a misspelt one."
        finding = self._at_policy(clause, message, hint)
        return finding._replace(severity="warning") if self._policy.ignores_failures else finding

    def _at_policy(self, clause: Clause, message: str, hint: str) -> Finding:
        policy, request = self._policy, self._request
        finding = Finding.on(
            policy.resource, policy.rule, clause.path, message, hint, self._severity
        )
        return finding._replace(resource=request.resource.key, related=request.place)


def _message_and_hint(text: str) -> tuple[str, str]:
    first_sentence, _, rest = text.strip().partition(". ")
    return first_sentence.removesuffix("."), rest


def _quote(values: dict[FieldPath, object], body: Body) -> str:
    quoted = [
        f"{_name(path)} is {_spell(value)}"
        for path, value in values.items()
        if not isinstance(value, dict | list) and not is_credential(body, path)
    ]
    return ", ".join(quoted[-_VALUES_SHOWN:])


def _name(path: FieldPath) -> str:
    return format_path(path[-2:] if isinstance(path[-1], int) else path[-1:])


def _spell(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}..."
