"""A real Gitea, on loopback."""

import getpass
import os
import secrets
import subprocess
from contextlib import contextmanager, suppress

import httpx

from tests.rigs.programs import free_port, program, running, wait_until

OWNER = "owner"

_SETTINGS = """\
RUN_USER = {user}
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
"""


@contextmanager
def gitea(folder):
    """Yield a client for the API, signed in as OWNER, and its token."""
    port, settings = free_port(), folder / "app.ini"
    settings.write_text(_SETTINGS.format(user=getpass.getuser(), port=port))
    command = [program("gitea"), "--work-path", folder, "--config", settings]
    # Gitea writes Git settings of its own, which must not land in those of the tests.
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "USER": getpass.getuser()}

    def administer(*arguments):
        done = subprocess.run([*command, *arguments], env=environment, capture_output=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout.decode()

    administer("migrate")
    account = [f"--username={OWNER}", f"--password={secrets.token_hex()}", "--email=o@example.com"]
    token = administer("admin", "user", "create", *account, "--access-token").partition("... ")[2]
    token = token.split()[0]
    client = httpx.Client(
        base_url=f"http://127.0.0.1:{port}/api/v1",
        headers={"Authorization": f"token {token}"},
        trust_env=False,
        timeout=60,
    )

    def is_ready():
        with suppress(httpx.TransportError):
            return client.get("/version").is_success

    with running([*command, "web"], folder / "gitea.log", env=environment), client:
        wait_until(is_ready, f"Gitea; see {folder}/gitea.log")
        yield client, token
