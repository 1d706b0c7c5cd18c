import os
import shutil

import pytest
from git_support import commit, git
from github_support import serving
from support import REPOSITORY

# Taken before any test gets its empty home folder: pip's settings and cache are in the real one.
_VARIABLES = dict(os.environ)


@pytest.fixture(scope="session")
def installer_variables():
    return _VARIABLES


@pytest.fixture(scope="session")
def checkout(tmp_path_factory):
    """A repository with what it takes to install permlint, as the work tree has it now."""
    folder = tmp_path_factory.mktemp("permlint")
    for name in ("permlint", "rules", "schemas", "tools"):
        shutil.copytree(REPOSITORY / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", ".gitignore", "action.yml", ".pre-commit-hooks.yaml"):
        shutil.copy(REPOSITORY / name, folder)
    git(folder, "init")
    commit(folder, {})
    return folder


@pytest.fixture
def github(tmp_path, monkeypatch):
    with serving(tmp_path) as server:
        monkeypatch.setenv("GITHUB_API_URL", server.url)
        monkeypatch.setenv("GITHUB_SERVER_URL", server.url)
        monkeypatch.setenv("GITHUB_REPOSITORY", "owner/app")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server
