"""Calls `Machine` in a namespace or in the virtual machine, each time in a new process.

The processes are forked from one server, since importing under emulation takes many seconds.
"""

import itertools
import os
import pickle
import signal
import sys
import traceback
from contextlib import contextmanager
from pathlib import Path

from pyroute2.netns import setns

from reconciler.drivers.node.kernel import KernelError, Machine
from reconciler.drivers.node.wanted import Wanted

KILLED = "killed"


def wanted(*links, devices=(), frozen=()):
    by_address = {device.address: device for device in devices}
    return Wanted({link.name: link for link in links}, by_address, frozenset(frozen))


class RemoteMachine:
    def __init__(self, host, pipes, namespace=None, interfaces=()):
        self.state = host.run("mktemp", "-d", "-p", pipes).stdout.strip()
        self._host, self._pipes = host, pipes
        self._place = (namespace and namespace.name, self.state, interfaces)

    def call(self, method, *arguments, kill_after=None):
        request = pickle.dumps((*self._place, method, arguments, kill_after)).hex()
        exchange = 'cat >"$0/requests"; cat "$0/answers"'
        answer = self._host.run("sh", "-c", exchange, self._pipes, input=request).stdout
        result = pickle.loads(bytes.fromhex(answer)) if answer else KILLED
        if isinstance(result, Exception):
            raise result
        return result

    def converge(self, *links, each_vf=None, kill_after=None, **rest):
        """`each_vf` is a WantedDevice that is wanted of every VF, once there is one."""
        want = _Want(wanted(*links, **rest), each_vf)
        return self.call("converge", want, kill_after=kill_after)

    def plan(self, *links, **rest):
        return [str(step) for step in self.call("plan", _Want(wanted(*links, **rest), None))]

    def settle(self, *links, **rest):
        steps = self.converge(*links, **rest)
        self.call("commit")
        return steps


class _Want:
    def __init__(self, fixed, each_vf):
        self.fixed, self.each_vf = fixed, each_vf

    def __call__(self, host):
        addresses = [address for address, device in host.devices.items() if device.parent]
        vfs = {vf: self.each_vf._replace(address=vf) for vf in addresses if self.each_vf}
        return self.fixed._replace(devices={**vfs, **self.fixed.devices})


@contextmanager
def machine_server(host):
    """Yield the folder of its pipes."""
    pipes = host.run("mktemp", "-d").stdout.strip()
    host.run("mkfifo", f"{pipes}/requests", f"{pipes}/answers")
    start = '"$0" -m tests.rigs.machine "$1" >"$1/log" 2>&1 </dev/null & echo $!'
    pid = host.run("sh", "-c", start, sys.executable, pipes, cwd=Path(__file__).parents[2]).stdout
    try:
        yield pipes
    finally:
        host.run("sh", "-c", 'kill "$0"; rm -r "$1"', pid.strip(), pipes)


def _serve(pipes):
    while True:
        request = pickle.loads(bytes.fromhex((pipes / "requests").read_text()))
        with (pipes / "answers").open("w") as answers:
            if not (child := os.fork()):
                print(pickle.dumps(_answer(*request)).hex(), file=answers, flush=True)
                os._exit(0)
            os.waitpid(child, 0)


def _answer(namespace, state, interfaces, method, arguments, kill_after):
    try:
        if namespace:
            setns(namespace, flags=0, fork=False)
        with Machine(Path(state), "test", interfaces) as machine:
            if kill_after is not None:
                _die_after(machine, kill_after)
            return getattr(machine, method)(*arguments)
    except KernelError as error:
        return error
    except Exception:
        return AssertionError(traceback.format_exc())


def _die_after(machine, steps):
    apply, done = machine._apply, itertools.count()

    def apply_or_die(step):
        if next(done) == steps:
            os.kill(os.getpid(), signal.SIGKILL)
        apply(step)

    machine._apply = apply_or_die


def picture(shell):
    """What `ip` shows of links, addresses and routes, without what changes by itself."""
    lasting = ("mtu", "master", "link", "address", "group")
    links = {
        link["ifname"]: {
            **{key: link.get(key) for key in lasting},
            "up": "UP" in link["flags"],
            "addresses": {
                f"{address['local']}/{address['prefixlen']}"
                for address in link["addr_info"]
                if address["scope"] == "global"
            },
        }
        for link in shell.ip("address")
    }
    routes = shell.ip("route", "show", "table", "all")
    made = [route for route in routes if route.get("protocol") != "kernel"]
    return links, sorted(repr(route).replace("'linkdown'", "") for route in made)


if __name__ == "__main__":
    _serve(Path(sys.argv[1]))
