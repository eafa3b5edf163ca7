"""Kubernetes' URLs, which follow Go's net/url."""

import re
from typing import NamedTuple
from urllib.parse import quote, unquote, unquote_plus, unquote_to_bytes

from reconciler.validation.cel.library import Function, Opaque, method
from reconciler.validation.schema.formats import FORMATS

_PARTS = re.compile(r"(?:([A-Za-z][^:]*):)?(?://([^/?#]*))?([^?#]*)(?:\?([^#]*))?(?:#(.*))?")
_ESCAPED_PATH = re.compile(r"[-\w.~!$&'()*+,;=:@\[\]%/]*", re.ASCII)
_BAD_ESCAPE = re.compile("%(?![0-9A-Fa-f]{2})")


class URL(NamedTuple):
    text: str
    scheme: str
    host: str
    path: str
    query: str

    def __str__(self) -> str:
        return self.text

    def port(self) -> str:
        found = re.search(r":([0-9]*)\Z", self.host)
        return found[1] if found else ""

    def hostname(self) -> str:
        name = self.host.removesuffix(f":{self.port()}")
        return name[1:-1] if name.startswith("[") and name.endswith("]") else name

    def parameters(self) -> dict[str, list[str]]:
        """Go leaves out the pairs that it cannot read."""
        found: dict[str, list[str]] = {}
        for pair in self.query.split("&"):
            if pair and ";" not in pair and not _BAD_ESCAPE.search(pair):
                name, _, value = pair.partition("=")
                found.setdefault(unquote_plus(name), []).append(unquote_plus(value))
        return found


def _is_url(text: str) -> bool:
    bracketed = re.match(r"[^/]+//(?:[^/]*@)?\[([^]%]*)", text)
    return FORMATS["uri"].test(text) and (not bracketed or FORMATS["ipv6"].test(bracketed[1]))


def _url(text: str) -> URL:
    parts = _PARTS.fullmatch(text)
    if not parts or not _is_url(text) or _BAD_ESCAPE.search(parts[5] or ""):
        raise ValueError(f"{text!r} is not an absolute URL or an absolute path")
    scheme, authority, path, query, _ = parts.groups("")
    if not scheme and text.startswith("///"):
        path = f"//{path}"
    if scheme and not path.startswith("/"):
        path = ""  # As in mailto:someone.
    if not _ESCAPED_PATH.fullmatch(path):
        escaped = quote(unquote_to_bytes(path), safe="$&+,/:;=@")
        text, path = text.replace(path, escaped, 1), escaped
    host = unquote(authority.rpartition("@")[2])
    return URL(scheme.lower() + text[len(scheme) :], scheme.lower(), host, path, query)


_URL = Opaque("kubernetes.URL", _url)

FUNCTIONS = (
    Function("url", (str,), _URL, _url),
    Function("isURL", (str,), bool, _is_url),
    method("getScheme", (_URL,), str, lambda url: url.scheme),
    method("getHost", (_URL,), str, lambda url: url.host),
    method("getHostname", (_URL,), str, URL.hostname),
    method("getPort", (_URL,), str, URL.port),
    method("getEscapedPath", (_URL,), str, lambda url: url.path),
    method("getQuery", (_URL,), dict[str, list[str]], URL.parameters),
)
