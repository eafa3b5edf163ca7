"""Finds the data that ships with the program."""

from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
# A wheel holds the data inside the package; a checkout holds it beside the package.
_ROOT = _PACKAGE if (_PACKAGE / "schemas").is_dir() else _PACKAGE.parent

SCHEMAS = _ROOT / "schemas"
POLICIES = _ROOT / "policies"
