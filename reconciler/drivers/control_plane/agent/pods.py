"""Whether a static pod is ready, asked of its process so that any container runtime will do.

Each manifest that we write has a mark in its environment. A new mark makes the kubelet restart
the pod, and tells the new process from the old one, which may still be answering.
"""

import os
import time
from contextlib import suppress
from pathlib import Path

import httpx
import yaml

from reconciler.core.resource import Body
from reconciler.drivers.control_plane.agent.layout import contents, manifest_file
from reconciler.drivers.control_plane.components import ETCD, Component
from reconciler.kinds.own_control_plane import Member
from reconciler.kinds.own_nodes import EtcdView

MARK = "RECONCILER_REVISION"

_SETTLING = 5
"""Seconds that a process must have lasted. One with a bad setting may answer, and then exit."""

_LONGEST_NAME = 15


def installed_pod(component: Component) -> Body | None:
    """A manifest that is missing or damaged is none."""
    with suppress(yaml.YAMLError):
        match pod := yaml.safe_load(contents(manifest_file(component))):
            case {"spec": {"containers": [{"command": [*_]}, *_]}}:
                return dict(pod)
    return None


def container_of(pod: Body) -> Body:
    container: Body = pod["spec"]["containers"][0]
    return container


def mark_of(pod: Body | None) -> str | None:
    variables = container_of(pod).get("env") or () if pod else ()
    return next((each["value"] for each in variables if each["name"] == MARK), None)


def complaint(component: Component, node: Member, view: EtcdView) -> str | None:
    pod = installed_pod(component)
    if pod is None:
        return "it has no manifest"
    if mark := mark_of(pod):
        age = _age_of_process(component, mark)
        if age is None:
            return "it is not running with its current manifest; see the pod's log on the node"
        if age < _SETTLING:
            return "it has only just started"
    if component is ETCD:
        return None if node.name in view.healthy else "it answers no read as a voting member"
    return _probe(container_of(pod), node)


def _age_of_process(component: Component, mark: str) -> float | None:
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(FileNotFoundError, ProcessLookupError):
            is_namesake = (
                process / "comm"
            ).read_bytes() == f"{component.pod[:_LONGEST_NAME]}\n".encode()
            if is_namesake and f"{MARK}={mark}\0".encode() in (process / "environ").read_bytes():
                ticks = int((process / "stat").read_text().split()[21])
                return time.clock_gettime(time.CLOCK_BOOTTIME) - ticks / os.sysconf("SC_CLK_TCK")
    return None


def _probe(container: Body, node: Member) -> str | None:
    """Ask what the kubelet asks, and like it, take the server for what it says it is."""
    probe = (container.get("readinessProbe") or container.get("livenessProbe") or {}).get("httpGet")
    if probe is None:
        return "its manifest has no HTTP probe"
    ports = {each.get("name"): each["containerPort"] for each in container.get("ports", ())}
    url = httpx.URL(
        scheme=probe.get("scheme", "HTTP").lower(),
        host=probe.get("host") or node.address,
        port=ports.get(probe["port"], probe["port"]),
        path=probe["path"],
    )
    try:
        answer = httpx.get(url, verify=False, trust_env=False, timeout=5)
    except httpx.HTTPError:
        return f"{url} does not answer"
    return None if answer.is_success else f"{url} answers {answer.status_code}"
