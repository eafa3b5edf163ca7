"""PCI functions, as sysfs reads and writes them.

The bus is never listed: it also holds the NICs of other namespaces, which are not ours to know.
"""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from reconciler.drivers.node.host import Device, Link
from reconciler.drivers.node.kernel.steps import DEFAULT_DRIVER, VFIO, KernelError

_BUS = Path("/sys/bus/pci")
_LINKS = Path("/sys/class/net")
_UDEV_QUEUE = Path("/run/udev/queue")
"""Exists while udev is at work, and may still rename a link."""
_SETTLE_SECONDS = 10


def hardware(link: Link) -> Path | None:
    """The device behind a link, on whichever bus."""
    folder = _LINKS / link.name
    with suppress(OSError):
        device = (folder / "device").resolve(strict=True)
        # A sysfs that was mounted in another namespace shows that one's links, names and all.
        if (_read(folder / "ifindex"), _read(folder / "address")) == (str(link.if_index), link.mac):
            return device
    return None


def has_own_mac(link: Link) -> bool:
    return _read(_LINKS / link.name / "addr_assign_type") != "0"


def address_of(device: Path) -> str | None:
    function = device.parent if _target(device / "subsystem") == "virtio" else device
    return function.name if _target(function / "subsystem") == "pci" else None


def read(address: str) -> Device | None:
    """What sysfs alone knows of a function, if it is there."""
    folder = _folder(address)
    if not folder.exists():
        return None
    has_sriov = (folder / "sriov_totalvfs").exists()
    return Device(
        address=address,
        vendor=_read(folder / "vendor").removeprefix("0x"),
        product=_read(folder / "device").removeprefix("0x"),
        driver=_target(folder / "driver"),
        link=None,
        permanent_mac=None,
        total_vfs=int(_read(folder / "sriov_totalvfs")) if has_sriov else 0,
        num_vfs=int(_read(folder / "sriov_numvfs")) if has_sriov else 0,
        parent=_target(folder / "physfn"),
    )


def virtual_functions(address: str) -> dict[int, str]:
    entries = _folder(address).glob("virtfn*")
    return {int(entry.name.removeprefix("virtfn")): entry.readlink().name for entry in entries}


def set_num_vfs(address: str, count: int) -> None:
    folder = _folder(address)
    for vf in virtual_functions(address).values():
        _refuse_if_open(vf)
    (folder / "sriov_numvfs").write_text(str(count))
    if _read(folder / "sriov_drivers_autoprobe") == "1":
        _settle(lambda: all(map(_has_link, virtual_functions(address).values())))


def bind(address: str, driver: str | None) -> None:
    """Unbinding comes first, so that whatever a kill leaves behind shows as a missing driver."""
    folder = _folder(address)
    is_named = driver not in (None, DEFAULT_DRIVER)
    if is_named and not (_BUS / "drivers" / str(driver)).exists():
        raise KernelError(f"the driver is not loaded; run `modprobe {driver}`, also at boot")
    _refuse_if_open(address)
    if _target(folder / "driver"):
        (folder / "driver/unbind").write_text(address)
    (folder / "driver_override").write_text(f"{driver if is_named else ''}\n")
    if driver is None:
        return
    (_BUS / "drivers_probe").write_text(address)
    if driver != VFIO:
        (folder / "driver_override").write_text("\n")
    if not _target(folder / "driver"):
        hint = "is the IOMMU on?" if driver == VFIO else "see the kernel's log"
        raise KernelError(f"the driver did not take it; {hint}")
    if driver != VFIO:
        _settle(lambda: _has_link(address))


def _refuse_if_open(address: str) -> None:
    """Unbinding would block for as long as the program keeps the function."""
    folder = _folder(address)
    if _target(folder / "driver") == VFIO and _read(folder / "enable") != "0":
        raise KernelError(f"a program has {address} open through VFIO; stop it first")


def _settle(is_done: Callable[[], bool]) -> None:
    """Links appear some time after the write that causes them, and get their names later still."""
    deadline = time.monotonic() + _SETTLE_SECONDS
    while (not is_done() or _UDEV_QUEUE.exists()) and time.monotonic() < deadline:
        time.sleep(0.05)


def _has_link(address: str) -> bool:
    folder = _folder(address)
    return any(folder.glob("net/*")) or any(folder.glob("virtio*/net/*"))


def _folder(address: str) -> Path:
    return _BUS / "devices" / address


def _read(path: Path) -> str:
    return path.read_text().strip()


def _target(path: Path) -> str | None:
    return path.readlink().name if path.is_symlink() else None
