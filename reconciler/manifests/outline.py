"""Where each key and value of a document was written."""

from typing import NamedTuple

from yaml.events import (
    AliasEvent,
    MappingEndEvent,
    MappingStartEvent,
    ScalarEvent,
    SequenceEndEvent,
)

from reconciler.manifests.limits import MAX_DEPTH, too_deep
from reconciler.manifests.scalars import read_key
from reconciler.manifests.values import Event, is_merge_key, open_document


class Node(NamedTuple):
    start: int
    end: int
    scalar: Event | None
    children: "dict[str | int, Field]"
    """By key or by index, merged keys included."""


class Field(NamedTuple):
    key: Node | None
    """None for a list item, and for the root."""
    value: Node


class Duplicate(NamedTuple):
    name: str
    first: Node
    again: Node


class Outline:
    """The nodes of a document whose value can be built. An alias is the node that it names."""

    def __init__(self, file: str, source: str, offset: int) -> None:
        self._next_event = open_document(file, source)
        self._offset = offset
        self._anchors: dict[str, Node] = {}
        self.duplicates: list[Duplicate] = []
        self.root = self._node(self._next_event(), 0)

    def _node(self, event: Event, depth: int) -> Node:
        kind = type(event)
        if kind is AliasEvent and event.anchor in self._anchors:
            return self._anchors[event.anchor]
        start, end = self._offset + event.start_mark.index, self._offset + event.end_mark.index
        if kind is ScalarEvent or kind is AliasEvent:
            node = Node(start, end, event if kind is ScalarEvent else None, {})
        elif depth >= MAX_DEPTH:
            raise too_deep()
        else:
            read_children = self._fields if kind is MappingStartEvent else self._items
            node = Node(start, end, None, read_children(depth + 1))
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _items(self, depth: int) -> dict[str | int, Field]:
        items: dict[str | int, Field] = {}
        while type(event := self._next_event()) is not SequenceEndEvent:
            items[len(items)] = Field(None, self._node(event, depth))
        return items

    def _fields(self, depth: int) -> dict[str | int, Field]:
        fields: dict[str | int, Field] = {}
        merged: dict[str | int, Field] = {}
        while type(event := self._next_event()) is not MappingEndEvent:
            key = self._node(event, depth)
            value = self._node(self._next_event(), depth)
            if is_merge_key(event):
                merged |= _merged(value)
            elif (name := _name(key)) not in fields:
                fields[name] = Field(key, value)
            elif first := fields[name].key:
                self.duplicates.append(Duplicate(name, first, key))
        # Written fields come first, and win.
        return fields | merged | fields if merged else fields


def _name(key: Node) -> str:
    event = key.scalar
    return read_key(event.value, not event.style, event.tag) if event else ""


def _merged(value: Node) -> dict[str | int, Field]:
    if 0 not in value.children:
        return value.children
    items = reversed(value.children.values())
    return {name: field for item in items for name, field in item.value.children.items()}
