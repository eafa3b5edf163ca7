"""A NodeBalancer's ports, and behind each of them a backend for each control-plane machine."""

from collections.abc import Iterator, Sequence

from reconciler.core.resource import Body, Key, Resource
from reconciler.drivers.cloud.linode.accounts import adopted
from reconciler.drivers.cloud.linode.client import Linode
from reconciler.drivers.cloud.linode.cluster.labels import label_of
from reconciler.drivers.cloud.linode.cluster.network import api_port, network_of
from reconciler.drivers.cloud.linode.membership import control_plane_of
from reconciler.drivers.cloud.objects import Desired, Found, Output, Ref, part_for
from reconciler.drivers.cloud.provider import ObjectType, Place, RefusedError, Request, World

_FORWARDING = {"protocol": "tcp", "algorithm": "roundrobin", "check": "connection"}


def expand(cluster: Resource, world: World, balancer: Desired) -> Iterator[Desired]:
    for part, port, adopt in _ports(cluster):
        config = Desired(
            Ref(cluster.key, Config.name, part),
            balancer.account,
            str(port),
            {"port": port, **_FORWARDING},
            parent=balancer.ref,
            adopt=adopted(adopt),
        )
        yield config
        for machine in control_plane_of(cluster, world):
            yield _backend(balancer, config, machine.key)


def _ports(cluster: Resource) -> Iterator[tuple[str, int, int | None]]:
    """The API's config is not known by its port, so that it stays when the port changes."""
    network, api = network_of(cluster), api_port(cluster)
    yield "api", api, network.get("apiserverNodeBalancerConfigID")
    for each in network.get("additionalPorts", []):
        if each["port"] == api:
            raise RefusedError(f"{api} is the API server's port. Remove it from additionalPorts")
        yield str(each["port"]), each["port"], each.get("nodeBalancerConfigID")


def _backend(balancer: Desired, config: Desired, machine: Key) -> Desired:
    instance, boot = Ref(machine, "instance"), Ref(machine, "boot")
    is_in_vpc = "vpc" in balancer.fields
    address = Output(boot, "vpc_ipv4") if is_in_vpc else Output(instance, "private_ipv4")
    label = label_of(machine)
    return Desired(
        Ref(config.ref.owner, Backend.name, part_for(machine, config.ref.part)),
        balancer.account,
        label,
        {"label": label, "address": address, "port": config.fields["port"], "mode": "accept"},
        {"subnet_id": Output(balancer.ref, "subnet_id")} if is_in_vpc else {},
        parent=config.ref,
        scope=Output(balancer.ref),
        after=(instance, boot),
    )


class Config(ObjectType[Linode]):
    name = "nodebalancer-config"
    goes_with_parent = True

    def list(self, client: Linode, place: Place) -> Sequence[Found]:
        return [_config(each) for each in client.all(_configs(place))]

    def create(self, client: Linode, request: Request) -> Found:
        return _config(client.create(_configs(request.place), request.fields))

    def update(self, client: Linode, found: Found, request: Request) -> Found:
        return _config(client.put(f"{_configs(request.place)}/{found.id}", request.fields))

    def delete(self, client: Linode, found: Found, place: Place) -> None:
        client.delete(f"{_configs(place)}/{found.id}")


class Backend(ObjectType[Linode]):
    name = "backend"
    goes_with_parent = True
    is_pointer = True

    def list(self, client: Linode, place: Place) -> Sequence[Found]:
        return [_node(each) for each in client.all(_nodes(place))]

    def create(self, client: Linode, request: Request) -> Found:
        """A config that was adopted may lead to the machine already. That backend comes with it."""
        body = _node_body(request)
        for node in client.all(_nodes(request.place)):
            if node["address"] == body["address"]:
                return self.update(client, _node(node), request)
        return _node(client.create(_nodes(request.place), body))

    def update(self, client: Linode, found: Found, request: Request) -> Found:
        return _node(client.put(f"{_nodes(request.place)}/{found.id}", _node_body(request)))

    def delete(self, client: Linode, found: Found, place: Place) -> None:
        client.delete(f"{_nodes(place)}/{found.id}")


def _configs(place: Place) -> str:
    assert place.parent is not None
    return f"/nodebalancers/{place.parent.id}/configs"


def _nodes(place: Place) -> str:
    assert place.parent is not None
    return f"/nodebalancers/{place.scope}/configs/{place.parent.id}/nodes"


def _config(body: Body) -> Found:
    fields = {name: body[name] for name in ("port", *_FORWARDING)}
    return Found(str(body["id"]), str(body["port"]), fields)


def _node(body: Body) -> Found:
    address, _, port = body["address"].rpartition(":")
    fields = {"label": body["label"], "address": address, "port": int(port), "mode": body["mode"]}
    return Found(str(body["id"]), body["label"], fields)


def _node_body(request: Request) -> Body:
    fields = request.fields
    address = f"{fields['address']}:{fields['port']}"
    return {"label": fields["label"], "address": address, "mode": fields["mode"], **request.initial}
