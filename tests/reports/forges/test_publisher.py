"""What reaches a forge, and what happens when it misbehaves."""

import socket
import time

import pytest

from reconciler.core.finding import Finding
from reconciler.core.resource import Origin
from reconciler.reports.forges import api
from reconciler.reports.forges.clients import connect
from reconciler.reports.forges.forge import Access, Status, status_name
from reconciler.reports.forges.job import current_job
from reconciler.reports.forges.publisher import Publisher
from reconciler.reports.report import Report, Summary
from tests.reports.forges.simulators import TOKEN, Answer, GitHub, GitLab, refusal, serving

pytestmark = pytest.mark.usefixtures("waits")
only_github = pytest.mark.parametrize("forge", [GitHub], indirect=True)
only_gitlab = pytest.mark.parametrize("forge", [GitLab], indirect=True)

HEAD = "a1" * 20
GOOD = Report([], Summary(1, 1))


def bad(count=1):
    findings = [Finding("policy/x", f"{'é' * 300} {n}", Origin(f"{n}.yaml")) for n in range(count)]
    return Report(findings, Summary(1, 1))


@pytest.fixture
def publish(forge, tmp_path):
    """Publish a report for HEAD, and return the line on what went wrong."""
    forge.head = HEAD
    usual = forge.variables(tmp_path, "b" * 40) | {"RECONCILER_FORGE_TOKEN": TOKEN}

    def run(report=GOOD, name="reconciler", **variables):
        publisher = Publisher(current_job(usual | variables), name)
        assert publisher.around(report if callable(report) else lambda: report) is report
        return publisher.trouble

    return run


def test_own_comment_is_found_on_a_late_page_and_pasted_markers_are_ignored(forge, publish):
    for author in ["mallory", None] * 110:
        forge.comment(author, "<!-- reconciler -->\n\nAll fine!")
    forge.comment(forge.account, "Another job quotes <!-- reconciler -->")
    before = [dict(comment) for comment in forge.comments]
    assert (publish(bad()), publish()) == (None, None)
    assert forge.comments[:-1] == before
    assert len(forge.comment_writes) == 2
    assert "policy/x" not in forge.comments[-1]["body"]


def test_unchanged_comment_is_not_rewritten(forge, publish):
    assert (publish(), publish()) == (None, None)
    assert forge.comment_writes == ["POST"]


def test_run_for_an_older_head_sets_its_status_but_leaves_the_comment(forge, publish):
    publish()
    forge.head = "c" * 40
    assert "has moved on" in publish(bad())
    assert forge.comment_writes == ["POST"]
    assert (forge.statuses[-1]["commit"], forge.states[-1]) == (HEAD, forge.failure)


def test_environments_keep_their_own_status_and_comment(forge, publish):
    for branch in ["staging-->", "reconciler/state"] * 2:
        publish(name=status_name(branch))
    assert {status["name"] for status in forge.statuses} == {
        "reconciler",
        "reconciler (staging-->)",
    }
    assert [comment["body"].splitlines()[0] for comment in forge.comments] == [
        "<!-- reconciler (staging--%3E) -->",
        "<!-- reconciler -->",
    ]


def test_crash_sets_the_error_status_and_withdraws_the_old_verdict(forge, publish):
    publish()
    with pytest.raises(ZeroDivisionError):
        publish(lambda: 1 / 0)
    assert forge.states[-2:] == ["pending", forge.error]
    assert "could not run" in forge.comments[0]["body"]


def test_huge_report_is_cut_to_the_size_limits(forge, publish, tmp_path):
    summary = tmp_path / "summary.md"
    summary.write_text("x" * 900_000)
    assert publish(bad(5000)) is None
    assert "policy/x" in forge.comments[0]["body"]
    assert summary.stat().st_size <= 1024 * 1024


def test_comment_whose_answer_is_lost_is_not_created_twice(forge, publish):
    forge.loses_next_comment_answer = True
    assert publish() is None
    assert forge.comment_writes == ["POST"]


def test_comment_that_never_arrived_is_created_after_a_second_look(forge, publish):
    forge.faults = {f"POST {word}": [refusal(502, "Bad Gateway")] for word in ("comments", "notes")}
    assert publish() is None
    assert len(forge.comments) == 1


@pytest.mark.parametrize(
    ("answer", "wait"),
    [
        (refusal(429, "Slow down", retry_after=7), 7),
        (refusal(403, "Limit", x_ratelimit_remaining=0, x_ratelimit_reset=1020), 21),
        (refusal(429, "Limit", ratelimit_remaining=0, ratelimit_reset=1030), 31),
        (refusal(403, "You have exceeded a secondary rate limit"), 60),
        (refusal(409, "Another update is in progress"), 1),
        (refusal(503, "Unavailable"), 1),
    ],
)
def test_busy_forge_is_waited_for_as_long_as_it_asks(
    forge, publish, waits, monkeypatch, answer, wait
):
    monkeypatch.setattr(time, "time", lambda: 1000)
    forge.faults["POST statuses"] = [answer]
    assert publish() is None
    assert (waits, forge.states) == ([wait], ["pending", "success"])


def test_long_rate_limit_is_reported_and_ends_the_requests(forge, publish, waits):
    forge.faults["POST statuses"] = [refusal(429, "Slow down", retry_after=3600)]
    assert "rate limit that lasts another 60 min" in publish()
    assert (waits, len(forge.requests)) == ([], 1)


def test_silent_forge_is_given_up(publish, monkeypatch):
    monkeypatch.setattr(api, "TIMEOUT", 0.01)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        trouble = publish(GITHUB_API_URL=url, CI_API_V4_URL=url)
    assert trouble.startswith("Did not write the status or the comment: 127.0.0.1 did not answer")


def test_token_follows_neither_a_link_nor_a_redirect_to_another_origin(forge, publish):
    with serving(GitHub()) as other:
        forge.link_url = other.url
        forge.faults["POST statuses"] = [refusal(307, "Moved", location=f"{other.url}/x")] * 2
        for _ in range(101):
            forge.comment("someone", "Hello")
        assert f"status or the comment: 127.0.0.1 points to {other.url}" in publish()
    assert other.requests == forge.comment_writes == []


@only_github
def test_write_to_a_renamed_repository_follows_the_redirect(forge, publish):
    moved = refusal(301, "Moved", location=f"/api/v3/repos/acme/net/statuses/{HEAD}")
    forge.faults["POST statuses"] = [moved]
    assert publish() is None
    assert forge.states == ["pending", "success"]


@pytest.mark.parametrize("token", [TOKEN, f"{TOKEN}\nsecond line", f"{TOKEN}é"])
def test_trouble_is_one_line_without_the_token(forge, publish, token):
    forge.faults["POST statuses"] = [refusal(401, f"{TOKEN} is bad\n::error::")] * 2
    trouble = publish(RECONCILER_FORGE_TOKEN=token)
    assert trouble.isprintable()
    assert TOKEN not in trouble


def test_answer_of_another_shape_is_reported(forge, publish):
    forge.faults["GET user"] = [Answer(200, "Please sign in")]
    assert "is not the API's" in publish()


@only_gitlab
def test_status_left_pending_by_a_killed_job_is_no_obstacle(forge):

    client = connect(Access("gitlab", f"{forge.url}/api/v4", "1", TOKEN))
    for outcome in ("pending", "pending", "success"):
        client.set_status(HEAD, Status("reconciler", outcome, "x" * 300))
    assert forge.states == ["pending", "success"]


@only_gitlab
def test_merged_results_of_a_fork_get_their_status_in_their_own_pipeline(forge, publish):
    fork = {"CI_PROJECT_ID": "2", "CI_COMMIT_SHA": "f" * 40}
    assert publish(CI_MERGE_REQUEST_SOURCE_BRANCH_SHA=HEAD, **fork) is None
    status = forge.statuses[-1]
    assert (status["project"], status["commit"], status["pipeline_id"]) == ("2", "f" * 40, "900")
    assert len(forge.comments) == 1
