import gc

import pytest

from tests.shared import SHARED
from tests.simulators.ionos import Ionos
from tests.simulators.ionos import contract as ionos_gaps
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


@pytest.fixture(scope="session")
def ionos_contract(pytestconfig):
    document, store = SHARED / ionos_gaps.DOCUMENT, getattr(pytestconfig, "cache", None)
    return ionos_gaps.load(document, store) if document.exists() else None


@pytest.fixture
def ionos(monkeypatch, secrets_dir, ionos_contract):
    with Ionos().running() as simulator:
        for name, value in simulator.environment().items():
            monkeypatch.setenv(name, value)
        yield simulator
    if ionos_contract and (breaches := ionos_gaps.breaches(ionos_contract, simulator)):
        advice = "Mend these, or give the reason in tests/simulators/ionos/contract.py:"
        pytest.fail("\n".join([advice, *breaches]), pytrace=False)


@pytest.fixture
def yandex(monkeypatch, secrets_dir):
    from tests.simulators.yandex import Yandex  # only the tests that need gRPC load it

    with Yandex().running() as simulator:
        for name, value in simulator.environment().items():
            monkeypatch.setenv(name, value)
        yield simulator
    gc.collect()  # a channel must not be left for some later fork to close
