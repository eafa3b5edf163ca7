"""A real `reconciler run`, with its log and its HTTP side."""

import hmac
import json
import os
import re
import subprocess
import sys

import httpx
from prometheus_client.parser import text_string_to_metric_families

from tests.rigs.programs import wait_until

SECRET = "webhook-secret"


class Service:
    def __init__(self, log, *options, prefix=(), **variables):
        """It makes one pass, and then only those that it is woken for, unless given an interval."""
        self._log = log
        own = {"RECONCILER_WEBHOOK_SECRET": SECRET, "RECONCILER_INTERVAL": "1h"}
        command = [*prefix, sys.executable, "-m", "reconciler", "run", "--listen=0", *options]
        with log.open("wb") as output:
            environment = os.environ | own | variables
            self.process = subprocess.Popen([*map(str, command)], stderr=output, env=environment)
        port = self.await_log(r"listening on \S*:(\d+)")[1]
        self.url = f"http://127.0.0.1:{port}"
        self.http = httpx.Client(base_url=self.url, trust_env=False, timeout=60)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.http.close()

    @property
    def log(self):
        return self._log.read_text()

    def await_log(self, pattern):
        def find():
            assert self.process.poll() is None, self.log
            return re.search(pattern, self.log)

        return wait_until(find, f"{pattern} in {self._log}")

    def ready(self):
        wait_until(lambda: self.http.get("/readyz").is_success, f"readiness; see {self._log}")
        return self

    def notify(self, ref="refs/heads/main"):
        body = json.dumps({"ref": ref}).encode()
        return self.http.post("/webhook", content=body, headers={"X-Gitea-Signature": signed(body)})

    def metric(self, name, **labels):
        """The sum of the samples that have these labels."""
        families = text_string_to_metric_families(self.http.get("/metrics").text)
        samples = (sample for family in families for sample in family.samples)
        return sum(
            s.value for s in samples if s.name == name and labels.items() <= s.labels.items()
        )

    def passes(self):
        return self.metric("reconciler_pass_duration_seconds_count", task="leases")

    def make_pass(self):
        before = self.passes()
        self.notify()
        wait_until(lambda: self.passes() > before, "a pass")


def signed(body, secret=SECRET):
    return hmac.new(secret.encode(), body, "sha256").hexdigest()
