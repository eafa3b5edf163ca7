"""Spells the calls that the engine lacks, or answers slowly or wrongly, in terms that it has.

The type checker has seen the source or its pieces, so its brackets match and do not nest deeply.
"""

import re
from collections.abc import Iterator

from reconciler.validation.cel.source import STRING_OR_COMMENT

_TOKEN = re.compile(rf"{STRING_OR_COMMENT}|\w+|\s+|\.\?|.", re.DOTALL)
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


def _bound(value: str, body: str) -> str:
    return f"cel.bind(_it, {value}, {body})"


def _guarded(function: str, *leading: str) -> str:
    """Pass `_it` to Python only if it can be printed, which nothing that holds an optional can."""
    return f"internal.{function}({', '.join([*leading, '_it'])}, size('%s'.format([_it])))"


def _extreme(name: str, pick: str) -> str:
    return _bound("$self", f"size(_it) == 0 ? internal.refuseEmpty('{name}') : {_SORTED}{pick}")


def _position(name: str, pick: str) -> str:
    in_list = f"_it[0].transformList(_i, _v, _v == _it[1], _i).{pick}().orValue(-1)"
    return _bound("[$self, $0]", f"type(_it[0]) == string ? _it[0].{name}(_it[1]) : {in_list}")


def _merged(arguments: str) -> str:
    return _bound(f"$self.transformList($0, $1, {arguments})", _guarded("merged"))


_SORTED = f"(type(_it[0]) in [int, double] ? {_guarded('sortedNumbers')} : _it.sort())"
_SUM = (
    "size(_it) == 0 ? 0 : type(_it[0]) == google.protobuf.Duration"
    " ? internal.sumOfDurations(_it.map(_v, string(_v + duration('0s'))))"
    f" : type(_it[0]) == uint ? {_guarded('sumOfUnsigned')} : {_guarded('sum')}"
)
_MILLISECONDS = (
    "_it.getMilliseconds() + (type(_it) == google.protobuf.Duration ? _it.getSeconds() * 1000 : 0)"
)
_PRESENT = ".map(_v, _v.hasValue(), _v.value())"

_METHODS = {
    ("sum", 0): _bound("$self", _SUM),
    ("min", 0): _extreme("min", "[0]"),
    ("max", 0): _extreme("max", "[size(_it) - 1]"),
    ("isSorted", 0): _bound("$self", f"_it == [] || _it == {_SORTED}"),
    ("indexOf", 1): _position("indexOf", "first"),
    ("lastIndexOf", 1): _position("lastIndexOf", "last"),
    ("indexOf", 2): "internal.indexOf($self, $0, $1)",
    ("lastIndexOf", 2): "internal.lastIndexOf($self, $0, $1)",
    ("substring", 1): "internal.substring($self, $0)",
    ("substring", 2): "internal.substring($self, $0, $1)",
    ("getMilliseconds", 0): _bound("$self", _MILLISECONDS),
    ("transformMap", 3): _merged("{$0: $2}"),
    ("transformMap", 4): _merged("$2, {$0: $3}"),
    ("transformMapEntry", 3): _merged("$2"),
    ("transformMapEntry", 4): _merged("$2, $3"),
    ("unwrap", 1): f"($0){_PRESENT}",
    ("unwrapOpt", 0): f"$self{_PRESENT}",
    ("format", 1): f"cel.bind(_text, $self, {_bound('$0', _guarded('format', '_text'))})",
    ("named", 1): "$self.named($0)[?0]",
    ("validate", 1): "$self.validate($0)[?0]",
    ("isInteger", 0): "$written.isInteger()",
    ("asInteger", 0): "$written.asInteger()",
}
"""By name and number of arguments. `$self` is the receiver, and `$0` the first argument."""

_REWRITTEN = re.compile(rf"\b({'|'.join(name for name, _ in _METHODS)})\s*\(")


def with_known_macros(source: str) -> str:
    """With two variables, the engine's parser takes `exists_one` only by its newer name."""
    if "exists_one" not in source:
        return source
    return _replaced(r"\bexists_one(?=\s*\(\s*\w+\s*,\s*\w+\s*,)", "existsOne", source)


def rewritten(source: str) -> str:
    if "matches" in source:
        source = _replaced(r"\.\s*matches(?=\s*\()", ".internalMatches", source)
    if not _REWRITTEN.search(source):
        return source
    return ",".join(_items(_tokens(source)))


def _tokens(source: str) -> Iterator[str]:
    words = (found[0] for found in _TOKEN.finditer(source))
    return (word for word in words if not word.isspace() and not word.startswith("//"))


def _items(tokens: Iterator[str]) -> list[str]:
    """Rewrite up to the closing bracket, and return what stands between the commas."""
    items: list[str] = []
    done: list[str] = []
    operand: list[str] = []
    for token in tokens:
        if token in _CLOSERS.values():
            break
        if token in _CLOSERS:
            operand = _with_brackets(operand, token, _items(tokens))
        elif token == ",":
            items.append("".join(done + operand))
            done, operand = [], []
        elif _is_part_of_operand(token):
            operand.append(token)
        else:
            done += [*operand, " in " if token == "in" else token]
            operand = []
    last = "".join(done + operand)
    return [*items, last] if last else items


def _is_part_of_operand(token: str) -> bool:
    is_word = token[0].isalnum() or token[0] in "_'\""
    return token in (".", ".?") or (is_word and token != "in")


def _with_brackets(operand: list[str], opener: str, items: list[str]) -> list[str]:
    is_method = opener == "(" and operand[-2:-1] == ["."]
    template = _METHODS.get((operand[-1], len(items))) if is_method else None
    if not template:
        return [*operand, opener, ",".join(items), _CLOSERS[opener]]
    receiver = "".join(operand[:-2])
    values = {str(place): item for place, item in enumerate(items)}
    values |= {"self": receiver, "written": _with_written_quantities(receiver)}
    return [re.sub(r"\$(\w+)", lambda found: values[found[1]], template)]


def _with_written_quantities(source: str) -> str:
    """Whether a quantity counts as an integer depends on its spelling, which equality ignores."""
    return _replaced(r"\bquantity\(", "internal.quantityAsWritten(", source)


def _replaced(pattern: str, replacement: str, source: str) -> str:
    """Leave strings and comments alone."""
    code = re.compile(f"{STRING_OR_COMMENT}|(?P<code>{pattern})", re.DOTALL)
    return code.sub(lambda found: replacement if found["code"] else found[0], source)
