"""`reconciler-ipam`: hands a container the address of its claim, from the agent's local copy."""

import json
import os
import sqlite3
import sys
from collections.abc import Callable

from reconciler.drivers.node.cni import local_copy
from reconciler.drivers.node.cni.local_copy import Attachment, LocalCopy, Offer
from reconciler.drivers.node.cni.protocol import VERSIONS, CniError, Code, Json, Request, decode
from reconciler.drivers.node.cni.sandbox import Sandbox

_VALID_ATTACHMENTS = "cni.dev/valid-attachments"


def main() -> int:
    if "CNI_COMMAND" not in os.environ and sys.stdin.isatty():
        print(f"A CNI IPAM plugin for versions {', '.join(VERSIONS)}.", file=sys.stderr)
        return 0
    version = VERSIONS[-1]
    try:
        data = sys.stdin.buffer.read()
        asks_for_version = os.environ.get("CNI_COMMAND") == "VERSION"
        config = {} if asks_for_version and not data.strip() else decode(data)
        version = config.get("cniVersion", version)
        if asks_for_version:
            print(json.dumps({"cniVersion": version, "supportedVersions": VERSIONS}))
        elif result := _answer(Request.of(os.environ, config)):
            print(json.dumps(result))
    except CniError as error:
        print(json.dumps({"cniVersion": version, "code": error.code, "msg": str(error)}))
        return 1
    return 0


def _answer(request: Request) -> Json | None:
    serve, code_without_copy = _COMMANDS[request.command]
    if not local_copy.exists(request.state_dir):
        if code_without_copy is None:
            return None
        message = f"{request.state_dir} holds no leases yet; is `reconciler agent` running?"
        raise CniError(code_without_copy, message)
    try:
        with local_copy.locked(request.state_dir) as copy:
            return serve(request, copy)
    except UnicodeEncodeError as error:
        raise CniError(Code.UNDECODABLE, f"{error.object!r} is not UTF-8") from None
    except (sqlite3.Error, OSError) as error:
        message = f"cannot use the leases in {request.state_dir}: {error}"
        raise CniError(Code.IO_FAILURE, message) from None


def _add(request: Request, copy: LocalCopy) -> Json:
    claim, sandbox = _claim(request), _sandbox(request)
    if earlier := copy.attachments(container=request.container, ifname=request.ifname):
        attachment = earlier[0]
        is_repeat = (attachment.claim, attachment.sandbox.inode) == (claim, sandbox.inode)
        if not (is_repeat and _is_on_network(attachment, request)):
            message = f"{_owner(attachment)} already has {attachment.ip} of {attachment.claim}"
            raise CniError(Code.FORBIDDEN, f"{message}; send DEL first")
    else:
        offer = _free_offer(claim, request.network, copy)
        attachment = Attachment(
            container=request.container,
            ifname=request.ifname,
            config=request.required(str, "name"),
            added_to=offer.network,
            claim=claim,
            network=offer.network,
            ip=offer.ip,
            prefix=offer.prefix,
            routes=offer.routes,
            sandbox=sandbox,
        )
        copy.attach(attachment)
    return request.result(_address(attachment), json.loads(attachment.routes))


def _delete(request: Request, copy: LocalCopy) -> None:
    if attachment := _attachment(request, copy):
        copy.detach(attachment)


def _check(request: Request, copy: LocalCopy) -> None:
    """An address that is being released passes: it is the container's until the container ends."""
    request.required(dict, "prevResult")
    attachment = _attachment(request, copy)
    if attachment is None:
        message = f"{request.ifname} of container {request.container} was given no address"
        raise CniError(Code.NOT_AS_ADDED, f"{message} on {request.network}")
    if _address(attachment) not in request.listed("address", "prevResult", "ips"):
        message = f"{_owner(attachment)} was given {_address(attachment)}, which prevResult lacks"
        raise CniError(Code.NOT_AS_ADDED, message)


def _collect_garbage(request: Request, copy: LocalCopy) -> None:
    if _VALID_ATTACHMENTS not in request.config:
        raise CniError(Code.INVALID_CONFIG, f"the configuration has no {_VALID_ATTACHMENTS}")
    containers = request.listed("containerID", _VALID_ATTACHMENTS)
    valid = set(zip(containers, request.listed("ifname", _VALID_ATTACHMENTS), strict=True))
    for attachment in copy.attachments(config=request.required(str, "name")):
        if (attachment.container, attachment.ifname) not in valid:
            copy.detach(attachment)


_COMMANDS: dict[str, tuple[Callable[[Request, LocalCopy], Json | None], Code | None]] = {
    "ADD": (_add, Code.TRY_AGAIN_LATER),
    "DEL": (_delete, None),
    "CHECK": (_check, Code.NOT_AS_ADDED),
    "GC": (_collect_garbage, None),
    "STATUS": (lambda request, copy: None, Code.NOT_AVAILABLE),
}
"""What serves each command, and how it fails when there is no local copy."""


def _claim(request: Request) -> str:
    """The pod's namespace is taken from CNI_ARGS alone, since a pod's author can write `args`."""
    namespace, pod = request.argument("K8S_POD_NAMESPACE"), request.argument("K8S_POD_NAME")
    claim = request.optional(str, "args", "cni", "claim") or request.argument("CLAIM")
    if not claim and namespace and pod:
        return f"{namespace}/{pod}"
    if not claim:
        message = "no claim is named; add CLAIM=NAMESPACE/NAME to CNI_ARGS, or set args.cni.claim"
        raise CniError(Code.INVALID_ENVIRONMENT, message)
    if namespace and not claim.startswith(f"{namespace}/"):
        message = f"a pod of namespace {namespace} may not use {_titled(claim)}"
        raise CniError(Code.FORBIDDEN, f"{message}; name a claim as {namespace}/NAME")
    return claim


def _sandbox(request: Request) -> Sandbox:
    path = request.environment["CNI_NETNS"]
    try:
        return Sandbox.at(os.path.abspath(path))
    except OSError as error:
        raise CniError(Code.INVALID_ENVIRONMENT, f"CNI_NETNS cannot be used: {error}") from None


def _free_offer(claim: str, network: str, copy: LocalCopy) -> Offer:
    offer = copy.offer(claim)
    if offer is None:
        reason = "is not in the state that this node last fetched"
    elif offer.network != network:
        message = f"{_titled(claim)} is on network {offer.network}, not on {network}"
        raise CniError(Code.FORBIDDEN, message)
    elif offer.refusal:
        reason = offer.refusal
    elif holder := copy.holder(network, offer.ip):
        reason = f"is in use: {_owner(holder)} has {offer.ip}"
    else:
        return offer
    raise CniError(Code.TRY_AGAIN_LATER, f"{_titled(claim)} {reason}")


def _attachment(request: Request, copy: LocalCopy) -> Attachment | None:
    """The network must match, or the DEL after a refused ADD would free another's address."""
    found = copy.attachments(container=request.container, ifname=request.ifname)
    return found[0] if found and _is_on_network(found[0], request) else None


def _is_on_network(attachment: Attachment, request: Request) -> bool:
    return request.network in (attachment.added_to, attachment.network)


def _address(attachment: Attachment) -> str:
    return f"{attachment.ip}/{attachment.prefix}"


def _owner(attachment: Attachment) -> str:
    return f"{attachment.ifname} of container {attachment.container}"


def _titled(claim: str) -> str:
    return f"IPAddress {claim}" if "/" in claim else f"ClusterIPAddress {claim}"
