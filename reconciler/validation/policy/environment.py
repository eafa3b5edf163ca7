"""The variables and functions that a policy can use.

One environment serves the whole process, so that no expression is compiled twice. Its functions
answer for whichever revision is being judged, which `SURVEY` holds.
"""

from contextvars import ContextVar

from reconciler.core.resource import Body, Key, Resource
from reconciler.manifests.secrecy import holds_secret
from reconciler.validation.cel.engine import Environment
from reconciler.validation.cel.library import Function
from reconciler.validation.policy.index import Index


class Survey:
    """Answers `lookup`, `count` and `resources`."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._is_secret: dict[Key, bool] = {}
        self.secrets_given = 0
        """Grows whenever an answer holds a secret."""
        self.questions = 0
        """Grows whenever a verdict comes to depend on other resources."""

    def lookup(self, kind: str, namespace: str, name: str) -> Body | None:
        found = self._index.get(*self._index.resolve(kind), namespace, name)
        return self._give(found) if found else None

    def count(self, kind: str, namespace: str) -> int:
        return len(self._index.all(*self._index.resolve(kind), namespace))

    def resources(self, kind: str, namespace: str) -> list[Body]:
        return list(map(self._give, self._index.all(*self._index.resolve(kind), namespace)))

    def _give(self, resource: Resource) -> Body:
        if resource.key not in self._is_secret:
            self._is_secret[resource.key] = holds_secret(resource.body)
        self.secrets_given += self._is_secret[resource.key]
        return resource.body


SURVEY: ContextVar[Survey] = ContextVar("survey")

ENVIRONMENT = Environment(
    ("object", "oldObject", "request", "namespaceObject", "params"),
    (
        Function("lookup", (str, str, str), object, lambda *words: _asked().lookup(*words)),
        Function("count", (str, str), int, lambda *words: _asked().count(*words)),
        Function("resources", (str, str), list, lambda *words: _asked().resources(*words)),
    ),
)


def _asked() -> Survey:
    survey = SURVEY.get()
    survey.questions += 1
    return survey
