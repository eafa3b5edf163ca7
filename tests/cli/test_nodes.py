"""What `get` and `status` make of the nodes' reports."""

from tests.reporting import NET, interface, on, report
from tests.resources import BASE, claim, resource


def conditions(found):
    return {each["type"]: each["status"] for each in found["status"]["conditions"]}


def test_an_interface_has_its_discovered_and_its_written_labels(project):
    project.start(interface("n1-nic-a", "n1", role="uplink"), interface("n2-nic-a", "n2"))
    found = interface("n1-nic-a", "n1", speed="fast") | {"status": {"ifName": "eth7"}}
    report(project, "n1", interfaces=[found, interface("n2-nic-a", "n1", speed="fast")])
    header, row = project.run("get", "nni", "-l", "role=uplink,speed=fast").stdout.splitlines()
    assert dict(zip(header.split(), row.split(), strict=True))["IFNAME"] == "eth7"
    written = [each for each in project.get("nni") if each["spec"]["nodeName"] == "n2"]
    assert [each["metadata"]["labels"] for each in written] == [{}]


def test_a_network_counts_the_nodes_on_which_it_is_ready(project):
    project.start(*BASE)
    for node in ("n1", "n2"):
        report(project, node, networks=[NET | {"ready": True, "bridge": "br600"}])
    assert conditions(project.get("network")[0])["Ready"] == "True"
    report(project, "n3", networks=[NET | {"ready": False, "message": "no carrier"}])
    status = project.get("network")[0]["status"]
    assert (status["bridgeName"], status["conditions"][1]["message"]) == ("br600", "n3: no carrier")
    assert project.run("get", "network").stdout.split()[-1] == "2/3"


def test_an_underlay_adds_up_its_nodes_and_shows_their_slices(project):
    members = [{"labelSelector": {"matchLabels": {"role": "fast"}}}]
    spec = {"mode": "Dedicated", "memberNodeNetworkInterfaces": members}
    project.start(resource("UnderlayNetwork", "fast", None, spec))
    for node in ("n1", "n2"):
        underlay = {"name": "fast", "ready": True, "supportedNICs": [f"{node}-nic"]}
        devices = {"metadata": {"name": f"{node}-fast"}, "spec": {"nodeName": node}}
        report(project, node, underlayNetworks=[underlay], resourceSlices=[devices])
    (found,) = project.get("underlaynetwork")
    assert found["status"]["sriov"] == {"supportedNICs": ["n1-nic", "n2-nic"], "enabledNICs": []}
    assert conditions(found) == {"InterfacesAvailable": "True", "SRIOVConfigured": "True"}
    assert "n2-fast" in project.run("get", "resourceslices").stdout


def test_a_claim_is_attached_while_its_own_node_uses_the_address(project):
    project.start(*BASE, on("n1", claim("a")), on("n1", claim("b")), on("n2", claim("c")))
    report(project, "n1", "10.0.0.1", "10.0.0.3")
    claims = project.get("ipaddress")
    assert [conditions(found)["Attached"] for found in claims] == ["True", "False", "Unknown"]
    assert [found["status"]["nodeName"] for found in claims] == ["n1", "n1", "n2"]


def test_status_lists_the_nodes_that_need_attention(project):
    project.start(*BASE)
    report(project, "old")
    project.now += 1800
    for phase in ("Applied", "Paused", "Waiting", "Nonsense"):
        report(project, phase.lower(), phase=phase)
    assert project.run("status").code == 0
    report(project, "undone", phase="RolledBack")
    outcome = project.run("status", "--format", "json")
    phases = [found["phase"] for found in outcome.json["nodes"]["troubles"]]
    assert (outcome.code, phases) == (
        1,
        ["Unreadable", "Silent", "Paused", "RolledBack", "Waiting"],
    )


def test_text_from_a_report_cannot_forge_a_line_or_move_the_cursor(project):
    project.start(*BASE)
    report(project, "n1", phase="Paused", message="\x1b[2J\u202e\nAccepted: forged")
    for command in (["status"], ["get", "nodereports"]):
        lines = project.run(*command).stdout.splitlines()
        assert all(line.isprintable() for line in lines)
        assert ["n1" in line for line in lines if "forged" in line] == [True]
