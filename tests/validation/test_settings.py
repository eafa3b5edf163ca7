import pytest

from reconciler.validation.settings import path_matcher, read_settings

FILES = ["a,b.yaml", "drafts/a.yaml", "drafts/keep.yaml"]


def settings_of(text):
    settings, findings = read_settings("reconciler.yaml", text.encode())
    assert findings == []
    return settings


@pytest.mark.parametrize("top", [".", "./", "/"])
def test_top_folder_stands_for_every_file(top):
    settings = settings_of(f"include: [{top}]\nclusterPaths: [{top}]")
    assert settings.select(FILES) == FILES
    assert all(map(path_matcher(settings.cluster_paths), FILES))


def test_escapes_and_negations_are_as_in_git():
    settings = settings_of("exclude: ['a\\,b.yaml', ./drafts/*, '!./drafts/keep.yaml']")
    assert settings.select(FILES) == ["drafts/keep.yaml"]


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ("!drafts/keep.yaml", "is empty"),
        ("\u201cdrafts/\u201d", "curly quotes"),
        ("drafts/\u00a0", "no-break space"),
        ("teams\\web", "backslash"),
        ("teams\\*", "backslash"),
        ("cluster/, teams/", "comma"),
        ("'*.{yaml,yml}'", "comma"),
        ("../teams", "has .."),
    ],
)
def test_pattern_that_would_match_nothing_is_refused(pattern, cause):
    _, (finding,) = read_settings("reconciler.yaml", f"include:\n- {pattern}\n".encode())
    assert (finding.path, cause in finding.message) == (("include", 0), True)
