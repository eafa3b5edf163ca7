"""The gates, on a change of one claim in a repository of 10,000 that have their leases."""

import os
import shutil
import subprocess
from functools import partial

import yaml

from benchmarks.manifests import claims_repository
from benchmarks.measure import RECONCILER, git, median, seconds
from benchmarks.validation import POLICIES
from tests.resources import claim


def main(scratch):
    clone = claims_repository(scratch / "clone", 10_000, "10.0.0.0/16", per_file=1)
    environment = os.environ | {"RECONCILER_CACHE_DIR": str(scratch / "cache")}
    run = partial(seconds, cwd=clone, env=environment)
    shutil.copy(POLICIES / "policies.yaml", clone)
    git(clone, "add", ".")
    git(clone, "commit", "--message=Add policies")
    git(scratch, "clone", "--bare", clone, "remote.git")
    git(clone, "remote", "add", "origin", scratch / "remote.git")
    run([RECONCILER, "init"])
    run([RECONCILER, "reconcile"])
    git(clone, "fetch")
    (clone / "new.yaml").write_text(yaml.safe_dump(claim("new")))
    git(clone, "add", ".")

    times = {name: median(partial(run, [RECONCILER, name])) for name in ("validate", "pre-commit")}
    git(clone, "commit", "--message=Add a claim")
    times["check"] = median(partial(run, [RECONCILER, "check", "--base=origin/main"]))
    git(clone, "push", "origin", "HEAD:change")
    commits = subprocess.check_output(["git", "rev-parse", "HEAD~", "HEAD"], cwd=clone).split()
    pushed = {"input": b"%b %b refs/heads/main\n" % (*commits,), "cwd": scratch / "remote.git"}
    times["pre-receive"] = median(partial(run, [RECONCILER, "pre-receive"], **pushed))

    print("| Command | ms | Over `validate` |\n|---|---|---|")
    for name, elapsed in times.items():
        print(f"| `{name}` | {elapsed * 1000:,.0f} | {elapsed / times['validate']:.2f} |")
