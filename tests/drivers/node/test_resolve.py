import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reconciler.core.resource import NETWORK_GROUP, Document, Key, Origin
from reconciler.drivers.node.host import Device, Host, Link, VfSettings
from reconciler.drivers.node.resolve import Blueprint, Bridge, resolve
from reconciler.drivers.node.wanted import WantedDevice, WantedLink
from reconciler.validation.catalog import Catalog
from tests.resources import claim, network, network_class, pool, resource
from tests.rigs.apiserver import apiserver

CATALOG = Catalog.builtin()
NODE = {f"{NETWORK_GROUP}/node-name": "n"}
NICS = {f"{NETWORK_GROUP}/interface-type": "NIC"}
PFS = {f"{NETWORK_GROUP}/nic-pci-type": "PF"}
VFS = {f"{NETWORK_GROUP}/nic-pci-type": "VF"}
ETH0, ETH1, VF = "n-nic-020000000000", "n-nic-020000000001", "n-nic-0000-00-01.0"


def named(link):
    return {f"{NETWORK_GROUP}/interface-name": link}


def selectors(*labels):
    return [{"labelSelector": {"matchLabels": each}} for each in labels]


def annotated(body, **values):
    annotations = {f"reconciler.gitops/{k.replace('_', '-')}": str(v) for k, v in values.items()}
    return body | {"metadata": body["metadata"] | {"annotations": annotations}}


def interface(name, type, block, labels=None, node="n", **annotations):
    spec = {"nodeName": node, "type": type, type.lower(): block}
    body = resource("NodeNetworkInterface", name, None, spec)
    body["metadata"]["labels"] = labels or {"is": name}
    return annotated(body, **annotations)


def nic(name, settings=None, **rest):
    return interface(name, "NIC", settings or {}, **rest)


def bond(link, *members, name=None, type="Bond", **rest):
    block = {f"{type.lower()}Name": link, "memberNetworkInterfaces": selectors(*members)}
    return interface(name or link, type, block, **rest)


def bridge(link, *members, **rest):
    return bond(link, *members, type="Bridge", **rest)


def vlan(name, id, parent, **rest):
    block = {"id": id, "parentNetworkInterface": selectors(parent)[0]}
    return interface(name, "VLAN", block, **rest)


def net(id, parents, name="net"):
    return network(name, None, None, vlan=id, labels=parents)


def underlay(name="fast", vfs=None, grouped=True, cards=PFS):
    spec = {"memberNodeNetworkInterfaces": selectors(cards), "autoBonding": grouped}
    shared = {"shared": {"sriov": {"enabled": True, "numVFs": vfs}}}
    return resource(
        "UnderlayNetwork", name, None, spec | (shared if vfs else {"mode": "Dedicated"})
    )


def identified(body):
    found, findings = CATALOG.identify(Document(body, Origin("test.yaml")))
    assert findings + CATALOG.check(found) == []
    return found


def blueprint(*bodies, vlans=None):
    return Blueprint.of({each.key: each for each in map(identified, bodies)}, vlans or {})


def link(name, number=99, kind="NIC", **fields):
    mac = f"02:00:00:00:00:{number % 256:02x}"
    return Link(name, number + 1, kind, mac, mac, 1500, True, "up")._replace(**fields)


def machine(*links, devices=()):
    links = links or (link("eth0", 0), link("eth1", 1))
    return Host({each.name: each for each in links}, {each.address: each for each in devices})


def cards(count=2, total=8, vendor="8086"):
    links = [link(f"eth{n}", n, device=f"0000:{n:02x}:00.0") for n in range(count)]
    devices = [Device(e.device, vendor, "10c9", "igb", e.name, e.mac, total) for e in links]
    return machine(*links, devices=devices)


def applied(host, wanted):
    """What a kernel makes of one round of changes."""
    links, devices = {}, dict(host.devices)
    for name, old in host.links.items():
        is_ours_above = old.master and host.links[old.master].is_ours
        if name in wanted.frozen:
            links[name] = old
        elif not old.is_ours:
            links[name] = old._replace(master=None) if is_ours_above else old
    for name, want in wanted.links.items():
        if want.create:
            links[name] = link(name, kind=want.create, is_ours=True, bond_mode=want.bond_mode)
            links[name] = links[name]._replace(parent=want.parent, vlan=want.vlan)
        old = links[name]
        links[name] = old._replace(mtu=want.mtu or old.mtu, master=want.master or old.master)
        if want.master:
            links[name] = links[name]._replace(mac="02:ff:ff:ff:ff:ff")
    for address, want in wanted.devices.items():
        old = devices[address]
        for index in range(old.num_vfs, want.num_vfs or 0):
            at, name = f"{address[:8]}{index // 8 + 1:02x}.{index % 8}", f"{old.link}v{index}"
            links[name] = link(name, 100 + len(links), device=at)
            devices[at] = Device(at, old.vendor, "10ca", "igbvf", name, None, 0, 0, address, index)
            devices[address] = old._replace(num_vfs=index + 1)
        if want.binding == "VFIO-PCI":
            links.pop(old.link, None)
            devices[address] = old._replace(driver="vfio-pci", link=None)
    return Host(links, devices)


def converged(*bodies, host=None):
    host, plan = host or machine(), blueprint(*bodies)
    for _ in range(3):
        host = applied(host, resolve(plan, "n", host).wanted)
    return host


def resolved(*bodies, host=None):
    return resolve(blueprint(*bodies), "n", host or machine())


def settled(*bodies, host=None):
    return resolved(*bodies, host=converged(*bodies, host=host))


def documents(resolution):
    return {each["metadata"]["name"]: each for each in resolution.report["interfaces"]}


def reasons(resolution):
    """Of the interfaces that have a problem, which `problems` must list too."""
    last = {name: each["status"]["conditions"][-1] for name, each in documents(resolution).items()}
    failed = {name for name, each in last.items() if (each["type"], each["status"]) == FAILED}
    assert failed == {key.name for key, _ in resolution.problems if "Interface" in key.kind}
    return {name: last[name]["reason"] for name in failed}


FAILED = ("Configured", "False")
FOREIGN_BOND = machine(
    link("eth0", 0, master="bond0"), link("eth1", 1), link("bond0", 2, "Bond", bond_mode="802.3ad")
)


# Blueprints


def test_a_blueprint_ignores_pools_claims_and_ipam():
    vlans = {Key(NETWORK_GROUP, "Network", "web", "net"): 600}
    bare = blueprint(network_class(), network(pool=None), vlans=vlans)
    full = blueprint(network_class("600-900"), network(), pool(), claim("a"), vlans=vlans)
    assert bare.digest == full.digest != blueprint(network_class(), network()).digest


def test_the_digest_follows_only_what_concerns_this_node():
    own = net(5, named("eth0"))
    others = bond("bond0", NICS, node="other"), net(6, {"far": "away"}, "far"), underlay()
    assert resolved(own).digest == resolved(own, *others).digest == settled(own).digest
    assert resolved(own).digest != resolved(net(7, named("eth0"))).digest


def test_the_digest_covers_a_network_on_vfs_that_do_not_exist_yet():
    before = [resolved(underlay(vfs=1), net(id, VFS), host=cards()).digest for id in (5, 6)]
    assert before[1] != before[0] == settled(underlay(vfs=1), net(5, VFS), host=cards()).digest


# Discovery


def test_a_nic_has_its_labels_and_those_of_its_manifest():
    found = documents(resolved(nic(ETH0, labels={"group": "a"}), host=cards(1)))
    assert found[ETH0]["metadata"]["labels"] == NODE | NICS | PFS | named("eth0") | {
        f"{NETWORK_GROUP}/interface-mac-address": "020000000000",
        f"{NETWORK_GROUP}/nic-pci-bus-info": "0000-00-00.0",
        "group": "a",
    }


def test_names_outlive_bonding_repeated_macs_and_vfio():
    assert set(documents(settled(bond("bond0", NICS)))) == {ETH0, ETH1, "bond0"}
    twins = machine(link("a", 0, if_index=9), link("eth0", 0))
    assert documents(resolved(host=twins))[ETH0]["status"]["ifName"] == "eth0"
    assert len(documents(resolved(host=twins))) == 2
    bound = nic(VF, {"bindingMode": "VFIO-PCI", "vf": {"mac": "02:00:00:00:00:aa"}})
    found = documents(settled(underlay(vfs=1), bound, host=cards(1)))
    assert set(found) == {ETH0, VF}
    assert found[VF]["status"]["nic"]["pci"]["driver"] == "vfio-pci"


def test_a_foreign_bond_takes_labels_and_an_mtu_and_can_be_a_parent():
    overlay = bond("bond0", NICS, name="n-bond-bond0", labels={"a": "b"}, mtu=9000)
    result = resolved(overlay, net(5, {"a": "b"}), host=FOREIGN_BOND)
    assert result.problems == []
    assert set(result.wanted.links) == {"bond0", "bond0.5", "d8-br-5"}
    assert result.wanted.links["bond0"] == WantedLink("bond0", mtu=9000)


# Interfaces


def test_interfaces_stack_in_any_order():
    result = resolved(
        bridge("a", named("z.7")),
        vlan("m", 7, {"is": "z"}),
        bond("z", NICS, mtu=9000, bond_mode="802.3ad"),
    )
    assert result.problems == []
    assert list(result.wanted.links.values()) == [
        WantedLink("a", "Bridge", mtu=9000),
        WantedLink("eth0", mtu=9000, master="z"),
        WantedLink("eth1", mtu=9000, master="z"),
        WantedLink("z", "Bond", bond_mode="802.3ad", mtu=9000),
        WantedLink("z.7", "VLAN", "z", 7, mtu=9000, master="a"),
    ]


@pytest.mark.parametrize(
    ("bodies", "expected"),
    [
        ([nic("gone")], {"gone": "NotFound"}),
        ([bond("b", {"no": "match"})], {"b": "NoMatch"}),
        ([bond("b", named("eth0"))], {"b": "AlreadyClaimed"}),
        ([bond("bond0", named("eth1"))], {"bond0": "NameTaken"}),
        ([vlan("v", 7, NICS)], {"v": "SeveralParents"}),
        ([vlan("v", 7, named("eth1"), mtu=9000)], {"v": "MTUConflict"}),
        ([vlan("v", 7, {"is": "w"}), vlan("w", 8, {"is": "v"})], {"v": "Cycle", "w": "Cycle"}),
        ([bond("b", named("eth1"), {"is": "v"}), vlan("v", 7, {"is": "b"})], {"b": "Cycle"}),
        ([nic(ETH1, {"vf": {"trust": False}})], {ETH1: "NotApplicable"}),
        ([nic(ETH1, {"bindingMode": "DPDK"})], {ETH1: "NotApplicable"}),
        ([nic(ETH1, {"pfNodeNetworkInterfaceName": "x"})], {ETH1: "NotApplicable"}),
    ],
)
def test_a_mistake_is_reported_and_stops_nothing_else(bodies, expected):
    result = settled(*bodies, net(5, named("bond0")), host=FOREIGN_BOND)
    assert reasons(result) == expected
    assert list(result.bridges.values()) == [Bridge("d8-br-5", 1500)]


@pytest.mark.parametrize(
    ("incumbent", "rival"),
    [
        (bond("z", named("eth0")), bond("a", named("eth0"))),
        (bond("b", named("eth0"), name="z"), bond("b", named("eth1"), name="a")),
        (bridge("z", named("eth0")), net(None, named("eth0"))),
        (net(None, named("eth0")), bond("a", named("eth0"))),
        (net(None, named("eth0")), net(None, named("eth0"), "a")),
        (net(5, named("eth0")), vlan("a", 5, named("eth0"))),
        (net(5, named("eth0")), bond("a", named("eth0"))),
        (vlan("z", 5, named("eth0")), net(5, named("eth0"))),
    ],
)
def test_the_incumbent_keeps_what_is_claimed_twice(incumbent, rival):
    result = resolved(incumbent, rival, host=converged(incumbent))
    assert result.wanted == resolved(incumbent).wanted
    assert [key for key, _ in result.problems] == [identified(rival).key]


def test_a_selector_that_goes_wrong_tears_nothing_down():
    working = bond("b", named("eth0")), vlan("v", 7, {"is": "b"})
    broken = resolved(bond("b", {"a": "b"}), vlan("v", 7, NODE), host=converged(*working))
    assert broken.wanted == resolved(*working).wanted
    assert reasons(broken) == {"b": "NoMatch", "v": "SeveralParents"}


def test_a_bond_whose_nic_vanished_stays_with_its_networks():
    bodies = bond("b", named("eth0")), net(5, named("b"))
    host = converged(*bodies)
    del host.links["eth0"]
    assert set(resolved(*bodies, host=host).wanted.links) == {"b", "b.5", "d8-br-5"}


# Networks


def test_a_network_is_ready_once_its_links_exist():
    bodies = nic(ETH0, mtu=9000), net(900, named("eth0")), net(1, {"far": "away"}, "far")
    assert resolved(*bodies).bridges == {}
    result = settled(*bodies)
    assert list(result.bridges.values()) == [Bridge("d8-br-900", 9000)]
    identity = {"kind": "ClusterNetwork", "namespace": "", "name": "net"}
    state = {"ready": True, "bridge": "d8-br-900", "message": ""}
    assert result.report["networks"] == [identity | state]


@pytest.mark.parametrize("id", [4094, None])
def test_each_parent_has_its_own_bridge_and_the_first_keeps_its_name(id):
    host = machine(link("enp129s0f0np0v0", 0), link("enp129s0f0np0v1", 1))
    first = net(id, named("enp129s0f0np0v1"))
    links = resolved(net(id, NODE), host=converged(first, host=host)).wanted.links
    assert links.items() > resolved(first, host=host).wanted.links.items()
    assert len({each.master for each in links.values() if each.master}) == 2
    assert max(map(len, links)) <= 15


def test_a_network_keeps_its_bridge_while_its_parent_is_away():
    bodies = nic(ETH0), net(5, {"is": ETH0})
    host = converged(*bodies)
    del host.links["eth0"], host.links["eth0.5"]
    result = resolved(*bodies, host=host)
    assert (list(result.wanted.links), result.bridges) == (["d8-br-5"], {})


def test_a_pause_freezes_links_even_when_the_resource_is_edited():
    host = converged(bond("b", named("eth0")), net(5, named("eth1")))
    for link_name, id, parent in ("b", 5, "eth1"), ("b", 5, "gone"), ("c", 6, "eth1"):
        paused = (
            bond(link_name, NICS, paused="true"),
            annotated(net(id, named(parent)), paused="true"),
        )
        wanted = resolved(*paused, host=host).wanted
        assert wanted.frozen == {"b", "eth0", "eth1.5", "d8-br-5"}
        assert set(wanted.links) <= {"eth1"}


def test_work_grows_linearly_with_networks():
    def calls(count):
        plan = blueprint(*(net(id, NICS, f"n{id}") for id in range(1, count + 1)))
        host = applied(machine(), resolve(plan, "n", machine()).wanted)
        events = []
        sys.setprofile(lambda *_: events.append(None))
        report = resolve(plan, "n", host).report
        sys.setprofile(None)
        assert sum(each["ready"] for each in report["networks"]) == count
        return len(events)

    assert calls(1000) < 10.5 * calls(100)


# SR-IOV


def test_vfs_are_bounded_by_the_hardware_and_that_is_said():
    result = resolved(nic(ETH0, {"pf": {"sriov": {"enabled": True, "numVFs": 9}}}), host=cards())
    assert [each.num_vfs for each in result.wanted.devices.values()] == [8]
    assert reasons(result) == {ETH0: "LimitedByHardware"}


@pytest.mark.parametrize(("vendor", "binding"), [("8086", "VFIO-PCI"), ("15b3", "NetDev")])
def test_a_vf_gets_its_settings_and_the_driver_that_suits_dpdk(vendor, binding):
    mac = "02:00:00:00:00:aa"
    vf = {"mac": mac, "vlan": 0, "spoofCheck": False, "trust": True, "linkState": "Enable"}
    manifest = nic(VF, {"bindingMode": "DPDK", "vf": vf | {"queryRSS": True, "mtu": 9000}})
    result = settled(underlay(vfs=1), manifest, host=cards(vendor=vendor))
    expected = VfSettings(mac, 0, False, True, "Enable", True)
    assert result.wanted.devices["0000:00:01.0"] == WantedDevice(
        "0000:00:01.0", None, binding, expected
    )
    if binding == "NetDev":
        assert result.wanted.links["eth0v0"].mtu == 9000
    else:
        assert reasons(result) == {VF: "NotApplicable"}


@pytest.mark.parametrize(
    ("vfs", "grouped", "sizes"),
    [(3, True, [2] * 3), (3, False, [1] * 6), (None, True, [2]), (None, False, [1, 1])],
)
def test_an_underlay_offers_its_functions_alone_or_grouped(vfs, grouped, sizes):
    report = settled(underlay(vfs=vfs, grouped=grouped), host=cards()).report
    [devices] = (each["spec"]["devices"] for each in report["resourceSlices"])
    assert [each["attributes"]["functions"]["int"] for each in devices] == sizes
    nics = {"supportedNICs": [ETH0, ETH1], "enabledNICs": [ETH0, ETH1] if vfs else []}
    assert report["underlayNetworks"] == [{"name": "fast", "ready": True, "message": "", **nics}]


def test_a_card_that_the_node_uses_is_not_dedicated():
    result = resolved(underlay(), net(5, PFS), host=cards(1))
    assert result.report["resourceSlices"] == []
    assert "the node itself uses" in result.report["underlayNetworks"][0]["message"]


def test_a_real_apiserver_accepts_the_slices(tmp_path):
    cases = [
        (underlay("many", 100, grouped=False), cards(total=128)),
        (underlay("wide", 2), cards(20)),
        (underlay("long." + "x" * 240), cards()),
        (underlay("plain", grouped=False, cards=NICS), machine()),
    ]
    slices = [s for body, host in cases for s in settled(body, host=host).report["resourceSlices"]]
    with apiserver(tmp_path) as client:
        path = "/apis/resource.k8s.io/v1/resourceslices?fieldValidation=Strict"
        answers = [client.post(path, json=each).json() for each in slices]
    assert len(slices) == 5
    assert [each.get("spec", each) for each in answers] == [each["spec"] for each in slices]


# Whatever is declared

LABELS = st.sampled_from(
    [NODE, NICS, *map(named, ["eth0", "eth1", "eth2", "eth0.1", "Their_0"])]
    + [{"is": name} for name in "abcd"]
)
NAMES, IDS = st.sampled_from("abcd"), st.integers(1, 2)
ANNOTATIONS = st.sampled_from([{}, {}, {}, {"mtu": 1400}, {"mtu": 9000}, {"paused": "true"}])
BODIES = st.one_of(
    st.builds(bond, NAMES, LABELS, LABELS),
    st.builds(bridge, NAMES, LABELS),
    st.builds(vlan, NAMES, IDS, LABELS),
    st.builds(net, st.none() | IDS, LABELS, NAMES),
    st.builds(nic, st.sampled_from([ETH0, ETH1, "gone"])),
)
BLUEPRINTS = st.lists(
    st.builds(lambda body, values: annotated(body, **values), BODIES, ANNOTATIONS), max_size=7
).map(lambda bodies: blueprint(*bodies))


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(BLUEPRINTS, BLUEPRINTS)
def test_resolving_is_a_fixed_point_from_any_earlier_state(earlier, plan):
    theirs = link("Their_0", 4, "Bridge"), link("eth3", 3, master="Their_0")
    host = machine(*(link(f"eth{n}", n) for n in range(3)), *theirs)
    host = applied(host, resolve(earlier, "n", host).wanted)
    before = resolve(plan, "n", host)
    after = resolve(Blueprint.from_json(plan.to_json()), "n", applied(host, before.wanted))
    assert after.wanted == before.wanted
    assert "eth3" not in before.wanted.links
    for document in after.report["interfaces"]:
        assert identified(document).key.name == document["metadata"]["name"]
