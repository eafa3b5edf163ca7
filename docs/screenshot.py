"""Draws docs/status-page.png from a made-up repository: `python -m docs.screenshot`."""

import shutil
import tempfile
import time
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from tests.project import Project
from tests.reporting import report
from tests.resources import claim, entry, network, network_class, pool
from tests.rigs.programs import wait_until
from tests.rigs.service import Service
from tests.service.test_page import QUIET

TEAMS = {"web": ("10.20.0.0/24", 170), "data": ("10.30.0.0/20", 1500), "edge": ("10.40.0.0/24", 60)}


def resources(is_wanted):
    yield network_class()
    for team, (subnet, count) in TEAMS.items():
        yield pool(entry(subnet), name="addresses", namespace=team)
        yield network(namespace=team, pool="addresses")
        numbers = filter(is_wanted, range(count))
        yield from (claim(f"host-{number:04}", namespace=team) for number in numbers)


with tempfile.TemporaryDirectory() as scratch, pytest.MonkeyPatch.context() as patch:
    now = int(time.time())
    project = Project(Path(scratch), patch)
    project.now = now
    project.git("config", "user.name", "example")
    project.git("config", "user.email", "example@example.com")
    project.start(*resources(lambda number: True))
    project.apply(*resources(lambda number: number % 150 not in range(40, 49)))
    project.write(claim("cache", on="nett"), file="teams/web/cache.yaml")
    project.push()
    report(project, "worker-1")
    report(project, "worker-2", phase="RolledBack", message="the health command exited with 1")
    with Service(Path(scratch, "log")) as service, sync_playwright() as playwright:
        wait_until(lambda: service.ready().metric("reconciler_nodes"), "the reports")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page = browser.new_page(viewport={"width": 1120, "height": 300})
        page.goto(service.url)
        page.screenshot(path=Path(__file__).with_name("status-page.png"), full_page=True)
