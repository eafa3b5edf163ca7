"""The client for each kind of forge. Importing this module imports httpx."""

from collections.abc import Callable

from reconciler.reports.forges.forge import Access, Forge
from reconciler.reports.forges.github import Gitea, GitHub
from reconciler.reports.forges.gitlab import GitLab

_CLIENTS: dict[str, Callable[[Access], Forge]] = {
    "github": GitHub,
    "gitlab": GitLab,
    "gitea": Gitea,
}


def connect(access: Access) -> Forge:
    return _CLIENTS[access.kind](access)
