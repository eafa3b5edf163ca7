"""Follows the README and the tutorial in a shell, and holds them to the output that they show."""

import re
import shlex
import shutil
import subprocess

from tests.project import CHECKOUT

BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
SAVED_AS = re.compile(r"# (add to )?(\S+)\n")
ENDING = re.compile(r"^exit code (\d+)\n", re.MULTILINE)
VARIES = re.compile(r"\b([0-9a-f]{12}|[0-9a-f]{40}|\d{4}-\d\d-\d\dT[\d:]{8}Z)\b")
FAILURE = re.compile(r"\berror:", re.IGNORECASE)

# `test_installation.py` installs the package and runs the demo, and `make test` cannot run itself.
INSTALLING = ("make demo", "make test", "python3 -m venv", "pip install .")

TAKEN_ADDRESS = """\
apiVersion: network.deckhouse.io/v1alpha1
kind: IPAddress
metadata:
  name: metrics
  namespace: web
spec:
  networkRef: {kind: Network, name: backend}
  type: Static
  static:
    ip: 10.20.0.7
"""


def saving(text, file, redirection=">"):
    return f"printf %s {shlex.quote(text)} {redirection}{file}"


def steps_of(page):
    """Yield each command with the output that the page shows for it."""
    for language, text in BLOCK.findall((CHECKOUT / page).read_text()):
        if language == "yaml":
            adds, file = SAVED_AS.match(text).groups()
            yield saving(text, file, ">>" if adds else ">"), ""
        elif language == "sh":
            lines = text.splitlines()
            yield from ((line, "...\n") for line in lines if not line.startswith(INSTALLING))
        else:
            for step in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
                yield tuple(step.split("\n", 1))


def steady(output):
    return VARIES.sub("*", re.sub(r" +$", "", output, flags=re.MULTILINE))


def pattern_of(shown):
    """A line of `...` is any number of lines; in a line, it is any text."""
    return "".join(
        r"(?:.*\n)*" if line == "..." else ".*".join(map(re.escape, line.split("..."))) + "\n"
        for line in steady(shown).splitlines()
    )


def follow(steps, folder):
    script = "".join(f'{command}\necho "exit code $?"\n' for command, _ in steps)
    shell = subprocess.run(
        ["sh", "-c", f"exec 2>&1\n{script}"], cwd=folder, capture_output=True, text=True
    )
    *parts, _ = ENDING.split(shell.stdout)
    for (command, shown), output, code in zip(steps, parts[::2], parts[1::2], strict=True):
        assert re.fullmatch(pattern_of(shown), steady(output)), f"$ {command}\n{output}"
        assert (code != "0") == bool(FAILURE.search(shown)), f"$ {command}\n{output}"


def test_readme_commands_do_what_it_shows(project):
    shutil.copytree(CHECKOUT / "examples/repository", project.clone, dirs_exist_ok=True)
    project.push()
    *usage, mistake = steps_of("README.md")
    follow([*usage, (saving(TAKEN_ADDRESS, "teams/web/metrics.yaml"), ""), mistake], project.clone)
    assert project.addresses()["api"] == "10.20.0.7"


def test_tutorial_commands_do_what_it_shows(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    top = tmp_path / "project"
    for folder in ("examples", "hooks"):
        shutil.copytree(CHECKOUT / folder, top / folder)
    follow(list(steps_of("docs/tutorial.md")), top)
    assert len(list(tmp_path.glob("*/remote.git"))) == 1
