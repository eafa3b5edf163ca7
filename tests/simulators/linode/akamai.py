"""Akamai Edge DNS. Zones are in `akamai-zones` by name, `recordsets` by name and type."""

import hashlib
import hmac
from base64 import b64encode
from ipaddress import IPv6Address

from tests.simulators.linode.api import ApiError, route

CREDENTIALS = {
    "AKAMAI_HOST": "akab.invalid",
    "AKAMAI_CLIENT_TOKEN": "akab-client",
    "AKAMAI_CLIENT_SECRET": "secret-of-the-operator",
    "AKAMAI_ACCESS_TOKEN": "akab-access",
}

_ZONE = "/config-dns/v2/zones/{zone}"
_SET = _ZONE + "/names/{name}/types/{type}"


def _signed(key, text):
    return b64encode(hmac.digest(key.encode(), text.encode(), "sha256")).decode()


def _sets(call, zone):
    """Check the EdgeGrid signature, and that the zone exists."""
    request = call.request
    header, _, signature = request.headers.get("Authorization", "").partition("signature=")
    timestamp = header.partition("timestamp=")[2].partition(";")[0]
    digest = b64encode(hashlib.sha256(request.body).digest()).decode()
    content = digest if request.method == "POST" else ""
    covered = [request.method, "http", request.headers["Host"], request.target, "", content, header]
    key = _signed(CREDENTIALS["AKAMAI_CLIENT_SECRET"], timestamp)
    if signature != _signed(key, "\t".join(covered)):
        raise ApiError(401, "The signature does not match")
    call.table("akamai-zones")[zone]
    return call.table("recordsets")


def _stored(body):
    if not body["rdata"]:
        raise ApiError(400, "A record set needs a value")
    if body["type"] == "AAAA":
        return body | {"rdata": [IPv6Address(value).exploded for value in body["rdata"]]}
    return body


@route("GET", _ZONE + "/recordsets", service="akamai")
def list_sets(call, zone):
    search = call.request.query.get("search", "")
    sets = [each for each in _sets(call, zone) if each["name"].endswith(zone)]
    return {"recordsets": [each for each in sets if search in each["name"]]}


@route("POST", _SET, service="akamai")
def create_set(call, zone, name, type):
    if (name, type) in _sets(call, zone):
        raise ApiError(409, "The record set exists")
    return _sets(call, zone).add(_stored(call.json), id=(name, type))


@route("PUT", _SET, service="akamai")
def replace_set(call, zone, name, type):
    return _sets(call, zone).change((name, type), _stored(call.json))


@route("DELETE", _SET, service="akamai")
def delete_set(call, zone, name, type):
    _sets(call, zone).remove((name, type))
