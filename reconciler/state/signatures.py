"""Whether a commit is signed by a key in a list of allowed signers, as `ssh-keygen` reads one."""

import re
from pathlib import Path

from reconciler.core.failure import CannotRunError
from reconciler.manifests.git import GitError, Repository

# Any key that happened to be in the operator's keyring would otherwise count too.
_SSH_ONLY = ("-c", "gpg.openpgp.program=false", "-c", "gpg.x509.program=false")
_NAMED_KEY = re.compile(rb"^[^#\n]*\S[ \t]+\S+[ \t]+AAAA", re.MULTILINE)


def is_signed(repository: Repository, commit: str) -> bool:
    header = repository.read([commit])[0].partition(b"\n\n")[0]
    return b"\ngpgsig -----BEGIN SSH SIGNATURE-----" in header


def signature_fault(repository: Repository, commit: str, allowed_signers: Path) -> str | None:
    if not is_signed(repository, commit):
        return "has no SSH signature"
    signers = ("-c", f"gpg.ssh.allowedSignersFile={allowed_signers}")
    try:
        repository.run(*_SSH_ONLY, *signers, "verify-commit", commit)
    except GitError as error:
        if error.status != 1:
            raise
        if not _NAMED_KEY.search(allowed_signers.read_bytes()):
            raise CannotRunError(
                f"{allowed_signers} lists no signer. Write each as: NAME ssh-ed25519 AAAA..."
            ) from None
        return "is not signed by an allowed key"
    return None
