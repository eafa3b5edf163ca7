"""The real agent, which kills itself in a step: `python doomed_agent.py STEP COUNT ARGUMENTS...`.

It dies just after the step's COUNTth change to a file or to etcd. If the step makes fewer, it dies
when the work is done and before that is noted.
"""

import os
import signal
import sys

from reconciler.cli import main
from reconciler.drivers.control_plane.agent.etcd import Etcd
from reconciler.drivers.control_plane.agent.steps import STEPS

step, changes_left = sys.argv.pop(1), int(sys.argv.pop(1))
work, replace, call = STEPS[step], os.replace, Etcd.call


def die(where):
    print(where, flush=True)
    os.kill(os.getpid(), signal.SIGKILL)


def counted(result):
    global changes_left
    changes_left -= 1
    return result if changes_left else die("within")


def counted_call(etcd, path, *arguments, **options):
    result = call(etcd, path, *arguments, **options)
    return result if path.endswith(("list", "range", "status")) else counted(result)


def doomed(site, operation):
    os.replace, Etcd.call = lambda *paths: counted(replace(*paths)), counted_call
    try:
        work(site, operation)
    finally:
        os.replace, Etcd.call = replace, call
    die("at the end")


STEPS[step] = doomed
main()
