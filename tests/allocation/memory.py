"""Judges one revision after another without Git, keeping what a state branch would keep."""

import json

from reconciler.allocation.ledger import Ledger
from reconciler.judge import Context, judge
from reconciler.manifests.reader import Reader
from reconciler.manifests.sources import Contents
from reconciler.revision import Revision
from tests.project import START


def as_yaml(resources):
    return "\n---\n".join(map(json.dumps, resources)).encode()


def load(files):
    return Revision.load(Contents(files), Reader())


class Memory:
    def __init__(self, *resources):
        self.now, self.in_use = START, set()
        self.accepted, self.ledger = load({}), Ledger()
        if resources:
            assert self.apply(*resources) == []

    def judge(self, revision):
        accepted = self.accepted
        context = Context(self.now, accepted.resources, self.ledger, lambda: accepted, self.in_use)
        return judge(revision, context)

    def apply(self, *resources):
        """Accept a revision unless it is refused. Return the rules of its findings."""
        revision = load({"all.yaml": as_yaml(resources)})
        judgement = self.judge(revision)
        if not judgement.is_refused:
            self.accepted, self.ledger = revision, judgement.allocation.ledger
        self.findings = judgement.findings
        return sorted(finding.rule for finding in self.findings)

    def addresses(self):
        return {one.claim.name: one.ip for one in self.ledger.leases if one.orphaned is None}

    def orphans(self):
        return {one.ip: one.claim.name for one in self.ledger.leases if one.orphaned is not None}

    def vlans(self):
        return {key.name: id_ for key, id_ in self.ledger.vlan_ids().items()}

    def report_in_use(self):
        self.in_use = {(lease.network, lease.address) for lease in self.ledger.leases}
