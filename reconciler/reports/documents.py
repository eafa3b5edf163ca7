"""Documents as YAML that reads back as the same values."""

from collections.abc import Iterable

import yaml

from reconciler.core.resource import Body
from reconciler.manifests.problem import UnreadableError
from reconciler.manifests.scalars import read_value


class _Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True


def _represent_text(dumper: _Dumper, text: str) -> yaml.ScalarNode:
    """Quote what Kubernetes would read as something else, such as `y` or `1e3`."""
    try:
        is_plain = read_value(text) == text
    except UnreadableError:
        is_plain = False
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, None if is_plain else '"')


_Dumper.add_representer(str, _represent_text)


def as_yaml(bodies: Iterable[Body]) -> str:
    return yaml.dump_all(bodies, Dumper=_Dumper, sort_keys=False, allow_unicode=True)
