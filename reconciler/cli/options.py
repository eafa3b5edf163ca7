"""The options that several commands share. Each has a `RECONCILER_*` variable."""

import functools
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from reconciler.cli.remotes import absolute_url, default_repo
from reconciler.core.duration import parse_duration
from reconciler.state.location import DEFAULT_STATE_BRANCH, Location

Command = Callable[..., None]

_LONGEST_INTERVAL = "576h"  # what poll(2) can wait for
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def option(*names: str, **settings: Any) -> Callable[[Command], Command]:
    long_name = next(name for name in names if name.startswith("--"))
    variable = f"RECONCILER_{long_name[2:].replace('-', '_').upper()}"
    return click.option(*names, envvar=variable, show_envvar=True, show_default=True, **settings)


def seconds(text: str) -> float:
    """Read a duration such as `30s` or `5m`. A bare number is seconds."""
    return parse_duration(f"{text}s" if text[-1:].isdigit() else text)


def positive_seconds(text: str) -> float:
    if not 0 < seconds(text) <= seconds(_LONGEST_INTERVAL):
        raise ValueError(f"it must be above zero and at most {_LONGEST_INTERVAL}")
    return seconds(text)


interval_option = option(
    "--interval",
    type=positive_seconds,
    default="30s",
    metavar="DURATION",
    help="Time between passes.",
)

log_format_option = option(
    "--log-format", type=click.Choice(["text", "json"]), help="[default: text on a terminal]"
)
skip_drivers_option = option(
    "--skip-drivers", is_flag=True, help="Commit leases, and drive nothing."
)
secrets_option = option(
    "--secrets-dir", type=click.Path(file_okay=False, path_type=Path), help="Holds Secrets."
)


def with_state(command: Command) -> Command:
    """Give a command that works offline its `location`."""

    @option(
        "--state-branch", default=DEFAULT_STATE_BRANCH, metavar="BRANCH", help="Holds the state."
    )
    @option("--state-repo", metavar="URL", help="Keeps the state in another repository.")
    @option(
        "--cache-dir", metavar="DIR", help="For clones of remotes.  [default: ~/.cache/reconciler]"
    )
    @functools.wraps(command)
    def wrapper(
        state_branch: str, state_repo: str | None, cache_dir: str | None, **rest: Any
    ) -> None:
        caches = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "reconciler")
        branch = state_branch.removeprefix("refs/heads/")
        location = Location(
            "", absolute_url(state_repo or ""), branch, Path(cache_dir or caches).expanduser()
        )
        command(location=location, **rest)

    return wrapper


def with_store(command: Command) -> Command:
    """Give a command its `store`: the remote that holds the state."""

    @option("--repo", metavar="URL", help="A Git URL or path.  [default: this clone's origin]")
    @with_state
    @option(
        "--git-timeout",
        type=positive_seconds,
        default="5m",
        metavar="DURATION",
        help="For each call.",
    )
    @option("--allowed-signers", type=_FILE, help="The SSH keys whose commits are trusted.")
    @option("--signing-key", type=_FILE, help="An SSH key that signs the state's commits.")
    @functools.wraps(command)
    def wrapper(
        repo: str | None,
        location: Location,
        git_timeout: float,
        allowed_signers: Path | None,
        signing_key: Path | None,
        **rest: Any,
    ) -> None:
        from reconciler.state.store import Store

        if signing_key and not allowed_signers:
            raise click.UsageError(
                "--signing-key needs --allowed-signers, or it would sign what anyone had pushed"
            )
        url = absolute_url(repo) if repo else default_repo(location.state_repo)
        location = location._replace(
            repo=url,
            state_repo=location.state_repo or url,
            timeout=git_timeout,
            allowed_signers=allowed_signers and allowed_signers.absolute(),
            signing_key=signing_key and signing_key.absolute(),
            is_state_signed=bool(signing_key),
        )
        command(store=Store(location), **rest)

    return wrapper


def with_clouds(command: Command) -> Command:
    """Give a command its `clouds`: how they are to be driven."""

    @secrets_option
    @option("--concurrency", type=click.IntRange(1, 64), default=32, help="Cloud calls at once.")
    @option("--cloud-wait", type=seconds, default="2m", metavar="DURATION", help="For slow work.")
    @functools.wraps(command)
    def wrapper(secrets_dir: Path | None, concurrency: int, cloud_wait: float, **rest: Any) -> None:
        from reconciler.clouds import CloudOptions
        from reconciler.reports.findings import printable

        def progress(line: str) -> None:
            click.echo(printable(line), err=True)

        command(clouds=CloudOptions(secrets_dir, concurrency, cloud_wait, progress), **rest)

    return wrapper
