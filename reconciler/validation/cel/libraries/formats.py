"""Kubernetes' named formats, judged by the rules that the schema stage applies."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from reconciler.validation.cel.library import Function, Maybe, Opaque, method
from reconciler.validation.patterns import matches
from reconciler.validation.schema.formats import FORMATS
from reconciler.validation.schema.metadata import LABEL_NAME, SUBDOMAIN_NAME, metadata_rules

_Rule = Mapping[str, Any]

_LABELS = metadata_rules(LABEL_NAME)["properties"]["labels"]
_NAMES: dict[str, _Rule] = {
    "dns1123Label": LABEL_NAME,
    "dns1123Subdomain": SUBDOMAIN_NAME,
    "dns1035Label": LABEL_NAME
    | {"allOf": [{"pattern": "^[a-z]"}], "x-hint": f"{LABEL_NAME['x-hint']} Start with a letter."},
}


def _rule_problem(rule: _Rule, text: str) -> str:
    is_short = len(text) <= rule.get("maxLength", len(text))
    fits = all(matches(each["pattern"], text) for each in (rule, *rule.get("allOf", ())))
    return "" if is_short and fits else str(rule["x-hint"])


def _prefix_problem(rule: _Rule, text: str) -> str:
    """Kubernetes puts one letter in place of a final dash and the character before it."""
    return _rule_problem(rule, f"{text[:-2]}a" if len(text) > 1 and text[-1] == "-" else text)


def _format_problem(name: str, text: str) -> str:
    test, noun, example = FORMATS[name]
    return "" if test(text) else f"Write {noun}, such as {example}."


_PROBLEM: dict[str, Callable[[str], str]] = {
    **{name: partial(_rule_problem, rule) for name, rule in _NAMES.items()},
    **{f"{name}Prefix": partial(_prefix_problem, rule) for name, rule in _NAMES.items()},
    "qualifiedName": partial(_rule_problem, _LABELS["propertyNames"]),
    "labelValue": partial(_rule_problem, _LABELS["additionalProperties"]),
    **{
        name: partial(_format_problem, name) for name in ("uri", "uuid", "byte", "date", "datetime")
    },
}


def _validate(name: str, text: str) -> list[str] | None:
    problem = _PROBLEM[name](text)
    return [problem] if problem else None


FORMAT = Opaque("kubernetes.NamedFormat", str)

FUNCTIONS = (
    *(Function(f"format.{name}", (), FORMAT, partial(str, name)) for name in _PROBLEM),
    Function("format.named", (str,), Maybe(FORMAT), lambda it: it if it in _PROBLEM else None),
    method("validate", (FORMAT, str), Maybe(list[str]), _validate),
)
