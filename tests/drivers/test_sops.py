"""With the real sops and age."""

import subprocess

import pytest
import yaml

from reconciler.drivers.secrets import SecretError, Secrets
from reconciler.manifests.reader import Reader
from reconciler.revision import Revision
from tests.rigs.programs import program
from tests.simulators.server import Reply, serving

FILE = """\
# A comment, which sops keeps.
apiVersion: v1
kind: Secret
metadata:
  name: first
  namespace: web
  creationTimestamp: 2026-01-02T03:04:05Z
  labels: {odd: "1e3", word: "yes"}
immutable: true
data: {apiToken: b3ZlcnJpZGRlbg==, binary: /wA=}
stringData: {apiToken: hunter2, empty: ""}
---
apiVersion: v1
kind: Secret
metadata: {name: second, namespace: web, creationTimestamp: null}
stringData:
  value: |
    #cloud-config
    näme: 0o17
"""


class Files:
    def __init__(self, **files):
        self.paths = {f"{name}.yaml": text.encode() for name, text in files.items()}

    def read(self, paths):
        return [self.paths[path] for path in paths]


def secrets_in(text, directory=None):
    return Secrets(directory, Revision.load(Files(secrets=text), Reader()))


def output_of(*command, stdin=None):
    return subprocess.run(command, input=stdin, capture_output=True, text=True, check=True).stdout


@pytest.fixture
def encrypt(tmp_path, monkeypatch):
    identity = tmp_path / "identity"
    output_of(program("age-keygen"), "-o", identity)
    recipient = output_of(program("age-keygen"), "-y", identity).strip()
    monkeypatch.setenv("SOPS_AGE_KEY_FILE", str(identity))
    monkeypatch.delenv("RECONCILER_SOPS_KEYS", raising=False)
    options = ["--encrypt", "--age", recipient, "--encrypted-regex=^(data|stringData)$"]

    def encrypted(text, form="yaml"):
        forms = ["--input-type=yaml", f"--output-type={form}"]
        return output_of(program("sops"), *options, *forms, "/dev/stdin", stdin=text)

    return encrypted


def test_each_secret_of_a_file_is_decrypted(encrypt):
    secrets = secrets_in(encrypt(FILE))
    first = {"apiToken": b"hunter2", "binary": b"\xff\0", "empty": b""}
    assert secrets.read("web", "first") == first
    assert secrets.read("web", "second") == {"value": "#cloud-config\nnäme: 0o17\n".encode()}
    assert secrets.read("shop", "first") is None


def test_entry_with_no_value_is_empty(encrypt):
    text = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData: {none: null, some: b}\n"
    assert secrets_in(encrypt(text)).read("default", "a") == {"none": b"", "some": b"b"}


def test_json_is_decrypted_too(encrypt):
    text = encrypt(FILE.partition("---\n")[2], "json")
    assert secrets_in(text).read("web", "second")["value"].startswith(b"#cloud-config")


def test_the_directory_comes_first(encrypt, tmp_path):
    (tmp_path / "web/first").mkdir(parents=True)
    (tmp_path / "web/first/apiToken").write_text("local")
    assert secrets_in(encrypt(FILE), tmp_path).read("web", "first") == {"apiToken": b"local"}


def test_a_generated_secret_never_hides_one_of_the_revision(encrypt, tmp_path):
    with pytest.raises(SecretError, match="was not generated"):
        secrets_in(encrypt(FILE), tmp_path).write("web", "first", {"apiToken": b"other"})


def test_a_secret_copied_to_another_namespace_is_not_decrypted(encrypt):
    copy = encrypt(FILE).replace("namespace: web", "namespace: shop")
    with pytest.raises(SecretError, match="changed after it was encrypted") as raised:
        secrets_in(copy).read("shop", "first")
    assert "hunter2" not in str(raised.value)


def test_a_missing_key_or_program_is_named(encrypt, monkeypatch, tmp_path):
    text = encrypt(FILE)
    (tmp_path / "identity").write_text("")
    with pytest.raises(SecretError, match="SOPS_AGE_KEY_FILE"):
        secrets_in(text).read("web", "first")
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SecretError, match="sops is not on PATH"):
        secrets_in(text).read("web", "first")


@pytest.mark.parametrize("metadata", [{}, {"age": 7}, {"key_groups": [7]}, {"hc_vault": [7]}])
def test_broken_metadata_is_an_error(encrypt, metadata):
    document = next(yaml.safe_load_all(encrypt(FILE))) | {"sops": metadata}
    with pytest.raises(SecretError, match="web/first cannot be used"):
        secrets_in(yaml.safe_dump(document)).read("web", "first")


@pytest.mark.parametrize("is_grouped", [False, True])
@pytest.mark.parametrize(
    ("allowed", "is_called"), [("", False), ("kms hc_vault", False), ("kms,{url}", True)]
)
def test_a_server_is_called_only_if_the_operator_allows_it(
    encrypt, monkeypatch, is_grouped, allowed, is_called
):
    requests = []
    with serving("vault", lambda request: requests.append(request) or Reply(403)) as url:
        document = next(yaml.safe_load_all(encrypt(FILE)))
        key = {"vault_address": url, "engine_path": "sops", "key_name": "a", "enc": "vault:v1:a"}
        keys = {"hc_vault": [key | {"created_at": "2026-01-02T03:04:05Z"}]}
        del document["sops"]["age"]
        document["sops"] |= {"key_groups": [keys]} if is_grouped else keys
        monkeypatch.setenv("VAULT_TOKEN", "token-of-the-test")
        monkeypatch.setenv("RECONCILER_SOPS_KEYS", allowed.format(url=url))
        with pytest.raises(SecretError, match="RECONCILER_SOPS_KEYS"):
            secrets_in(yaml.safe_dump(document)).read("web", "first")
    assert bool(requests) == is_called


def secret_with(fields):
    return f"apiVersion: v1\nkind: Secret\nmetadata: {{name: a, namespace: web}}\n{fields}\n"


def test_text_comes_back_as_it_was_written(encrypt):
    texts = ["=", "<<", "yes", "0123", "1:30", "0x_", "2030-01-01", "a\r\nb", "! a", " a\u2028"]
    entries = {f"key{number}": text for number, text in enumerate(texts)}
    file = secret_with(yaml.dump({"stringData": entries}, default_style='"'))
    read = secrets_in(encrypt(file)).read("web", "a")
    assert read == {name: text.encode() for name, text in entries.items()}


@pytest.mark.parametrize("value", ["0123", "1.10", "true", "2030-01-01"])
def test_value_whose_spelling_was_lost_in_encrypting_is_refused(encrypt, value):
    secrets = secrets_in(encrypt(secret_with(f"stringData: {{pin: {value}}}")))
    with pytest.raises(SecretError, match=r"stringData\.pin was encrypted as a number"):
        secrets.read("web", "a")


def test_data_is_base64_on_any_number_of_lines_and_nothing_else(encrypt):
    wrapped = secrets_in(encrypt(secret_with('data: {a: "aHVu\\ndGVy\\n"}')))
    assert wrapped.read("web", "a") == {"a": b"hunter"}
    with pytest.raises(SecretError, match="not base64"):
        secrets_in(encrypt(secret_with("data: {a: hunter2!x}"))).read("web", "a")
