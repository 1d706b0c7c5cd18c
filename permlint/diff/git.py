"""Questions about revisions, and what to fetch when one is missing."""

import os
lazy from shlex import quote

from permlint.errors import PermlintError
from permlint.git import GitError, git


def top_of(folder: str) -> str:
    """The root of the work tree that holds a folder, spelled as the folder is."""
    up = os.fsdecode(git(folder, "rev-parse", "--show-cdup")).strip()
    return os.path.abspath(os.path.join(folder, up))


def is_revision(name: str) -> bool:
    try:
        git(os.curdir, "rev-parse", "--verify", "--end-of-options", name + "^{commit}")
    except GitError:
        return False
    return True


def merge_base(first: str, second: str) -> str:
    for name in (first, second):
        if not is_revision(name):
            raise unknown_revision(name)
    try:
        return git(os.curdir, "merge-base", "--end-of-options", first, second).decode().strip()
    except GitError:
        advice = ": this clone is shallow, so run `git fetch --unshallow`" if is_shallow() else ""
        raise PermlintError(f"found no common ancestor of `{first}` and `{second}`{advice}") from None


def is_shallow() -> bool:
    return git(os.curdir, "rev-parse", "--is-shallow-repository").strip() == b"true"


def unknown_revision(name: str) -> PermlintError:
    problem = f"`{name}` is no file, folder or revision here"
    if name.startswith("-") or not name:
        return PermlintError(problem)
    if is_revision(name):
        return PermlintError(
            f"this clone lacks the folders of `{name}`: run `git fetch --refetch --no-filter`"
        )
    shallow = is_shallow()
    if shallow:
        problem += ", and this clone is shallow"
    if "~" in name or "^" in name or name == "HEAD":
        return PermlintError(f"{problem}: run `git fetch --unshallow`" if shallow else problem)
    is_commit = len(name) >= 40 and name.isalnum()
    wanted = name if is_commit else f"{name.removeprefix('origin/')}:{_tracking(name)}"
    return PermlintError(f"{problem}: run `git fetch {'--depth=1 ' * shallow}origin {quote(wanted)}`")


def _tracking(name: str) -> str:
    return f"refs/remotes/{name}" if name.startswith("origin/") else name
