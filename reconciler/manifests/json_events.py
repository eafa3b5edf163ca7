"""Presents JSON as YAML events, so that both share their limits, checks and positions.

libyaml itself refuses some JSON: surrogate pairs, long keys, a colon on a line of its own.
"""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from yaml import events

from reconciler.manifests.limits import too_deep
from reconciler.manifests.scalars import TAG_PREFIX, without_surrogates

_SYNTAX = json.JSONDecoder(parse_int=len, parse_float=len, object_pairs_hook=len)
"""Checks the syntax alone: it keeps no values, and converts no digits."""
_SPACE = re.compile(r"[ \t\n]*")
_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[{}\[\]]|[^\s,:{}\[\]]++')
_EXACT = re.compile(r"true|false|null|-?[0-9]{1,19}")


class _Mark(NamedTuple):
    index: int  # type: ignore[assignment]


def json_documents(text: str) -> Iterator[tuple[int, str]]:
    """Yield the offset and text of each value in a stream. A broken one takes all that is left."""
    start = 0
    while (space := _SPACE.match(text, start)) and (start := space.end()) < len(text):
        try:
            _, end = _SYNTAX.raw_decode(text, start)
        except (ValueError, RecursionError):
            end = len(text)
        yield start, text[start:end]
        start = end


def is_json_stream(text: str) -> bool:
    try:
        for _, source in json_documents(text):
            _SYNTAX.decode(source)
    except (ValueError, RecursionError):
        return False
    return True


def json_events(source: str) -> Iterator[events.Event]:
    source.encode()  # Refuses undecodable bytes, as libyaml does.
    try:
        _SYNTAX.decode(source)
    except RecursionError:
        raise too_deep() from None
    yield events.StreamStartEvent()
    yield events.DocumentStartEvent()
    for token in _TOKEN.finditer(source):
        yield _event(token[0], _Mark(token.start()), _Mark(token.end()))
    yield events.DocumentEndEvent()
    yield events.StreamEndEvent()


def _event(token: str, start: Any, end: Any) -> events.Event:
    match token[0]:
        case '"':
            return events.ScalarEvent(None, None, (False, True), _string(token), start, end, '"')
        case "{":
            return events.MappingStartEvent(None, None, True, start, end)
        case "}":
            return events.MappingEndEvent(start, end)
        case "[":
            return events.SequenceStartEvent(None, None, True, start, end)
        case "]":
            return events.SequenceEndEvent(start, end)
    # The tag refuses NaN and 1e999, which YAML would take as text.
    tag = None if _EXACT.fullmatch(token) else f"{TAG_PREFIX}float"
    return events.ScalarEvent(None, tag, (True, False), token, start, end, "")


def _string(token: str) -> str:
    return without_surrogates(json.loads(token)) if "\\" in token else token[1:-1]
