"""A QEMU machine with what the host's kernel may lack: VLANs, bonds, SR-IOV and an IOMMU.

It sees the host's files, and keeps what it writes in memory, except in one shared folder. Its two
igb NICs, eth0 and eth1, are wired to each other and to nothing else. It is always emulated:
inside another virtual machine, /dev/kvm may open and still boot nothing.
"""

import json
import os
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.rigs.netns import Namespaces, Shell
from tests.rigs.programs import program, running

_RIGS = Path(__file__).parents[2] / ".rigs"
_KERNEL = _RIGS / "kernel"
_BOOT_MODULES = ["virtio_pci", "virtio_console", "9pnet_virtio", "9p", "overlay"]

_INIT = """\
#!/busybox sh
set -e
export PATH=/:/usr/sbin:/usr/bin
busybox mkdir -p /host /memory /merged
for module in {modules}; do busybox insmod "$module"; done
share="busybox mount -t 9p -o trans=virtio,msize=512000"
$share,ro,cache=loose host /host
busybox mount -t tmpfs memory /memory
busybox mkdir /memory/upper /memory/work
busybox mount -t overlay -o lowerdir=/host,upperdir=/memory/upper,workdir=/memory/work root /merged
busybox mount -t proc proc /merged/proc
busybox mount -t sysfs sys /merged/sys
busybox mount -t devtmpfs dev /merged/dev
busybox mount -t tmpfs run /merged/run
$share,cache=mmap scratch "/merged{scratch}"
busybox mkdir -p /merged/usr/lib/modules
busybox mount -o bind "/merged{kernel}/lib/modules" /merged/usr/lib/modules
exec busybox switch_root /merged /bin/sh -ec '
modprobe -a 8021q veth bridge dummy igb igbvf vfio-pci
modprobe bonding max_bonds=0
ip link set lo up
exec "{python}" -IS "{guest}" <>$(echo /dev/vport*) >&0'
"""

# Emulation makes compiling slow, so the host does it for all that a command may import.
_IMPORT_EVERYTHING = """\
import contextlib, importlib, pkgutil, reconciler
for module in pkgutil.walk_packages(reconciler.__path__, "reconciler."):
    if not module.name.endswith("__main__"):
        with contextlib.suppress(ImportError):
            importlib.import_module(module.name)
"""


class VirtualMachine(Shell):
    def __init__(self, channel, console):
        self.namespaces = Namespaces(self)
        self._channel = channel
        self._console = console

    def execute(self, command, *, input="", env=None, cwd=None, timeout=180):
        request = {
            "args": command,
            "input": input,
            "env": _with_bytecode(env or os.environ),
            "cwd": cwd,
            "timeout": timeout,
        }
        print(json.dumps(request, default=str), file=self._channel, flush=True)
        answer = self._channel.readline()
        assert answer, f"the virtual machine stopped:\n{self._console.read_text()}"
        return subprocess.CompletedProcess(command, *json.loads(answer))


@contextmanager
def virtual_machine(scratch):
    """Yield a machine that shares `scratch` with the host, writable and at the same path."""
    image = next(_KERNEL.glob("boot/vmlinuz-*"), None)
    if image is None:
        pytest.skip("needs a kernel in .rigs/kernel; .ci/install-rigs unpacks it")
    release, console = image.name.removeprefix("vmlinuz-"), scratch / "console.log"
    ours, theirs = socket.socketpair()
    ours.settimeout(300)
    command = _qemu(image, _initial_ramdisk(release, scratch), scratch, theirs.fileno())
    compiling = [sys.executable, "-c", _IMPORT_EVERYTHING]
    subprocess.run(compiling, env=_with_bytecode(os.environ), capture_output=True)
    qemu = running(command, console, stdin=subprocess.DEVNULL, pass_fds=[theirs.fileno()])
    with qemu, ours, ours.makefile("rw") as channel:
        theirs.close()
        machine = VirtualMachine(channel, console)
        machine.run("true")
        yield machine


def _with_bytecode(environment):
    return {
        **environment,
        "PYTHONDONTWRITEBYTECODE": "",
        "PYTHONPYCACHEPREFIX": str(_RIGS / "bytecode"),
    }


def _initial_ramdisk(release, scratch):
    """Pack just enough to mount the host's files."""
    folder, ramdisk = scratch / "ramdisk", scratch / "ramdisk.cpio"
    folder.mkdir()
    busybox = shutil.copy(program("busybox"), folder)
    lookup = [program("modprobe"), "-d", _KERNEL, "-S", release, "--show-depends", "-a"]
    lines = Shell().run(*lookup, *_BOOT_MODULES).stdout.splitlines()
    modules = dict.fromkeys(Path(line.split()[1]) for line in lines if line.startswith("insmod"))
    for module in modules:
        shutil.copy(module, folder)
    init = _INIT.format(
        modules=" ".join(module.name for module in modules),
        scratch=scratch,
        kernel=_KERNEL,
        python=sys.executable,
        guest=Path(__file__).with_name("guest.py"),
    )
    (folder / "init").write_text(init)
    (folder / "init").chmod(0o755)
    names = "\n".join(os.listdir(folder))
    Shell().run(busybox, "cpio", "-o", "-H", "newc", "-F", ramdisk, input=names, cwd=folder)
    return ramdisk


def _qemu(image, ramdisk, scratch, channel):
    share = "local,security_model=none,multidevs=remap"
    options = [
        ("-accel", "tcg"),
        ("-machine", "q35,kernel-irqchip=split"),
        ("-cpu", "Nehalem"),
        ("-m", "1G"),
        ("-display", "none"),
        ("-serial", "stdio"),
        ("-nic", "none"),
        ("-kernel", image),
        ("-initrd", ramdisk),
        ("-append", "console=ttyS0 quiet panic=-1 mitigations=off intel_iommu=on"),
        ("-device", "intel-iommu,intremap=on"),
        ("-virtfs", f"{share},mount_tag=host,path=/,readonly=on"),
        ("-virtfs", f"{share},mount_tag=scratch,path={scratch}"),
        ("-chardev", f"socket,id=commands,fd={channel}"),
        ("-device", "virtio-serial"),
        ("-device", "virtserialport,chardev=commands"),
    ]
    for nic in (1, 2):
        options += [
            ("-device", f"pcie-root-port,id=port{nic},chassis={nic}"),
            ("-netdev", f"hubport,id=wire{nic},hubid=0"),
            ("-device", f"igb,bus=port{nic},netdev=wire{nic}"),
        ]
    words = [word for option in options for word in option]
    return [program("qemu-system-x86_64"), "-nodefaults", "-no-reboot", *words]
