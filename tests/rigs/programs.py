"""Real programs that tests run. `.ci/install-rigs` puts them where `make test` finds them."""

import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

import pytest


def program(name):
    """Return the path of a program, or skip the test."""
    return shutil.which(name) or pytest.skip(f"needs {name} on PATH; .ci/install-rigs installs it")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@contextmanager
def running(command, log, **options):
    with log.open("wb") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output, **options)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def wait_until(condition, what, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.1)
    return result


def ssh_key(file, passphrase=""):
    """Make a key, and return the line of its public half."""
    command = [program("ssh-keygen"), "-q", "-t", "ed25519", "-N", passphrase, "-C", "", "-f", file]
    subprocess.run(command, check=True)
    return file.with_name(f"{file.name}.pub").read_text().strip()
