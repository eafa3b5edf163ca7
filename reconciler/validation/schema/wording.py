"""Puts values into words for messages."""

import json
import re
from collections.abc import Sequence

_LONGEST_VALUE = 60
_LONGEST_LIST = 12

TYPE_NAMES = {
    "array": "a list",
    "boolean": "true or false",
    "integer": "a whole number",
    "null": "null",
    "number": "a number",
    "object": "a mapping",
    "string": "a string",
}


def clip(text: str) -> str:
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}..."


def show(value: object) -> str:
    """Spell a scalar on one line. What a list or mapping holds is never shown: it may be secret."""
    if isinstance(value, list | dict):
        return describe(value)
    if isinstance(value, str):
        return json.dumps(clip(value), ensure_ascii=False)
    return clip(json.dumps(value))


def describe(value: object, secret: bool = False) -> str:
    """Name the type of a value, and show it if that is safe: `the number 1200`."""
    if value is None:
        return "null"
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "a mapping"
    noun = {bool: "boolean", str: "string"}.get(type(value), "number")
    return f"a {noun}" if secret else f"the {noun} {show(value)}"


def either(words: Sequence[str]) -> str:
    if len(words) > _LONGEST_LIST:
        words = [*words[:_LONGEST_LIST], f"{len(words) - _LONGEST_LIST} more"]
    return " or ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def retyping_hint(value: object, wanted: Sequence[str], secret: bool = False) -> str:
    """Say how to write a value so that YAML reads it as a wanted type."""
    if value is None:
        return "Give it a value, or remove it."
    if "array" in wanted:
        return "Write a list: start each item on its own line with a dash and a space."
    if "object" in wanted:
        return "Write its fields below it, indented, each as name: value."
    if "string" in wanted and not isinstance(value, list | dict):
        return _quoting_hint(value, secret)
    if isinstance(value, str) and _reads_as(value, wanted):
        return "Remove the quotes." if secret else f"Remove the quotes: {clip(value)}."
    return f"Write {either([TYPE_NAMES[name] for name in wanted])} here."


def _quoting_hint(value: object, secret: bool) -> str:
    if isinstance(value, bool):
        return "Put it in quotes: YAML reads a bare true, false, yes, no, on or off as a boolean."
    if isinstance(value, int) and not secret:
        return f'Put it in quotes: "{show(value)}".'
    return "Put it in quotes."


def _reads_as(text: str, wanted: Sequence[str]) -> bool:
    bare = {"boolean": "true|false", "integer": "-?[0-9]+", "number": r"-?[0-9]+(\.[0-9]+)?"}
    return any(name in bare and re.fullmatch(bare[name], text) for name in wanted)
