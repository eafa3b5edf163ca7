from tests.resources import resource


def interface(name, node, type_):
    members = [{"labelSelector": {"matchLabels": {"for": name}}}]
    block = {f"{type_.lower()}Name": "up0", "memberNetworkInterfaces": members}
    spec = {"nodeName": node, "type": type_, type_.lower(): block}
    return resource("NodeNetworkInterface", name, None, spec)


def test_link_name_may_repeat_only_on_another_node(project):
    project.write(
        interface("a", "one", "Bond"),
        interface("b", "two", "Bond"),
        interface("c", "one", "Bridge"),
    )
    (finding,) = project.run("validate", "--format", "json").json["findings"]
    assert (finding["rule"], finding["resource"]["name"]) == ("conflict/link-name", "c")
