"""Works out which part of an object broke a rule.

CEL only answers false. To learn which elements of a list or a map are at fault, the rule is asked
again about copies of the object in which it has no element, and then each element alone.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, cast

from reconciler.core.resource import Body, FieldPath, value_at
from reconciler.validation.cel.fields import Field


class Culprit(NamedTuple):
    path: FieldPath
    values: dict[FieldPath, object]
    """What the rule read there, by the paths in the whole object."""
    body: Body
    """The object, less the list elements that have no part in this failure."""


def culprits(body: Body, fields: Sequence[Field], fails: Callable[[Body], bool]) -> list[Culprit]:
    """Return one culprit for each failing element, or else one for the whole object."""
    return list(_Suspect(body, fields).culprits(fails))


class _Suspect(NamedTuple):
    body: Body
    fields: Sequence[Field]
    kept: tuple[FieldPath, ...] = ()
    """For each list or map that was cut down, outermost first, the path of the element kept."""

    def culprits(self, fails: Callable[[Body], bool]) -> Iterator[Culprit]:
        for path in self._lists():
            items = value_at(self.body, path)
            if not isinstance(items, list | dict) or fails(
                _replaced(self.body, path, type(items)())
            ):
                continue
            entries = items.items() if isinstance(items, dict) else enumerate(items)
            alone = (self._keeping(path, step, item) for step, item in entries)
            guilty = [suspect for suspect in alone if fails(suspect.body)]
            if guilty:
                for suspect in guilty:
                    yield from suspect.culprits(fails)
                return
        yield self._culprit()

    def _lists(self) -> list[FieldPath]:
        """The lists and maps that the rule loops over, the last first."""
        looped = (_up_to_loop(field) for field in reversed(self.fields) if ... in field)
        return list(dict.fromkeys(looped))

    def _keeping(self, path: FieldPath, step: str | int, item: object) -> "_Suspect":
        alone = [item] if isinstance(step, int) else {step: item}
        each = (*path, ...)
        fields = [
            (*path, _when_alone(step), *field[len(each) :]) if field[: len(each)] == each else field
            for field in self.fields
        ]
        return _Suspect(_replaced(self.body, path, alone), fields, (*self.kept, (*path, step)))

    def _culprit(self) -> Culprit:
        """Guards come first in a rule, so its subject is the last field read that is there."""
        read = {
            self._in_whole_object(path): value_at(self.body, path)
            for path in map(_up_to_loop, self.fields)
        }
        values = {path: value for path, value in read.items() if value is not None}
        last = self.kept[-1] if self.kept else ()
        element = self._in_whole_object((*last[:-1], *map(_when_alone, last[-1:])))
        inside = [path for path in read if path[: len(element)] == element]
        present = [path for path in inside if path in values]
        return Culprit((present or inside or [element])[-1], values, self.body)

    def _in_whole_object(self, path: FieldPath) -> FieldPath:
        steps = list(path)
        for *parent, index in self.kept:
            if path[: len(parent) + 1] == (*parent, 0):
                steps[len(parent)] = index
        return tuple(steps)


def _when_alone(step: str | int) -> str | int:
    return 0 if isinstance(step, int) else step


def _up_to_loop(field: Field) -> FieldPath:
    return cast(FieldPath, field[: field.index(...)] if ... in field else field)


def _replaced(value: Any, path: FieldPath, new: object) -> Any:
    if not path:
        return new
    copy = value.copy()
    copy[path[0]] = _replaced(value[path[0]], path[1:], new)
    return copy
