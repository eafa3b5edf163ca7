"""Finds the fields that an expression reads, in the parse tree of cel-python's grammar.

Loading the grammar takes a tenth of a second, so import this module only once a rule has failed.
"""

import re
from collections.abc import Mapping
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from types import EllipsisType
from typing import Any

from lark import Lark, LarkError, Tree

Field = tuple[str | int | EllipsisType, ...]
"""A path in which `...` stands for each element of a list or a map."""

_Node = Tree[Any]
_Scope = Mapping[str, list[Field]]
"""The fields that each name may stand for."""

_LOOPS = {"all", "exists", "exists_one", "existsOne", "filter", "map", "transformList"}
_KEEP_THEIR_RECEIVER = {"filter", "or", "orValue", "value"}


@lru_cache(maxsize=1024)
def fields_read(source: str, root: str) -> tuple[Field, ...]:
    """Return the fields read under the variable `root`, in the order of their last use.

    A field is left out if something inside it is read too. The result is empty for the few
    expressions that the grammar cannot parse.
    """
    # The grammar lacks `.?` and `[?`, which touch the same fields as `.` and `[`.
    plain = re.sub(r"([.\[])\?", r"\1", source)
    reader = _Reader()
    try:
        reader.read(_parser().parse(plain), {root: [()]})
    except (LarkError, RecursionError):
        return ()
    parents = {field[:length] for field in reader.fields for length in range(len(field))}
    latest_first = dict.fromkeys(reversed(reader.fields))
    return tuple(field for field in reversed(latest_first) if field not in parents)


@cache
def _parser() -> Lark:
    """Load the grammar alone: importing celpy would load its evaluator too, at twice the cost."""
    package = find_spec("celpy")
    assert package is not None
    grammar = Path(str(package.origin)).with_name("cel.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", start="expr", maybe_placeholders=False, priority="invert")


class _Reader:
    def __init__(self) -> None:
        self.fields: list[Field] = []

    def read(self, node: _Node, scope: _Scope) -> list[Field]:
        """Note what a node reads, and return the fields that its value may be."""
        fields = self._resolve(_innermost(node), scope)
        self.fields += fields
        return fields

    def _resolve(self, node: _Node, scope: _Scope) -> list[Field]:
        children: list[Any] = node.children
        match node.data, children:
            case "ident", [name]:
                return scope.get(name, [])
            case "member_dot", [parent, name]:
                return [(*field, str(name)) for field in self.read(parent, scope)]
            case "member_index", [parent, index]:
                return self._index(parent, index, scope)
            case "member_dot_arg", [receiver, name, *rest]:
                return self._method(receiver, name, rest[0].children if rest else [], scope)
            case "expr", [condition, then, otherwise]:
                self.read(condition, scope)
                return self.read(then, scope) + self.read(otherwise, scope)
        for child in children:
            if isinstance(child, Tree):
                self.read(child, scope)
        return []

    def _index(self, parent: _Node, index: _Node, scope: _Scope) -> list[Field]:
        parents = self.read(parent, scope)
        looped = self.read(index, scope)
        if looped and looped == [(*field, ...) for field in parents]:  # map.all(key, map[key] ...)
            return looped
        key = _word(index)
        if key.isdecimal():
            return [(*field, int(key)) for field in parents]
        if key.startswith(("'", '"')):
            return [(*field, key[1:-1]) for field in parents]
        return []

    def _method(
        self, receiver: _Node, name: str, arguments: list[_Node], scope: _Scope
    ) -> list[Field]:
        if name == "bind":
            variable, value, body = arguments
            return self.read(body, {**scope, _word(variable): self.read(value, scope)})
        receivers = self.read(receiver, scope)
        if name in _LOOPS:
            has_index = len(arguments) > 2 and name != "map"
            variable, *arguments = arguments[1:] if has_index else arguments
            scope = {**scope, _word(variable): [(*field, ...) for field in receivers]}
            self.fields += scope[_word(variable)]
        for argument in arguments:
            self.read(argument, scope)
        return receivers if name in _KEEP_THEIR_RECEIVER else []


def _innermost(node: _Node) -> _Node:
    """Skip the levels of the grammar that only express precedence."""
    while len(node.children) == 1 and isinstance(node.children[0], Tree):
        if node.data == "list_lit":
            break
        node = node.children[0]
    return node


def _word(node: _Node) -> str:
    """Return the text of a name or a literal, and nothing for anything longer."""
    leaf = _innermost(node)
    return str(leaf.children[0]) if leaf.data in ("ident", "literal") else ""
