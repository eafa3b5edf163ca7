import pytest

from tests.simulators.linode import Linode


@pytest.fixture
def secrets_dir(tmp_path, monkeypatch):
    folder = tmp_path / "secrets"
    folder.mkdir(exist_ok=True)
    monkeypatch.setenv("RECONCILER_SECRETS_DIR", str(folder))
    return folder


@pytest.fixture
def linode(monkeypatch, secrets_dir):
    with Linode().running() as simulator:
        for name, value in simulator.environment().items():
            monkeypatch.setenv(name, value)
        yield simulator
