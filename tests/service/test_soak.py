"""Three replicas and 1,000 pushes, with kills, a remote that goes away and a disk that fills."""

import os
import random
import subprocess
import time
from collections import Counter
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import pytest

from reconciler.manifests.git import Repository
from reconciler.state.snapshot import State
from tests.machines import linode
from tests.project import git
from tests.resources import claim, network, network_class, pool
from tests.rigs.programs import program, wait_until
from tests.rigs.service import Service
from tests.simulators.linode import Linode
from tests.state.branch import STATE

PUSHES, CLAIMS = 1000, 200
"""Each push adds one claim and removes the oldest, so that the work stays the same size."""


class Soak(ExitStack):
    def __init__(self, project, folder, cloud):
        super().__init__()
        self.project, self.folder, self.cloud = project, folder, cloud
        (folder / "small").mkdir()
        on_small_disk = f'mount -t tmpfs -o size=48m small "{folder}/small" && exec "$@"'
        prefix = [program("unshare"), "--mount", "sh", "-c", on_small_disk, "sh"]
        self.replicas = {"steady": self.start("steady"), "doomed": self.start("doomed")}
        self.replicas["small"] = self.start("small", prefix)

    def start(self, name, prefix=()):
        options = ["--interval=2s", f"--cache-dir={self.folder / name}"]
        log = self.folder / f"{name}-{time.monotonic_ns()}.log"
        return self.enter_context(Service(log, *options, prefix=prefix, **self.cloud.environment()))

    def cache(self, name):
        return Path(f"/proc/{self.replicas[name].process.pid}/root{self.folder / name}")

    def kill_and_restart(self):
        self.replicas["doomed"].kill()
        self.replicas["doomed"] = self.start("doomed")

    def await_failure(self, name):
        def has_failed():
            self.replicas[name].notify()
            return self.replicas[name].metric("reconciler_consecutive_failures", task="leases")

        wait_until(has_failed, f"{name} to notice")

    def lose_the_remote(self):
        away = self.project.remote.rename(self.folder / "away.git")
        for name in self.replicas:
            self.await_failure(name)
        away.rename(self.project.remote)

    @contextmanager
    def full_disk(self):
        ballast = self.cache("small") / "ballast"
        with suppress(OSError), ballast.open("wb", buffering=0) as file:
            while file.write(bytes(4096)):
                pass
        yield
        self.await_failure("small")
        ballast.unlink()

    def catch_up(self):
        assert self.project.run("status", "--wait=HEAD", "--timeout=2m").code == 0

    def usage(self, name):
        """Of a replica at rest: its memory and the size of its cache in MB, and its descriptors."""
        self.catch_up()
        replica = self.replicas[name]
        replica.make_pass()
        replica.ready()
        descriptors = []
        for _ in range(20):
            descriptors.append(len(os.listdir(f"/proc/{replica.process.pid}/fd")))
            time.sleep(0.05)
        memory = replica.metric("process_resident_memory_bytes") / 2**20
        return memory, megabytes(self.cache(name)), min(descriptors)


def megabytes(folder):
    return int(subprocess.run(["du", "-sb", folder], capture_output=True).stdout.split()[0]) / 2**20


def name_of(number):
    return f"c{number:04}"


def push(soak, number, draw):
    project = soak.project
    project.write(claim(name_of(CLAIMS + number)), file=f"claims/{CLAIMS + number}.yaml")
    (project.clone / f"claims/{number}.yaml").unlink()
    if number % 40 == 0:
        project.write(
            linode("LinodeFirewall", f"wall-{number}", {"enabled": True}), file=f"{number}.yaml"
        )
    project.push()
    for replica in draw.sample(list(soak.replicas.values()), draw.choice((1, 1, 1, 3))):
        replica.notify()
    if number % 100 == 41:  # just after a firewall, so that it may be in the middle of making it
        time.sleep(draw.random() / 3)
        soak.kill_and_restart()
    if number % 40 == 39:  # more removals in one pass would be held
        soak.catch_up()


def check_every_state(project):
    """Return how many there were."""
    repository, addresses = Repository(project.remote, bare=True), {}
    position = {
        commit: index
        for index, commit in enumerate(project.git("rev-list", "--reverse", "HEAD").split())
    }
    commits = git(project.remote, "rev-list", "--reverse", STATE).split()[1:]
    reached = 0
    for state in (State.read(repository, commit, STATE) for commit in commits):
        assert position[state.head.accepted] >= reached
        reached, ledger = position[state.head.accepted], state.ledger
        assert len({lease.address for lease in ledger.leases}) == len(ledger.leases), "a duplicate"
        live = {key.name: lease.address for key, lease in ledger.held.items()}
        assert sorted(live) == [name_of(reached + each) for each in range(CLAIMS)], "a lost lease"
        assert all(addresses.setdefault(name, each) == each for name, each in live.items()), (
            "a move"
        )
    assert reached == PUSHES
    return len(commits)


def test_no_lease_is_doubled_moved_or_lost_and_nothing_grows(project, tmp_path):
    if os.geteuid() != 0:
        pytest.skip("needs root, to mount a small disk")
    for number in range(CLAIMS):
        project.write(claim(name_of(number)), file=f"claims/{number}.yaml")
    project.start(network_class(), pool("10.0.0.0/22", ttl="3s"), network())
    draw, survivors = random.Random(1), ("steady", "small")
    with Linode().running() as cloud, Soak(project, tmp_path, cloud) as soak:

        def push_all(numbers):
            for number in numbers:
                push(soak, number, draw)

        push_all(range(300))
        early = {name: soak.usage(name) for name in survivors}
        push_all(range(300, 490))
        soak.lose_the_remote()
        push_all(range(490, 600))
        with soak.full_disk():
            push_all(range(600, 700))
        push_all(range(700, PUSHES))
        late = {name: soak.usage(name) for name in survivors}
        wait_until(lambda: len(cloud.table("firewalls")) >= PUSHES // 40, "the firewalls", 400)
        creates = Counter(each.json["label"] for each in cloud.writes if each.method == "POST")
        assert (len(creates), max(creates.values())) == (PUSHES // 40, 1)

    states = check_every_state(project)
    print(f"{states} states. Memory, cache and descriptors went from {early} to {late}.")
    assert not any("Traceback" in log.read_text() for log in tmp_path.glob("*.log"))
    for name in survivors:
        memory, cache, descriptors = (b - a for a, b in zip(early[name], late[name], strict=True))
        assert (memory < 10, cache < 4, descriptors < 3) == (True,) * 3, (early, late)
