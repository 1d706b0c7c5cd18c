"""Running git starts nothing that the repository holds or names."""

import os

import pytest
from git_support import commit
from git_support import git as plain_git
from support import lay_out

from permlint.git import GitError, git


@pytest.fixture
def repository(root):
    plain_git(root, "init")
    commit(root, {"a": "1"})
    lay_out(root, {"mark.sh": f"#!/bin/sh\n: > '{root}/ran'\n"})
    return root


def test_a_file_monitor_is_not_started(repository):
    plain_git(repository, "config", "core.fsmonitor", repository / "mark.sh")
    assert git(str(repository), "ls-files") == b"a\n"
    assert not (repository / "ran").exists()
    plain_git(repository, "ls-files")
    assert (repository / "ran").exists()


@pytest.mark.parametrize("entry", [".", ""])
def test_git_is_not_taken_from_the_current_folder(repository, monkeypatch, entry):
    (repository / "mark.sh").rename(repository / "git")
    monkeypatch.setenv("PATH", entry + os.pathsep + os.environ["PATH"])
    assert git(str(repository), "ls-files") == b"a\n"
    assert not (repository / "ran").exists()


def test_a_bare_repository_inside_a_clone_is_not_used(repository):
    plain_git(repository, "init", "--bare", "inner")
    with pytest.raises(GitError, match="bare repository"):
        git(str(repository / "inner"), "rev-parse", "--git-dir")


def test_the_variables_of_a_hook_do_not_redirect_it(repository, monkeypatch):
    monkeypatch.setenv("GIT_INDEX_FILE", str(repository / "another"))
    assert git(str(repository), "ls-files") == b"a\n"


def test_a_missing_git_is_named(root, monkeypatch):
    monkeypatch.setenv("PATH", str(root))
    with pytest.raises(GitError, match="not on PATH"):
        git(str(root), "ls-files")
