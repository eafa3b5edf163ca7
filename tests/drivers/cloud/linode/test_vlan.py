from tests.drivers.cloud.passes import unready


def resource(kind, name, namespace, spec, **metadata):
    head = {"apiVersion": "infrastructure.cluster.x-k8s.io/v1alpha2", "kind": kind}
    return {**head, "metadata": {"name": name, "namespace": namespace, **metadata}, "spec": spec}


def cluster(name, namespace, **annotations):
    spec = {"region": "us-ord", "network": {"useVlan": True, "loadBalancerType": "external"}}
    spec["controlPlaneEndpoint"] = {"host": "api.example.com", "port": 6443}
    annotations = {
        f"reconciler.gitops/{name.replace('_', '-')}": value for name, value in annotations.items()
    }
    return resource("LinodeCluster", name, namespace, spec, annotations=annotations)


def machine(name, of, namespace):
    spec = {"region": "us-ord", "type": "g6-standard-2"}
    return resource(
        "LinodeMachine", name, namespace, spec, labels={"cluster.x-k8s.io/cluster-name": of}
    )


def vlans(linode):
    interfaces = {
        each["label"]: each["_request"]["interfaces"][-1] for each in linode.table("instances")
    }
    return {name: (each["label"], each["ipam_address"]) for name, each in interfaces.items()}


def test_namesake_clusters_never_share_a_vlan_and_a_renamed_one_keeps_its_own(project, linode):
    theirs = (cluster("prod", "data"), machine("data-0", "prod", "data"))
    assert not unready(
        project.start(*theirs, cluster("prod", "web"), machine("web-0", "prod", "web"))
    )
    renamed = cluster("live", "web", renamed_from="prod")
    machines = [machine(name, "live", "web") for name in ("web-0", "web-1")]
    assert not unready(project.apply(*theirs, renamed, *machines))
    found = vlans(linode)
    assert found["data-0"][0] != found["web-0"][0] == found["web-1"][0]
    assert len(set(found.values())) == 3


def test_cluster_that_moves_in_names_its_vlan(project, linode):
    project.start(cluster("prod", "web", vlan_label="old"), machine("web-0", "prod", "web"))
    assert vlans(linode) == {"web-0": ("old", "10.0.0.1/11")}
