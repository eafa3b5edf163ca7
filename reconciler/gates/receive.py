"""The pre-receive hook. It runs inside the repository, on objects that are still in quarantine."""

import time
from collections.abc import Iterable
from typing import NamedTuple

from reconciler.core.failure import CannotRunError
from reconciler.gates.proposal import Proposal, judge_proposal
from reconciler.manifests.git import Repository
from reconciler.manifests.sources import Tree, folder_named
from reconciler.reports.report import Report
from reconciler.state.creation import default_branch, peoples_branches
from reconciler.state.fetched import no_state_note
from reconciler.state.location import Location
from reconciler.state.snapshot import State
from reconciler.state.store import Store


class Verdict(NamedTuple):
    objections: list[str]
    report: Report | None = None

    @property
    def lets_through(self) -> bool:
        """A revision that would be held may land: holding it is the reconciler's job."""
        report = self.report
        has_errors = report and (
            report.error_count or (report.clouds and report.clouds.failure_count)
        )
        return not (self.objections or has_errors)


class _Update(NamedTuple):
    old: str | None
    new: str | None


def receive(
    repository: Repository,
    lines: Iterable[str],
    location: Location,
    branch: str | None,
    path: str | None,
) -> Verdict:
    """`lines` are as Git gives them: the old commit, the new one and the ref."""
    updates = dict(map(_update, lines))
    objections = []
    if not location.state_repo and (update := updates.pop(location.state_branch, None)):
        objections += _guard_state(repository, location.state_branch, update)
    if objections or not peoples_branches(updates):
        return Verdict(objections)

    try:
        state = _state(repository, location)
    except CannotRunError:
        if (branch or _default_branch(repository, updates)) in updates:
            raise
        return Verdict([])  # work on other branches goes on while the state is restored
    watched = branch or (
        state.head.source.branch if state else _default_branch(repository, updates)
    )
    if watched not in updates:
        return Verdict([])
    old, new = updates[watched]
    if new is None:
        return Verdict([f"{watched} holds the manifests, and may not be deleted."])

    folder = folder_named(path) if path is not None else state.head.source.path if state else ""
    nothing = state.accepted if state else Tree(repository, {}, folder)
    base = Tree.of_commit(repository, old, folder) if old else nothing
    proposal = Proposal(new, base, Tree.of_commit(repository, new, folder))
    report = judge_proposal(proposal, state, int(time.time()))
    notes = [] if state else [no_state_note(location)]
    return Verdict([], report._replace(notes=notes))


def _update(line: str) -> tuple[str, _Update]:
    """Return the branch, or the empty string for any other ref, with its update."""
    try:
        *commits, ref = line.rstrip("\n").split(" ", 2)
        old, new = (commit if commit.strip("0") else None for commit in commits)
    except ValueError:
        raise CannotRunError(f"expected `OLD NEW REF` on standard input, not {line!r}") from None
    branch = ref.removeprefix("refs/heads/")
    return "" if branch == ref else branch, _Update(old, new)


def _guard_state(repository: Repository, branch: str, update: _Update) -> list[str]:
    if update.new is None:
        return [f"{branch} holds the leases, and may not be deleted."]
    if update.old and not repository.descends(update.new, update.old):
        return [f"{branch} holds the leases, and may not be rewound or rewritten."]
    return []


def _state(repository: Repository, location: Location) -> State | None:
    if location.state_repo:
        return Store(location).fetch_state()
    commit = repository.commit_of(f"refs/heads/{location.state_branch}")
    return State.read(repository, commit, location.state_branch) if commit else None


def _default_branch(repository: Repository, pushed: Iterable[str]) -> str:
    """Choose as `init` will. A new bare repository's HEAD may name a branch that never comes."""
    listing = repository.text("for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads/")
    head = repository.text("symbolic-ref", "HEAD").removeprefix("refs/heads/")
    return default_branch(head, peoples_branches([*listing.split(), *pushed]))
