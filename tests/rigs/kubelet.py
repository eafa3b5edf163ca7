"""Stands in for the kubelet, where there is no container runtime: `python kubelet.py LOGS`.

It runs the command of each static pod as a plain process, replaces it when its manifest changes,
and starts it again if it exits. Each new manifest adds a line to LOGS/starts.
"""

import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import yaml

PODS = ("etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler")
GRACE = 2


def manifest_of(pod):
    with suppress(FileNotFoundError):
        return Path(f"/etc/kubernetes/manifests/{pod}.yaml").read_text()


def start(manifest, log):
    (container,) = yaml.safe_load(manifest)["spec"]["containers"]
    variables = {each["name"]: each["value"] for each in container.get("env", [])}
    with log.open("ab") as output:
        environment = {"PATH": os.environ["PATH"], **variables}
        return subprocess.Popen(container["command"], env=environment, stdout=output, stderr=output)


def stop(process):
    process.terminate()
    with suppress(subprocess.TimeoutExpired):
        process.wait(GRACE)
    process.kill()
    process.wait()


def tend(pod, logs):
    running = process = None
    while True:
        manifest = manifest_of(pod)
        if process and (manifest != running or process.poll() is not None):
            stop(process)
            process = None
            time.sleep(1 if manifest == running else 0)
        elif manifest and not process:
            if manifest != running:
                with (logs / "starts").open("a") as starts:
                    print(pod, file=starts)
            process = start(manifest, logs / f"{pod}.log")
            running = manifest
        time.sleep(0.1)


if __name__ == "__main__":
    for name in PODS:
        threading.Thread(target=tend, args=(name, Path(sys.argv[1]))).start()
