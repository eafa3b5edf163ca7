import pytest

from tests.drivers.cloud.linode_clusters import (
    apply_approved,
    cluster,
    complaint,
    endpoint,
    master,
    writes_of_a_pass,
)
from tests.drivers.cloud.passes import remove_everything, unready
from tests.machines import linode as resource
from tests.machines import machine
from tests.simulators.linode.instances import destroy

SUBNETS = [{"label": "first", "ipv4": "10.0.0.0/24"}, {"label": "second", "ipv4": "10.0.1.0/24"}]
VPC = resource("LinodeVPC", "net", {"region": "us-ord", "subnets": SUBNETS})
IN_VPC = {"vpcRef": {"name": "net"}}


def backends(linode):
    return sorted(node["address"] for node in linode.table("nodes"))


def private(linode, *ports):
    addresses = [each["ipv4"][1] for each in linode.table("instances")]
    return sorted(f"{address}:{port}" for address in addresses for port in ports)


def others_firewall(linode, label):
    return linode.table("firewalls").add({"label": label, "tags": []})["id"]


def test_every_port_leads_to_the_control_plane_and_to_no_worker(project, linode):
    outcome = project.start(
        cluster(additionalPorts=[{"port": 8132}]), master("cp-0"), machine("worker")
    )
    assert outcome.code == 0
    (address,) = (row["ipv4"][1] for row in linode.table("instances") if "cp-0" in row["label"])
    assert backends(linode) == [f"{address}:6443", f"{address}:8132"]
    host = linode.table("nodebalancers").one()["ipv4"]
    assert endpoint(project) == {"host": host, "port": 6443}
    assert project.run("get", "lc").stdout.split()[-4:-1] == [host, "6443", "Ready"]
    assert writes_of_a_pass(project, linode) == []


def test_ports_change_in_place_and_drift_is_repaired(project, linode):
    project.start(cluster(additionalPorts=[{"port": 8132}]), master("cp-0"))
    api = linode.table("nodebalancer-configs").one(port=6443)
    api["algorithm"] = "source"
    linode.table("nodes").one(config_id=api["id"])["mode"] = "reject"

    assert project.apply(cluster(apiserverLoadBalancerPort=443), master("cp-0")).code == 0
    assert linode.table("nodebalancer-configs").one(port=443, algorithm="roundrobin") is api
    assert backends(linode) == private(linode, 443)
    assert linode.table("nodes").one()["mode"] == "accept"


def test_stale_backends_go_from_every_port_before_their_machine(project, linode):
    prod = cluster(additionalPorts=[{"port": 8132}])
    project.start(prod, master("cp-0"), master("cp-1"))
    assert apply_approved(project, prod, master("cp-1")).code == 0
    deleted = [each.path.split("/")[-2] for each in linode.writes if each.method == "DELETE"]
    assert deleted == ["nodes", "nodes", "instances"]
    assert backends(linode) == private(linode, 6443, 8132)


def test_a_stuck_machine_delays_only_its_own_backend(project, linode):
    outcome = project.start(cluster(), master("cp-0", spec={"type": "g6-none"}), master("cp-1"))
    assert unready(outcome) == {"LinodeMachine/cp-0": "Failed", "LinodeCluster/prod": "Waiting"}
    assert len(backends(linode)) == 1
    assert backends(linode) == private(linode, 6443)


def test_an_externally_deleted_instance_leaves_no_backend_behind(project, linode):
    project.start(cluster(), master("cp-0"))
    destroy(linode, linode.table("instances").one())
    linode.fail("POST .*/instances$", 400)
    project.reconcile()
    assert backends(linode) == []
    assert project.reconcile().code == 0
    assert backends(linode) == private(linode, 6443)


def test_same_named_clusters_do_not_collide(project, linode):
    assert project.start(cluster(namespace="one"), cluster(namespace="two")).code == 0
    hosts = [each["status"]["controlPlaneEndpoint"]["host"] for each in project.get("lc")]
    assert len(set(hosts)) == 2
    assert apply_approved(project, cluster(namespace="two")).code == 0
    assert linode.table("nodebalancers").one()["ipv4"] == hosts[1]


def test_removing_a_cluster_waits_for_approval_and_then_leaves_nothing(project, linode):
    project.start(cluster(), master("cp-0"), cluster("other"))
    assert unready(project.apply(cluster("other")))["LinodeCluster/prod"] == "NeedsApproval"
    assert backends(linode) == private(linode, 6443)
    remove_everything(project)
    assert project.reconcile().code == 0
    assert not [*linode.table("nodebalancers"), *linode.table("instances"), *linode.table("nodes")]


def test_renames_keep_the_balancer_and_its_backends(project, linode):
    project.start(cluster(), master("cp-0"))
    with linode.watching() as requests:
        outcome = project.apply(
            cluster("live", annotations={"renamed_from": "prod"}),
            master("first", of="live", renamed_from="cp-0"),
        )
    assert outcome.code == 0
    assert {request.method for request in requests} == {"GET", "PUT"}
    assert linode.table("nodebalancers").one()["label"].startswith("live-")
    assert linode.table("nodes").one()["label"].startswith("first-")


def test_the_firewall_is_attached_from_the_start_and_again_after_drift(project, linode):
    wall = resource("LinodeFirewall", "wall", {"enabled": True})
    assert (
        project.start(wall, cluster(spec={"nodeBalancerFirewallRef": {"name": "wall"}})).code == 0
    )
    balancer, ids = linode.table("nodebalancers").one(), [linode.table("firewalls").one()["id"]]
    assert balancer["_firewalls"] == ids
    assert "PUT" not in {request.method for request in linode.writes}
    balancer["_firewalls"] = []
    assert project.reconcile().code == 0
    assert balancer["_firewalls"] == ids


def test_a_firewall_by_id_can_be_changed_and_taken_away(project, linode):
    first, second = others_firewall(linode, "first"), others_firewall(linode, "second")
    project.start(cluster(nodeBalancerFirewallID=first))
    project.apply(cluster(nodeBalancerFirewallID=second))
    assert linode.table("nodebalancers").one()["_firewalls"] == [second]
    project.apply(cluster())
    assert linode.table("nodebalancers").one()["_firewalls"] == []


def test_vpc_backends_use_the_named_subnet_and_a_range_that_cannot_change(project, linode):
    def resources(block):
        network = {"enableVPCBackends": True, "nodeBalancerBackendIPv4Range": block}
        return VPC, cluster(spec=IN_VPC, subnetName="second", **network), master("cp-0")

    assert project.start(*resources("10.0.1.240/30")).code == 0
    (link,) = linode.table("nodebalancers").one()["_vpcs"]
    assert link["ipv4_range"] == "10.0.1.240/30"
    assert linode.table("nodes").one()["address"].startswith("10.0.1.")
    assert writes_of_a_pass(project, linode) == []
    assert "cannot become '10.0.1.244/30'" in complaint(project.apply(*resources("10.0.1.244/30")))


def test_a_vpc_by_id_lends_its_first_subnet(project, linode):
    vpc = linode.table("vpcs").add({"label": "theirs", "region": "us-ord"})["id"]
    subnets = [linode.table("subnets").add(each | {"_vpc": vpc}) for each in SUBNETS]
    assert project.start(cluster(spec={"vpcID": vpc}, enableVPCBackends=True)).code == 0
    assert linode.table("nodebalancers").one()["_vpcs"][0]["subnet_id"] == subnets[0]["id"]


def test_adoption_keeps_the_label_the_firewall_and_the_backends(project, linode):
    project.start(cluster(loadBalancerType="external"), master("cp-0"))
    wall = others_firewall(linode, "theirs")
    fields = {"label": "old", "region": "us-ord", "ipv4": "198.19.0.1", "tags": []}
    balancer = linode.table("nodebalancers").add(fields | {"_firewalls": [wall]})
    inside = {"nodebalancer_id": balancer["id"]}
    forwarding = {"protocol": "tcp", "algorithm": "roundrobin", "check": "none", **inside}
    api, extra = (
        linode.table("nodebalancer-configs").add(forwarding | {"port": port})["id"]
        for port in (6443, 8132)
    )
    node = {"label": "old", "address": private(linode, 6443)[0], "mode": "accept"}
    linode.table("nodes").add(node | inside | {"config_id": api})

    adopting = cluster(
        nodeBalancerID=balancer["id"],
        apiserverNodeBalancerConfigID=api,
        additionalPorts=[{"port": 8132, "nodeBalancerConfigID": extra}],
    )
    assert project.apply(adopting, master("cp-0")).code == 0
    assert linode.table("nodebalancers").one(label="old", _firewalls=[wall]) is balancer
    assert [each["id"] for each in linode.table("nodebalancer-configs")] == [api, extra]
    assert backends(linode) == private(linode, 6443, 8132)


def test_external_makes_nothing_and_shows_the_given_endpoint(project, linode):
    given = {"host": "api.example.com", "port": 443}
    outcome = project.start(
        cluster(spec={"controlPlaneEndpoint": given}, loadBalancerType="external")
    )
    assert (outcome.code, linode.requests) == (0, [])
    assert endpoint(project) == given
    assert project.get("lc")[0]["status"]["ready"] is True


DNS = {"loadBalancerType": "dns", "dnsRootDomain": "example.com"}
BACKENDS = {"spec": IN_VPC, "enableVPCBackends": True}


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"dnsTTLsec": 60}, "NodeBalancer has no use for dnsTTLsec"),
        (DNS | {"nodeBalancerID": 7}, "dns has no use for nodeBalancerID"),
        (DNS | {"dnsSubDomainOverride": "a/b"}, "'a/b.example.com' is not a DNS name"),
        (DNS | {"dnsTTLsec": -1}, "dnsTTLsec is -1"),
        ({"enableVPCBackends": True}, "needs vpcRef or vpcID"),
        ({"nodeBalancerBackendIPv4Range": "10.0.0.0/30"}, "needs enableVPCBackends"),
        ({"additionalPorts": [{"port": 80, "nodeBalancerConfigID": 7}]}, "needs nodeBalancerID"),
        ({"additionalPorts": [{"port": 6443}]}, "6443 is the API server's port"),
        (BACKENDS | {"subnetName": "third"}, "has no subnet third"),
        (BACKENDS | {"nodeBalancerBackendIPv4Range": "ten"}, "'ten' is not an IPv4 block"),
    ],
)
def test_a_field_that_cannot_take_effect_is_refused(project, linode, fields, reason):
    outcome = project.start(VPC, cluster(**fields))
    assert unready(outcome) == {"LinodeCluster/prod": "Refused"}
    assert reason in project.get("lc")[0]["status"]["failureMessage"]
    assert not linode.table("nodebalancers")
