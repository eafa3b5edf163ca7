import os
import socket
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.project import Project

CLOUD_URLS = ("RECONCILER_LINODE_URL", "RECONCILER_LINODE_S3_URL", "RECONCILER_AKAMAI_URL")
CLOUD_URLS += ("RECONCILER_IONOS_URL",)
CLOUD_URLS += ("RECONCILER_YANDEX_URL",)

# Tests fork, and no fork uses gRPC, whose handlers for it would wait on threads that are serving.
os.environ["GRPC_ENABLE_FORK_SUPPORT"] = "0"

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def _own_environment(tmp_path_factory):
    """Keep the developer's Git settings, caches, clouds and CI variables away from every test."""
    home = tmp_path_factory.mktemp("home")
    (home / "gitconfig").write_text(
        "[user]\nname = test\nemail = test@example.com\n[init]\ndefaultBranch = main\n"
    )
    foreign = ("GIT_", "GITHUB_", "GITLAB_", "GITEA_", "FORGEJO_", "CI_", "RECONCILER_")
    foreign += ("LINODE_", "AKAMAI_", "YC_", "IONOS_")
    with pytest.MonkeyPatch.context() as patch, socket.socket() as closed:
        for name in [name for name in os.environ if name.startswith(foreign)]:
            patch.delenv(name)
        patch.setenv("GIT_CONFIG_GLOBAL", str(home / "gitconfig"))
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        patch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
        patch.setenv("RECONCILER_CACHE_DIR", str(home / "cache"))
        patch.setenv("RECONCILER_LISTEN", "127.0.0.1:0")
        closed.bind(("127.0.0.1", 0))  # It never listens, and nothing else can take its port.
        for name in CLOUD_URLS:
            patch.setenv(name, f"http://127.0.0.1:{closed.getsockname()[1]}")
        yield


@pytest.fixture
def project(tmp_path, monkeypatch):
    return Project(tmp_path, monkeypatch)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI") == "true":
        report.outcome = "failed"
        report.longrepr = f"A skip is a failure in CI. {report.longrepr[-1]}"
    return report
