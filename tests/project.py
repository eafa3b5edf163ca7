"""A real remote and a clone of it, with commands run in this process on a settable clock."""

import json
import subprocess
import time
from pathlib import Path
from typing import NamedTuple

from click.testing import CliRunner

from reconciler.cli import commands
from reconciler.reports.documents import as_yaml

CHECKOUT = Path(__file__).parents[1]
START = 1_800_000_000


def git(folder, *arguments):
    done = subprocess.run(["git", *arguments], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


class Outcome(NamedTuple):
    code: int
    stdout: str
    stderr: str

    @property
    def json(self):
        return json.loads(self.stdout)

    @property
    def rules(self):
        """The rule of each finding, for a command run with `--format json`."""
        return [finding["rule"] for finding in self.json["findings"]]


def snapshot_of_checkout(folder):
    """Commit the work tree to a new repository, so that a test sees uncommitted changes too."""
    git(folder, "init", "--bare", "source.git")
    copy = (f"--git-dir={folder}/source.git", f"--work-tree={CHECKOUT}")
    git(CHECKOUT, *copy, "add", "--all")
    git(CHECKOUT, *copy, "commit", "--message=Copy")
    return folder / "source.git"


def invoke(*arguments, stdin=None):
    result = CliRunner().invoke(commands, map(str, arguments), input=stdin, catch_exceptions=False)
    return Outcome(result.exit_code, result.stdout, result.stderr)


class Project:
    def __init__(self, folder, monkeypatch):
        self.remote, self.clone, self.cache = (
            folder / "remote.git",
            folder / "clone",
            folder / "cache",
        )
        self.now = START
        git(folder, "init", "--bare", self.remote)
        git(folder, "clone", self.remote, self.clone)
        monkeypatch.chdir(self.clone)
        monkeypatch.setenv("RECONCILER_CACHE_DIR", str(self.cache))
        monkeypatch.setattr(time, "time", lambda: self.now)

    run = staticmethod(invoke)

    def git(self, *arguments):
        return git(self.clone, *arguments)

    def write(self, *resources, file="resources.yaml"):
        path = self.clone / file
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(as_yaml(resources))

    def commit(self):
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message", "Change the manifests")
        return self.git("rev-parse", "HEAD")

    def push(self):
        commit = self.commit()
        self.git("push", "origin", "HEAD")
        return commit

    def start(self, *resources):
        """Push the first revision, create the state, and reconcile."""
        self.write(*resources)
        self.push()
        assert self.run("init").code == 0
        return self.reconcile()

    def apply(self, *resources):
        """Replace the resources, push, and reconcile."""
        self.write(*resources)
        self.push()
        return self.reconcile()

    def reconcile(self, *options):
        return self.run("reconcile", "--format", "json", *options)

    def get(self, kind, *options):
        return self.run("get", kind, "-o", "json", *options).json["items"]

    def addresses(self, *options):
        """The address of each IPAddress by name; None while it is pending."""
        claims = self.get("ipaddress", *options)
        return {claim["metadata"]["name"]: claim["status"].get("address") for claim in claims}

    def vlans(self):
        networks = self.get("network") + self.get("clusternetwork")
        return {found["metadata"]["name"]: found["status"].get("vlanID") for found in networks}

    def state_commit(self):
        return git(self.remote, "rev-parse", "refs/heads/reconciler/state")
