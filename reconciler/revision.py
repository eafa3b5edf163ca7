"""One version of the manifests: read, identified and given its defaults, but not yet judged."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from reconciler.core.finding import Finding
from reconciler.core.resource import OWN_GROUP, Document, Key, Origin, Resource
from reconciler.manifests.reader import Reader
from reconciler.manifests.sources import Source
from reconciler.reports.report import Summary
from reconciler.validation.catalog import Catalog, definitions_among
from reconciler.validation.heirs import with_source
from reconciler.validation.policy.builtin import CASES_SUFFIX
from reconciler.validation.schema.kind import DEFINITION
from reconciler.validation.settings import SETTINGS_FILES, Settings, read_settings
from reconciler.validation.templates import TEMPLATE_KINDS, Heir, inherit, template_of

_NOT_MANIFESTS = {
    "Settings": f"Settings are read only from {SETTINGS_FILES[0]}, at the top of the manifests.",
    **dict.fromkeys(
        ("State", "VLANLease", "PendingAllocation", "AddressAssignment", "CloudInventory"),
        "Only the reconciler writes this kind, on the state branch.",
    ),
    "NodeReport": "Only an agent writes this kind, on the branch of its node.",
}
_NAME = ("metadata", "name")


@dataclass
class Revision:
    source: Source
    files: Mapping[str, bytes]
    settings: Settings
    catalog: Catalog
    resources: dict[Key, Resource] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    """What went wrong in reading. With any, some resources may be missing."""
    skipped: int = 0
    heirs: dict[Key, Heir] = field(default_factory=dict)
    """Those that name a template. In `resources` they have what they inherit from it."""
    _definitions: list[Document] = field(default_factory=list)

    @classmethod
    def load(
        cls,
        source: Source,
        reader: Reader,
        imposed: Settings | None = None,
        like: "Revision | None" = None,
    ) -> "Revision":
        """Read a source by its own settings, unless others are imposed.

        Where it has the same files as `like`, it shares that revision's resources.
        """
        settings, findings, files = Settings(), list[Finding](), {}
        if name := next((name for name in SETTINGS_FILES if name in source.paths), None):
            files[name] = source.read([name])[0]
            settings, findings = read_settings(name, files[name])
        findings += _unread_settings(source.paths, name)
        settings = settings if imposed is None else imposed
        paths = settings.select(path for path in source.paths if path != name)
        manifests = dict(zip(paths, source.read(paths), strict=True))
        revision = cls(source, files | manifests, settings, Catalog.builtin(), findings=findings)
        documents: list[Document] = []
        for path, parsed in zip(paths, reader.parse(manifests), strict=True):
            if parsed.skipped and not path.endswith(CASES_SUFFIX):
                revision.skipped += parsed.skipped
            revision.findings += parsed.findings
            documents += parsed.documents
        revision._define_kinds(definitions_among(documents), like)
        known = revision._shared_with(like) if like else {}
        for document in documents:
            resource = known.get(document.origin) if known else None
            if (
                resource is None
                or revision.resources.setdefault(resource.key, resource) is not resource
            ):
                revision._add(document)
        revision._apply_templates()
        return revision

    def _define_kinds(self, definitions: list[Document], like: "Revision | None") -> None:
        if like and _are_same(like._definitions, definitions) and not like.findings:
            self.catalog = like.catalog
        else:
            self.catalog, faults = self.catalog.extended(definitions)
            self.findings += faults
        self._definitions = definitions

    def _shared_with(self, like: "Revision") -> dict[Origin, Resource]:
        """Those that would be identified just as they were, and with nothing to say."""
        if like.catalog is not self.catalog:
            return {}
        same = {path for path, data in self.files.items() if like.files.get(path) == data}
        same -= {finding.origin.file for finding in like.findings}
        return {
            found.origin: found
            for key, found in like.resources.items()
            if found.origin.file in same and key not in like.heirs
        }

    def _add(self, document: Document) -> None:
        resource, findings = self.catalog.identify(document)
        self.findings += findings
        if resource is None or resource.key[:2] == (OWN_GROUP, "PolicyTest"):
            self.skipped += not findings
        elif resource.key.group == OWN_GROUP and resource.key.kind in _NOT_MANIFESTS:
            kind = resource.key.kind
            message, hint = f"{kind} is not a manifest", _NOT_MANIFESTS[kind]
            self.findings.append(Finding.on(resource, "schema/misplaced", ("kind",), message, hint))
        elif (first := self.resources.setdefault(resource.key, resource)) is not resource:
            message, hint = f"{resource.key} is declared twice", "Remove or rename one of the two."
            finding = Finding.on(resource, "conflict/duplicate", _NAME, message, hint)
            self.findings.append(finding.beside(first, _NAME))
        elif resource.key.kind in TEMPLATE_KINDS and (template := template_of(resource)):
            self.heirs[resource.key] = Heir(template, document.body)

    def _apply_templates(self) -> None:
        """Identify each heir again, so that no default of its own hides what it inherits."""
        for key, heir in self.heirs.items():
            if template := self.resources.get(heir.template):
                document = Document(inherit(heir.written, template), self.resources[key].origin)
                merged, _ = self.catalog.identify(document)
                self.resources[key] = merged or self.resources[key]

    def manifest_files(self) -> set[str]:
        """The files that matter. The others, such as a chart's values, could hold anything."""
        files = {resource.origin.file for resource in self.resources.values()}
        files.update(finding.origin.file for finding in self.findings)
        return files | (self.files.keys() & SETTINGS_FILES)

    def summary(self) -> Summary:
        kinds = {key[:2] for key in self.resources} - {DEFINITION}
        foreign = {kind for group, kind in kinds if not self.catalog.get(group, kind)}
        return Summary(len(self.files), len(self.resources), self.skipped, frozenset(foreign))

    def located(self, findings: Iterable[Finding]) -> list[Finding]:
        """Give findings their lines, and their files the names by which the user knows them."""
        contents = {}

        def shown(origin: Origin) -> Origin:
            name = self.source.shown(origin.file)
            contents[name] = self.files.get(origin.file, b"")
            return origin._replace(file=name)

        findings = [with_source(found, self.heirs, self.resources) for found in findings]
        findings = [
            found._replace(
                origin=shown(found.origin), related=found.related and shown(found.related)
            )
            for found in findings
        ]
        if not findings:
            return []
        from reconciler.manifests.locate import locate

        return locate(findings, contents.__getitem__)


def _unread_settings(paths: Iterable[str], read: str | None) -> list[Finding]:
    """Teams that someone meant to set up must not go unenforced."""
    hint = f"Keep one file of settings, named {SETTINGS_FILES[0]}."
    return [
        Finding(
            "schema/misplaced", f"{path} would not be read as settings", Origin(path), hint=hint
        )
        for path in paths
        if path.lower() in SETTINGS_FILES and path != read
    ]


def _are_same(first: list[Document], second: list[Document]) -> bool:
    """To Python, `1` and `true` are equal. A reader returns the same body for the same file."""
    return [id(each.body) for each in first] == [id(each.body) for each in second]
