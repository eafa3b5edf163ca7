"""The requests, results and errors of the CNI specification."""

import json
import re
from collections.abc import Mapping
from enum import IntEnum
from typing import Any, NamedTuple, TypeVar

Json = dict[str, Any]
Value = TypeVar("Value")

VERSIONS = ("0.3.0", "0.3.1", "0.4.0", "1.0.0", "1.1.0")
_SINCE = {"CHECK": "0.4.0", "GC": "1.1.0", "STATUS": "1.1.0"}
_VARIABLES = {
    "ADD": ("CNI_CONTAINERID", "CNI_NETNS", "CNI_IFNAME"),
    "CHECK": ("CNI_CONTAINERID", "CNI_NETNS", "CNI_IFNAME"),
    "DEL": ("CNI_CONTAINERID", "CNI_IFNAME"),
    "GC": (),
    "STATUS": (),
}
_FORMS = {
    "CNI_CONTAINERID": r"[A-Za-z0-9][A-Za-z0-9_.-]*",
    "CNI_NETNS": r".+",
    "CNI_IFNAME": r"[^/:\s]{1,15}",
}
_TYPES: dict[type, str] = {str: "a string", dict: "an object", list: "a list"}


class Code(IntEnum):
    """Those below 100 are the specification's."""

    INCOMPATIBLE_VERSION = 1
    INVALID_ENVIRONMENT = 4
    IO_FAILURE = 5
    UNDECODABLE = 6
    INVALID_CONFIG = 7
    TRY_AGAIN_LATER = 11
    NOT_AVAILABLE = 50
    FORBIDDEN = 100
    NOT_AS_ADDED = 101


class CniError(Exception):
    def __init__(self, code: Code, message: str) -> None:
        super().__init__(message)
        self.code = code


class Request(NamedTuple):
    command: str
    config: Json
    environment: Mapping[str, str]

    @classmethod
    def of(cls, environment: Mapping[str, str], config: Json) -> "Request":
        command = environment.get("CNI_COMMAND", "")
        _check_environment(command, environment)
        _check_version(command, config.get("cniVersion"))
        return cls(command, config, environment)

    @property
    def container(self) -> str:
        return self.environment["CNI_CONTAINERID"]

    @property
    def ifname(self) -> str:
        return self.environment["CNI_IFNAME"]

    @property
    def network(self) -> str:
        return self.required(str, "ipam", "network")

    @property
    def state_dir(self) -> str:
        return self.required(str, "ipam", "stateDir")

    def argument(self, name: str) -> str | None:
        """Read one of CNI_ARGS. The others are meant for other plugins."""
        pairs = (pair.partition("=") for pair in self.environment.get("CNI_ARGS", "").split(";"))
        return next((value for key, _, value in pairs if key == name), None)

    def optional(self, kind: type[Value], *path: str) -> Value | None:
        found: Any = self.config
        for step in path:
            found = found.get(step) if isinstance(found, dict) else None
        if found is None or isinstance(found, kind):
            return found
        message = f"{'.'.join(path)} must be {_TYPES[kind]}, not {json.dumps(found)}"
        raise CniError(Code.INVALID_CONFIG, message)

    def required(self, kind: type[Value], *path: str) -> Value:
        if (found := self.optional(kind, *path)) is None:
            raise CniError(Code.INVALID_CONFIG, f"the configuration has no {'.'.join(path)}")
        return found

    def listed(self, field: str, *path: str) -> list[str]:
        """Read one field of each object in a list."""
        items = self.optional(list, *path) or []
        if not all(isinstance(item, dict) and isinstance(item.get(field), str) for item in items):
            raise CniError(Code.INVALID_CONFIG, f"each item of {'.'.join(path)} needs {field}")
        return [item[field] for item in items]

    def result(self, address: str, routes: list[Json]) -> Json:
        version = self.config["cniVersion"]
        family = {"version": "4"} if version < "1.0.0" else {}
        return {"cniVersion": version, "ips": [family | {"address": address}], "routes": routes}


def decode(data: bytes) -> Json:
    try:
        config = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise CniError(Code.UNDECODABLE, f"the configuration is not JSON: {error}") from None
    if not isinstance(config, dict):
        raise CniError(Code.UNDECODABLE, "the configuration is not a JSON object")
    return config


def _check_environment(command: str, environment: Mapping[str, str]) -> None:
    if command not in _VARIABLES:
        message = f"CNI_COMMAND is {command!r}, not one of {', '.join(_VARIABLES)} or VERSION"
        raise CniError(Code.INVALID_ENVIRONMENT, message)
    values = {name: environment.get(name, "") for name in _VARIABLES[command]}
    invalid = [
        f"{name}={value!r}"
        for name, value in values.items()
        if not re.fullmatch(_FORMS[name], value)
    ]
    if invalid:
        raise CniError(Code.INVALID_ENVIRONMENT, f"missing or invalid: {', '.join(invalid)}")


def _check_version(command: str, version: object) -> None:
    supported = [known for known in VERSIONS if known >= _SINCE.get(command, "")]
    if version not in supported:
        message = f"cniVersion is {json.dumps(version)}, and {command} needs one of"
        raise CniError(Code.INCOMPATIBLE_VERSION, f"{message} {', '.join(supported)}")
