"""From a LinodeMachine to its objects. Booting comes after all the others."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from reconciler.core.resource import Body, Resource
from reconciler.drivers.cloud.linode.accounts import account_of, referred
from reconciler.drivers.cloud.linode.machine import user_data
from reconciler.drivers.cloud.linode.machine.disks import ROOT
from reconciler.drivers.cloud.linode.machine.interfaces import (
    is_legacy,
    legacy_interfaces,
    linode_interfaces,
)
from reconciler.drivers.cloud.linode.machine.networks import networks_of
from reconciler.drivers.cloud.linode.machine.profile import PROFILE
from reconciler.drivers.cloud.linode.membership import CLUSTER_LABEL, cluster_of
from reconciler.drivers.cloud.objects import Desired, Output, Ref, given
from reconciler.drivers.cloud.provider import RefusedError, World
from reconciler.validation.cel.libraries.quantities import parse_quantity

_DEFAULT_IMAGE = "linode/ubuntu22.04"
_NANOS_IN_A_MEGABYTE = 10**15
_FOR_AN_IMAGE = {
    "image": "image",
    "rootPass": "root_pass",
    "authorizedKeys": "authorized_keys",
    "authorizedUsers": "authorized_users",
}


def expand(machine: Resource, world: World) -> Sequence[Desired]:
    spec = machine.body["spec"]
    instance = _instance(machine, world)
    disks = _disks(instance, spec)
    profile = _profile(instance, spec, disks)
    attachments = list(_attachments(instance, machine, profile.ref))
    boot = _part(
        instance,
        "boot",
        name=Output(instance.ref, "label"),
        fields={"state": "running"},
        initial={"profile": Output(profile.ref)},
        scope=Output(profile.ref, "addresses"),
        after=tuple(each.ref for each in attachments),
    )
    return [instance, *disks, profile, *attachments, boot]


def _instance(machine: Resource, world: World) -> Desired:
    spec, cluster = machine.body["spec"], cluster_of(machine, world)
    adopt, store = _adopted(spec), user_data.store_of(cluster)
    fields = given(
        {
            "label": None if adopt else machine.key.name,
            "region": spec["region"],
            "type": spec["type"],
            "group": spec.get("group"),
            "tags": sorted({*spec.get("tags", []), *([cluster.key.name] if cluster else [])}),
            "backups_enabled": spec.get("backupsEnabled") or None,
            "disk_encryption": spec.get("diskEncryption"),
            "interface_generation": None if is_legacy(spec) else "linode",
        }
    )
    if reference := spec.get("placementGroupRef"):
        group = referred(machine, reference, "LinodePlacementGroup")
        fields["placement_group"] = Output(Ref(group, "placement-group"))
    if store:
        fields[user_data.SPENT] = False
    initial = _network(machine, cluster, world)
    initial["options"] |= _contents(spec)
    initial["user_data"] = user_data.source_of(machine)
    labels = machine.labels
    initial["missing_cluster"] = None if cluster else labels.get(CLUSTER_LABEL)
    ref, account = Ref(machine.key, "instance"), account_of(machine, world)
    return Desired(ref, account, machine.key.name, fields, initial, scope=store, adopt=adopt)


def _adopted(spec: Body) -> str | None:
    ids = {str(spec["instanceID"])} if spec.get("instanceID") else set()
    if provider_id := spec.get("providerID"):
        if not (match := re.fullmatch("linode://([0-9]+)", provider_id)):
            raise RefusedError(f"providerID is {provider_id!r}. Write it as linode://12345")
        ids.add(match[1])
    if len(ids) > 1:
        raise RefusedError("providerID and instanceID name different instances. Remove one of them")
    return next(iter(ids), None)


def _contents(spec: Body) -> Body:
    """Return what the instance's first disks are made from."""
    named = [name for name in _FOR_AN_IMAGE if spec.get(name)]
    if spec.get("backupID"):
        if named:
            raise RefusedError(f"a backup is restored as it is. Remove {named[0]}, or backupID")
        return {"backup_id": spec["backupID"]}
    swap = {"swap_size": 0} if "sdb" in spec.get("dataDisks", {}) else {}
    return {"image": _DEFAULT_IMAGE, **swap, **{_FOR_AN_IMAGE[name]: spec[name] for name in named}}


def _network(machine: Resource, cluster: Resource | None, world: World) -> Body:
    """The firewall is named from the start, or the account's default would take its place."""
    spec, firewall = machine.body["spec"], _firewall(machine)
    networks = networks_of(machine, cluster, world)
    if is_legacy(spec):
        options = given({"private_ip": spec.get("privateIP", True), "firewall_id": firewall})
        return {"options": options, "interfaces": legacy_interfaces(spec, networks)}
    if spec.get("privateIP"):
        raise RefusedError("privateIP needs the older interfaces. Remove it, or use legacy_config")
    interfaces = [
        each if "vlan" in each else given({"firewall_id": firewall}) | each
        for each in linode_interfaces(spec, networks)
    ]
    return {
        "options": given({"network_helper": spec.get("networkHelper")}),
        "interfaces": interfaces,
    }


def _firewall(machine: Resource) -> str | Output | None:
    spec = machine.body["spec"]
    if reference := spec.get("firewallRef"):
        return Output(Ref(referred(machine, reference, "LinodeFirewall"), "firewall"))
    return str(spec["firewallID"]) if spec.get("firewallID") else None


def _attachments(instance: Desired, machine: Resource, profile: Ref) -> Iterator[Desired]:
    if is_legacy(machine.body["spec"]):
        protected = [("instance", "linode", Output(instance.ref), _firewall(machine))]
    else:
        protected = [
            (f"eth{at}", "interface", Output(profile, f"interface_{at}"), each.get("firewall_id"))
            for at, each in enumerate(instance.initial["interfaces"])
        ]
    for subject, entity, id_, firewall in protected:
        if firewall:
            is_ours = isinstance(firewall, Output)
            part = subject if is_ours else f"{subject} in {firewall}"
            scope = {"firewall": firewall if is_ours else str(firewall), "entity": entity}
            yield _part(instance, "firewall-device", part, name=id_, scope=scope)


def _disks(instance: Desired, spec: Body) -> list[Desired]:
    """An instance does one job at a time, and the root disk must make room for the others."""
    disks = [_data_disk(instance, *each) for each in sorted(spec.get("dataDisks", {}).items())]
    if len({disk.name for disk in disks}) < len(disks):
        raise RefusedError("two data disks have the same label. Give each its own")
    fields = {"spare_mb": sum(disk.fields["size_mb"] for disk in disks)}
    if root := spec.get("osDisk"):
        if root.get("filesystem", "ext4") != "ext4":
            raise RefusedError("the image decides the filesystem of osDisk. Remove the field")
        fields = given(
            {"size_mb": _megabytes(root), "label": root.get("label"), "disk_id": root.get("diskID")}
        )
    in_turn = [_part(instance, "root-disk", name=ROOT, fields=fields), *disks]
    return [in_turn[0], *(replace(disk, after=(last.ref,)) for last, disk in pairwise(in_turn))]


def _data_disk(instance: Desired, slot: str, disk: Body) -> Desired:
    label = disk.get("label") or slot
    fields = {
        "label": label,
        "size_mb": _megabytes(disk),
        "filesystem": disk.get("filesystem", "ext4"),
    }
    adopt = str(disk["diskID"]) if disk.get("diskID") else None
    return _part(instance, "disk", slot, name=label, fields=fields, adopt=adopt)


def _megabytes(disk: Body) -> int:
    try:
        return -(-parse_quantity(str(disk["size"])).nanos // _NANOS_IN_A_MEGABYTE)
    except ValueError as error:
        raise RefusedError(f"the size of a disk: {error}") from None


def _profile(instance: Desired, spec: Body, disks: list[Desired]) -> Desired:
    fields = given(
        {
            "kernel": spec.get("configuration", {}).get("kernel"),
            "network_helper": spec.get("networkHelper"),
            "devices": {disk.ref.part: Output(disk.ref) for disk in disks[1:]},
        }
    )
    after = tuple(disk.ref for disk in disks)
    return _part(instance, "profile", name=PROFILE, fields=fields, after=after)


def _part(instance: Desired, type_: str, part: str = "", **details: Any) -> Desired:
    ref = Ref(instance.ref.owner, type_, part)
    return Desired(ref, instance.account, parent=instance.ref, **details)
