"""Looks at the state branch of a project, and meddles with it."""

import os
import subprocess
import sys

import yaml

from tests.project import git

STATE = "reconciler/state"
COMMAND = [sys.executable, "-m", "reconciler"]


def files(project):
    """The blob of each file."""
    listing = subprocess.check_output(["git", "ls-tree", "-rz", STATE], cwd=project.remote)
    entries = [entry.split("\t", 1) for entry in os.fsdecode(listing).split("\0")[:-1]]
    return {path: details.split()[2] for details, path in entries}


def text(project, path):
    return git(project.remote, "show", f"{STATE}:{path}")


def head(project):
    return yaml.safe_load(text(project, "state.yaml"))


def message(project):
    return git(project.remote, "log", "-1", "--format=%B", STATE)


def checkout(project):
    folder = project.remote.with_name("by-hand")
    git(project.remote.parent, "clone", "--branch", STATE, project.remote, folder)
    return folder


def hook(project, name, script):
    path = project.remote / "hooks" / name
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return path


def restore(outcome, folder):
    """Run the command that a message prints."""
    (command,) = [line for line in outcome.stderr.splitlines() if line.startswith("  git ")]
    return subprocess.run(command, shell=True, cwd=folder, capture_output=True).returncode
