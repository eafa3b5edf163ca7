"""Finds the list and map literals that Kubernetes refuses for mixing types, such as `[1, 'a']`.

Only constants are compared. Kubernetes also refuses a constant beside a field of unknown type.
"""

import re

from reconciler.validation.cel.source import STRING_OR_COMMENT

_CONSTANT = re.compile(
    r"\s*(?:(?P<string>'')|(?P<bytes>[bB]'')|(?P<bool>true|false)|(?P<null>null)"
    r"|(?P<int>-?\d+)|(?P<uint>\d+[uU])|(?P<double>-?\d*\.?\d+(?:[eE][-+]?\d+)?))\s*"
)
_INNERMOST = re.compile(r"(\.format\s*\(\s*)?[\[{]([^\[\]{}()]*)[\]}]")
_TEXT = re.compile(STRING_OR_COMMENT, re.DOTALL)


def mixed_types(source: str) -> list[str]:
    """Return the types in the first such literal. The values given to `format` may differ."""
    for is_formatted, content in _INNERMOST.findall(_TEXT.sub(_emptied, source)):
        entries = [entry.partition(":") for entry in content.split(",") if "?" not in entry]
        for column in ([key for key, _, _ in entries], [value for _, _, value in entries]):
            types = {str(found.lastgroup) for found in map(_CONSTANT.fullmatch, column) if found}
            if len(types) > 1 and not is_formatted:
                return sorted(types)
    return []


def _emptied(found: re.Match[str]) -> str:
    if found[0].startswith("//"):
        return ""
    return "b''" if found[0][0] in "bB" else "''"
