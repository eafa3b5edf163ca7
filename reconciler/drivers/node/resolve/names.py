"""Names for links and resources. Each depends only on what it names, so it survives a reboot."""

import base64
import hashlib
import re

from reconciler.drivers.node.resolve.blueprint import Network

_LINK_NAME_BYTES = 15
_LABEL_LENGTH = 63


def fingerprint(text: str, length: int) -> str:
    return base64.b32encode(hashlib.sha256(text.encode()).digest()[:10]).decode().lower()[:length]


def dns_label(text: str) -> str:
    """The text if Kubernetes takes it as a DNS label, or else one that stands for it alone."""
    plain = re.sub(r"[^a-z0-9]+", "-", text.lower()).strip("-")
    if plain == text and len(text) <= _LABEL_LENGTH:
        return text
    return f"{plain[: _LABEL_LENGTH - 9]}-{fingerprint(text, 8)}".lstrip("-")


def label_value(text: str) -> str:
    is_valid = re.fullmatch(r"[A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?", text, re.ASCII)
    return text if is_valid else dns_label(text)


def vlan_link(parent: str, vlan: int) -> str:
    name = f"{parent}.{vlan}"
    fits = len(name.encode()) <= _LINK_NAME_BYTES
    return name if fits else f"v{fingerprint(parent, 9)}.{vlan}"


def plain_bridge(network: Network) -> str:
    if network.vlan is None:
        return f"d8-ac-{fingerprint(network.key.name, 9)}"
    return f"d8-br-{network.vlan}"


def further_bridge(network: Network, parent: str) -> str:
    """For a parent that came when another had the plain name."""
    if network.vlan is None:
        return f"d8-ac-{fingerprint(f'{network.key.name}/{parent}', 9)}"
    return f"d8-br-{network.vlan}-{fingerprint(parent, 4)}"


def is_bridge_of_vlan(name: str | None, vlan: int | None) -> bool:
    return f"{name}-".startswith(f"d8-br-{vlan}-")
