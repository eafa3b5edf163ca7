"""Keeps one comment on a pull request up to date."""

import time
from collections.abc import Callable
from urllib.parse import quote

from reconciler.reports.forges.forge import Comment, Forge, ForgeError, UnconfirmedError

_SETTLING_SECONDS = 3


def keep_comment(
    forge: Forge, number: int, head: str, name: str, render: Callable[[int], str]
) -> None:
    """Make the comment called `name` say what `render` returns for a limit in bytes."""
    marker = f"<!-- {quote(name, safe=' ()/')} -->"
    opening = f"{marker}\n\n"
    body = (opening + render(forge.comment_limit - len(opening))).strip()
    try:
        _write(forge, number, head, marker, body)
    except UnconfirmedError:
        # The comment may exist although the answer was lost, so start again from looking for it.
        time.sleep(_SETTLING_SECONDS)
        _write(forge, number, head, marker, body)


def _write(forge: Forge, number: int, head: str, marker: str, body: str) -> None:
    ours = _find(forge, number, marker)
    if ours and ours.body.strip() == body:
        return
    if (newest := forge.head_of(number)) != head:
        raise ForgeError(f"the pull request has moved on from {head[:12]} to {newest[:12]}")
    if ours:
        forge.edit_comment(number, ours.id, body)
    else:
        forge.add_comment(number, body)


def _find(forge: Forge, number: int, marker: str) -> Comment | None:
    """Anyone can paste the marker, so the author counts too."""
    author = forge.own_name()
    for comment in forge.comments(number):
        if comment.author == author and comment.body.startswith(marker):
            return comment
    return None
