"""Says how to restore a state branch that was changed by hand, without losing a lease."""

import shlex

from reconciler.manifests.git import Repository
from reconciler.state.commits import newest_sealed, was_rewritten


def explain_damage(repository: Repository, branch: str, tip: str) -> str:
    intact = newest_sealed(repository, tip)
    if intact is None:
        return (
            f"the branch {branch} holds no intact state: reconciler wrote none of its commits.\n"
            "Name the right branch with --state-branch, or push it again from a clone that has it."
        )
    name = shlex.quote(branch)
    if was_rewritten(repository, intact, tip):
        # Going back to the intact commit would drop the leases of the ones that were rewritten.
        return (
            f"the state branch {branch} is damaged: it was amended or rebased after {intact[:12]}."
            "\nNothing was changed. To restore it, run this in the clone that pushed the change:\n"
            f"  git push --force origin origin/{name}'@{{1}}':refs/heads/{name}\n"
            "Or run `reconciler status` with the controller's cache, which has the last state."
        )
    # The commit is made first: if that failed inside the push, the push would delete the branch.
    restoring = f"git commit-tree -p {tip} -m 'Restore the state' '{intact}^{{tree}}'"
    return (
        f"the state branch {branch} is damaged: it was changed by hand after {intact[:12]}.\n"
        "Nothing was changed. To restore it, run this in a clone of its repository:\n"
        f"  git fetch origin {name} && restored=$({restoring}) && "
        f'git push origin "$restored":refs/heads/{name}'
    )
