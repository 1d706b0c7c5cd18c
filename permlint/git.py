"""The one way to run git. It starts no program that the repository holds or that its config names.

Keep to plumbing that reads objects or the index: `status`, `diff` and `checkout` run the config's filters.
"""

import os
import sys
lazy import subprocess

from permlint.errors import PermlintError

_SETTINGS = (
    "core.fsmonitor=",
    f"core.hooksPath={os.devnull}",
    "safe.bareRepository=explicit",  # a clone can hold a bare repository, config and all
    "maintenance.auto=false",
    "gc.auto=0",
)
# Git refuses another user's repository for fear of its config, which offline can start nothing.
_OFFLINE_SETTINGS = ("safe.directory=*",)
# In a partial clone, reading an object would fetch it with whatever command the config names.
_OFFLINE_VARIABLES = frozendict(GIT_ALLOW_PROTOCOL="none", GIT_NO_LAZY_FETCH="1")
# Git sets these for a hook. They would turn a question about any folder to the hook's repository.
_HOOK_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE")


class GitError(PermlintError):
    """Git is missing, or refused."""


def git(folder: str, *arguments: str, online: bool = False) -> bytes:
    """The output of a git command. `online` obeys the config's remotes, so it is for a trusted checkout."""
    with start(folder, *arguments, online=online) as process:
        output, complaint = process.communicate()
    if process.returncode:
        lines = os.fsdecode(complaint).splitlines() or ["no reason given"]
        cause = next((line for line in lines if line.startswith("fatal: ")), lines[0])
        command = next(word for word in arguments if not word.startswith("-"))
        raise GitError(f"git {command} failed: {cause.removeprefix('fatal: ')}")
    return output


def start(folder: str, *arguments: str, online: bool = False, quiet: bool = False) -> subprocess.Popen[bytes]:
    """A running git command, with pipes. `quiet` discards its errors, for a caller that never reads them."""
    settings = _SETTINGS if online else _SETTINGS + _OFFLINE_SETTINGS
    options = [word for setting in settings for word in ("-c", setting)]
    variables = {name: value for name, value in os.environ.items() if name not in _HOOK_VARIABLES}
    variables["LC_ALL"] = "C"  # its messages are read
    return subprocess.Popen(
        [_program(), *options, "--literal-pathspecs", "-C", folder, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL if quiet else subprocess.PIPE,
        env=variables if online else {**variables, **_OFFLINE_VARIABLES},
    )


def _program() -> str:
    """Never from the current folder, where Windows and a relative entry of PATH would look."""
    name = "git.exe" if sys.platform == "win32" else "git"
    for folder in filter(os.path.isabs, os.get_exec_path()):
        if os.path.isfile(path := os.path.join(folder, name)) and os.access(path, os.X_OK):
            return path
    raise GitError("git is needed, and it is not on PATH")
