"""Kubernetes' semantic versions."""

import re
from typing import NamedTuple

from reconciler.validation.cel.library import Function, Opaque, comparisons, method, succeeds

_NUMBER = "(0|[1-9][0-9]*)"
_WORDS = r"[-0-9A-Za-z]+(?:\.[-0-9A-Za-z]+)*"
_VERSION = re.compile(rf"{_NUMBER}\.{_NUMBER}\.{_NUMBER}(?:-({_WORDS}))?(?:\+{_WORDS})?")


class Version(NamedTuple):
    """Without build metadata, which no comparison reads."""

    major: int
    minor: int
    patch: int
    prerelease: str

    def __str__(self) -> str:
        release = f"{self.major}.{self.minor}.{self.patch}"
        return f"{release}-{self.prerelease}" if self.prerelease else release

    def precedence(self) -> tuple[object, ...]:
        """A prerelease precedes its release, and within one a number precedes a word."""
        words = [(0, int(w)) if w.isdigit() else (1, w) for w in self.prerelease.split(".")]
        return self.major, self.minor, self.patch, not self.prerelease, words


def _version(text: str, normalize: bool = False) -> Version:
    written = _VERSION.fullmatch(_normalized(text) if normalize else text)
    if not written:
        raise ValueError(f"{text!r} is not a semantic version such as 1.2.3")
    major, minor, patch, prerelease = written.groups("")
    numbers = [major, minor, patch, *filter(str.isdigit, prerelease.split("."))]
    if not all(re.fullmatch(_NUMBER, number) and int(number) < 2**64 for number in numbers):
        raise ValueError(f"a number in {text!r} starts with 0 or is too large")
    return Version(int(major), int(minor), int(patch), prerelease)


def _normalized(text: str) -> str:
    """Drop a `v` and leading zeros, and supply a missing minor or patch number."""
    parts = [_without_padding(part) for part in text.removeprefix("v").split(".", 2)]
    return ".".join([*parts, "0", "0"][:3])


def _without_padding(part: str) -> str:
    if len(part) < 2:
        return part
    bare = part.lstrip("0")
    return bare if bare[:1].isdigit() else f"0{bare}"


SEMVER = Opaque("kubernetes.Semver", _version)

FUNCTIONS = (
    Function("semver", (str,), SEMVER, _version),
    Function("semver", (str, bool), SEMVER, _version),
    Function("isSemver", (str,), bool, succeeds(_version)),
    Function("isSemver", (str, bool), bool, succeeds(_version)),
    method("major", (SEMVER,), int, lambda version: version.major),
    method("minor", (SEMVER,), int, lambda version: version.minor),
    method("patch", (SEMVER,), int, lambda version: version.patch),
    *comparisons(SEMVER, Version.precedence),
)
