"""Label selectors, as `kubectl -l` and Kubernetes' resources write them."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from reconciler.core.resource import Body

_NAME = r"[\w./-]+"
_REQUIREMENT = re.compile(
    rf"""\s*(?:
        !\s*(?P<absent>{_NAME})
        | (?P<key>{_NAME})
          (?: \s*(?P<sign>==?|!=)\s*(?P<value>[\w.-]*)
            | \s+(?P<word>in|notin)\s*\((?P<values>[\w.,\s-]*)\)
          )?
    )\s*(?:,|$)""",
    re.VERBOSE,
)


class Requirement(NamedTuple):
    key: str
    values: frozenset[str] | None
    """None asks only that the label exists."""
    is_negated: bool = False

    @classmethod
    def of(cls, body: Body) -> "Requirement":
        operator = body["operator"]
        values = frozenset(body.get("values", ())) if operator in ("In", "NotIn") else None
        return cls(body["key"], values, is_negated=operator in ("NotIn", "DoesNotExist"))

    def holds(self, labels: Mapping[str, str]) -> bool:
        is_met = self.key in labels and (self.values is None or labels[self.key] in self.values)
        return is_met != self.is_negated


class Selector(NamedTuple):
    requirements: tuple[Requirement, ...] = ()

    @classmethod
    def of(cls, body: Body) -> "Selector":
        """Read the `matchLabels` and `matchExpressions` of a resource."""
        labels, expressions = body.get("matchLabels", {}), body.get("matchExpressions", ())
        equalities = (Requirement(key, frozenset([value])) for key, value in labels.items())
        return cls((*equalities, *map(Requirement.of, expressions)))

    @classmethod
    def parse(cls, text: str) -> "Selector":
        requirements = []
        position = 0
        while text[position:].strip():
            match = _REQUIREMENT.match(text, position)
            if match is None:
                raise ValueError(f"{text[position:]!r} is not like a=b, a!=b, a, !a or a in (b,c)")
            listed = match["value"] if match["sign"] else match["values"]
            values = None if listed is None else frozenset(map(str.strip, listed.split(",")))
            is_negated = bool(match["absent"]) or match["sign"] == "!=" or match["word"] == "notin"
            requirements.append(Requirement(match["absent"] or match["key"], values, is_negated))
            position = match.end()
        return cls(tuple(requirements))

    def matches(self, labels: Mapping[str, str]) -> bool:
        return all(requirement.holds(labels) for requirement in self.requirements)
