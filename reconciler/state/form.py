"""A YAML document with blanks, which is written and read back with no YAML library.

That makes the bytes stable across releases of libraries, and reading 100,000 leases quick. It is
sound because the seal on a state commit shows that nobody else wrote them.
"""

import re
from string import Formatter

from reconciler.core.failure import CannotRunError


class Form:
    def __init__(self, template: str, ending: str = "") -> None:
        """The ending is an optional last part, with one blank."""
        self._template, self._ending = template, ending
        self._pattern = re.compile(f"{_pattern(template)}(?:{_pattern(ending)})?")

    def fill(self, *values: object, ending: object = None) -> str:
        text = self._template.format(*values)
        return text if ending is None else text + self._ending.format(ending)

    def read(self, path: str, data: bytes) -> list[tuple[str, ...]]:
        """Return the blanks of each document in a file. An absent ending is an empty string."""
        text = data.decode()
        documents = self._pattern.findall(text)
        if len(documents) != text.count("---\napiVersion"):
            raise CannotRunError(f"{path} on the state branch is not in the form of this release")
        return documents


def _pattern(template: str) -> str:
    parts = Formatter().parse(template)
    return "".join(
        re.escape(text) + ("" if blank is None else "(.*)") for text, blank, _, _ in parts
    )
