"""What is tracked and what is ignored, held against git itself."""

import subprocess

import pytest
from git_support import commit, git
from hypothesis import given, settings
from hypothesis import strategies as st
from support import lay_out

from permlint.sources import tracked
from permlint.sources.gitignore import is_ignored
from permlint.sources.tracked import is_tracked

LOCAL = ".claude/settings.local.json"


@pytest.mark.parametrize("option", ["--index-version=2", "--index-version=4", "--split-index"])
def test_every_kind_of_index_is_understood(root, option):
    git(root, "init")
    commit(root, {".claude/settings.json": "{}", LOCAL: "{}", f"deep/er/{LOCAL}": "{}"})
    git(root, "update-index", option)
    assert [is_tracked(str(root / folder / LOCAL)) for folder in (".", "deep")] == [True, False]


def test_a_linked_work_tree_is_understood(root, home):
    git(root, "init")
    commit(root, {LOCAL: "{}"})
    git(root, "worktree", "add", home / "other")
    assert is_tracked(str(home / "other" / LOCAL))


def test_the_usual_answer_starts_no_process(root, monkeypatch):
    git(root, "init")
    commit(root, {".claude/settings.json": "{}"})
    monkeypatch.setattr(tracked, "git", pytest.fail)
    assert not is_tracked(str(root / LOCAL))


PATTERNS = [
    "a",
    "a/",
    "/a",
    "b",
    "b/",
    "a/b",
    "a/b/",
    "a/*",
    "a/**",
    "a/**/",
    "**/b",
    "/*/",
    "*",
    "*/",
    "*.sh",
    "*.SH",
    "x.sh",
    "[w-y].sh",
    "[!x].sh",
    "a/**/x.sh",
    "?.sh",
    "[",
    "\\",
]
LINES = st.lists(st.builds("{}{}".format, st.sampled_from(["", "!"]), st.sampled_from(PATTERNS)), max_size=4)
PATHS = ["x.sh", "a/x.sh", "a/b/x.sh", "b/a/z.sh"]


@settings(max_examples=100)
@given(LINES, LINES)
def test_ignore_patterns_mean_what_they_do_to_git(tmp_path_factory, outer, inner):
    root = tmp_path_factory.mktemp("repository")
    git(root, "init", "--template=")
    lay_out(
        root, {".gitignore": "\n".join(outer), "a/.gitignore": "\n".join(inner), **dict.fromkeys(PATHS, "")}
    )
    command = ["git", "-c", "core.ignoreCase=false", "check-ignore", *PATHS]
    expected = subprocess.run(command, cwd=root, capture_output=True, text=True).stdout.split()
    assert [path for path in PATHS if is_ignored(str(root / path))] == expected
