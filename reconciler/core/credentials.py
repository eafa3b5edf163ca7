"""Keeps the credentials of remotes out of messages."""

import re

_CREDENTIALS = re.compile(
    r"""(?<=://) (?:
        [^/\s:\[]* : (?!\d+/) \S* @  # a password, even one with a slash that was not escaped
        | (?<!ssh://) [^/\s]* @      # a token in place of the user
    )""",
    re.VERBOSE,
)


def without_credentials(text: str) -> str:
    """Drop passwords and tokens from the URLs in a text. An SSH user name is no secret."""
    return _CREDENTIALS.sub("", text)
