"""The main job, run from outside the checkout by what users install."""

import os
import subprocess
import sys

import pytest

from tests.project import CHECKOUT, snapshot_of_checkout


def built_wheel(folder):
    command = [sys.executable, "-m", "build", "--outdir", folder / "dist", CHECKOUT]
    subprocess.run(command, check=True, capture_output=True)
    (wheel,) = folder.glob("dist/*.whl")
    return wheel


def git_url(folder):
    return f"git+file://{snapshot_of_checkout(folder)}"


@pytest.mark.parametrize("package", [built_wheel, git_url])
def test_installed_package_runs_the_demo(package, tmp_path):
    programs = tmp_path / "venv/bin"
    subprocess.run([sys.executable, "-m", "venv", programs.parent], check=True)
    install = [programs / "pip", "install", "--quiet", "--no-compile", package(tmp_path)]
    subprocess.run(install, check=True)
    environment = os.environ | {"PATH": f"{programs}:{os.environ['PATH']}"}
    demo = subprocess.run(
        [CHECKOUT / "examples/demo.sh"],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        text=True,
    )
    assert demo.returncode == 0, demo.stdout + demo.stderr
    assert "leased 10.20.0.2 to IPAddress web/cache" in demo.stdout
    assert "[policy/pool-gateway]" in demo.stdout


def test_validate_starts_without_the_heavy_libraries(tmp_path):
    (tmp_path / "all.yaml").write_bytes(
        (CHECKOUT / "examples/repository/cluster/public.yaml").read_bytes()
    )
    command = [sys.executable, "-X", "importtime", "-m", "reconciler", "validate", tmp_path]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "jsonschema_rs" in imported
    assert not imported & {"pydantic", "git", "celpy", "lark", "jsonschema"}
