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


def _document_of(rules, pytestconfig):
    document, store = SHARED / rules.DOCUMENT, getattr(pytestconfig, "cache", None)
    return rules.load(document, store) if document.exists() else None


def _held_to(rules, document, cloud, monkeypatch):
    """Run a simulator, and then check all that it was asked and said against the API's document."""
    with cloud.running() as simulator:
        for name, value in simulator.environment().items():
            monkeypatch.setenv(name, value)
        yield simulator
    if document and (breaches := rules.breaches(document, simulator)):
        advice = f"Mend these, or give the reason in {rules.__name__.replace('.', '/')}.py:"
        pytest.fail("\n".join([advice, *breaches]), pytrace=False)


@pytest.fixture(scope="session")
def linode_contract(pytestconfig):
    return _document_of(contract, pytestconfig)


@pytest.fixture
def linode(monkeypatch, secrets_dir, linode_contract):
    yield from _held_to(contract, linode_contract, Linode(), monkeypatch)


@pytest.fixture(scope="session")
def ionos_contract(pytestconfig):
    return _document_of(ionos_gaps, pytestconfig)


@pytest.fixture
def ionos(monkeypatch, secrets_dir, ionos_contract):
    yield from _held_to(ionos_gaps, ionos_contract, Ionos(), monkeypatch)


@pytest.fixture
def yandex(monkeypatch, secrets_dir):
    from tests.simulators.yandex import Yandex  # only the tests that need gRPC load it

    with Yandex().running() as simulator:
        for name, value in simulator.environment().items():
            monkeypatch.setenv(name, value)
        yield simulator
    gc.collect()  # a channel must not be left for some later fork to close
