"""A real Gitea, on loopback."""

import getpass
import os
import secrets
import ssl
import subprocess
from contextlib import contextmanager, suppress

import httpx

from tests.rigs.programs import free_port, program, running, ssh_key, wait_until

OWNER = "owner"

_SETTINGS = """\
RUN_USER = {user}
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = {scheme}://127.0.0.1:{port}/
PROTOCOL = {scheme}
CERT_FILE = {folder}/tls.crt
KEY_FILE = {folder}/tls.key
START_SSH_SERVER = true
SSH_DOMAIN = 127.0.0.1
SSH_LISTEN_HOST = 127.0.0.1
SSH_PORT = {ssh_port}
SSH_SERVER_HOST_KEYS = {folder}/host.key
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
[webhook]
ALLOWED_HOST_LIST = loopback
[cron.update_checker]
ENABLED = false
"""


@contextmanager
def gitea(folder, scheme="http"):
    """Yield a client for the API, signed in as OWNER, and its token.

    Its certificate is `tls.crt` in the folder, and its SSH key `host.key.pub`.
    """
    port, settings = free_port(), folder / "app.ini"
    blanks = {"scheme": scheme, "port": port, "ssh_port": free_port(), "folder": folder}
    settings.write_text(_SETTINGS.format(user=getpass.getuser(), **blanks))
    ssh_key(folder / "host.key")
    names = ["-subj", "/CN=gitea", "-addext", "subjectAltName=IP:127.0.0.1"]
    files = ["-noenc", "-out", folder / "tls.crt", "-keyout", folder / "tls.key"]
    subprocess.run(
        [program("openssl"), "req", "-x509", "-newkey", "rsa", *names, *files],
        check=True,
        capture_output=True,
    )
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
        base_url=f"{scheme}://127.0.0.1:{port}/api/v1",
        verify=ssl.create_default_context(cafile=folder / "tls.crt"),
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
