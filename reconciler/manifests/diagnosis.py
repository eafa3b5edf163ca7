"""Explains why a document could not be read."""

import re
from json import JSONDecodeError

from yaml.error import MarkedYAMLError
from yaml.reader import ReaderError

from reconciler.core.finding import Finding
from reconciler.core.resource import Origin
from reconciler.manifests.limits import too_deep
from reconciler.manifests.lines import Lines
from reconciler.manifests.outline import Outline
from reconciler.manifests.problem import UnreadableError
from reconciler.manifests.secrecy import may_hold_secret
from reconciler.manifests.text import CURLY_QUOTES

# A pattern, a message and a hint for each mistake that the parser may notice lines later.
_MISTAKES_ANYWHERE = (
    (
        r"^(?:<{7}|>{7})(?= |$)",
        "a Git conflict is unresolved",
        "Finish the merge: keep one side, and delete the marker lines.",
    ),
    (r"^```", "a Markdown code fence was left in the file", "Delete the ``` lines."),
    (
        r"^[ -]*+(?:[\w./-]++:)?\u00a0",
        "a no-break space stands for a space",
        "Replace it with an ordinary space. They often come with text copied from a web page.",
    ),
)
# These are harmless inside text, so they count only on the line where the parser stopped.
_MISTAKES_ON_THE_LINE = (
    (r"^ *\t", "the line is indented with a tab", "Indent with spaces: YAML does not allow tabs."),
    (
        r"\{[{%]",
        "a template placeholder is not YAML",
        "Render the template, put the {{ }} in quotes, or exclude the file in reconciler.yaml.",
    ),
    (
        r"^ *(?:[-\u2013\u2014]{3,}+(?:#.*)?|[\u2013\u2014]-?) *$",
        "the line does not separate documents",
        "Write exactly ---, at the start of a line of its own.",
    ),
    (
        r"^ *+(?:- ++)*+(?:[\w./-]++: ++)?\[?(?:!(?!!)|\*(?!\w))",
        "text that starts with ! or * needs quotes",
        "Put the whole value in quotes.",
    ),
    (
        r"""^ *+(?:- ++)*+[\w./-]++: ++(?:'[^']*+'|"[^"]*+") ++[^\s#,\]}]""",
        "the value goes on after its closing quote",
        "Put the whole value in the other kind of quotes, or below a >- line.",
    ),
)
_YAML_HINTS = {
    "mapping values are not": (
        "Check the indentation, dashes and colons above, and put a value that holds ': ' in quotes."
    ),
    "expected ':'": "Write key: value, with a space after the colon.",
    "quoted scalar": "Close the quotes. Inside double quotes, write a backslash as \\\\.",
    "flow": "Separate the items with commas, and close the bracket.",
    "cannot start any token": "Put the value in quotes.",
    "document start": "Start each document with --- on a line of its own.",
    "": "Line it up with its neighbours, and put a value with special characters in quotes.",
}
_JSON_HINT = "JSON needs double quotes, and allows no comments and no comma after the last item."


class Diagnosis:
    """Words the findings of one file."""

    def __init__(self, file: str, text: str) -> None:
        self._file = file
        self._lines = Lines(text)
        self._show = not may_hold_secret(text)

    def failure(self, error: Exception, number: int, offset: int, source: str) -> Finding:
        problem = _explain(error, source)
        start, end = problem.span or (0, 0)
        message = problem.message
        if problem.value and self._show:
            message += f": {_shorten(problem.value)}"
        place = self._lines.place(offset + start, offset + end, show=self._show)
        origin = Origin(self._file, number)
        return Finding(problem.rule, message, origin, hint=problem.hint, place=place)

    def duplicates(self, number: int, offset: int, source: str) -> list[Finding]:
        findings = []
        origin = Origin(self._file, number)
        for name, first, again in Outline(self._file, source, offset).duplicates:
            earlier = self._lines.place(first.start, first.end, show=False)
            place = self._lines.place(again.start, again.end, show=self._show)
            message = (
                f'duplicate key "{_shorten(name)}" on line {place.line}, '
                f"first written on line {earlier.line}"
            )
            if earlier.line == place.line:
                message += f", column {earlier.column}"
            hint = _duplicate_hint(name)
            findings.append(Finding("yaml/duplicate-key", message, origin, hint=hint, place=place))
        return findings


def _duplicate_hint(name: str) -> str:
    if name in ("apiVersion", "kind", "metadata", "spec"):
        return "Keep one of them, or put a --- line between two resources."
    return "Keep one of them."


def _explain(error: Exception, source: str) -> UnreadableError:
    """Name what the author did, where that is clearer than what the parser expected."""
    problem = _translate(error, source)
    if problem.rule not in ("yaml/syntax", "yaml/key") or not problem.span:
        return problem
    for pattern, message, hint in _MISTAKES_ANYWHERE:
        if mistake := re.search(pattern, source, re.MULTILINE):
            return UnreadableError("syntax", message, hint).at(*mistake.span())
    line_start = source.rfind("\n", 0, problem.span[0]) + 1
    line = source[line_start:].partition("\n")[0]
    for pattern, message, hint in _MISTAKES_ON_THE_LINE:
        if re.search(pattern, line) and not isinstance(error, JSONDecodeError):
            return UnreadableError("syntax", message, hint).at(*problem.span)
    if line[problem.span[0] - line_start :].startswith(tuple(CURLY_QUOTES)):
        hint = "Replace it with a straight one. Word processors and chat programs put them in."
        return UnreadableError("syntax", "a curly quote is not a quote", hint).at(*problem.span)
    return problem


def _translate(error: Exception, source: str) -> UnreadableError:
    match error:
        case UnicodeEncodeError(start=start):
            byte = f"byte 0x{ord(source[start]) & 0xFF:02X}"
            hint = "Save the file as UTF-8. It may be in Latin-1 or a Windows code page."
            problem = UnreadableError("encoding", "the text is not UTF-8", hint, byte)
        case ReaderError():
            start = len(source.encode()[: error.position].decode(errors="ignore"))
            code = f"U+{error.character:04X}"
            hint = "Remove it, and save the file as UTF-8."
            problem = UnreadableError("encoding", "a control character is not allowed", hint, code)
        case JSONDecodeError(pos=start, msg=reason):
            reason = re.sub(r"( starting)? at$", "", reason[0].lower() + reason[1:])
            problem = UnreadableError("syntax", f"invalid JSON: {reason}", _JSON_HINT)
        case MarkedYAMLError(problem="exceeded maximum nesting depth"):
            # libyaml looks ahead, so its own, higher, limit can be met before ours.
            start, problem = _culprit(error, source), too_deep()
        case MarkedYAMLError():
            start = _culprit(error, source)
            message = " ".join(filter(None, ("invalid YAML:", error.problem, error.context)))
            hint = next(hint for clue, hint in _YAML_HINTS.items() if clue in message)
            problem = UnreadableError("syntax", message, hint)
        case UnreadableError():
            return error
        case _:  # PyYAML decodes a tag's %-escapes itself, and does not say where it failed.
            start = 0
            problem = UnreadableError("encoding", "a tag is not UTF-8", "Remove the tag.")
    return problem.at(start, start)


def _culprit(error: MarkedYAMLError, source: str) -> int:
    """What was left open is noticed only later, so point at where it began."""
    noticed = error.problem_mark.index if error.problem_mark else 0
    left_open = noticed >= len(source) or "simple key" in (error.context or "")
    start = error.context_mark.index if left_open and error.context_mark else noticed
    return min(start, len(source.rstrip()))


def _shorten(text: str) -> str:
    return text if len(text) <= 80 else f"{text[:77]}..."
