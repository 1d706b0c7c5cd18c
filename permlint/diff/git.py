"""Reading a revision with git's plumbing. The work tree is not touched, and no configured program is run."""

import os
import posixpath
import subprocess
from collections.abc import Iterator
from functools import cached_property
from typing import IO, Self, cast
lazy from shlex import quote

from permlint.errors import PermlintError
from permlint.settings.disk import read_bytes
from permlint.settings.limits import MAX_BYTES

_GIT = ("git", "-c", "core.fsmonitor=false", "--literal-pathspecs")
# In a partial clone, reading an object would fetch it with whatever command the repository's config names.
_OFFLINE = {"GIT_ALLOW_PROTOCOL": "none", "GIT_NO_LAZY_FETCH": "1"}
_LINK, _SUBMODULE = "120000", "160000"
_MOST_HOPS = 40


class GitError(PermlintError):
    """Git ran, and refused."""


def git(folder: str, *arguments: str, offline: bool = False) -> bytes:
    """The output of a git command."""
    with _start(folder, arguments, offline, subprocess.PIPE) as process:
        output, complaint = process.communicate()
    if process.returncode:
        lines = os.fsdecode(complaint).splitlines() or ["no reason given"]
        cause = next((line for line in lines if line.startswith("fatal: ")), lines[0])
        raise GitError(f"git {arguments[0]} failed: {cause.removeprefix('fatal: ')}")
    return output


def _start(folder: str, arguments: tuple[str, ...], offline: bool, errors: int) -> subprocess.Popen[bytes]:
    environment = {**os.environ, **_OFFLINE} if offline else None
    command = [*_GIT, "-C", folder, *arguments]
    try:
        return subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors, env=environment
        )
    except FileNotFoundError:
        raise GitError("git is needed to read a revision, and it is not on PATH") from None


def top_of(folder: str) -> str:
    """The root of the work tree that holds a folder, spelled as the folder is."""
    up = os.fsdecode(git(folder, "rev-parse", "--show-cdup")).strip()
    return os.path.abspath(os.path.join(folder, up))


def unignored(folder: str) -> set[str]:
    """The files of the work tree that are tracked or could be added, as absolute paths."""
    top = top_of(folder)
    listing = git(top, "ls-files", "-z", "--cached", "--others", "--exclude-standard", offline=True)
    return {os.path.join(top, name.replace("/", os.sep)) for name in os.fsdecode(listing).split("\0")}


def is_revision(name: str, folder: str = ".") -> bool:
    try:
        git(folder, "rev-parse", "--verify", "--end-of-options", name + "^{commit}", offline=True)
    except GitError:
        return False
    return True


def merge_base(first: str, second: str, folder: str = ".") -> str:
    for name in (first, second):
        if not is_revision(name, folder):
            raise _unknown(name, folder)
    try:
        return git(folder, "merge-base", "--end-of-options", first, second, offline=True).decode().strip()
    except GitError:
        advice = ": this clone is shallow, so run `git fetch --unshallow`" if is_shallow(folder) else ""
        raise PermlintError(f"found no common ancestor of `{first}` and `{second}`{advice}") from None


class Revision:
    """The files of a commit. Close it after use."""

    def __init__(self, name: str, folder: str = ".") -> None:
        self.name = name
        try:
            self.top = top_of(folder)
        except GitError as error:
            raise PermlintError(f"`{name}` is no file or folder, and cannot be a revision: {error}") from None
        try:
            listing = git(self.top, "ls-tree", "-rz", "--end-of-options", name + "^{tree}", offline=True)
        except GitError:
            raise _unknown(name, folder) from None
        # By path from the top: the mode, type and id, as git prints them.
        records = (record.partition("\t") for record in os.fsdecode(listing).split("\0")[:-1])
        self._entries = {path: entry for entry, _, path in records if not entry.startswith(_SUBMODULE)}
        self._targets: dict[str, str] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if "_reader" in vars(self):
            self._reader.communicate()

    def __iter__(self) -> Iterator[str]:
        """The paths of the files and links, from the top and with forward slashes."""
        return iter(self._entries)

    def is_file(self, path: str) -> bool:
        return path in self._entries and not self.is_link(path)

    def is_link(self, path: str) -> bool:
        return self._entries.get(path, "").startswith(_LINK)

    def resolve(self, path: str) -> str:
        """Where a path leads once its links are followed. It is absolute if it leaves the repository."""
        reached, pending, hops = "", path.split("/"), 0
        while pending and hops < _MOST_HOPS:
            following = posixpath.normpath(posixpath.join(reached, pending.pop(0) or "."))
            if following == "..":
                return os.path.normpath(os.path.join(self.top, "..", *pending))
            if not self.is_link(following):
                reached = following
            elif posixpath.isabs(target := self._target(following)):
                return os.path.join(target, *pending)
            else:
                pending, hops = target.split("/") + pending, hops + 1
        return "" if pending else reached

    def read(self, path: str) -> bytes | None:
        """What a checkout would hold at an absolute path; None if that is no file."""
        resolved = self.resolve(os.path.relpath(path, self.top).replace(os.sep, "/"))
        if os.path.isabs(resolved):
            return read_bytes(resolved) if os.path.isfile(resolved) else None
        return self._blob(resolved) if self.is_file(resolved) else None

    def _target(self, link: str) -> str:
        if link not in self._targets:
            self._targets[link] = os.fsdecode(self._blob(link)[:4096].partition(b"\0")[0])
        return self._targets[link]

    def _blob(self, path: str) -> bytes:
        """The content, cut one byte past the size limit as a file on disk is."""
        requests, answers = cast(IO[bytes], self._reader.stdin), cast(IO[bytes], self._reader.stdout)
        requests.write(self._entries[path].split()[2].encode() + b"\n")
        requests.flush()
        header = answers.readline().split()
        if len(header) != 3:
            advice = "run `git fetch --refetch --no-filter`"
            raise PermlintError(f"this clone lacks the content of {path} at `{self.name}`: {advice}")
        content = answers.read(min(int(header[2]), MAX_BYTES + 1))
        left = int(header[2]) - len(content) + 1  # a line end follows
        while left and (skipped := answers.read(min(left, MAX_BYTES))):
            left -= len(skipped)
        return content

    @cached_property
    def _reader(self) -> subprocess.Popen[bytes]:
        return _start(self.top, ("cat-file", "--batch"), True, subprocess.DEVNULL)


def is_shallow(folder: str = ".") -> bool:
    return git(folder, "rev-parse", "--is-shallow-repository").strip() == b"true"


def _unknown(name: str, folder: str) -> PermlintError:
    problem = f"`{name}` is no file, folder or revision here"
    if name.startswith("-") or not name:
        return PermlintError(problem)
    shallow = is_shallow(folder)
    if shallow:
        problem += ", and this clone is shallow"
    if "~" in name or "^" in name or name == "HEAD":
        return PermlintError(f"{problem}: run `git fetch --unshallow`" if shallow else problem)
    is_commit = len(name) >= 40 and name.isalnum()
    wanted = name if is_commit else f"{name.removeprefix('origin/')}:{_tracking(name)}"
    return PermlintError(f"{problem}: run `git fetch {'--depth=1 ' * shallow}origin {quote(wanted)}`")


def _tracking(name: str) -> str:
    return f"refs/remotes/{name}" if name.startswith("origin/") else name
