"""Each field takes effect, or is refused with a reason."""

from tests.drivers.cloud.ionos_scenario import LOCATION, config, foundation, lan, pool, resource
from tests.drivers.cloud.passes import unready

WINDOW = {"dayOfTheWeek": "Monday", "time": "04:30:00"}
ROUTES = [{"network": "10.1.0.0/16", "gatewayIp": "10.0.0.1"}]


def is_converged(project, ionos):
    writes = len(ionos.writes)
    return unready(project.reconcile()) == {} and len(ionos.writes) == writes


def test_a_pools_options_are_set_and_then_cleared(project, ionos):
    others = [*foundation(), lan(), resource("IPBlock", "main", LOCATION | {"size": 5})]
    block = {"ipBlockIdRef": {"name": "main"}, "indexes": [4, 0, 1, 2]}
    full = pool(
        autoScaling={"minNodeCount": 1, "maxNodeCount": 3},
        maintenanceWindow=WINDOW,
        serverType="VCPU",
        labels={"tier": "web"},
        annotations={"note": "x"},
        lans=[config("lan") | {"routes": ROUTES}],
        publicIpsConfigs={"ipsBlockConfigs": [block]},
    )
    project.start(*others, full)

    made, ips = ionos.one("nodepools").properties, ionos.one("ipblocks").properties["ips"]
    assert made["publicIps"] == [ips[4], *ips[:3]]
    assert made["lans"] == [{"id": 1, "dhcp": False, "routes": ROUTES}]
    assert (made["labels"], made["annotations"]["note"]) == ({"tier": "web"}, "x")
    assert (made["serverType"], made["maintenanceWindow"]["time"]) == ("VCPU", "04:30:00Z")
    assert is_converged(project, ionos)

    assert unready(project.apply(*others, pool())) == {}
    bare = ionos.one("nodepools").properties
    assert (bare["labels"], bare["lans"], bare["publicIps"]) == ({}, [], [])
    assert list(bare["annotations"]) == ["reconciler.gitops/mark"]
    assert bare["autoScaling"]["maxNodeCount"] == 0


def test_a_block_that_is_named_by_id_is_only_read(project, ionos):
    theirs = ionos.add("/ipblocks", name="theirs", size=3, **LOCATION)
    whole = {"ipsBlockConfigs": [{"ipBlockId": theirs.id}]}
    beyond = {"ipsBlockConfigs": [{"ipBlockId": theirs.id, "indexes": [0, 1, 3]}]}

    project.start(*foundation(), pool(publicIpsConfigs=whole))
    assert ionos.one("nodepools").properties["publicIps"] == theirs.properties["ips"]
    assert (
        "index 3 is too high" in project.apply(*foundation(), pool(publicIpsConfigs=beyond)).stdout
    )
    assert project.apply(*foundation(), pool()).code == 0
    assert not [write for write in ionos.writes if "ipblocks" in write.path]


def test_a_private_cluster_gets_its_gateway_and_allow_list(project, ionos):
    gateway = {"ipBlockConfig": {"ipBlockIdRef": {"name": "main"}, "index": 1}}
    plain = {"nodeSubnet": "10.16.0.0/16", "s3Buckets": [{"name": "audit"}], "public": False}
    wanted = LOCATION | plain | {"natGatewayIpConfig": gateway, "apiSubnetAllowList": ["192.0.2.7"]}
    block = resource("IPBlock", "main", LOCATION | {"size": 2})
    project.start(block, resource("Cluster", "main", wanted))

    address = ionos.one("ipblocks").properties["ips"][1]
    cluster = ionos.one("k8s", natGatewayIp=address, apiSubnetAllowList=["192.0.2.7"], **plain)
    cluster.properties["apiSubnetAllowList"] = ["192.0.2.7/32"]
    assert is_converged(project, ionos)


def test_a_lans_ipv6_is_turned_on_and_off(project, ionos):
    datacenter = resource("Datacenter", "main", LOCATION)
    wanted = config("datacenter") | {"public": False, "ipv6Cidr": "AUTO"}
    project.start(datacenter, resource("Lan", "main", wanted))

    assert ionos.one("lans").properties["ipv6CidrBlock"].endswith("/64")
    assert is_converged(project, ionos)
    assert unready(project.apply(datacenter, lan())) == {}
    assert ionos.one("lans").properties["ipv6CidrBlock"] is None


def test_fields_that_cannot_take_effect_are_refused(project, ionos):
    pcc = {"pcc": {"PrivateCrossConnectIdRef": {"name": "link"}}, "public": False}
    outcome = project.start(
        *foundation(),
        resource("Lan", "linked", config("datacenter") | pcc),
        resource("Cluster", "public", {"nodeSubnet": "10.16.0.0/16"}),
        pool("marked", annotations={"reconciler.gitops/mark": "x"}),
        pool("numberless", lans=[{"lanConfig": {"lanId": "front"}}]),
    )
    refused = ["Lan/linked", "Cluster/public", "NodePool/marked", "NodePool/numberless"]
    assert unready(outcome) == dict.fromkeys(refused, "Refused")


def test_a_lower_minor_version_is_not_sent(project, ionos):
    project.start(*foundation("1.31.1"))
    writes = len(ionos.writes)
    assert "cannot go back to 1.30.5" in project.apply(*foundation("1.30.5")).stdout
    assert len(ionos.writes) == writes


def test_a_failed_state_is_a_failure(project, ionos):
    project.start(*foundation())
    ionos.one("k8s").state = "FAILED_UPDATING"
    assert unready(project.reconcile()) == {"Cluster/main": "Failed"}


def test_what_is_not_listed_while_its_request_runs_is_not_made_twice(project, ionos):
    project.start()
    project.write(resource("Datacenter", "main", LOCATION))
    project.push()
    ionos.polls = float("inf")
    project.reconcile("--cloud-wait=0s")
    ionos.objects.clear()

    assert unready(project.reconcile("--cloud-wait=0s")) == {"Datacenter/main": "InProgress"}
    assert len(ionos.writes) == 1
