"""Runs inside the virtual machine: one line of JSON in for each command, and one line out."""

import json
import subprocess
import sys

for request in sys.stdin:
    try:
        done = subprocess.run(**json.loads(request), capture_output=True, text=True)
        answer = done.returncode, done.stdout, done.stderr
    except (OSError, ValueError, subprocess.TimeoutExpired) as error:
        answer = 127, "", str(error)
    print(json.dumps(answer), flush=True)
