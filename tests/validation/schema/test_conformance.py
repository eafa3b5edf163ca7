"""Verdicts recorded from a real API server, replayed against the CRDs that it had."""

import json
from functools import partial

import pytest
import yaml

from reconciler.core.finding import errors
from reconciler.core.resource import Document, Origin
from reconciler.validation.catalog import Catalog, Kind
from reconciler.validation.schema.kind import Version
from reconciler.validation.schema.structure import Schema
from tests.shared import shared

# The server words these itself; any other refusal comes from a CEL rule.
STRUCTURAL = (
    *("in body", "strict decoding error", "cannot be handled as", "Required value"),
    *("Unsupported value", "Duplicate value", "Too long", "Too many", "some validation rules"),
    *("regex used for validation", "must validate", "must not be empty", "may not contain"),
)


def kind_of(path):
    spec = yaml.load(path.read_bytes(), yaml.CSafeLoader)["spec"]
    versions = {
        version["name"]: Version(
            version["name"],
            partial(Schema, version["schema"]["openAPIV3Schema"]),
            "status" in version.get("subresources", {}),
        )
        for version in spec["versions"]
        if version["served"]
    }
    names = spec["names"]
    namespaced = spec["scope"] == "Namespaced"
    return Kind(spec["group"], names["kind"], names["plural"], namespaced, versions)


@pytest.fixture(scope="module")
def catalog():
    crds = [*shared("upstream").glob("*/crds/*.yaml"), shared("conformance/widget-crd.yaml")]
    return Catalog(map(kind_of, crds))


@pytest.fixture(scope="module")
def cases():
    return [json.loads(line) for line in shared("conformance/manifests.jsonl").open("rb")]


def refusals(catalog, case):
    resource, findings = catalog.identify(Document(case["object"], Origin("new.yaml")))
    if resource:
        findings += catalog.check(resource)
    return errors(findings)


def test_nothing_that_the_server_accepted_is_refused(catalog, cases):
    accepted = [case for case in cases if case["accepted"]]
    assert len(accepted) > 800
    assert [found for case in accepted for found in refusals(catalog, case)] == []


def test_everything_that_the_server_refused_without_cel_is_refused(catalog, cases):
    refused = [case for case in cases if any(w in case.get("message", "") for w in STRUCTURAL)]
    assert len(refused) > 600
    assert [case["message"] for case in refused if not refusals(catalog, case)] == []
