"""Finds what is wrong with the schema in a CRD, so that using one that passes cannot fail."""

import json
from collections.abc import Iterator
from functools import lru_cache

from reconciler.core.resource import Key, Origin, Resource
from reconciler.core.suggest import closest
from reconciler.validation.cel.engine import CelError
from reconciler.validation.cel.source import grouped
from reconciler.validation.patterns import pattern_fault
from reconciler.validation.schema import rule_source
from reconciler.validation.schema.identity import Mistake
from reconciler.validation.schema.rule import Rule
from reconciler.validation.schema.structural import Site, structural_mistakes
from reconciler.validation.schema.structure import Schema
from reconciler.validation.schema.translate import EMBEDDED, RULES, Node
from reconciler.validation.schema.vetting import node_mistakes

_LONGEST_PATH = 100


def schema_mistakes(root: Node) -> list[Mistake]:
    """Check in stages, since each relies on those before it."""
    sites, mistakes = [Site((), root)], []
    for site in sites:
        if found := node_mistakes(site.node) or _depth_mistakes(site):
            mistakes += [mistake.below(site.path) for mistake in found]
        else:
            sites += site.children()
    for stage in (structural_mistakes, _expression_mistakes, _default_mistakes):
        mistakes = mistakes or [found.below(site.path) for site in sites for found in stage(site)]
    return mistakes


def _depth_mistakes(site: Site) -> list[Mistake]:
    if len(site.path) <= _LONGEST_PATH:
        return []
    return [Mistake("crd", (), "is nested too deeply", "Flatten the schema.")]


def _expression_mistakes(site: Site) -> Iterator[Mistake]:
    if "pattern" in site.node and (fault := pattern_fault(site.node["pattern"])):
        hint = "Use RE2 syntax, which has no lookaround and no backreferences."
        yield Mistake("crd", ("pattern",), f"is not a regular expression: {fault}", hint)
    for index, entry in enumerate(site.node.get(RULES, ())):
        for mistake in _rule_mistakes(Rule(entry, site.node), site):
            yield mistake.below((RULES, index))


def _rule_mistakes(rule: Rule, site: Site) -> Iterator[Mistake]:
    yield from _source_mistakes("rule", rule.source, rule, site)
    if rule.message_source:
        yield from _source_mistakes("messageExpression", rule.message_source, rule, site)
    if rule.reads_old and not site.has_old_self:
        hint = "Give the lists around it x-kubernetes-list-type: map, or move the rule above them."
        yield Mistake("crd", ("rule",), "reads oldSelf inside a list without keys", hint)
    if rule.old_is_optional and not rule.reads_old:
        yield Mistake("crd", ("optionalOldSelf",), "is set, but oldSelf is not read", "Remove it.")
    if rule.field_path is None:
        hint = "Name a field below this one, as in .limits.cpu or ['a.b']."
        yield Mistake("crd", ("fieldPath",), "leads to no field", hint)


def _source_mistakes(field: str, source: str, rule: Rule, site: Site) -> Iterator[Mistake]:
    node = site.node if site.path else site.node | {EMBEDDED: True}
    try:
        rule.compile(source)
        typed = grouped(rule_source.with_types(source, node, rule.old_is_optional))
        rule.compile(f"!{typed}" if field == "rule" else f"{typed} + ''")
    except CelError as error:
        hint = f"Write CEL that gives {'true or false' if field == 'rule' else 'a string'}."
        yield Mistake("crd", (field,), f"does not compile: {error}", hint)
        return
    if undeclared := rule_source.undeclared_field(source, node):
        meant = closest(*undeclared)
        hint = f"Did you mean {meant}?" if meant else "Declare it in properties."
        yield Mistake("crd", (field,), f"reads {undeclared[0]}, which is not declared", hint)


def _default_mistakes(site: Site) -> list[Mistake]:
    return _judge_default(json.dumps(site.node)) if "default" in site.node else []


@lru_cache(maxsize=1024)
def _judge_default(spelt: str) -> list[Mistake]:
    node = json.loads(spelt)
    schema = Schema({"type": "object", "properties": {"default": node}})
    holder = Resource(Key("", "", "", ""), "", {"default": node["default"]}, Origin(""))
    return [
        Mistake("crd", ("default",), f"breaks its own schema: {found.message}", found.hint)
        for found in schema.check(holder)
    ]
