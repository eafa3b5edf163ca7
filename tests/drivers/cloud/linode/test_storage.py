import shutil

import pytest

from tests.drivers.cloud.passes import approve_deletions, remove_everything, unready
from tests.project import git
from tests.simulators.linode.storage import add_bucket, add_key

BUCKET, KEY = "LinodeObjectStorageBucket", "LinodeObjectStorageKey"
FORCED = {"forceDeleteBucket": True, "accessKeyRef": {"name": "writer"}}


def resource(kind, name, spec, annotations):
    annotations = {f"reconciler.gitops/{name}": value for name, value in annotations.items()}
    return {
        "apiVersion": "infrastructure.cluster.x-k8s.io/v1alpha2",
        "kind": kind,
        "metadata": {"name": name, "namespace": "web", "annotations": annotations},
        "spec": spec,
    }


def bucket(name="logs", notes=(), **spec):
    return resource(BUCKET, name, {"region": "us-ord", **spec}, dict(notes))


def key(name="writer", notes=(), permissions="read_write", **spec):
    access = [{"bucketName": "logs", "region": "us-ord", "permissions": permissions}]
    return resource(KEY, name, {"bucketAccess": access, "generatedSecret": {}, **spec}, dict(notes))


def stored(secrets_dir, name="writer-obj-key"):
    return {path.name: path.read_text() for path in (secrets_dir / "web" / name).glob("[!.]*")}


def entries_of(row):
    return {"access": row["access_key"], "secret": row["_secret"]}


def status(project, kind):
    (item,) = project.get(kind)
    return {name: value for name, value in item["status"].items() if name != "conditions"}


def writes_of(requests):
    return [request.method for request in requests if request.is_write]


@pytest.fixture
def keys(linode):
    return linode.table("keys")


@pytest.fixture
def buckets(linode):
    return linode.table("buckets")


def test_a_bucket_and_its_key_are_made_once_and_reported(project, linode, keys, secrets_dir):
    assert unready(project.start(bucket(), key())) == {}

    assert stored(secrets_dir) == entries_of(keys.one())
    assert status(project, BUCKET) == {
        "ready": True,
        "hostname": "logs.us-ord-1.linodeobjects.com",
        "creationTime": "2026-03-04T05:06:07Z",
    }
    assert status(project, KEY) == {
        "ready": True,
        "accessKeyRef": keys.one()["id"],
        "lastKeyGeneration": 0,
        "creationTime": "2027-01-15T08:00:00Z",
    }
    commit = project.state_commit()
    assert project.reconcile().code == 0
    assert (writes_of(linode.requests), project.state_commit()) == (["POST", "POST"], commit)


def test_drift_of_acl_and_cors_is_repaired(project, buckets):
    project.start(bucket())
    buckets.one()["_access"].update(acl="public-read", cors_enabled=False)

    (change,) = project.reconcile().json["clouds"]["changes"]

    assert change["drift"]
    assert buckets.one()["_access"] == {"acl": "private", "cors_enabled": True}


def test_without_force_a_bucket_is_only_let_go(project, linode, buckets):
    project.start(bucket())
    remove_everything(project)
    assert project.reconcile().code == 0
    assert (len(buckets), writes_of(linode.requests)) == (1, ["POST"])


def test_a_forced_bucket_is_purged_after_approval_and_before_its_key_goes(
    project, linode, buckets, keys, secrets_dir
):
    secret = {"name": "odd", "format": {"url": "{{ .S3Endpoint }}"}}
    project.start(bucket(**FORCED), key(generatedSecret=secret), bucket("other"))
    assert (
        project.apply(
            bucket(**FORCED), key(generatedSecret=secret, keyGeneration=1), bucket("other")
        ).code
        == 0
    )
    logs = buckets.one(label="logs")
    logs["_objects"] = {(f"a b/{n}+ä", f"v{v}"): v or None for n in range(4) for v in range(2)}
    logs["_uploads"] = {"1": "half"}

    outcome = project.apply(bucket("other"))
    assert unready(outcome) == {f"{BUCKET}/logs": "NeedsApproval", f"{KEY}/writer": "Waiting"}
    assert (len(logs["_objects"]), len(keys)) == (8, 1)

    approve_deletions(project, outcome)
    assert unready(project.reconcile()) == {}
    assert ([each["label"] for each in buckets], len(keys)) == (["other"], 0)
    assert [request.path.split("/")[3] for request in linode.writes[-2:]] == ["buckets", "keys"]
    assert not list((secrets_dir / "web").iterdir())


def test_a_bucket_of_that_name_is_taken_only_when_adopted(project, linode, keys):
    theirs = add_bucket(linode.table, "logs", acl="public-read")

    outcome = project.start(bucket(), key())
    assert unready(outcome) == {f"{BUCKET}/logs": "Failed", f"{KEY}/writer": "Waiting"}
    assert not linode.writes

    assert unready(project.apply(bucket(notes={"adopt": "true"}), key())) == {}
    assert theirs["_access"]["acl"] == "private"


def test_a_rename_keeps_the_bucket_and_the_key_and_moves_the_secret(project, linode, secrets_dir):
    project.start(bucket(), key())
    before = stored(secrets_dir)

    renamed = bucket("archive", {"renamed-from": "logs"}), key("author", {"renamed-from": "writer"})
    assert unready(project.apply(*renamed)) == {}
    assert unready(project.apply(bucket("archive"), key("author"))) == {}

    assert writes_of(linode.requests) == ["POST", "POST"]
    assert (stored(secrets_dir), stored(secrets_dir, "author-obj-key")) == ({}, before)


@pytest.mark.parametrize("change", [{"keyGeneration": 1}, {"permissions": "read_only"}])
def test_rotation_stores_the_new_secret_before_it_revokes_the_old_key(
    project, linode, keys, secrets_dir, change
):
    project.start(bucket(), key())
    old = keys.one()

    linode.fail("DELETE .*/keys/", 400)
    assert unready(project.apply(bucket(), key(**change))) == {f"{KEY}/writer": "Failed"}
    (new,) = (each for each in keys if each is not old)
    assert (len(keys), stored(secrets_dir)) == (2, entries_of(new))

    assert project.reconcile().code == 0
    assert (keys.one(), stored(secrets_dir)) == (new, entries_of(new))
    assert status(project, KEY)["lastKeyGeneration"] == change.get("keyGeneration", 0)


def test_a_failed_rotation_leaves_the_old_key_in_force(project, linode, keys, secrets_dir):
    project.start(bucket(), key())
    linode.fail("POST .*/keys", 400)

    assert project.apply(bucket(), key(keyGeneration=1)).code == 1

    assert stored(secrets_dir) == entries_of(keys.one())
    assert status(project, KEY)["lastKeyGeneration"] == 0


def test_a_key_whose_reply_was_lost_is_revoked_and_replaced(project, linode, keys, secrets_dir):
    theirs = add_key(linode.table, "writer", [])
    linode.lose_reply("POST .*/keys")

    assert project.start(bucket(), key()).code == 0

    (ours,) = (each for each in keys if each is not theirs)
    assert (len(keys), stored(secrets_dir)) == (2, entries_of(ours))


def test_a_damaged_secret_is_mended_and_a_lost_one_gets_a_new_key(project, keys, secrets_dir):
    project.start(bucket(), key())
    old = keys.one()

    (secrets_dir / "web/writer-obj-key/secret").unlink()
    assert project.reconcile().code == 0
    assert stored(secrets_dir) == entries_of(old)

    shutil.rmtree(secrets_dir / "web")
    assert project.reconcile().code == 0
    assert keys.one() is not old
    assert stored(secrets_dir) == entries_of(keys.one())


def test_a_process_with_another_secrets_directory_revokes_nothing(project, keys, tmp_path):
    project.start(bucket(), key())
    old = keys.one()
    outcome = project.reconcile("--secrets-dir", tmp_path / "elsewhere")
    assert "another secrets directory" in outcome.json["clouds"]["unready"][0]["message"]
    assert keys.one() is old


def test_no_key_is_made_or_revoked_with_nowhere_to_store_one(project, linode, monkeypatch):
    project.start(bucket(), key())
    monkeypatch.delenv("RECONCILER_SECRETS_DIR")

    with linode.watching() as requests:
        outcome = project.apply(bucket(), key(), key("second"))

    assert unready(outcome) == {f"{KEY}/writer": "Failed", f"{KEY}/second": "Failed"}
    assert "--secrets-dir" in outcome.stdout
    assert not writes_of(requests)


def test_no_key_is_made_for_a_secret_of_the_operator(project, keys, secrets_dir):
    (secrets_dir / "web/writer-obj-key").mkdir(parents=True)
    (secrets_dir / "web/writer-obj-key/apiToken").write_text("theirs")

    assert unready(project.start(bucket(), key())) == {f"{KEY}/writer": "Failed"}
    assert (len(keys), stored(secrets_dir)) == (0, {"apiToken": "theirs"})


def test_a_format_is_filled_in(project, keys, secrets_dir):
    names = ["BucketName", "BucketEndpoint", "S3Endpoint", "AccessKey", "SecretKey"]
    template = " ".join(f"{{{{ .{name} }}}}" for name in names)
    project.start(bucket(), key(generatedSecret={"name": "s3", "format": {"all": template}}))

    assert stored(secrets_dir, "s3")["all"].split() == [
        "logs",
        "logs.us-ord-1.linodeobjects.com",
        "https://us-ord-1.linodeobjects.com",
        *entries_of(keys.one()).values(),
    ]


@pytest.mark.parametrize(
    ("resources", "refused"),
    [
        ([bucket(forceDeleteBucket=True)], [f"{BUCKET}/logs"]),
        ([bucket(**FORCED), key(permissions="read_only")], [f"{BUCKET}/logs"]),
        (
            [key(), key("second", generatedSecret={"name": "writer-obj-key"})],
            [f"{KEY}/second", f"{KEY}/writer"],
        ),
    ],
)
def test_what_cannot_work_is_refused(project, linode, resources, refused):
    reasons = unready(project.start(*resources))
    assert sorted(name for name in reasons if reasons[name] == "Refused") == refused
    assert not linode.writes


def test_no_secret_reaches_the_state_a_plan_or_any_output(project, keys):
    outcomes = [project.start(bucket(**FORCED), key())]
    secrets = [*entries_of(keys.one()).values()]
    project.write(bucket(**FORCED), key(keyGeneration=1))
    project.push()
    for command in (["plan"], ["plan", "--format=json"], ["reconcile"], ["get", KEY, "-oyaml"]):
        outcomes.append(project.run(*command))
    secrets += entries_of(keys.one()).values()

    shown = git(project.remote, "log", "--all", "--patch") + repr(outcomes)

    assert len(set(secrets)) == 4
    assert "writer-obj-key" in shown
    assert not [secret for secret in secrets if secret in shown]
