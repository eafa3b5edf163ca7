"""What the variables of a CI job say about the change that it checks."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from reconciler.core.failure import CannotRunError
from reconciler.manifests.git import Repository
from reconciler.reports.forges.forge import Access, Pipeline

TOKEN_VARIABLE = "RECONCILER_FORGE_TOKEN"


class Target(NamedTuple):
    """What a change is to be merged into. Either part may be empty."""

    branch: str = ""
    commit: str = ""
    """Where the branch was when the job was created, or earlier."""

    def revision(self, clone: Repository) -> str:
        """Prefer the fetched tip, unless it lags behind, as a fork's copy of the branch does."""
        if not self.branch:
            return self.commit
        tracking = f"refs/remotes/origin/{self.branch}"
        tip, known = clone.commit_of(tracking), self.commit and clone.commit_of(self.commit)
        return known if known and (not tip or clone.descends(known, tip)) else tracking


class Job(NamedTuple):
    access: Access
    head: str
    """The author's commit, never the merge that the forge made up for the job."""
    target: Target
    number: int | None
    """Of the pull request, if there is one."""
    url: str | None
    summary: Path | None = None
    pipeline: Pipeline | None = None


def current_job(variables: Mapping[str, str]) -> Job | None:
    """Gitea and Forgejo set GitHub's variables as well as their own, so they are asked first."""
    try:
        if "true" in (variables.get("GITEA_ACTIONS"), variables.get("FORGEJO_ACTIONS")):
            return _gitea_job(variables)
        if variables.get("GITHUB_ACTIONS") == "true":
            return _github_job(variables)
        if variables.get("GITLAB_CI") == "true":
            return _gitlab_job(variables)
    except KeyError as missing:
        raise CannotRunError(
            f"this is a CI job, yet {missing.args[0]} is not set. Pass the job's variables on."
        ) from None
    return None


def _github_job(variables: Mapping[str, str]) -> Job:
    token = _token(variables, "GITHUB_TOKEN", "GH_TOKEN")
    access = Access("github", variables["GITHUB_API_URL"], variables["GITHUB_REPOSITORY"], token)
    return _actions_job(variables, access, variables.get("GITHUB_RUN_ID"))


def _gitea_job(variables: Mapping[str, str]) -> Job:
    token = _token(variables, "FORGEJO_TOKEN", "GITEA_TOKEN", "GITHUB_TOKEN")
    api_url = variables.get("GITHUB_API_URL") or f"{variables['GITHUB_SERVER_URL']}/api/v1"
    access = Access("gitea", api_url, variables["GITHUB_REPOSITORY"], token)
    return _actions_job(variables, access, variables.get("GITHUB_RUN_NUMBER"))


def _actions_job(variables: Mapping[str, str], access: Access, run: str | None) -> Job:
    head, target, number = _event(variables.get("GITHUB_EVENT_PATH"))
    server, summary = variables.get("GITHUB_SERVER_URL"), variables.get("GITHUB_STEP_SUMMARY")
    url = f"{server.rstrip('/')}/{access.repository}/actions/runs/{run}" if server and run else None
    head = head or variables["GITHUB_SHA"]
    return Job(access, head, target, number, url, Path(summary) if summary else None)


def _event(path: str | None) -> tuple[str, Target, int | None]:
    """Return the head, the target and the number, as far as the event has them."""
    try:
        event = json.loads(Path(path).read_bytes()) if path else {}
        if pull := event.get("pull_request"):
            target = Target(pull["base"]["ref"], pull["base"]["sha"])
            return pull["head"]["sha"], target, int(pull["number"])
        if group := event.get("merge_group"):
            return group["head_sha"], Target(commit=group["base_sha"]), None
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise CannotRunError(f"GITHUB_EVENT_PATH names no readable event: {error}") from None
    return "", Target(), None


def _gitlab_job(variables: Mapping[str, str]) -> Job:
    """CI_JOB_TOKEN is of no use here: it can neither comment nor set a status."""

    def of_request(name: str) -> str:
        return variables.get(f"CI_MERGE_REQUEST_{name}", "")

    # A fork's pipeline runs in the fork, and a merged-results pipeline on a made-up commit.
    project, commit = variables["CI_PROJECT_ID"], variables["CI_COMMIT_SHA"]
    token = _token(variables, "GITLAB_TOKEN")
    base = of_request("TARGET_BRANCH_SHA") or of_request("DIFF_BASE_SHA")
    return Job(
        Access("gitlab", variables["CI_API_V4_URL"], of_request("PROJECT_ID") or project, token),
        head=of_request("SOURCE_BRANCH_SHA") or commit,
        target=Target(of_request("TARGET_BRANCH_NAME"), base),
        number=int(of_request("IID")) if of_request("IID").isdecimal() else None,
        url=variables.get("CI_JOB_URL"),
        pipeline=Pipeline(project, commit, variables.get("CI_PIPELINE_ID", "")),
    )


def _token(variables: Mapping[str, str], *usual: str) -> str:
    return next(filter(None, map(variables.get, (TOKEN_VARIABLE, *usual))), "").strip()
