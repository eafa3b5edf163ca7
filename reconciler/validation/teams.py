"""Which folders may declare what."""

from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from functools import cache

from reconciler.core.finding import Finding
from reconciler.core.resource import Key, Resource
from reconciler.validation.policy.rulebook import POLICY_KINDS
from reconciler.validation.renames import RENAMED_FROM_PATH, former_key
from reconciler.validation.settings import SETTINGS_FILES, Settings, path_matcher

_SETTINGS = SETTINGS_FILES[0]


def check_placement(resources: Mapping[Key, Resource], settings: Settings) -> list[Finding]:
    if not (settings.teams or settings.cluster_paths or settings.policy_paths):
        return []
    teams = [(path_matcher(team.paths), team.namespaces) for team in settings.teams]

    @cache
    def namespaces_of(file: str) -> list[str]:
        return [name for matches, namespaces in teams if matches(file) for name in namespaces]

    findings: list[Finding] = []
    for key, resource in resources.items():
        if not key.namespace:
            findings += _check_cluster_wide(resource, settings, namespaces_of(resource.origin.file))
        elif teams:
            findings += _check_namespace(resource, namespaces_of(resource.origin.file))
    return findings


def _check_namespace(resource: Resource, allowed: list[str]) -> Iterator[Finding]:
    # A rename takes over leases, so it needs the right to the former namespace too.
    named = {("metadata", "namespace"): resource.key, RENAMED_FROM_PATH: former_key(resource)}
    for path, key in named.items():
        if key and not any(fnmatchcase(key.namespace, pattern) for pattern in allowed):
            scope = f"This file may declare {', '.join(allowed)}" if allowed else "No team has it"
            yield Finding.on(
                resource,
                "policy/team-namespace",
                path,
                f"{key} is in a folder that may not declare the namespace {key.namespace}",
                f"{scope}. Move the resource, or change the teams in {_SETTINGS}.",
            )
            return


def _check_cluster_wide(
    resource: Resource, settings: Settings, team_namespaces: list[str]
) -> Iterator[Finding]:
    key = resource.key
    is_policy = key[:2] in POLICY_KINDS and bool(settings.policy_paths)
    homes = settings.policy_paths if is_policy else settings.cluster_paths
    if path_matcher(homes)(resource.origin.file) if homes else not team_namespaces:
        return
    setting = "policyPaths" if is_policy else "clusterPaths"
    what = "policies" if is_policy else "cluster-wide kinds"
    yield Finding.on(
        resource,
        "policy/team-policy" if is_policy else "policy/team-cluster-wide",
        ("kind",),
        f"{key} is in a folder that may not declare {what}",
        f"Move it {'to ' + ' or '.join(homes) if homes else 'out of the team folder'}, "
        f"or change {setting} in {_SETTINGS}.",
    )
