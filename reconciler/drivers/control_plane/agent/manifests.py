"""Renders a static pod, and puts it in place if it or anything that it reads has changed."""

import copy
from collections.abc import Sequence
from pathlib import Path

from reconciler.core.resource import Body
from reconciler.drivers.control_plane.agent import layout
from reconciler.drivers.control_plane.agent.archive import diff, record_diff
from reconciler.drivers.control_plane.agent.pods import MARK, container_of, installed_pod, mark_of
from reconciler.drivers.control_plane.agent.signature import sync_trusted_keys
from reconciler.drivers.control_plane.agent.site import Site, write
from reconciler.drivers.control_plane.components import API_SERVER, ETCD, SCHEDULER, Component
from reconciler.drivers.control_plane.desired import EXTRA_FILES
from reconciler.drivers.control_plane.operation import Operation
from reconciler.reports.documents import as_yaml

_VOLUME = "reconciler-extra-files"
_FIRST_START = ("--initial-cluster=", "--initial-cluster-state=")
"""How a member first found its cluster. Git does not say, so a manifest keeps what it has."""


def sync_manifests(site: Site, operation: Operation, first_start: Sequence[str] = ()) -> str:
    """The manifest is written last, in one rename. That is what restarts the pod."""
    component, file = operation.component, layout.manifest_file(operation.component)
    installed, pod = installed_pod(component), _rendered(site, component, first_start)
    extras = _extra_files(site, component)
    if differences := _differences(installed, pod):
        record = record_diff(operation, {file: _file(pod), **extras})
        site.check_may_change(component, f"{', '.join(differences)}, as {record} shows")
    if component is API_SERVER:
        sync_trusted_keys(site)
    for path, data in extras.items():
        if not data:
            path.unlink(missing_ok=True)
        elif data != layout.contents(path):
            write(path, data)
    inputs = layout.fingerprint(layout.inputs_of(component))
    started_with = mark_of(installed) or site.journal.found.get(component.pod, "")
    if not differences and started_with.startswith(inputs):
        return "unchanged"
    mark = f"{inputs}-{operation.name}"
    container_of(pod).setdefault("env", []).append({"name": MARK, "value": mark})
    record = record_diff(operation, {file: _file(pod), **extras})
    write(file, _file(pod))
    return f"wrote {file.name}; the diff is {record}"


def preview(site: Site, component: Component) -> str:
    installed = installed_pod(component)
    old = _file(_comparable(installed)) if installed else b""
    new = _file(_comparable(_rendered(site, component, ())))
    files = {layout.manifest_file(component): (old, new)}
    files |= {
        path: (layout.contents(path), data) for path, data in _extra_files(site, component).items()
    }
    return "".join(diff(path, *sides) for path, sides in files.items())


def _rendered(site: Site, component: Component, first_start: Sequence[str]) -> Body:
    pod, installed = site.kubeadm.manifest(component), installed_pod(component)
    container = container_of(pod)
    if component is ETCD:
        had = container_of(installed)["command"] if installed else ()
        if kept := first_start or [flag for flag in had if flag.startswith(_FIRST_START)]:
            program, *flags = (
                flag for flag in container["command"] if not flag.startswith(_FIRST_START)
            )
            container["command"] = [program, *sorted([*flags, *kept], key=_flag_name)]
    if component is SCHEDULER and site.desired.extenders:
        container["command"].append(f"--config={layout.SCHEDULER_CONFIG}")
        container["volumeMounts"].append(
            {"name": _VOLUME, "mountPath": EXTRA_FILES, "readOnly": True}
        )
        pod["spec"]["volumes"].append(
            {"name": _VOLUME, "hostPath": {"path": EXTRA_FILES, "type": "Directory"}}
        )
        pod["spec"]["dnsPolicy"] = "ClusterFirstWithHostNet"  # extenders are called by Service name
    return pod


def _extra_files(site: Site, component: Component) -> dict[Path, bytes]:
    """One that must not exist is empty."""
    if component is not SCHEDULER:
        return {}
    if not site.desired.extenders:
        installed = installed_pod(component)
        volumes = installed["spec"].get("volumes", ()) if installed else ()
        are_ours = any(volume["name"] == _VOLUME for volume in volumes)
        return dict.fromkeys(
            (layout.SCHEDULER_CONFIG, layout.SCHEDULER_CA) if are_ours else (), b""
        )
    configuration = {
        "apiVersion": "kubescheduler.config.k8s.io/v1",
        "kind": "KubeSchedulerConfiguration",
        # Given a file, the scheduler passes over its --kubeconfig flag.
        "clientConnection": {"kubeconfig": str(layout.kubeconfig_file("scheduler"))},
        "extenders": site.desired.extenders,
    }
    return {
        layout.SCHEDULER_CONFIG: _file(configuration),
        layout.SCHEDULER_CA: layout.contents(layout.PKI / "ca.crt"),
    }


def _differences(installed: Body | None, rendered: Body) -> list[str]:
    """Name what differs, with no values: these go into Git, and a flag may hold a secret."""
    if installed is None:
        return ["the whole manifest"]
    old, new = _parts(installed), _parts(rendered)
    return sorted(name for name in {*old, *new} if old.get(name) != new.get(name))


def _parts(pod: Body) -> Body:
    pod = _comparable(pod)
    container = pod["spec"]["containers"].pop(0)
    flags: dict[str, list[str]] = {}
    for flag in container.pop("command"):
        flags.setdefault(_flag_name(flag) if flag.startswith("-") else "command", []).append(flag)
    return {"metadata": pod["metadata"], **pod["spec"], **container, **flags}


def _comparable(pod: Body) -> Body:
    """Without our mark, and without the empty fields that only some releases of kubeadm write."""
    pod = copy.deepcopy(pod)
    container = container_of(pod)
    if variables := [each for each in container.pop("env", None) or () if each["name"] != MARK]:
        container["env"] = variables
    return pod | {
        "metadata": {name: each for name, each in pod.get("metadata", {}).items() if each}
    }


def _file(document: Body) -> bytes:
    return as_yaml([document]).encode()


def _flag_name(flag: str) -> str:
    return flag.partition("=")[0]
