"""As much of S3 as it takes to put, fetch and purge objects. Set one up with `storage.py`."""

import base64
import hashlib
import hmac
import re
from functools import reduce, wraps
from urllib.parse import quote
from xml.etree import ElementTree
from xml.sax.saxutils import escape

from tests.simulators.linode.api import route
from tests.simulators.server import Reply

PAGE_SIZE = 3
_AUTHORIZATION = re.compile(r"Credential=(\S+), SignedHeaders=(\S+), Signature=(\S+)")


def _xml(name, *children, **texts):
    fields = "".join(f"<{tag}>{escape(text)}</{tag}>" for tag, text in texts.items())
    return f"<{name}>{fields}{''.join(children)}</{name}>"


def _error(status, code):
    return Reply(status, _xml("Error", Code=code).encode())


def _signer(request, keys):
    """Return the key that signed the request, in its headers or in its URL."""
    query, headers = request.query, request.headers
    if match := _AUTHORIZATION.search(headers.get("Authorization", "")):
        credential, signed, signature = match.groups()
        date, payload = headers["X-Amz-Date"], hashlib.sha256(request.body).hexdigest()
    elif signature := query.pop("X-Amz-Signature", None):
        credential, signed = query["X-Amz-Credential"], query["X-Amz-SignedHeaders"]
        date, payload = query["X-Amz-Date"], "UNSIGNED-PAYLOAD"
    else:
        return None
    access, _, scope = credential.partition("/")
    canonical = [
        request.method,
        request.target.partition("?")[0],
        "&".join(f"{name}={quote(query[name], safe='')}" for name in sorted(query)),
        "".join(f"{name}:{headers[name]}\n" for name in signed.split(";")),
        signed,
        payload,
    ]
    digest = hashlib.sha256("\n".join(canonical).encode()).hexdigest()
    steps = [*scope.split("/"), f"AWS4-HMAC-SHA256\n{date}\n{scope}\n{digest}"]
    for key in keys.where(access_key=access):
        secret = f"AWS4{key['_secret']}".encode()
        expected = reduce(
            lambda mac, step: hmac.digest(mac, step.encode(), "sha256"), steps, secret
        )
        return key if expected.hex() == signature else None
    return None


def _in_bucket(function):
    @wraps(function)
    def authorized(call, label, *rest):
        for account in call.linode.accounts.values():
            for bucket in account.table("buckets").where(label=label):
                key = _signer(call.request, account.table("keys")) or {"bucket_access": []}
                is_allowed = any(
                    grant["bucket_name"] == label
                    and (grant["permissions"] == "read_write" or not call.request.is_write)
                    for grant in key["bucket_access"]
                )
                if not is_allowed:
                    return _error(403, "AccessDenied")
                return function(call.request, bucket, *rest)
        return _error(404, "NoSuchBucket")

    return authorized


@route("PUT", "/{label}/{name*}", service="s3")
@_in_bucket
def put_object(request, bucket, name):
    bucket["_objects"][name, "null"] = request.body
    return Reply()


@route("GET", "/{label}/{name*}", service="s3")
@_in_bucket
def get_object(request, bucket, name):
    data = bucket["_objects"].get((name, "null"))
    return _error(404, "NoSuchKey") if data is None else Reply(body=data)


@route("DELETE", "/{label}/{name*}", service="s3")
@_in_bucket
def delete_object(request, bucket, name):
    if "uploadId" in request.query:
        bucket["_uploads"].pop(request.query["uploadId"], None)
    else:
        bucket["_objects"].pop((name, "null"), None)
    return Reply(204)


@route("GET", "/{label}", service="s3")
@_in_bucket
def list_contents(request, bucket):
    if "uploads" in request.query:
        items = [_xml("Upload", Key=name, UploadId=id) for id, name in bucket["_uploads"].items()]
        return Reply(body=_xml("ListMultipartUploadsResult", *items[:PAGE_SIZE]).encode())
    items = [
        _xml("DeleteMarker" if data is None else "Version", Key=quote(name), VersionId=version)
        for (name, version), data in bucket["_objects"].items()
    ]
    return Reply(body=_xml("ListVersionsResult", *items[:PAGE_SIZE], EncodingType="url").encode())


@route("POST", "/{label}", service="s3")
@_in_bucket
def delete_objects(request, bucket):
    checksum = base64.b64encode(hashlib.md5(request.body).digest()).decode()
    if request.headers["Content-MD5"] != checksum:
        return _error(400, "InvalidDigest")
    for item in ElementTree.fromstring(request.body).iterfind("{*}Object"):
        bucket["_objects"].pop((item.findtext("{*}Key"), item.findtext("{*}VersionId")), None)
    return Reply(body=_xml("DeleteResult").encode())
