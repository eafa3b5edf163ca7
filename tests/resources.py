"""Network resources in few words. A namespace of None gives the cluster-wide kind."""


def resource(kind, name, namespace, spec, renamed_from=None):
    metadata = {"name": name} | ({"namespace": namespace} if namespace else {})
    if renamed_from:
        metadata["annotations"] = {"reconciler.gitops/renamed-from": renamed_from}
    spec = {field: value for field, value in spec.items() if value is not None}
    api_version = "network.deckhouse.io/v1alpha1"
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": spec}


def _scoped(kind, namespace):
    return kind if namespace else f"Cluster{kind}"


def _parents(labels):
    selector = {"labelSelector": {"matchLabels": labels or {"role": "uplink"}}}
    return {"parentNodeNetworkInterfaces": selector}


def entry(network, *ranges, via=None):
    routes = {"routes": [{"destination": "0.0.0.0/0", "via": via}]} if via else {}
    return {"network": network} | ({"ranges": list(ranges)} if ranges else {}) | routes


def pool(*entries, name="pool", namespace="web", ttl=None, **rest):
    """Each entry is a CIDR, or what `entry` returns."""
    entries = [entry(found) if isinstance(found, str) else found for found in entries]
    spec = {"leaseTTL": ttl, "pools": entries or [entry("10.0.0.0/24")]}
    return resource(_scoped("IPAddressPool", namespace), name, namespace, spec, **rest)


def network_class(*ids, name="tenants", labels=None, **rest):
    spec = {"vlan": {"idPool": list(ids or ["600-699"]), **_parents(labels)}}
    return resource("NetworkClass", name, None, spec, **rest)


def network(name="net", namespace="web", pool="pool", vlan=None, of="tenants", labels=None, **rest):
    """A ClusterNetwork without a VLAN is of type Access."""
    reference = {"kind": _scoped("IPAddressPool", namespace), "name": pool}
    spec = {"vlan": vlan and {"id": vlan}, "ipam": pool and {"ipAddressPoolRef": reference}}
    if namespace:
        spec |= {"networkClass": of}
    else:
        spec |= {"type": "VLAN" if vlan else "Access", **_parents(labels)}
    return resource(_scoped("Network", namespace), name, namespace, spec, **rest)


def claim(name, ip=None, namespace="web", on="net", kind=None, take=False, **rest):
    """`kind` is that of the network, when it is not of the claim's own scope."""
    static = ip and {"ip": ip} | ({"ignoreLeaseTTLOnAllocation": True} if take else {})
    reference = {"kind": kind or _scoped("Network", namespace), "name": on}
    spec = {"networkRef": reference, "type": "Static" if ip else "Auto", "static": static}
    return resource(_scoped("IPAddress", namespace), name, namespace, spec, **rest)


def written_lease(ip, holder, namespace="web", on="net", ttl=None):
    scope = {"namespace": namespace or ""}
    spec = {
        "ip": ip,
        "ipAddressRef": {"kind": _scoped("IPAddress", namespace), "name": holder, **scope},
        "networkRef": {"kind": _scoped("Network", namespace), "name": on, **scope},
        "ttl": ttl,
    }
    return resource("IPAddressLease", f"{holder}-{ip.replace('.', '-')}", None, spec)


BASE = (network_class(), pool(), network())
"""What a claim made with the defaults needs."""
