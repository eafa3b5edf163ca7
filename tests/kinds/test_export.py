import json
from itertools import pairwise
from typing import Annotated, Any, Literal

import pytest
import yaml
from click.testing import CliRunner
from pydantic import Field

from reconciler.kinds.__main__ import main
from reconciler.kinds.base import (
    Api,
    Immutable,
    Int32,
    ListMap,
    Manifest,
    MapAtomic,
    Model,
    Nullable,
    Reference,
    Rule,
)
from reconciler.kinds.export import all_models, render
from tests.shared import shared


class Part(Model):
    size: int = Field(gt=0)


class Gadget(Manifest):
    api = Api(group="toys.example", version="v1", plural="gadgets", namespaced=False)

    main_part: Part | None = None
    """The part that matters."""
    spare_parts: list[Part] = Field([])
    mode: Literal["On"] = "On"
    port: int | str
    anything: Any = None
    secrets: list[Annotated[str, Reference("Secret", group="")]] | None = None


def fields_of(node, path=()):
    for name, field in node.get("properties", {}).items():
        yield (*path, name), field
        yield from fields_of(field.get("items", field), (*path, name))


def run(*arguments):
    return CliRunner().invoke(main, [str(argument) for argument in arguments])


def test_bundled_schemas_are_what_the_models_say():
    assert run("--check").exit_code == 0


@pytest.mark.parametrize("name", ["core/secret_v1.json", "core/stale_v1.json", "index.json"])
def test_check_names_a_changed_or_stale_file_and_writing_mends_it(tmp_path, name):
    run("--folder", tmp_path)
    (tmp_path / name).write_text("{}")
    result = run("--check", "--folder", tmp_path)
    assert result.exit_code == 1
    assert name in result.output
    run("--folder", tmp_path)
    assert run("--check", "--folder", tmp_path).exit_code == 0


def test_schema_is_structural():
    schema = json.loads(render([Gadget])["toys.example/gadget_v1.json"])
    fields = schema["properties"]
    size = {"type": "integer", "minimum": 0, "exclusiveMinimum": True}
    part = {"type": "object", "properties": {"size": size}, "required": ["size"]}
    assert fields["mainPart"] == part | {"description": "The part that matters."}
    assert fields["spareParts"] == {"type": "array", "items": part, "default": []}
    assert fields["mode"] == {"type": "string", "enum": ["On"], "default": "On"}
    assert fields["port"]["x-kubernetes-int-or-string"]
    assert fields["anything"] == {"x-kubernetes-preserve-unknown-fields": True}
    assert fields["secrets"] == {"type": "array", "items": {"type": "string"}}
    assert schema["required"] == ["apiVersion", "kind", "port"]


def test_index_lists_references_and_kinds_that_need_no_name():
    [entry] = json.loads(render([Gadget])["index.json"])
    assert not entry["needsName"]
    assert entry["versions"]["v1"]["references"] == [
        {"path": ["secrets", "*"], "group": "", "kinds": ["Secret"], "optional": False}
    ]


def test_every_field_is_described():
    schemas = {name: json.loads(text) for name, text in render(all_models()).items()}
    del schemas["index.json"]
    assert [
        (name, path)
        for name, schema in schemas.items()
        for path, field in fields_of(schema)
        if "description" not in field and path != ("metadata",)
    ] == []


def test_network_kinds_have_the_fields_of_the_published_reference():
    files = render(all_models())
    reference = shared("reference/fields-network.txt").read_text("utf-8")
    pages = reference.split("\n\nScope: ")
    assert len(pages) == 11
    for before, page in pairwise(pages):
        schema = json.loads(
            files[f"network.deckhouse.io/{before.split()[-1].lower()}_v1alpha1.json"]
        )
        ours = {".".join(path): field for path, field in fields_of(schema) if path[0] == "spec"}
        entries = {f"spec{entry}".split("\n")[0]: entry for entry in page.split("• spec")[1:]}
        assert set(ours) == {path for path in entries if " " not in path}
        for path, field in ours.items():
            parent, _, name = path.rpartition(".")
            owner = ours.get(parent, schema)
            required = name in owner.get("items", owner).get("required", [])
            assert ("Default: " in entries[path]) == ("default" in field), path
            assert required == ("Required value" in entries[path] and "default" not in field), path


def test_models_read_the_published_examples_and_write_them_back():
    models = {model.__name__: model for model in all_models()}
    text = shared("upstream/deckhouse/examples/sdn-admin.yaml").read_text("utf-8")
    for body in yaml.safe_load_all(text.replace("- 1200", '- "1200"')):
        assert models[body["kind"]].model_validate(body).model_dump(exclude_unset=True) == body


def test_rules_of_a_kind_an_object_and_a_field_all_reach_the_schema():
    class Wheel(Part):
        marks = (Rule("self.size < 9", "is too big"), MapAtomic)

    class Cart(Manifest):
        api = Api(group="toys.example", version="v1", plural="carts", namespaced=False)
        marks = (Rule("has(self.front)", "needs a front wheel"),)

        front: Annotated[Wheel, Immutable, Rule("self.size > 2", "is too small")] | None = None
        spares: Annotated[list[Wheel], ListMap("size")]
        load: Annotated[Int32, Nullable] | None = Field(None, ge=1)

    def rules(node):
        return [entry["rule"] for entry in node["x-kubernetes-validations"]]

    schema = json.loads(render([Cart])["toys.example/cart_v1.json"])
    fields = schema["properties"]
    assert rules(schema) == ["has(self.front)"]
    assert rules(fields["front"]) == ["self.size < 9", "self == oldSelf", "self.size > 2"]
    assert rules(fields["spares"]["items"]) == ["self.size < 9"]
    assert fields["spares"]["x-kubernetes-list-map-keys"] == ["size"]
    assert fields["load"] == {"type": "integer", "format": "int32", "nullable": True, "minimum": 1}
