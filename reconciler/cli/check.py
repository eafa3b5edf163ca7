"""`reconciler check`"""

import os
from collections.abc import Callable
from functools import partial

import click

from reconciler.cli.options import option, with_state
from reconciler.cli.output import finish, format_option
from reconciler.cli.remotes import current_clone
from reconciler.core.failure import CannotRunError
from reconciler.gates.check import check
from reconciler.manifests.git import Repository
from reconciler.reports.forges.forge import status_name
from reconciler.reports.forges.job import Job, current_job
from reconciler.reports.forges.publisher import Publisher
from reconciler.reports.report import Report
from reconciler.state.location import Location


@click.command("check")
@option("--base", metavar="REV", help="What the change is to be merged into.  [default: the CI's]")
@option("--head", metavar="REV", help="The change.  [default: the CI's, or HEAD]")
@option("--path", metavar="DIR", help="The folder of the manifests.  [default: the state's]")
@format_option
@with_state
def command(
    base: str | None, head: str | None, path: str | None, format_: str, location: Location
) -> None:
    """Judge the merge of a change, against the current leases.

    In a CI job of GitHub, GitLab, Gitea or Forgejo, it also sets a commit status and keeps one
    comment up to date, with the token in RECONCILER_FORGE_TOKEN.
    """
    clone = current_clone()
    if clone is None:
        raise CannotRunError("this folder is not in a Git repository")
    job = current_job(os.environ)
    base = base or (job.target.revision(clone) if job else None)
    if not base:
        raise click.UsageError(
            "--base is needed outside a pull request, such as --base origin/main"
        )
    head = head or (job.head if job else "HEAD")
    run = partial(check, clone, base, head, location, path)
    if job and _is_about(job, clone, head):
        finish(_published(run, job, location), format_)
    else:
        finish(run(), format_)


def _is_about(job: Job, clone: Repository, head: str) -> bool:
    """A verdict on some other commit must not turn the job's own green."""
    commit = clone.commit_of(head)
    if commit is None or clone.descends(commit, job.head):
        return True
    click.echo(f"Nothing is posted: --head lacks this job's commit, {job.head[:12]}.", err=True)
    return False


def _published(run: Callable[[], Report], job: Job, location: Location) -> Report:
    publisher = Publisher(job, status_name(location.state_branch))
    try:
        return publisher.around(run)
    finally:
        if publisher.trouble:
            click.echo(publisher.trouble, err=True)
