"""The steps from the PCI functions that are to the functions that should be."""

from collections.abc import Iterator, Mapping
from typing import Any

from reconciler.drivers.node.host import Device, VfSettings
from reconciler.drivers.node.kernel.steps import Bind, DeviceStep, SetNumVfs, SetVf

_NO_MAC = "00:00:00:00:00:00"


def device_steps(devices: Mapping[str, Device], goals: Mapping[str, Device]) -> list[DeviceStep]:
    """VFs that are about to be replaced are left for the next round, which sees the new ones."""
    present = [(device, goals[address]) for address, device in devices.items() if address in goals]
    replaced = {
        device.address
        for device, goal in present
        if (device.num_vfs, device.driver) != (goal.num_vfs, goal.driver)
    }
    return [
        step
        for device, goal in present
        if device.parent not in replaced
        for step in _steps(device, goal, devices.get(device.parent or ""))
    ]


def _steps(device: Device, goal: Device, physical: Device | None) -> Iterator[DeviceStep]:
    address = device.address
    changes = _vf_changes(device.vf or VfSettings(), goal.vf or VfSettings())
    if changes.mac == _NO_MAC and device.has_own_mac:
        changes = changes._replace(mac=None)  # The card only repeats what the VF chose.
    # A VF's driver reads its MAC address when it starts, and may write it back when it stops.
    must_restart = bool(changes.mac and device.link)
    if must_restart:
        yield Bind(address, None)
    if changes != VfSettings() and physical and physical.link and device.vf_index is not None:
        yield SetVf(address, physical.link, device.vf_index, changes)
    must_bind = must_restart or device.driver != goal.driver
    must_recount = must_bind or device.num_vfs != goal.num_vfs
    if must_recount and device.num_vfs:
        yield SetNumVfs(address, 0)
    if must_bind:
        yield Bind(address, goal.driver)
    if must_recount and goal.num_vfs:
        yield SetNumVfs(address, goal.num_vfs)


def _vf_changes(now: VfSettings, goal: VfSettings) -> VfSettings:
    """A switch that the driver lacks counts as off."""
    changes: list[Any] = [
        None if wanted == (False if actual is None else actual) else wanted
        for actual, wanted in zip(now, goal, strict=True)
    ]
    return VfSettings(*changes)
