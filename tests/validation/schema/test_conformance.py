"""Verdicts recorded from a real API server, replayed from text to judgement."""

import json
from itertools import groupby

import pytest

from reconciler.core.finding import errors
from reconciler.judge import Context, judge
from reconciler.manifests.reader import Reader
from reconciler.manifests.sources import Contents
from reconciler.revision import Revision
from tests.shared import shared

CRDS = {
    "gateway-api": "upstream/gateway-api/crds/*.yaml",
    "widget": "conformance/widget-crd.yaml",
    "linode": None,
    "ionos": None,
}


def refusals(cases, crds):
    """Judge cases with distinct names as one repository, and return the findings of each."""

    def revision(side):
        files = {
            f"{number}.json": json.dumps(case[side]).encode()
            for number, case in enumerate(cases)
            if side in case
        }
        return Revision.load(Contents(files | crds), reader)

    reader = Reader()
    context = Context(now=0, old=revision("old").resources)
    findings = errors(judge(revision("object"), context).findings)
    findings = sorted((f for f in findings if f.stage in ("yaml", "schema")), key=file_of)
    by_file = {file: list(group) for file, group in groupby(findings, file_of)}
    assert not by_file.keys() & crds.keys()
    return [by_file.get(f"{number}.json", []) for number in range(len(cases))]


def file_of(finding):
    return finding.origin.file


@pytest.mark.parametrize("name", CRDS)
def test_every_recorded_case_gets_the_servers_verdict(name):
    lines = shared("conformance/manifests.jsonl").read_text().splitlines()
    cases = [case for case in map(json.loads, lines) if case["set"] == name]
    paths = shared(".").glob(CRDS[name]) if CRDS[name] else ()
    verdicts = refusals(cases, {path.name: path.read_bytes() for path in paths})
    differences = [
        (case["object"]["metadata"], case.get("message"), [found.message for found in findings])
        for case, findings in zip(cases, verdicts, strict=True)
        if case["accepted"] == bool(findings)
    ]
    assert len(cases) > 100
    assert differences == []
