"""Linode's S3 endpoints, for what its API cannot do: the objects in a bucket."""

import base64
import hashlib
import os
import re
from collections.abc import Callable
from functools import partial
from typing import Any

from reconciler.core.resource import Body
from reconciler.drivers.cloud.calls import (
    TIMEOUT,
    Caller,
    CloudError,
    ThrottledError,
    UncertainError,
    missing_extra,
)

_HOST = re.compile(r"(?:https://)?((?:[a-z0-9-]+\.)+linodeobjects\.com)/?")
_AWS_SETTINGS = ("profile", "config_file", "credentials_file", "csm_enabled")


class S3:
    def __init__(self, endpoint: str, access: str, secret: str, caller: Caller) -> None:
        """`endpoint` is a region's host, with no bucket in it, or its URL."""
        if not re.fullmatch("[!-~]+", access):  # the HTTP library's complaint would quote it
            raise CloudError("the S3 access key must be one word of ASCII")
        self._client, self._caller = _client(_url(endpoint), access, secret), caller

    def put(self, bucket: str, key: str, data: bytes) -> None:
        self._caller.write(self._request("put_object", Bucket=bucket, Key=key, Body=data))

    def delete(self, bucket: str, key: str) -> None:
        self._caller.write(self._request("delete_object", Bucket=bucket, Key=key))

    def presigned_url(self, bucket: str, key: str, seconds: int) -> str:
        """Whoever has it can read the object, so it is a secret."""
        sign = self._request(
            "generate_presigned_url",
            ClientMethod="get_object",
            Params={"Bucket": bucket, "Key": key},
            ExpiresIn=seconds,
        )
        return str(sign())

    def purge(self, bucket: str) -> None:
        """Delete every version of every object, and every unfinished upload."""
        while versions := self._page(bucket, "list_object_versions", "Versions", "DeleteMarkers"):
            batch = [{"Key": each["Key"], "VersionId": each["VersionId"]} for each in versions]
            delete = self._request("delete_objects", Bucket=bucket, Delete={"Objects": batch})
            if errors := self._caller.write(delete).get("Errors"):
                raise CloudError(f"S3 keeps objects in {bucket}: {errors[0].get('Code')}")
        while uploads := self._page(bucket, "list_multipart_uploads", "Uploads"):
            for upload in uploads:
                names = {"Bucket": bucket, "Key": upload["Key"], "UploadId": upload["UploadId"]}
                self._caller.write(self._request("abort_multipart_upload", **names))

    def _page(self, bucket: str, operation: str, *sections: str) -> list[Body]:
        reply = self._caller.read(self._request(operation, Bucket=bucket))
        return [item for section in sections for item in reply.get(section, ())]

    def _request(self, operation: str, **arguments: object) -> Callable[[], Any]:
        return partial(_send, getattr(self._client, operation), operation, arguments)


def _send(method: Callable[..., Any], operation: str, arguments: Body) -> Any:
    """Only codes are reported: S3's messages quote keys and signatures."""
    from botocore import exceptions, parsers

    try:
        return method(**arguments)
    except exceptions.ClientError as error:
        reply, code = error.response["ResponseMetadata"], error.response["Error"].get("Code")
        message = f"S3 answered {operation} with {reply['HTTPStatusCode']} {code}"
        if reply["HTTPStatusCode"] == 429 or code == "SlowDown":
            raise ThrottledError(message, reply["HTTPHeaders"].get("retry-after")) from None
        raise (UncertainError if reply["HTTPStatusCode"] >= 500 else CloudError)(message) from None
    except exceptions.ParamValidationError:
        raise CloudError(f"S3 cannot {operation}: the bucket's name is not valid") from None
    except (exceptions.BotoCoreError, parsers.ResponseParserError) as error:
        raise UncertainError(f"S3 did not answer {operation}: {type(error).__name__}") from None


def _url(endpoint: str) -> str:
    """An endpoint may come from a Secret, whose writer must not choose whom we call."""
    if url := os.environ.get("RECONCILER_LINODE_S3_URL"):
        return url
    if host := _HOST.fullmatch(endpoint):
        return f"https://{host[1]}"
    raise CloudError("the S3 endpoint must be a host under linodeobjects.com, reached by HTTPS")


def _client(url: str, access: str, secret: str) -> Any:
    """With all of this spelt out, botocore reads no AWS profile and asks no metadata service."""
    try:
        from botocore.config import Config
        from botocore.session import Session
    except ModuleNotFoundError:
        raise missing_extra("linode", "botocore") from None
    session = Session(dict.fromkeys(_AWS_SETTINGS, (None, None, None, None)))
    session.set_credentials(access, secret)
    session.register("before-sign.s3.DeleteObjects", _add_md5)
    config = Config(
        region_name="us-east-1",
        signature_version="s3v4",
        s3={"addressing_style": "path"},
        defaults_mode="legacy",
        retries={"total_max_attempts": 1},
        connect_timeout=TIMEOUT,
        read_timeout=TIMEOUT,
        request_checksum_calculation="when_required",
    )
    try:
        return session.create_client("s3", endpoint_url=url, config=config)
    except ValueError:
        raise CloudError("the S3 endpoint is not a URL. See RECONCILER_LINODE_S3_URL") from None


def _add_md5(request: Any, **_: object) -> None:
    """botocore sends a CRC in its place, which older S3 servers do not accept."""
    digest = hashlib.md5(request.body, usedforsecurity=False).digest()
    request.headers["Content-MD5"] = base64.b64encode(digest).decode()
