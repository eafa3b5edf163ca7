"""A small repository that changes at random. Things keep their identity when they are renamed."""

from dataclasses import dataclass, field
from ipaddress import ip_network

from tests import resources as make

SUBNETS = ("10.0.0.0/29", "10.0.1.0/30", "10.0.2.0/31")
ADDRESSES = [str(address) for subnet in SUBNETS for address in ip_network(subnet)]
VLAN_IDS = (5, 6, 7)
TTLS = (0, 600, 3600)


@dataclass(eq=False)
class Thing:
    name: str
    namespace: str | None = None
    is_present: bool = True
    former: str | None = None

    @property
    def order(self):
        return self.namespace or "", self.name


@dataclass(eq=False)
class Pool(Thing):
    ttl: int = 600
    entries: list = field(default_factory=lambda: [(SUBNETS[0], [], None)])
    """Each is a subnet, its ranges as pairs, and its gateway."""


@dataclass(eq=False)
class Network(Thing):
    pool: Pool = None
    vlan: int | None = None


@dataclass(eq=False)
class Claim(Thing):
    network: Network = None
    static: str | None = None
    takes: bool = False
    written: tuple | None = None
    """The network and address of a lease that is written for it."""


class World:
    def __init__(self, random):
        self.random, self.now, self.in_use = random, 0, set()
        self.pools = shared, other, own = Pool("shared"), Pool("other"), Pool("own", "a")
        self.networks = [
            Network("tagged", pool=shared, vlan=5),
            Network("untagged", pool=shared),
            Network("neighbour", pool=other, vlan=5),
            *(Network(f"auto{n}", "a", is_present=False, pool=own) for n in range(3)),
        ]
        self.claims = [Claim(f"c{n}", (None, "a", "b")[n % 3], is_present=False) for n in range(12)]
        for claim in self.claims:
            self._edit(claim)
        self.things = {thing.name: thing for thing in (*self.pools, *self.networks, *self.claims)}

    def step(self):
        """Change a few things, each at most once."""
        random = self.random
        self.now += random.choice((0, 1, 299, 300, 300, 600, 3000))
        self._pushed = {one.name for one in self.things.values() if self.is_declared(one)}
        changes = {
            Pool: (self._resize, self._resize, self._retime, self._rename),
            Network: (self._toggle, self._toggle, self._rename),
            Claim: (self._toggle, self._toggle, self._edit, self._pin, self._write, self._rename),
        }
        for thing in random.sample([*self.pools, *self.networks, *self.claims], 7):
            random.choice(changes[type(thing)])(thing)
        self.in_use = {(random.choice(self.networks[:3]), self._address()) for _ in range(4)}

    def _address(self):
        return self.random.choice(self.random.choice((ADDRESSES, ADDRESSES[1:4])))

    def _usable(self, claim):
        return [one for one in self.networks if one.namespace in (None, claim.namespace)]

    def _toggle(self, thing):
        thing.is_present = not thing.is_present or thing in self.networks[:3]

    def _rename(self, thing):
        """The annotation stays for ever. Only a name that was pushed can be a former one."""
        if thing.name in self._pushed:
            thing.former, thing.name = thing.name, f"{self.random.choice('acz')}{len(self.things)}x"
            self.things[thing.name] = thing

    def _edit(self, claim):
        claim.network = self.random.choice(self._usable(claim))
        self._pin(claim)

    def _pin(self, claim):
        claim.static = self.random.choice((None, self._address()))
        claim.takes = bool(claim.static and claim.namespace) and self.random.random() < 0.5

    def _write(self, claim):
        address = self._address()
        is_unique = all(not one.written or one.written[1] != address for one in self.claims)
        claim.written = (claim.network, address) if is_unique and not claim.written else None

    def _retime(self, pool):
        pool.ttl = self.random.choice(TTLS)

    def _resize(self, pool):
        random, pool.entries = self.random, []
        for subnet in random.sample(SUBNETS, random.randint(1, 3)):
            addresses = list(ip_network(subnet))
            ranges = [sorted(random.choices(addresses, k=2)) for _ in range(random.randint(0, 2))]
            gateway = random.choice((None, str(random.choice(list(ip_network(subnet).hosts())))))
            pool.entries.append((subnet, ranges, gateway))

    def is_declared(self, thing):
        return thing.is_present and (not isinstance(thing, Claim) or thing.network.is_present)

    def written(self):
        claims = [claim for claim in self.claims if claim.written and claim.written[0].is_present]
        return {claim: claim.written for claim in claims}

    def resources(self):
        declared = set(filter(self.is_declared, self.things.values()))
        return [
            make.network_class(*map(str, VLAN_IDS), labels={"nic": "tenants"}),
            *map(_pool, self.pools),
            *(_network(one, n) for n, one in enumerate(self.networks) if one in declared),
            *(_claim(claim) for claim in self.claims if claim in declared),
            *(_written(claim, *lease) for claim, lease in self.written().items()),
        ]


def _identity(thing):
    return {"name": thing.name, "namespace": thing.namespace, "renamed_from": thing.former}


def _kind(network):
    return "Network" if network.namespace else "ClusterNetwork"


def _pool(pool):
    entries = [
        make.entry(subnet, *(f"{first}-{last}" for first, last in ranges), via=gateway)
        for subnet, ranges, gateway in pool.entries
    ]
    return make.pool(*entries, ttl=f"{pool.ttl}s", **_identity(pool))


def _network(network, number):
    labels = {"nic": f"n{number}"}
    return make.network(
        pool=network.pool.name, vlan=network.vlan, labels=labels, **_identity(network)
    )


def _claim(claim):
    on, kind = claim.network.name, _kind(claim.network)
    return make.claim(ip=claim.static, on=on, kind=kind, take=claim.takes, **_identity(claim))


def _written(claim, network, address):
    lease = make.written_lease(address, claim.name, claim.namespace, network.name)
    lease["spec"]["networkRef"] |= {"kind": _kind(network), "namespace": network.namespace or ""}
    return lease
