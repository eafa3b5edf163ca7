"""A real kube-apiserver and its etcd, on loopback."""

import secrets
import subprocess
from contextlib import contextmanager, suppress

import httpx

from tests.rigs.programs import free_port, program, running, wait_until


@contextmanager
def apiserver(folder):
    """Yield an HTTP client that has every right."""
    etcd_url, peer_url = (f"http://127.0.0.1:{free_port()}" for _ in range(2))
    port, token, key = free_port(), secrets.token_hex(), folder / "accounts.key"
    (folder / "tokens.csv").write_text(f"{token},admin,admin,system:masters\n")
    subprocess.run([program("openssl"), "genrsa", "-out", key], check=True, capture_output=True)
    etcd = [
        program("etcd"),
        f"--data-dir={folder}/etcd",
        f"--listen-client-urls={etcd_url}",
        f"--advertise-client-urls={etcd_url}",
        f"--listen-peer-urls={peer_url}",
    ]
    server = [
        program("kube-apiserver"),
        f"--etcd-servers={etcd_url}",
        "--allow-privileged=true",
        "--bind-address=127.0.0.1",
        "--advertise-address=127.0.0.1",
        f"--secure-port={port}",
        "--endpoint-reconciler-type=none",
        f"--cert-dir={folder}/certificates",
        f"--token-auth-file={folder}/tokens.csv",
        f"--service-account-key-file={key}",
        f"--service-account-signing-key-file={key}",
        "--service-account-issuer=https://127.0.0.1",
        "--service-cluster-ip-range=10.96.0.0/16",
    ]
    client = httpx.Client(
        base_url=f"https://127.0.0.1:{port}",
        headers={"Authorization": f"Bearer {token}"},
        verify=False,
        trust_env=False,
        timeout=60,
    )

    def is_ready():
        with suppress(httpx.TransportError):
            return all(
                client.get(path).is_success for path in ("/readyz", "/api/v1/namespaces/default")
            )

    with running(etcd, folder / "etcd.log"), running(server, folder / "apiserver.log"), client:
        wait_until(is_ready, f"kube-apiserver; see {folder}/apiserver.log")
        yield client
