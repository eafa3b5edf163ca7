"""Takes a policy rule by rule, to say what a resource did wrong. Only failures come this way."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from reconciler.core.finding import Finding
from reconciler.core.resource import Body, FieldPath, format_path
from reconciler.manifests.secrecy import names_credential
from reconciler.validation.cel.engine import Activation, CelError, Environment
from reconciler.validation.cel.fields import fields_read
from reconciler.validation.cel.source import all_of
from reconciler.validation.policy.blame import Culprit, culprits
from reconciler.validation.policy.definition import Policy, Validation
from reconciler.validation.policy.request import Request

_VALUES_SHOWN = 3
_LONGEST_VALUE = 80


@dataclass(frozen=True)
class Inquiry:
    environment: Environment
    policy: Policy
    request: Request

    def findings(self) -> list[Finding]:
        try:
            self.environment.check_syntax(*self.policy.expressions)
            self.environment.compile(self.policy.verdict)
        except CelError as error:
            return [self._finding((), f"the policy does not compile: {error}", "Mend the policy.")]
        try:
            if not self._holds(all_of(self.policy.conditions), self._activation):
                return []
        except CelError as error:
            return [self._finding((), self._unevaluated("a match condition", error))]
        return [finding for each in self.policy.validations for finding in self._validate(each)]

    def _validate(self, validation: Validation) -> list[Finding]:
        source = self.policy.standalone(validation.expression)
        try:
            if self._holds(source, self._activation):
                return []
        except CelError as error:
            [culprit] = self._culprits(source, lambda _: False)
            guarded, _ = _message_and_hint(validation.message)
            hint = f'Mend this field or the rule, which is the one that reports "{guarded}".'
            return [self._finding(culprit.path, self._unevaluated("a rule", error), hint)]
        guilty = self._culprits(source, lambda body: self._fails(source, body))
        return [self._finding(each.path, *self._words(validation, each)) for each in guilty]

    def _culprits(self, source: str, fails: Callable[[Body], bool]) -> list[Culprit]:
        return culprits(self.request.resource.body, fields_read(source, "object"), fails)

    def _fails(self, source: str, body: Body) -> bool:
        try:
            return not self._holds(source, self._activate(body))
        except CelError:
            return False

    def _holds(self, source: str, activation: Activation) -> bool:
        return self.environment.compile(source).holds(activation)

    @cached_property
    def _activation(self) -> Activation:
        return self._activate(self.request.resource.body)

    def _activate(self, body: Body) -> Activation:
        return self.environment.activate({**self.request.values(), "object": body})

    @cached_property
    def _may_quote(self) -> bool:
        return not self.request.holds_secret

    def _words(self, validation: Validation, culprit: Culprit) -> tuple[str, str]:
        """As in Kubernetes, a messageExpression that fails or is blank gives way to the message."""
        if validation.message_expression and self._may_quote:
            source = self.policy.standalone(validation.message_expression)
            with suppress(CelError):
                text = self.environment.compile(source).text(self._activate(culprit.body))
                if text.strip():
                    return _message_and_hint(text)
        message, hint = _message_and_hint(validation.message)
        values = _quote(culprit.values) if self._may_quote else ""
        return f"{message} ({values})" if values else message, hint

    def _unevaluated(self, what: str, error: CelError) -> str:
        reason = error if self._may_quote else "the reason is withheld, as it may quote a secret"
        return f"{what} could not be evaluated: {reason}"

    def _finding(self, path: FieldPath, message: str, hint: str = "") -> Finding:
        finding = Finding.on(
            self.request.resource, f"policy/{self.policy.name}", path, message, hint
        )
        return finding if self.policy.denies else finding._replace(severity="warning")


def _message_and_hint(text: str) -> tuple[str, str]:
    first_sentence, _, rest = text.strip().partition(". ")
    return first_sentence.removesuffix("."), rest


def _quote(values: dict[FieldPath, object]) -> str:
    quoted = [
        f"{_name(path)} is {_spell(value)}"
        for path, value in values.items()
        if not isinstance(value, dict | list) and not names_credential(format_path(path))
    ]
    return ", ".join(quoted[-_VALUES_SHOWN:])


def _name(path: FieldPath) -> str:
    return format_path(path[-2:] if isinstance(path[-1], int) else path[-1:])


def _spell(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}..."
