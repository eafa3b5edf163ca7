"""Network namespaces of a test's own, on this kernel or in the virtual machine."""

import json
import secrets
import subprocess
from contextlib import ExitStack


class Shell:
    """A place to run commands."""

    def execute(self, command, **options):
        return subprocess.run(command, capture_output=True, text=True, **options)

    def run(self, *command, check=True, **options):
        done = self.execute([str(word) for word in command], **options)
        assert not (check and done.returncode), f"{command}:\n{done.stdout}{done.stderr}"
        return done

    def ip(self, *arguments):
        """Return what `ip -j` prints, parsed, or None for a command that prints nothing."""
        return json.loads(self.run("ip", "-j", *arguments).stdout or "null")


class Namespace(Shell):
    """Commands see this namespace's links, in /sys too."""

    def __init__(self, host):
        self.name = f"test-{secrets.token_hex(4)}"
        self._host = host
        self._enter = ["ip", "netns", "exec", self.name]

    def execute(self, command, **options):
        return self._host.execute([*self._enter, *command], **options)

    def popen(self, *command, **options):
        """Start a command, which the caller ends. Only on this kernel."""
        return subprocess.Popen([*self._enter, *map(str, command)], **{"text": True, **options})


class Namespaces(ExitStack):
    """Makes namespaces, and removes them on closing."""

    def __init__(self, host):
        super().__init__()
        self._host = host

    def add(self):
        namespace = Namespace(self._host)
        self._host.run("ip", "netns", "add", namespace.name)
        self.callback(self._host.run, "ip", "netns", "delete", namespace.name)
        self._host.run("ip", "-n", namespace.name, "link", "set", "lo", "up")
        return namespace
