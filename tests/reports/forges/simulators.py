"""GitHub and GitLab on loopback: one repository with one pull request, and each API's rules."""

import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode, urlsplit

TOKEN = "s3cret-t0ken"
NUMBER = 7


class Answer(NamedTuple):
    code: int
    body: object = None
    headers: tuple = ()


def refusal(code, message, **headers):
    named = tuple((name.replace("_", "-"), str(value)) for name, value in headers.items())
    return Answer(code, {"message": message}, named)


class Simulator:
    """`faults` maps `METHOD last-word-of-the-path` to answers that come before the real ones."""

    def __init__(self):
        self.url = self.link_url = self.head = None
        self.is_read_only = self.loses_next_comment_answer = False
        self.comments, self.statuses, self.requests, self.faults = [], [], [], {}

    @property
    def states(self):
        return [status["state"] for status in self.statuses]

    @property
    def comment_writes(self):
        writes = [(method, path) for method, path in self.requests if method != "GET"]
        return [method for method, path in writes if re.search("comments|notes", path)]

    def comment(self, author, body):
        self.comments.append({"id": len(self.comments) + 1, "author": author, "body": body})

    def answer(self, method, target, headers, body):
        url = urlsplit(target)
        self.requests.append((method, url.path))
        if faults := self.faults.get(f"{method} {re.findall('/([a-z]+)(?=/|$)', url.path)[-1]}"):
            return faults.pop(0)
        if not self.is_signed_in(headers):
            return refusal(401, "Bad credentials")
        if self.is_read_only and method != "GET" and "graphql" not in target:
            return refusal(403, "Resource not accessible by integration")
        for pattern, handle in self.routes().items():
            if match := re.fullmatch(pattern, f"{method} {url.path}"):
                return handle(body or dict(parse_qsl(url.query)), *match.groups())
        return refusal(404, "Not Found")

    def page(self, comments, query, path):
        size, page = min(int(query.get("per_page", 20)), 100), int(query.get("page", 1))
        following = f"{self.link_url or self.url}{path}?{urlencode(query | {'page': page + 1})}"
        links = (("Link", f'<{following}>; rel="next"'),) if page * size < len(comments) else ()
        return Answer(200, [*map(self.shown, comments[(page - 1) * size : page * size])], links)

    def add(self, fields):
        if len(fields["body"]) > self.comment_limit:
            return refusal(422, "Body is too long")
        self.comment(self.account, fields["body"].strip())
        is_lost, self.loses_next_comment_answer = self.loses_next_comment_answer, False
        return refusal(502, "Bad Gateway") if is_lost else Answer(201, {})

    def edit(self, fields, number):
        if len(fields["body"]) > self.comment_limit:
            return refusal(422, "Body is too long")
        self.comments[int(number) - 1]["body"] = fields["body"].strip()
        return Answer(200, {})


class GitHub(Simulator):
    """Enterprise Server's paths, and a job's token."""

    account, comment_limit, failure, error = "github-actions[bot]", 65_536, "failure", "error"

    def is_signed_in(self, headers):
        return headers["Authorization"] == f"Bearer {TOKEN}"

    def routes(self):
        repository = "/api/v3/repos/acme/net"
        viewer = {"data": {"viewer": {"login": self.account}}}
        return {
            "GET /api/v3/user": lambda _: refusal(403, "Resource not accessible by integration"),
            "POST /api/graphql": lambda _: Answer(200, viewer),
            f"GET {repository}/pulls/{NUMBER}": lambda _: Answer(200, {"head": {"sha": self.head}}),
            f"GET ({repository}/issues/{NUMBER}/comments)": self.listed,
            f"POST {repository}/issues/{NUMBER}/comments": self.add,
            rf"PATCH {repository}/issues/comments/(\d+)": self.edit,
            rf"POST {repository}/statuses/(\w+)": self.set_status,
        }

    def listed(self, query, path):
        return self.page(self.comments, query, path)

    def shown(self, comment):
        user = comment["author"] and {"login": comment["author"]}
        return {"id": comment["id"], "user": user, "body": comment["body"]}

    def set_status(self, fields, commit):
        states = ("pending", "success", "failure", "error")
        if fields["state"] not in states or len(fields["description"]) > 140:
            return refusal(422, "Validation Failed")
        self.statuses.append(fields | {"commit": commit, "name": fields["context"]})
        return Answer(201, {})

    def variables(self, folder, base):
        return {
            "GITHUB_ACTIONS": "true",
            "GITHUB_API_URL": f"{self.url}/api/v3",
            "GITHUB_SERVER_URL": self.url,
            "GITHUB_REPOSITORY": "acme/net",
            "GITHUB_RUN_ID": "900",
            "GITHUB_SHA": "f" * 40,
            "GITHUB_EVENT_PATH": pull_request_event(folder, NUMBER, base, self.head),
            "GITHUB_STEP_SUMMARY": str(folder / "summary.md"),
        }


class GitLab(Simulator):
    account, comment_limit, failure, error = "project_1_bot", 1_000_000, "failed", "failed"

    def is_signed_in(self, headers):
        return headers["PRIVATE-TOKEN"] == TOKEN

    def routes(self):
        request = f"/api/v4/projects/1/merge_requests/{NUMBER}"
        return {
            "GET /api/v4/user": lambda _: Answer(200, {"username": self.account}),
            f"GET {request}": lambda _: Answer(200, {"sha": self.head}),
            f"GET ({request}/notes)": self.listed,
            f"POST {request}/notes": self.add,
            rf"PUT {request}/notes/(\d+)": self.edit,
            r"POST /api/v4/projects/(\d+)/statuses/(\w+)": self.set_status,
        }

    def listed(self, query, path):
        return self.page(self.comments[:: 1 if query.get("sort") == "asc" else -1], query, path)

    def shown(self, comment):
        return comment | {"author": {"username": comment["author"] or "ghost"}}

    def set_status(self, fields, project, commit):
        states = ("pending", "running", "success", "failed", "canceled", "skipped")
        if fields["state"] not in states or len(fields["description"]) > 255:
            return refusal(400, "Bad request")
        if [fields["state"]] == self.states[-1:] == ["pending"]:
            return refusal(400, "Cannot transition status via :enqueue from :pending")
        self.statuses.append(fields | {"commit": commit, "project": project})
        return Answer(201, {})

    def variables(self, folder, base):
        return {
            "GITLAB_CI": "true",
            "CI_API_V4_URL": f"{self.url}/api/v4",
            "CI_PROJECT_ID": "1",
            "CI_PIPELINE_ID": "900",
            "CI_COMMIT_SHA": self.head,
            "CI_JOB_TOKEN": "job-token",
            "CI_JOB_URL": f"{self.url}/acme/net/-/jobs/900",
            "CI_MERGE_REQUEST_IID": str(NUMBER),
            "CI_MERGE_REQUEST_PROJECT_ID": "1",
            "CI_MERGE_REQUEST_SOURCE_BRANCH_SHA": "",
            "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main",
            "CI_MERGE_REQUEST_DIFF_BASE_SHA": base,
        }


def pull_request_event(folder, number, base, head):
    pull = {"number": number, "head": {"sha": head}, "base": {"ref": "main", "sha": base}}
    (folder / "event.json").write_text(json.dumps({"pull_request": pull}))
    return str(folder / "event.json")


@contextmanager
def serving(simulator):
    class Handler(BaseHTTPRequestHandler):
        def respond(self):
            sent = self.rfile.read(int(self.headers["Content-Length"] or 0))
            answer = simulator.answer(
                self.command, self.path, self.headers, sent and json.loads(sent)
            )
            self.send_response(answer.code)
            for name, value in answer.headers:
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(json.dumps(answer.body).encode())

        do_GET = do_POST = do_PUT = do_PATCH = respond  # noqa: N815

        def log_message(self, *_):
            """Standard error belongs to the command under test."""

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        simulator.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield simulator
        finally:
            server.shutdown()
