"""Whether git tracks a file."""

import os
from functools import lru_cache

from permlint.folders import repository_of
lazy from permlint.git import GitError, git

_PLAIN_HEADERS = (b"DIRC\0\0\0\2", b"DIRC\0\0\0\3")  # later versions shorten the names
_LARGEST_SEARCHED = 64 * 1024 * 1024


def is_tracked(path: str, if_unknown: bool = False) -> bool:
    """`if_unknown` is the answer where git is missing or refuses."""
    top = repository_of(os.path.dirname(path))
    if top is None:
        return False
    name = os.path.relpath(path, top).replace(os.sep, "/")
    if _is_surely_absent(os.path.join(top, ".git"), name):
        return False
    try:
        return name in os.fsdecode(git(top, "ls-files", "-z", "--", name)).split("\0")
    except GitError:
        return if_unknown


def _is_surely_absent(git_folder: str, name: str) -> bool:
    """Spares most lints the start of git: an ordinary index holds each name in full."""
    try:
        names = os.listdir(git_folder)
        if "index" not in names:
            return True
        status = os.stat(index := os.path.join(git_folder, "index"))
        if not 0 < status.st_size < _LARGEST_SEARCHED or any(n.startswith("sharedindex.") for n in names):
            return False
        content = _content(index, status.st_mtime_ns, status.st_size)
    except OSError:
        return False
    return content.startswith(_PLAIN_HEADERS) and os.fsencode(name) not in content and b"sdir" not in content


@lru_cache(maxsize=1)
def _content(path: str, modified: int, size: int) -> bytes:
    """`modified` keeps the cache fresh."""
    with open(path, "rb") as file:
        return file.read(size)
