"""Where the manifests and the state are."""

import os
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from reconciler.core.credentials import without_credentials

DEFAULT_STATE_BRANCH = "reconciler/state"
NODE_BRANCHES = "reconciler/nodes/"


class Location(NamedTuple):
    repo: str
    """Empty for commands that work offline, on a clone."""
    state_repo: str
    state_branch: str
    cache_dir: Path
    timeout: float = 300
    """Seconds after which a call to Git is given up."""
    allowed_signers: Path | None = None
    signing_key: Path | None = None
    is_state_signed: bool = False
    """A state that none of the allowed signers has signed is then refused."""

    @property
    def cache(self) -> Path:
        """Each state has a cache of its own. Its name outlasts a change of token in the URL."""
        import hashlib

        name = f"{without_credentials(self.state_repo)} {self.state_branch}"
        return self.cache_dir.absolute() / hashlib.sha256(os.fsencode(name)).hexdigest()[:16]

    @property
    def node_suffix(self) -> str:
        """Ends the names of node reports, so that states which share a repository keep apart."""
        is_default = self.state_branch == DEFAULT_STATE_BRANCH
        return "" if is_default else f"@{quote(self.state_branch, safe='')}"
