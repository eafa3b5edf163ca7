"""Generates valid manifests to time."""

import random
from collections import defaultdict
from pathlib import Path

import yaml

from benchmarks.measure import git
from tests.machines import linode
from tests.reporting import on
from tests.resources import claim, entry, network, network_class, pool

POLICIES = Path(__file__).with_name("policies")
LAYOUTS = {"one a file": None, "five files": 5}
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


def _team(number, draw):
    """A hundred resources: a pool, its network, 48 claims and 50 Linode resources."""
    team, subnet = f"team-{number}", f"10.{number // 256}.{number % 256}"
    yield pool(entry(f"{subnet}.0/24", via=f"{subnet}.1"), namespace=team)
    yield network(namespace=team)
    for index, host in enumerate(draw.sample(range(100, 250), 48)):
        found = claim(f"host-{index}", f"{subnet}.{host}" if draw.random() < 0.2 else None, team)
        yield on(f"node-{number % 50}", found) if index < 10 else found
    for index in range(50):
        kind, spec = draw.choices((_machine, _firewall, _vpc), weights=(6, 2, 2))[0](draw)
        yield linode(kind, f"item-{number}-{index}", spec, team, labels={"owner": team})


def _spoilt(resource, draw):
    """Give a resource one mistake: against its schema, a policy or a reference."""
    spec = resource["spec"]
    mistakes = {
        "LinodeMachine": [{"region": "moon-1"}, {"privateIP": "perhaps"}, {"tipe": "large"}],
        "LinodeFirewall": [{"inboundPolicy": "ACCEPT"}, {"inboundPolicy": "DORP"}],
        "LinodeVPC": [{"region": "moon-1"}, {"subnets": "none"}],
        "IPAddress": [{"type": "Automatic"}, {"networkRef": {"kind": "Network", "name": "nett"}}],
    }
    return resource | {"spec": spec | draw.choice(mistakes.get(resource["kind"], [{"ttl": 1}]))}


def write_mixed(folder, count, seed, files=None, is_wrong=False):
    """One resource a file and a folder a team, unless the number of files is given."""
    draw, texts = random.Random(seed), defaultdict(list)
    resources = [each for number in range(count // 100) for each in _team(number, draw)]
    for index, resource in enumerate(resources):
        own = "{namespace}/{name}.yaml".format(**resource["metadata"])
        written = _spoilt(resource, draw) if is_wrong else resource
        text = yaml.dump(written, Dumper=yaml.CSafeDumper, sort_keys=False)
        texts[f"part-{index * files // count}.yaml" if files else own].append(text)
    texts["class.yaml"] = [yaml.safe_dump(network_class("2-4000"))]
    texts["policies.yaml"] = [(POLICIES / "policies.yaml").read_text()]
    for name, documents in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("---\n".join(documents))
    return folder


def commit_all(clone):
    git(clone, "init", "--initial-branch=main")
    git(clone, "config", "gc.auto", "0")
    git(clone, "add", ".")
    git(clone, "commit", "--message=Add the manifests")
    git(clone, "repack", "-ad")  # as a forge keeps it
    return clone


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
    return commit_all(clone)
