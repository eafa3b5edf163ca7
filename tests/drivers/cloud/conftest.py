import pytest

from tests.shared import SHARED
from tests.simulators.linode import Linode, contract


@pytest.fixture
def secrets_dir(tmp_path, monkeypatch):
    folder = tmp_path / "secrets"
    folder.mkdir(exist_ok=True)
    monkeypatch.setenv("RECONCILER_SECRETS_DIR", str(folder))
    return folder


@pytest.fixture(scope="session")
def linode_contract(pytestconfig):
    document, store = SHARED / contract.DOCUMENT, getattr(pytestconfig, "cache", None)
    return contract.load(document, store) if document.exists() else None


@pytest.fixture
def linode(monkeypatch, secrets_dir, linode_contract):
    with Linode().running() as simulator:
        for name, value in simulator.environment().items():
            monkeypatch.setenv(name, value)
        yield simulator
    if linode_contract and (breaches := contract.breaches(linode_contract, simulator)):
        advice = "Mend these, or give the reason in tests/simulators/linode/contract.py:"
        pytest.fail("\n".join([advice, *breaches]), pytrace=False)
