"""Generates valid Linode manifests: six machines to each two firewalls and two VPCs."""

import random

import yaml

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
    """One resource a file, a hundred files a folder."""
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
