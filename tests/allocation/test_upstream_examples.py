from tests.shared import shared


def test_the_deckhouse_examples_reconcile_once_their_mistake_is_mended(project):
    for name in ("sdn-admin.yaml", "sdn-project.yaml"):
        (project.clone / name).write_text(shared(f"upstream/deckhouse/examples/{name}").read_text())
    refusal = project.run("validate")
    assert refusal.code == 1
    assert "sdn-admin.yaml:25:7: error: spec.vlan.idPool[1] must be a string" in refusal.stdout
    assert 'Put it in quotes: "1200".' in refusal.stdout
    assert "1 error, 0 warnings" in refusal.stdout

    admin = project.clone / "sdn-admin.yaml"
    admin.write_text(admin.read_text().replace("- 1200", '- "1200"'))
    outcome = project.start()
    assert (outcome.code, outcome.rules) == (0, [])
    assert project.vlans() == {"my-network": 600, "my-cluster-network": 900}
    assert project.addresses() == {
        "app-net1-static": "192.168.10.50",
        "app-net1-auto": "192.168.10.51",
    }
    status = project.get("ipaddress", "app-net1-auto")[0]["status"]
    assert (status["phase"], status["network"]) == ("Allocated", "192.168.10.0/24")
    assert status["routes"] == [{"destination": "10.10.0.0/16", "via": "192.168.10.1"}]
