"""Many agents publish at once to one remote, and the controller reads them all."""

import time
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from benchmarks.measure import git
from reconciler.core.failure import CannotRunError
from reconciler.state.location import DEFAULT_STATE_BRANCH, Location
from reconciler.state.node_reports import HEARTBEAT, NodeReports
from reconciler.state.store import Store

AGENTS = 200
INTERFACES = 20
ADDRESSES = 50


def status_of(node):
    network = {"kind": "Network", "namespace": "web", "name": "lan"}
    interfaces = [
        {
            "metadata": {"name": f"{node}-nic-{number}", "labels": {"role": "uplink"}},
            "spec": {"nodeName": node, "type": "NIC"},
            "status": {"ifName": f"eth{number}", "ifIndex": number, "operationalState": "Up"},
        }
        for number in range(INTERFACES)
    ]
    in_use = [{"network": network, "address": f"10.0.0.{host}"} for host in range(ADDRESSES)]
    return {"phase": "Applied", "interfaces": interfaces, "inUse": in_use}


def publish_at_once(agents, now):
    """Return each agent's outcome. `publish` tries one push, so every rejection shows."""
    start = Barrier(len(agents))

    def publish(node):
        start.wait()
        try:
            return "pushed" if agents[node].publish(node, status_of(node), now) else "unchanged"
        except CannotRunError:
            return "rejected"

    with ThreadPoolExecutor(len(agents)) as threads:
        return list(threads.map(publish, agents))


def timed(work, *arguments):
    start = time.perf_counter()
    return work(*arguments), f"{time.perf_counter() - start:.2f} s"


def main(scratch):
    git(scratch, "init", "--bare", "remote.git")

    def reports(name):
        remote = str(scratch / "remote.git")
        return NodeReports(Store(Location("", remote, DEFAULT_STATE_BRANCH, scratch / name)))

    agents = {node: reports(node) for node in (f"node-{number}" for number in range(AGENTS))}
    controller, now = reports("controller"), int(time.time())
    rounds = {"First report": now, "Nothing new": now + 1, "Heartbeat": now + HEARTBEAT}
    print(f"| {AGENTS} agents at once | Pushed | Rejected | All done in | All read in |")
    print("|---|---|---|---|---|")
    for title, moment in rounds.items():
        outcomes, publishing = timed(publish_at_once, agents, moment)
        statuses, reading = timed(controller.fetch)
        pushed, rejected = outcomes.count("pushed"), outcomes.count("rejected")
        print(f"| {title} | {pushed} | {rejected} | {publishing} | {reading} |", flush=True)
        assert not rejected
        assert [status["phase"] for status in statuses.values()] == ["Applied"] * AGENTS
