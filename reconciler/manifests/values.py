"""Builds plain values straight from parser events.

This is the hottest loop of the program. It keeps no positions: `outline` finds them afterwards,
for the few documents that need them.
"""

from collections.abc import Callable
from typing import Any

from yaml._yaml import CParser
from yaml.events import (
    AliasEvent,
    DocumentStartEvent,
    MappingEndEvent,
    MappingStartEvent,
    ScalarEvent,
    SequenceEndEvent,
    StreamEndEvent,
)

from reconciler.manifests.limits import MAX_DEPTH, AliasBudget, too_deep
from reconciler.manifests.problem import UnreadableError
from reconciler.manifests.scalars import TAG_PREFIX, Memo, read_key, read_value
from reconciler.manifests.text import is_json, needs_json_reader

Event = Any
"""One of PyYAML's events. They are told apart by exact type, which is faster than isinstance."""

_PLAIN_VALUES = Memo(read_value)
_PLAIN_KEYS = Memo(read_key)
_UNFINISHED = object()


def open_document(file: str, source: str) -> Callable[[], Event]:
    """Return a function that gives a document's events one by one, from its root value on."""
    next_event: Callable[[], Event]
    if is_json(file) or needs_json_reader(source):
        from reconciler.manifests.json_events import json_events

        next_event = json_events(source).__next__
    else:
        next_event = CParser(source).get_event
    next_event()  # The start of the stream.
    if type(next_event()) is not DocumentStartEvent:  # Only blanks that `documents` does not know.
        return open_document(file, "---")
    return next_event


def is_merge_key(event: Event) -> bool:
    if type(event) is not ScalarEvent or event.value != "<<":
        return False
    return bool(event.implicit[0]) or event.tag == f"{TAG_PREFIX}merge"


class Builder:
    """Builds the value of one document."""

    def __init__(self, next_event: Callable[[], Event], budget: AliasBudget) -> None:
        self._next_event = next_event
        self._budget = budget
        self._anchors: dict[str, object] = {}
        self.has_nulls = False
        self.has_duplicates = False
        self.lost_text: UnreadableError | None = None
        """Where YAML took the start of some text for a tag, and so dropped it."""

    def build(self) -> object:
        value = self._value(self._next_event(), 0)
        self._next_event()  # The end of the document.
        if type(event := self._next_event()) is not StreamEndEvent:
            hint = "Start each document with --- on a line of its own."
            raise _at(event, UnreadableError("syntax", "a document starts within a line", hint))
        return value

    def _value(self, event: Event, depth: int) -> object:
        """Read any node that lies inside `depth` collections."""
        kind = type(event)
        anchor = event.anchor
        value: object
        try:
            if kind is AliasEvent:
                return self._alias(anchor, depth)
            if anchor:
                self._anchors[anchor] = _UNFINISHED
            if kind is ScalarEvent:
                value = read_value(event.value, not event.style, event.tag)
                self.has_nulls |= value is None
                if event.tag and not self.lost_text and _is_text_taken_for_tag(event):
                    self.lost_text = _at(event, _lost_text())
            elif depth >= MAX_DEPTH:
                raise too_deep()
            elif kind is MappingStartEvent:
                value = self._mapping(depth + 1)
            else:
                value = self._sequence(depth + 1)
        except UnreadableError as problem:
            raise _at(event, problem) from None
        if anchor:
            self._anchors[anchor] = value
        return value

    def _mapping(self, depth: int) -> dict[str, object]:
        """Scalars with no tag or anchor are most of any file, so they are read in line."""
        next_event = self._next_event
        mapping: dict[str, object] = {}
        merged: dict[str, object] = {}
        value: object
        try:
            while (kind := type(event := next_event())) is not MappingEndEvent:
                bare = kind is ScalarEvent and not (event.tag or event.anchor)
                if bare and (text := event.value) != "<<":
                    key = text if event.style else _PLAIN_KEYS[text]
                elif is_merge_key(event):
                    merged |= _merge(self._value(next_event(), depth))
                    continue
                else:
                    key = self._key(event, depth)
                if key in mapping:
                    self.has_duplicates = True

                event = next_event()
                if type(event) is not ScalarEvent or event.tag or event.anchor:
                    value = self._value(event, depth)
                elif event.style:
                    value = event.value
                elif (value := _PLAIN_VALUES[event.value]) is None:
                    self.has_nulls = True
                mapping[key] = value
        except UnreadableError as problem:
            raise _at(event, problem) from None
        return merged | mapping if merged else mapping

    def _sequence(self, depth: int) -> list[object]:
        next_event = self._next_event
        items = []
        while type(event := next_event()) is not SequenceEndEvent:
            items.append(self._value(event, depth))
        return items

    def _key(self, event: Event, depth: int) -> str:
        """Read a key that has a tag or an anchor, or is no scalar."""
        value = self._value(event, depth)
        if isinstance(value, (dict, list)):
            hint = "Write key: value, and put the key in quotes if it has brackets."
            raise UnreadableError("key", "a key cannot be a mapping or a list", hint)
        if type(event) is ScalarEvent:
            return read_key(event.value, not event.style, event.tag)
        return value if isinstance(value, str) else read_key("" if value is None else str(value))

    def _alias(self, anchor: str, depth: int) -> object:
        if anchor not in self._anchors:
            hint = (
                "Define it earlier in the same document, or put text that starts with * in quotes."
            )
            raise UnreadableError("alias", "the alias has no anchor", hint, f"*{anchor}")
        value = self._anchors[anchor]
        if value is _UNFINISHED:
            hint = "Move the alias out of the value that it names."
            raise UnreadableError("limit", "the alias contains itself", hint, f"*{anchor}")
        self._budget.spend(value, depth)
        return value


def _lost_text() -> UnreadableError:
    message = "YAML takes a leading ! for a tag, and leaves it out of the value"
    return UnreadableError("value", message, "Put the whole value in quotes.")


def _is_text_taken_for_tag(event: Event) -> bool:
    """`! has(a)` and `!has(a)` are, but `!Ref a` is meant as a tag."""
    is_meant = event.style or (event.tag[1:].isidentifier() and event.value)
    return event.tag.startswith("!") and not is_meant


def _merge(value: object) -> dict[str, object]:
    """Return the fields that `<<` brings in. Of several mappings, the earlier one wins."""
    merged: dict[str, object] = {}
    for source in reversed(value) if isinstance(value, list) else [value]:
        if not isinstance(source, dict):
            hint = "Write <<: *name, or <<: [*first, *second]."
            raise UnreadableError("merge", "<< takes a mapping or a list of mappings", hint)
        merged |= source
    return merged


def _at(event: Event, problem: UnreadableError) -> UnreadableError:
    return problem.at(event.start_mark.index, event.end_mark.index)
