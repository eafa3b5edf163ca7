"""Datacenters, their LANs, and blocks of public addresses."""

from itertools import islice

from tests.simulators.ionos.rows import Kind, require

LOCATIONS = ("de/fra", "de/txl", "es/vit", "fr/par", "gb/lhr", "us/ewr", "us/las")
CPU_FAMILIES = ("INTEL_SKYLAKE", "INTEL_XEON")


class Datacenters(Kind):
    type = "datacenter"
    required = ("location",)
    mutable = ("name", "description", "secAuthProtection")
    page_sizes = (1000, 10_000)

    def defaults(self, cloud, parent, given):
        return {
            "name": "",
            "description": "",
            "version": 1,
            "secAuthProtection": False,
            "features": ["SSD"],
            "cpuArchitecture": [{"cpuFamily": family} for family in CPU_FAMILIES],
        }

    def check(self, cloud, row, before):
        require(row.properties["location"] in LOCATIONS, "The location does not exist")

    def check_deletion(self, cloud, row):
        require(not cloud.rows("nodepools", datacenterId=row.id), "A node pool uses the datacenter")


class Lans(Kind):
    type = "lan"
    parent = "datacenters"
    mutable = ("name", "public", "pcc", "ipFailover", "ipv6CidrBlock")
    page_sizes = (1000, 10_000)

    def defaults(self, cloud, parent, given):
        return {"name": "", "public": False, "ipFailover": []}

    def check(self, cloud, row, before):
        lan = row.properties
        require(not (lan["public"] and lan.get("pcc")), "A public LAN cannot be cross-connected")
        if lan.get("ipv6CidrBlock") == "AUTO":
            lan["ipv6CidrBlock"] = f"2001:db8:0:{row.id}::/64"

    def check_deletion(self, cloud, row):
        pools = cloud.rows("nodepools", datacenterId=row.parent.id)
        attached = {str(lan["id"]) for pool in pools for lan in pool.properties["lans"]}
        require(row.id not in attached, "A node pool uses the LAN")


class IpBlocks(Kind):
    type = "ipblock"
    required = ("location", "size")
    mutable = ("name",)
    page_sizes = (100, 1000)

    def defaults(self, cloud, parent, given):
        return {"name": "", "ips": [str(ip) for ip in islice(cloud.addresses, given["size"])]}

    def check(self, cloud, row, before):
        require(row.properties["location"] in LOCATIONS, "The location does not exist")
        require(row.properties["size"] > 0, "The size must be positive")

    def check_deletion(self, cloud, row):
        require(not self.derived(cloud, row)["ipConsumers"], "An address of the block is in use")

    def derived(self, cloud, row):
        used = {ip for pool in cloud.rows("nodepools") for ip in pool.properties["publicIps"]}
        used |= {cluster.properties.get("natGatewayIp") for cluster in cloud.rows("k8s")}
        return {"ipConsumers": [{"ip": ip} for ip in row.properties["ips"] if ip in used]}
