from tests.drivers.cloud.passes import unready

DATACENTER = {
    "apiVersion": "compute.ionoscloud.crossplane.io/v1alpha1",
    "kind": "Datacenter",
    "metadata": {"name": "main"},
    "spec": {"forProvider": {"name": "main", "location": "de/fra"}},
}


def test_credentials_of_another_contract_make_nothing_again(project, ionos):
    assert project.start(DATACENTER).code == 0
    ionos.objects.clear()
    ionos.contract += 1
    assert unready(project.reconcile()) == {"Datacenter/main": "Failed"}
    assert ionos.rows("datacenters") == []
