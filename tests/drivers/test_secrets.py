import os
import stat

import pytest

from reconciler.drivers.secrets import SecretError, Secrets


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "secrets"


@pytest.fixture
def secrets(folder):
    return Secrets(folder, None)


def put(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)


def test_each_file_is_an_entry(folder, secrets):
    put(folder / "web/token/apiToken", b"\xffhunter2")
    assert secrets.read("web", "token") == {"apiToken": b"\xffhunter2"}
    assert secrets.read("shop", "token") is None


def test_a_secret_reads_as_kubernetes_mounts_it(folder, secrets):
    mount = folder / "web/token"
    put(mount / "..2026_01_01/apiToken", b"old")
    put(mount / "..2026_02_02/apiToken", b"new")
    (mount / "..data").symlink_to("..2026_02_02")
    (mount / "apiToken").symlink_to("..data/apiToken")
    assert secrets.read("web", "token") == {"apiToken": b"new"}


@pytest.mark.parametrize("name", ["..", ".", "", "../shop/token", "/token", "a\0", "token\n"])
def test_a_name_cannot_lead_elsewhere(secrets, name):
    for address in [(name, "token"), ("web", name)]:
        for use in (secrets.read, secrets.delete, secrets.prepare):
            with pytest.raises(SecretError, match="no Secret can be called"):
                use(*address)


@pytest.mark.parametrize("entry", ["../other", "..generated", ".", "", "a/b"])
def test_an_entry_cannot_lead_elsewhere(folder, secrets, entry):
    with pytest.raises(SecretError, match="unusable name"):
        secrets.write("web", "key", {entry: b"hunter2"})
    assert not folder.exists()


def test_a_generated_secret_is_private_and_replaces_the_last_whole(folder, secrets):
    secrets.write("web", "key", {"a": b"1", "b": b"2"})
    secrets.write("web", "key", {"a": b"3"}, {"id": "7"})

    assert secrets.read("web", "key") == {"a": b"3"}
    assert secrets.receipt("web", "key") == {"id": "7"}
    assert secrets.generated() == [("web", "key")]
    assert len(list((folder / "web").iterdir())) == 2
    for path in [folder, *folder.rglob("*")]:
        assert stat.S_IMODE(path.stat().st_mode) == (0o700 if path.is_dir() else 0o600)


@pytest.mark.parametrize("failing_step", range(4))
def test_a_failed_write_leaves_every_entry_as_it_was(secrets, monkeypatch, failing_step):
    secrets.write("web", "key", {"a": b"1", "b": b"2"})
    steps, replace = iter(range(9)), os.replace

    def unreliable(source, target):
        if next(steps) == failing_step:
            raise OSError("No space left on device")
        replace(source, target)

    monkeypatch.setattr(os, "replace", unreliable)
    with pytest.raises(SecretError, match="No space left"):
        secrets.write("web", "key", {"a": b"3", "b": b"4"})
    assert secrets.read("web", "key") == {"a": b"1", "b": b"2"}


def test_only_a_generated_secret_is_replaced_or_deleted(folder, secrets):
    put(folder / "web/token/apiToken", b"hunter2")
    secrets.write("web", "key", {"a": b"1"})

    with pytest.raises(SecretError, match="was not generated"):
        secrets.write("web", "token", {"a": b"1"})
    secrets.delete("web", "token")
    secrets.delete("web", "key")

    assert secrets.read("web", "token") == {"apiToken": b"hunter2"}
    assert [path.name for path in (folder / "web").iterdir()] == ["token"]
