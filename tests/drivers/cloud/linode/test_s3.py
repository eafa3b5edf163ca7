import httpx
import pytest

from reconciler.drivers.cloud.calls import Caller, CloudError
from reconciler.drivers.cloud.linode.s3 import S3
from tests.simulators.linode.storage import add_bucket, add_key

HOST = "us-ord-1.linodeobjects.com"
CALLER = Caller(lambda: True, pause=0)


@pytest.fixture
def s3(linode):
    add_bucket(linode.table, "logs")
    key = add_key(linode.table, "key", [{"bucket_name": "logs", "permissions": "read_write"}])
    return S3(HOST, key["access_key"], key["_secret"], CALLER)


def test_an_object_can_be_fetched_by_its_url_until_it_is_deleted(s3):
    s3.put("logs", "a/b c", b"data")
    url = s3.presigned_url("logs", "a/b c", 60)
    assert httpx.get(url).content == b"data"
    s3.delete("logs", "a/b c")
    assert httpx.get(url).status_code == 404


def test_only_the_caller_repeats_a_request(s3, linode):
    linode.fail("DELETE", 500, times=100)
    with pytest.raises(CloudError, match="500"):
        s3.delete("logs", "a")
    assert len(linode.requests) == 5


def test_a_wrong_secret_is_reported_without_it(s3, linode):
    access = linode.table("keys").one()["access_key"]
    with pytest.raises(CloudError, match=r"^S3 answered put_object with 403 AccessDenied$"):
        S3(HOST, access, "hunter2", CALLER).put("logs", "a", b"")


def test_the_operators_aws_profile_is_not_used(linode, monkeypatch):
    monkeypatch.setenv("AWS_PROFILE", "absent")
    assert "Credential=mine" in S3(HOST, "mine", "secret", CALLER).presigned_url("logs", "a", 1)


@pytest.mark.parametrize(
    "endpoint",
    [f"http://{HOST}", f"{HOST}.invalid", f"https://{HOST}@a.invalid", f"a.invalid/{HOST}", ""],
)
def test_an_endpoint_must_be_linodes(monkeypatch, endpoint):
    monkeypatch.delenv("RECONCILER_LINODE_S3_URL", raising=False)
    with pytest.raises(CloudError, match=r"under linodeobjects\.com"):
        S3(endpoint, "access", "secret", CALLER)
