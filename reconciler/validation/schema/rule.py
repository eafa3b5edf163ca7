"""One entry of x-kubernetes-validations, and what to say when a value breaks it."""

import re
from functools import cached_property
from typing import Any

from reconciler.core.finding import Finding
from reconciler.core.resource import FieldPath
from reconciler.validation.cel.engine import Activation, CelError, Environment, Expression
from reconciler.validation.cel.source import grouped
from reconciler.validation.schema import rule_source, wording
from reconciler.validation.schema.translate import Node, field_schema
from reconciler.validation.schema.violation import Violation

ENVIRONMENT = Environment(["self", "oldSelf", "oldSelves"])
"""`oldSelves` holds the old value or nothing, since an optional cannot be passed in."""

_LONGEST_MESSAGE = 5 * 1024
_PATH_STEP = r"\.([^.\[\]]+)|\['((?:[^'\\]|\\.)*)'\]"


class Rule:
    def __init__(self, entry: dict[str, Any], node: Node) -> None:
        self.source: str = entry["rule"]
        self.message_source: str = entry.get("messageExpression", "")
        self.old_is_optional = bool(entry.get("optionalOldSelf"))
        self.is_immutability = "".join(self.source.split()) in ("self==oldSelf", "oldSelf==self")
        self._entry = entry
        self._node = node

    @cached_property
    def reads_old(self) -> bool:
        return self.is_immutability or (
            "oldSelf" in self.source
            and any(chain[0] == "oldSelf" for chain in rule_source.chains(self.source))
        )

    @cached_property
    def needs_old(self) -> bool:
        return self.reads_old and not self.old_is_optional

    @cached_property
    def field_path(self) -> tuple[str, ...] | None:
        """The field to blame, below the value. None if the schema has no such field."""
        text = self._entry.get("fieldPath", "")
        steps = re.findall(_PATH_STEP, text)
        path = tuple(plain or re.sub(r"\\(.)", r"\1", quoted) for plain, quoted in steps)
        node: Node | None = self._node
        for step in path:
            node = field_schema(node or {}, step)
        return None if node is None or re.sub(_PATH_STEP, "", text) else path

    def compile(self, source: str) -> Expression:
        if self.old_is_optional:
            ENVIRONMENT.check_syntax(source)
            return ENVIRONMENT.compile(f"cel.bind(oldSelf, oldSelves[?0], {grouped(source)})")
        return ENVIRONMENT.compile(rule_source.with_unordered_comparisons(source, self._node))

    @cached_property
    def expression(self) -> Expression:
        return self.compile(self.source)

    def refusal(self, at: Violation, old: Any, activation: Activation) -> Finding:
        said = None if at.holds_secret else self._computed_message(activation)
        said = said or self._entry.get("message", "").strip() or self._quoted
        blamed = _below(at._replace(node=self._node), self.field_path or ())
        if self.is_immutability:
            is_shown = not (at.secret or isinstance(old, list | dict))
            former = wording.show(old) if is_shown else "the former value"
            hint = f"Restore {former}, or declare a new resource under another name."
        else:
            hint = "" if said == self._quoted else f"The rule is {self._quoted}."
        return blamed.finding("rule", f"{blamed.subject} breaks a rule: {said.rstrip('.')}", hint)

    def failure(self, at: Violation, error: CelError) -> Finding:
        reason = "" if at.holds_secret else f": {error}"
        message = f"{at.subject} cannot be judged by the rule {self._quoted}{reason}"
        return at.finding("rule", message, "Give the rule what it reads, or mend it in the CRD.")

    @property
    def _quoted(self) -> str:
        return f"`{' '.join(self.source.split())}`"

    def _computed_message(self, activation: Activation) -> str | None:
        """As on the server, a message that fails, is blank or is not one short line is dropped."""
        try:
            text = self.message_source and self.compile(self.message_source).text(activation)
        except CelError:
            return None
        text = text.strip()
        return text if "\n" not in text and len(text.encode()) <= _LONGEST_MESSAGE else None


def _below(at: Violation, path: FieldPath) -> Violation:
    value, node = at.value, at.node
    for step in map(str, path):
        value = value.get(step, {}) if isinstance(value, dict) else {}
        node = field_schema(node, step) or {}
    return at._replace(path=(*at.path, *path), value=value, node=node)
