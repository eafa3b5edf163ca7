"""What the model of a kind is made of."""

from dataclasses import dataclass
from typing import Annotated, Any, ClassVar

from pydantic import BaseModel, ConfigDict, GetJsonSchemaHandler
from pydantic.alias_generators import to_camel
from pydantic.json_schema import JsonSchemaValue
from pydantic_core import CoreSchema


@dataclass(frozen=True, kw_only=True)
class Api:
    """How a kind is served: what a CRD says beside its schema."""

    group: str
    version: str
    plural: str
    namespaced: bool
    short_names: tuple[str, ...] = ()
    kind: str = ""
    """Needed only when the class has another name, as a second version of a kind does."""
    status_subresource: bool = True
    """A `status` field, if the model has one, is ignored in what people write."""


class Keywords:
    """Adds keywords to the schema of a field: `Annotated[str, Keywords({"format": "ipv4"})]`."""

    def __init__(self, keywords: JsonSchemaValue) -> None:
        self.keywords = keywords

    def __get_pydantic_json_schema__(
        self, schema: CoreSchema, handler: GetJsonSchemaHandler
    ) -> JsonSchemaValue:
        return overlay(handler(schema), self.keywords)


def overlay(schema: JsonSchemaValue, keywords: JsonSchemaValue) -> JsonSchemaValue:
    """Lay keywords over a schema. Each replaces its namesake, except rules, which add up."""
    rules = schema.get(Rule.KEYWORD, []) + keywords.get(Rule.KEYWORD, [])
    return schema | keywords | ({Rule.KEYWORD: rules} if rules else {})


class Rule(Keywords):
    """A CEL rule. One that reads `oldSelf` is checked on updates only."""

    KEYWORD = "x-kubernetes-validations"

    def __init__(self, rule: str, message: str) -> None:
        super().__init__({self.KEYWORD: [{"rule": rule, "message": message}]})


class ListMap(Keywords):
    """Marks a list of objects that are told apart by the fields named, as YAML spells them."""

    def __init__(self, *keys: str) -> None:
        super().__init__({"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": [*keys]})


class Reference(Keywords):
    """Marks a field that names another resource: `Annotated[str, Reference("NetworkClass")]`.

    The field holds a name, or an object with `name` and perhaps `namespace`. If several kinds are
    listed, the object's `kind` chooses. For a list of references, annotate the item.
    """

    KEYWORD = "x-reference"

    def __init__(
        self,
        *kinds: str,
        group: str | None = None,
        optional: bool = False,
        beaten_by: str = "",
        only_if: dict[str, str] | None = None,
    ) -> None:
        """The group is the referrer's unless given. An optional reference need not resolve.

        Nor need one whose sibling field `beaten_by` is set, or one that has another value than
        `only_if` gives at some dotted path inside it.
        """
        target = {"group": group, "kinds": list(kinds), "optional": optional}
        waivers = {"beaten_by": beaten_by, "only_if": only_if}
        given = {name: waiver for name, waiver in waivers.items() if waiver}
        super().__init__({self.KEYWORD: target | given})


Immutable = Rule("self == oldSelf", "cannot be changed once it is set")
ListSet = Keywords({"x-kubernetes-list-type": "set"})
ListAtomic = Keywords({"x-kubernetes-list-type": "atomic"})
MapAtomic = Keywords({"x-kubernetes-map-type": "atomic"})
NotEmpty = Keywords({"minProperties": 1})
Nullable = Keywords({"nullable": True})
"""The API server keeps a null here. Elsewhere it reads a null as a field that was left out."""

Int32 = Annotated[int, Keywords({"format": "int32"})]
Int64 = Annotated[int, Keywords({"format": "int64"})]
DateTime = Annotated[str, Keywords({"format": "date-time"})]
Base64 = Annotated[str, Keywords({"format": "byte"})]
Uuid = Annotated[str, Keywords({"format": "uuid"})]
IntOrString = int | str


class Model(BaseModel):
    """An object with a fixed set of fields, spelt in camelCase in YAML."""

    model_config = ConfigDict(
        alias_generator=to_camel,
        defer_build=True,
        extra="forbid",
        frozen=True,
        serialize_by_alias=True,
        use_attribute_docstrings=True,
        validate_by_name=True,
    )

    marks: ClassVar[tuple[Keywords, ...]] = ()
    """What holds for the object wherever it is used, such as a rule at the root of a kind."""


class OpenModel(Model):
    """An object that keeps the fields it does not know."""

    model_config = ConfigDict(extra="allow")


class Metadata(OpenModel):
    """The metadata that drivers read. Its rules are the same for every kind, so are not here."""

    name: str
    namespace: str = ""
    labels: dict[str, str] = {}
    annotations: dict[str, str] = {}


class Manifest(Model):
    """The root of a kind that needs no metadata, because there is only one of it."""

    api: ClassVar[Api]

    api_version: str
    """The API group and its version."""
    kind: str
    """The type of the resource."""


class NamedManifest(Manifest):
    """The root of a kind whose resources are told apart by name."""

    metadata: Metadata


class Status(OpenModel):
    """What a controller observed. Open, so that an export from a live cluster reads as it is."""

    conditions: list[dict[str, Any]] | None = None
    """The aspects of health, each with a type, a status and a reason."""
