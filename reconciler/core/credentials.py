"""Keeps the credentials of remotes out of messages."""

import re


def without_credentials(text: str) -> str:
    """Drop passwords and tokens from the URLs in a text. An SSH user name is no secret."""
    return re.sub(r"(?<=://)(?<!ssh://)[^/\s]*@|(?<=ssh://)[^/\s]*:[^/\s]*@", "", text)
