"""A file's text, and the stretch of it that each document takes."""

import codecs
import re
from collections.abc import Iterator

UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
CURLY_QUOTES = "\u2018\u2019\u201c\u201d\u201e"

# YAML allows `---` at the start of a line nowhere else, so no parser is needed to find documents.
_DIRECTIVES = r"(?:%(?:YAML|TAG) .*+\n(?:#.*+\n|\n)*+){0,8}"
_START = rf"{_DIRECTIVES}---(?![^ \t\n])"
_NEXT_DOCUMENT = re.compile(rf"\n{_START}")
_VALUES_IN_A_ROW = re.compile(r"}\s*+{")
_PREAMBLE = re.compile(rf"(?:[ \t]*+(?:#.*+)?(?:\n|\Z))*+({_START})?")


def decode(data: bytes) -> str:
    """Bytes that are not UTF-8 become surrogates, which spoil only the document they are in."""
    text = data.decode("utf-16" if data.startswith(UTF16_MARKS) else "utf-8", "surrogateescape")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    # Files joined with `cat` keep their byte-order marks.
    return text.removeprefix("\ufeff").replace("\n\ufeff", "\n")


def is_json(file: str) -> bool:
    return file[-5:].lower() == ".json"


def needs_json_reader(text: str) -> bool:
    """Like kubectl, take JSON under any name: standard input has none.

    libyaml reads most JSON the same and faster, but not values in a row, or a surrogate pair.
    """
    if text[:1] != "{" or not ("\\u" in text or _VALUES_IN_A_ROW.search(text)):
        return False
    from reconciler.manifests.json_events import is_json_stream

    return is_json_stream(text)


def documents(file: str, text: str) -> Iterator[tuple[int, str]]:
    """Yield the offset and the text of each document, empty ones too.

    Each is parsed on its own, so a mistake in one hides nothing in the next, and a finding is
    located without parsing the documents around it.
    """
    if is_json(file) or needs_json_reader(text):
        from reconciler.manifests.json_events import json_documents

        yield from json_documents(text)
        return
    preamble = _PREAMBLE.match(text)
    assert preamble is not None
    if preamble.end() == len(text) and not preamble[1]:
        return
    start = 0
    for boundary in _NEXT_DOCUMENT.finditer(text, preamble.end()):
        end = boundary.start() + 1
        yield start, text[start:end]
        start = end
    yield start, text[start:]
