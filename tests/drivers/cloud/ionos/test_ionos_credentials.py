"""Where credentials may come from."""

import json
import sys
from base64 import b64encode

import pytest

from tests.drivers.cloud.ionos_scenario import LOCATION, resource
from tests.drivers.cloud.passes import unready
from tests.simulators.ionos.api import PASSWORD, TOKEN, USER

DATACENTER = resource("Datacenter", "main", LOCATION, providerConfigRef={"name": "team"})


def provider_config(**credentials):
    return {
        "apiVersion": "ionoscloud.crossplane.io/v1alpha1",
        "kind": "ProviderConfig",
        "metadata": {"name": "team"},
        "spec": {"credentials": credentials},
    }


def stored(secrets_dir, credentials):
    folder = secrets_dir / "team" / "ionos"
    folder.mkdir(parents=True)
    (folder / "login").write_text(json.dumps(credentials))
    reference = {"namespace": "team", "name": "ionos", "key": "login"}
    return provider_config(source="Secret", secretRef=reference)


def test_a_secret_may_hold_a_user_and_a_base64_password(project, ionos, secrets_dir):
    login = {"user": USER, "password": b64encode(PASSWORD.encode()).decode()}
    assert unready(project.start(stored(secrets_dir, login), DATACENTER)) == {}
    assert {request.headers["Authorization"].split()[0] for request in ionos.requests} == {"Basic"}


def test_a_secret_cannot_choose_the_endpoint(project, ionos, secrets_dir):
    login = {"token": TOKEN, "host_url": ionos.urls["api"]}
    outcome = project.start(stored(secrets_dir, login), DATACENTER)
    assert "has a host_url" in outcome.stdout
    assert ionos.requests == []


@pytest.mark.parametrize("login", [["hidden"], {"token": "hidden\nword"}, {"user": "hidden"}])
def test_an_unusable_secret_is_neither_quoted_nor_replaced(project, ionos, secrets_dir, login):
    outcome = project.start(stored(secrets_dir, login), DATACENTER)
    assert (unready(outcome), ionos.requests) == ({"Datacenter/main": "Failed"}, [])
    assert "hidden" not in outcome.stdout


@pytest.mark.parametrize(
    "configs",
    [
        [provider_config(source="Environment", env={"name": "SOME_OTHER_VARIABLE"})],
        [provider_config(source="Filesystem", fs={"path": "login.json"})],
        [provider_config(source="InjectedIdentity")],
        [],
    ],
)
def test_credentials_that_the_operator_did_not_offer_are_refused(project, ionos, configs):
    outcome = project.start(*configs, DATACENTER)
    assert (unready(outcome), ionos.requests) == ({"Datacenter/main": "Refused"}, [])


def test_the_usual_variable_may_be_named(project, ionos):
    config = provider_config(source="Environment", env={"name": "IONOS_TOKEN"})
    assert unready(project.start(config, DATACENTER)) == {}


def test_without_the_sdk_validation_works_and_a_pass_says_what_to_install(
    project, ionos, monkeypatch
):
    monkeypatch.setitem(sys.modules, "ionoscloud", None)
    monkeypatch.delitem(sys.modules, "reconciler.drivers.cloud.ionos.transport", raising=False)

    outcome = project.start(resource("Datacenter", "main", LOCATION))

    assert "pip install '.[ionos]'" in outcome.stdout
    assert project.run("validate").code == 0
