"""The pull-request check: judges the result of merging a head into its base."""

import time
from contextlib import suppress

from reconciler.core.failure import CannotRunError
from reconciler.core.finding import Finding, Place
from reconciler.core.resource import Origin
from reconciler.gates.proposal import Proposal, judge_proposal
from reconciler.manifests.git import GitError, Repository
from reconciler.manifests.sources import Tree, folder_named
from reconciler.reports.report import Report, Summary
from reconciler.state.fetched import refreshed_state
from reconciler.state.location import Location
from reconciler.state.snapshot import State

_UNSHALLOW = (
    "This clone is shallow: run `git fetch --unshallow origin`, or check out the whole history "
    "(fetch-depth: 0 on GitHub and Gitea, GIT_DEPTH: 0 on GitLab)."
)


def check(clone: Repository, base: str, head: str, location: Location, path: str | None) -> Report:
    base_commit, head_commit = _commit(clone, base), _commit(clone, head)
    state, notes = refreshed_state(clone, location)
    followed = state.head.source.path if state else ""
    folder = followed if path is None else folder_named(path)
    if state and folder != followed:
        raise CannotRunError(
            f"{location.state_branch} follows the folder {followed or '.'}, not {path}. "
            "Name that folder's state with --state-branch."
        )
    if state and (newer := _newer_base(clone, base_commit, state)):
        notes.append(f"{base} is behind the accepted revision, so {newer[:12]} is the base.")
        base_commit = newer

    merged, conflicts = _merge(clone, base_commit, head_commit)
    if conflicts:
        return Report([_conflict(file) for file in conflicts], Summary(), notes=notes)
    trees = (Tree.of_commit(clone, commit, folder) for commit in (base_commit, merged))
    report = judge_proposal(Proposal(head_commit, *trees), state, int(time.time()))
    return report._replace(notes=notes)


def _commit(clone: Repository, revision: str) -> str:
    if commit := clone.commit_of(revision):
        return commit
    name = revision.removeprefix("refs/remotes/").removeprefix("origin/")
    wanted = name if name == revision else f"+refs/heads/{name}:refs/remotes/origin/{name}"
    advice = f"Run `git fetch origin {wanted}`. {_UNSHALLOW if _is_shallow(clone) else ''}"
    raise CannotRunError(f"{revision} is not a commit of this clone. {advice.strip()}")


def _newer_base(clone: Repository, base: str, state: State) -> str | None:
    """The leases are current, so a stale base would seem to remove the claims that it lacks."""
    accepted = state.head.accepted
    if accepted is None or accepted == base:
        return None
    if clone.commit_of(accepted) is None:
        with suppress(GitError):
            clone.run(
                "fetch", "--quiet", "--no-tags", "origin", f"refs/heads/{state.head.source.branch}"
            )
    return accepted if clone.commit_of(accepted) and clone.descends(accepted, base) else None


def _merge(clone: Repository, base: str, head: str) -> tuple[str, list[str]]:
    """Return the merged tree, and the files that conflict. Neither index nor work tree is used."""
    if clone.descends(head, base):
        return head, []
    try:
        clone.run("merge-base", base, head)
    except GitError:
        advice = _UNSHALLOW if _is_shallow(clone) else "Their histories are unrelated."
        raise CannotRunError(
            f"{base[:12]} and {head[:12]} have no commit in common. {advice}"
        ) from None
    options = ("--write-tree", "--name-only", "--no-messages", "-z")
    try:
        output = clone.run("merge-tree", *options, base, head)
    except GitError as error:
        if error.status != 1 or not error.output:
            raise CannotRunError(f"cannot merge, which needs Git 2.38 or later: {error}") from None
        output = error.output
    tree, *conflicts = output.decode(errors="replace").rstrip("\0").split("\0")
    return tree, conflicts


def _is_shallow(clone: Repository) -> bool:
    return clone.text("rev-parse", "--is-shallow-repository") == "true"


def _conflict(file: str) -> Finding:
    message, hint = (
        "this file conflicts with the base",
        "Merge or rebase, and resolve the conflict.",
    )
    return Finding("conflict/merge", message, Origin(file), hint=hint, place=Place(1, 1))
