"""Generates valid manifests to time."""

import random

import yaml

from benchmarks.measure import git
from tests.resources import claim, network, network_class, pool

REGIONS = ("us-ord", "de-fra-2", "jp-osa")


def _machine(draw):
    return "LinodeMachine", {
        "region": draw.choice(REGIONS),
        "type": f"g6-standard-{draw.choice((1, 2, 4, 8))}",
        "image": "linode/debian12",
        "privateIP": draw.random() < 0.5,
        "authorizedUsers": [f"deploy-{draw.randrange(50)}"],
        "tags": [f"tag-{number}" for number in draw.sample(range(1000), draw.randint(1, 4))],
    }


def _firewall(draw):
    rules = [
        {
            "action": "ACCEPT",
            "label": f"rule-{number}",
            "protocol": "TCP",
            "ports": str(draw.randrange(80, 9000)),
            "addresses": {"ipv4": [f"10.{draw.randrange(256)}.{draw.randrange(256)}.0/24"]},
        }
        for number in range(draw.randint(1, 2))
    ]
    return "LinodeFirewall", {"enabled": True, "inboundPolicy": "DROP", "inboundRules": rules}


def _vpc(draw):
    block = draw.randrange(256)
    subnets = [
        {"label": f"subnet-{number}", "ipv4": f"10.{block}.{number}.0/24"}
        for number in range(draw.randint(1, 3))
    ]
    return "LinodeVPC", {"region": draw.choice(REGIONS), "subnets": subnets}


def write_linode_files(folder, count, seed):
    """Six machines to two firewalls and two VPCs; one a file, a hundred files a folder."""
    draw = random.Random(seed)
    for number in range(count):
        kind, spec = draw.choices((_machine, _firewall, _vpc), weights=(6, 2, 2))[0](draw)
        team = f"team-{number // 100}"
        metadata = {"name": f"item-{number}", "namespace": team, "labels": {"owner": team}}
        head = {"apiVersion": "infrastructure.cluster.x-k8s.io/v1alpha2", "kind": kind}
        document = {**head, "metadata": metadata, "spec": spec}
        (folder / team).mkdir(parents=True, exist_ok=True)
        text = yaml.dump(document, Dumper=yaml.CSafeDumper, sort_keys=False)
        (folder / team / f"item-{number}.yaml").write_text(text)


def claims_repository(clone, claims, cidr, per_file):
    clone.mkdir()
    (clone / "network.yaml").write_text(
        yaml.safe_dump_all([network_class(), pool(cidr), network()])
    )
    template = "---\n" + yaml.safe_dump(claim("NAME"))
    for first in range(0, claims, per_file):
        file = clone / f"team-{first // 1000}" / f"claims-{first}.yaml"
        file.parent.mkdir(exist_ok=True)
        names = (f"claim-{number}" for number in range(first, first + per_file))
        file.write_text("".join(template.replace("NAME", name) for name in names))
    git(clone, "init", "--initial-branch=main")
    git(clone, "add", ".")
    git(clone, "-c", "gc.auto=0", "commit", "--message=Add claims")
    git(clone, "repack", "-ad")  # as a forge keeps it
    return clone
