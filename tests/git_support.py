"""Temporary git repositories."""

import subprocess

from support import lay_out

_SETTINGS = [
    "user.name=Test",
    "user.email=test@example.com",
    "init.defaultBranch=main",
    "commit.gpgSign=false",
    "protocol.file.allow=always",
]


def git(folder, *arguments):
    options = [word for setting in _SETTINGS for word in ("-c", setting)]
    run = subprocess.run(["git", *options, *map(str, arguments)], cwd=folder, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return run.stdout.strip()


def commit(folder, files):
    """Write some files, delete those given as None, and commit all there is. Returns the commit."""
    lay_out(folder, {name: content for name, content in files.items() if content is not None})
    for name in files:
        if files[name] is None:
            (folder / name).unlink()
    git(folder, "add", "--all")
    git(folder, "commit", "--allow-empty", "--message", "Change")
    return git(folder, "rev-parse", "HEAD")


def add_submodule(folder, origin, path):
    git(folder, "submodule", "add", origin.as_uri(), path)
    return commit(folder, {})


def move_submodule(folder, path, revision):
    git(folder / path, "fetch", "--no-recurse-submodules")
    git(folder / path, "switch", "--detach", revision)
    return commit(folder, {})
