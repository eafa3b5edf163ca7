"""The other interfaces, on a repository of mixed kinds that has its leases."""

import itertools
import json
import os
import shutil
import subprocess
import time
from contextlib import ExitStack

import yaml

from benchmarks.manifests import LAYOUTS, commit_all, write_mixed
from benchmarks.measure import (
    RECONCILER,
    git,
    median,
    peak_megabytes,
    print_table,
    runs_for,
    seconds,
)
from tests.resources import claim
from tests.rigs.netns import Namespaces, Shell
from tests.rigs.service import Service
from tests.simulators.linode import Linode

RECONCILE = [RECONCILER, "reconcile", "--skip-drivers"]


def main(scratch, sizes, seed):
    for layout, files in LAYOUTS.items():
        columns = []
        for size in sizes:
            with (
                Linode().running() as cloud,
                Bench(scratch / "run", size, seed, files, cloud) as bench,
            ):
                columns.append(dict(bench.measure_all()))
        rows = ([name, *(column[name] for column in columns)] for name in columns[0])
        print_table([layout.capitalize(), *(f"{size:,}" for size in sizes)], rows)
        print()


class Bench(ExitStack):
    def __init__(self, folder, size, seed, files, cloud):
        super().__init__()
        self.callback(shutil.rmtree, folder)
        self.folder, self.size, self.remote = folder, size, folder / "remote.git"
        self.clone = commit_all(write_mixed(folder / "clone", size, seed, files))
        self.environment = os.environ | cloud.environment()
        self.environment["RECONCILER_CACHE_DIR"] = str(folder / "cache")
        self._numbers = itertools.count()
        git(self.clone, "remote", "add", "origin", self.remote)

    def measure_all(self):
        yield "`validate -`", self._on_standard_input()
        yield "`reconcile`, cold", self.measure(RECONCILE, before=self._start_afresh)
        yield "`reconcile`, idle", self.measure(RECONCILE)
        yield "`reconcile`, one change", self.measure(RECONCILE, before=self._push_a_claim)
        yield from self._gates()
        yield "`plan`", self.measure([RECONCILER, "plan", "--branch=change"])
        yield "`get`", self.measure([RECONCILER, "get", "ipaddresses"])
        yield "`history`", self.measure([RECONCILER, "history", "10.0.0.2"])
        if os.geteuid() == 0:
            yield from self._node()
        yield from self._service()

    def measure(self, command, before=lambda: None, given=b"", **options):
        options = {"cwd": self.clone, "env": self.environment} | options
        (self.folder / "input").write_bytes(given)

        def run(gauge):
            before()
            with (self.folder / "input").open("rb") as stdin:
                return gauge(command, stdin=stdin, **options)

        elapsed = median(lambda: run(seconds), runs_for(self.size))
        return f"{elapsed * 1000:,.0f} ms, {run(peak_megabytes):,.0f} MB"

    def _on_standard_input(self):
        stream = b"---\n".join(file.read_bytes() for file in self.clone.rglob("*.yaml"))
        return self.measure([RECONCILER, "validate", "-"], given=stream)

    def _start_afresh(self):
        for folder in (self.remote, self.folder / "cache"):
            shutil.rmtree(folder, ignore_errors=True)
        git(self.folder, "clone", "--bare", self.clone, self.remote)
        seconds([RECONCILER, "init"], cwd=self.clone, env=self.environment)
        shutil.rmtree(self.folder / "cache")

    def _stage_a_claim(self):
        name = f"new-{next(self._numbers)}"
        (self.clone / f"{name}.yaml").write_text(yaml.safe_dump(claim(name, namespace="team-0")))
        git(self.clone, "add", f"{name}.yaml")

    def _push_a_claim(self):
        self._stage_a_claim()
        git(self.clone, "commit", "--message=Add a claim")
        git(self.clone, "push", "origin", "main")

    def _gates(self):
        git(self.clone, "fetch")
        self._stage_a_claim()
        yield "`validate` in a clone", self.measure([RECONCILER, "validate"])
        yield "`pre-commit`", self.measure([RECONCILER, "pre-commit"])
        git(self.clone, "commit", "--message=Add a claim")
        git(self.clone, "push", "origin", "HEAD:change")
        commits = subprocess.check_output(["git", "rev-parse", "HEAD~", "HEAD"], cwd=self.clone)
        update = b" ".join([*commits.split(), b"refs/heads/main\n"])
        yield (
            "`pre-receive`",
            self.measure([RECONCILER, "pre-receive"], given=update, cwd=self.remote),
        )
        yield "`check`", self.measure([RECONCILER, "check", "--base=origin/main"])

    def _node(self):
        """The agent has its own namespace, and no NIC there. So it only follows the state."""
        inside = ["ip", "netns", "exec", self.enter_context(Namespaces(Shell())).add().name]
        folders = [f"--{name}-dir={self.folder}/{name}" for name in ("state", "cni")]
        agent = [*inside, RECONCILER, "agent", "--once", "--node=node-0", *folders]
        yield "`agent --once`", self.measure(agent)

        ipam = {"network": "team-0/net", "stateDir": f"{self.folder}/state"}
        config = json.dumps({"cniVersion": "1.0.0", "name": "net", "ipam": ipam}).encode()
        container = self.environment | {
            "CNI_CONTAINERID": "a",
            "CNI_IFNAME": "net0",
            "CNI_NETNS": f"/run/netns/{inside[-1]}",
            "CNI_ARGS": "CLAIM=team-0/host-0",
        }
        plugin = [f"{RECONCILER}-ipam"]

        def delete():
            seconds(plugin, input=config, env=container | {"CNI_COMMAND": "DEL"})

        yield (
            "CNI `ADD`",
            self.measure(plugin, delete, config, env=container | {"CNI_COMMAND": "ADD"}),
        )

    def _service(self):
        options = [f"--repo={self.remote}", "--skip-drivers"]
        with Service(self.folder / "log", *options, **self.environment) as service:
            service.ready().make_pass()

            def load(path):
                start = time.perf_counter()
                service.http.get(path).raise_for_status()
                return time.perf_counter() - start

            for name, path in {"overview": "/", "search": "/search?q=10.0.0.2"}.items():
                elapsed = median(lambda path=path: load(path), runs=101)
                memory = service.metric("process_resident_memory_bytes") / 2**20
                yield f"The page's {name}", f"{elapsed * 1000:,.0f} ms, {memory:,.0f} MB"
