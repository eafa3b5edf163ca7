"""Asks a real API server and the engine for the value of the same expressions."""

import re

from reconciler.validation.cel.engine import CelError, Environment
from tests.rigs.apiserver import apiserver
from tests.rigs.programs import wait_until
from tests.validation.cel.expressions import KNOWN_DIFFERENCES, VALUES

GROUP = "admissionregistration.k8s.io/v1"
POLICIES = f"/apis/{GROUP}/validatingadmissionpolicies"
BINDINGS = f"/apis/{GROUP}/validatingadmissionpolicybindings"
BATCH = 15  # The server cuts the warnings of one request at 4,096 characters.
ENVIRONMENT = Environment([])


def printed(source):
    """Keep the source out of the call, where Kubernetes would relax its check of literals."""
    return f"[{source}].map(it, '%s'.format([[it]]))[0]"


def our_answer(source):
    try:
        return ENVIRONMENT.compile(printed(source)).text(ENVIRONMENT.activate({}))
    except CelError:
        return "error"


def validation(source):
    """Fail for one batch of requests, with the source's value as the message, or else `error`."""
    number = VALUES.index(source)
    elsewhere = f"object.metadata.name != '{number // BATCH}'"
    return {
        "expression": elsewhere,
        "message": f"{number}=error",
        "messageExpression": f"{elsewhere} ? '' : '{number}=' + {printed(source)}",
    }


def policy(sources):
    rule = {"apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}
    constraints = {"resourceRules": [rule | {"operations": ["CREATE"]}]}
    return {
        "metadata": {"name": "values"},
        "spec": {"matchConstraints": constraints, "validations": list(map(validation, sources))},
    }


def server_answers(client):
    refusal = client.post(POLICIES, params={"dryRun": "All"}, json=policy(VALUES))
    refused = {int(place) for place in re.findall(r"spec\.validations\[(\d+)\]", refusal.text)}
    compiling = [source for place, source in enumerate(VALUES) if place not in refused]
    client.post(POLICIES, json=policy(compiling)).raise_for_status()
    binding = {"policyName": "values", "validationActions": ["Warn"]}
    client.post(BINDINGS, json={"metadata": {"name": "values"}, "spec": binding}).raise_for_status()

    def warnings(batch=0):
        path = "/api/v1/namespaces/default/configmaps?dryRun=All"
        return client.post(path, json={"metadata": {"name": str(batch)}}).headers.get_list(
            "warning"
        )

    wait_until(warnings, "the policy to take effect")
    batches = map(warnings, range(len(VALUES) // BATCH + 1))
    texts = (re.sub(r"\\(.)", r"\1", warning) for batch in batches for warning in batch)
    found = (re.search(r': (\d+)=(.*)"$', text) for text in texts)
    return dict.fromkeys(VALUES, "error") | {VALUES[int(each[1])]: each[2] for each in found}


def test_expressions_have_the_value_that_a_real_server_gives(tmp_path):
    with apiserver(tmp_path) as client:
        theirs = server_answers(client)
    differing = {source for source in VALUES if our_answer(source) != theirs[source]}
    assert differing == KNOWN_DIFFERENCES
