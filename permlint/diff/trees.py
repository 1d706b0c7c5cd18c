"""The files of a commit or of the work tree, with those of their submodules. Nothing is checked out."""

import os
import posixpath
import re
import stat
from collections.abc import Iterator
from contextlib import ExitStack
from functools import cached_property
from typing import Self

from permlint.diff.gaps import Gap, GapError, refused
from permlint.diff.git import top_of, unknown_revision
from permlint.diff.objects import EXECUTABLE, FILE, LINK, SUBMODULE, Store, TreeEntry
from permlint.errors import PermlintError
from permlint.folders import is_repository, is_within
from permlint.git import GitError, git, start
from permlint.sources.disk import read_bytes
from permlint.sources.limits import MAX_BYTES

_MOST_HOPS = 40
_UNLISTED = re.compile(r"warning: could not open directory '(.*?)/?': ([^:\n]+)$", re.MULTILINE | re.DOTALL)


class Tree:
    """Names start from the top and have forward slashes. With `online`, what the clone lacks is fetched."""

    def __init__(self, top: str, online: bool) -> None:
        self.top = top
        self.gaps: dict[str, Gap] = {}  # the submodules and folders whose files are not known
        self._online = online
        self._stored: dict[str, TreeEntry] = {}
        self._targets: dict[str, str] = {}
        self._stores = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stores.close()

    def __iter__(self) -> Iterator[str]:
        """The names of the files and links."""
        return iter(self._stored)

    @cached_property
    def folders(self) -> dict[str, list[str]]:
        """What each folder holds; the top is `.`."""
        found: dict[str, set[str]] = {}
        for name in self:
            while name:
                name, _, last = name.rpartition("/")
                if (name or ".") in found:  # and so are those above it
                    found[name or "."].add(last)
                    break
                found[name or "."] = {last}
        return {folder: sorted(names) for folder, names in found.items()}

    def path_of(self, name: str) -> str:
        return os.path.normpath(os.path.join(self.top, name))

    def name_of(self, path: str) -> str:
        return os.path.relpath(path, self.top).replace(os.sep, "/")

    def is_file(self, name: str) -> bool:
        return self._mode(name) not in (None, LINK)

    def resolve(self, name: str) -> str:
        """Where a name leads once its links are followed. It is absolute if it leaves the repository."""
        reached, pending, hops = "", name.split("/"), 0
        while pending and hops < _MOST_HOPS:
            following = posixpath.normpath(posixpath.join(reached, pending.pop(0) or "."))
            if following != ".." and self._mode(following) != LINK:
                reached = following
                continue
            hops += 1
            target = os.path.dirname(self.top) if following == ".." else self._target(following)
            if not os.path.isabs(target):
                pending = target.split("/") + pending
            elif is_within(path := os.path.normpath(os.path.join(target, *pending)), self.top):
                reached, pending = "", self.name_of(path).split("/")
            else:
                return path
        return "" if pending else reached

    def read(self, path: str, limit: int = MAX_BYTES) -> bytes | None:
        """What a checkout would hold at an absolute path; None if that is no file."""
        name = self.resolve(self.name_of(path))
        if os.path.isabs(name):
            return read_bytes(name, limit) if os.path.isfile(name) else None
        return self._content(name, limit) if self.is_file(name) else None

    def is_executable(self, path: str) -> bool:
        """Git's record does not count on Windows."""
        name = self.resolve(self.name_of(path))
        if name in self._stored and os.name != "nt":
            return self._stored[name].mode == EXECUTABLE
        return os.name == "nt" or os.access(self.path_of(name), os.X_OK)

    def has_folder(self, path: str) -> bool:
        prefix = self.name_of(path) + "/"
        return prefix == "./" or any(name.startswith(prefix) and self._mode(name) for name in self)

    def _mode(self, name: str) -> str | None:
        return self._stored[name].mode if name in self._stored else None

    def _content(self, name: str, limit: int) -> bytes:
        entry = self._stored[name]
        if (content := entry.store.blob(entry.id, limit)) is None:
            reason = "this clone lacks its content: run `git fetch --refetch --no-filter`"
            raise GapError(name, Gap("file", reason, entry.id))
        return content

    def _target(self, link: str) -> str:
        if link not in self._targets:
            self._targets[link] = os.fsdecode(self._content(link, 4096).partition(b"\0")[0])
        return self._targets[link]

    def _open(self, folder: str, git_folder: str | None = None) -> Store:
        store = Store(folder, self._online, git_folder)
        self._stores.callback(store.close)
        return store

    def _add(self, entries: dict[str, TreeEntry], prefix: str, gitmodules: TreeEntry | None) -> None:
        submodules = {name: entry.id for name, entry in entries.items() if entry.mode == SUBMODULE}
        self._stored |= {prefix + name: entry for name, entry in entries.items() if name not in submodules}
        kept = gitmodules.store.kept_submodules(gitmodules.id) if submodules and gitmodules else {}
        for name, commit in submodules.items():
            self._add_submodule(prefix + name, commit, kept.get(name))

    def _add_submodule(self, name: str, commit: str, kept: str | None) -> None:
        own = os.path.join(self.path_of(name), ".git") if self._is_checked_out(name) else None
        for git_folder in filter(os.path.exists, filter(None, (own, kept))):
            if (entries := self._open(self.top, git_folder).submodule_entries(commit)) is not None:
                self._add(entries, name + "/", entries.get(".gitmodules"))
                return
        reason = f"this clone lacks its commit {commit[:12]}: check the submodule out, with its history"
        self.gaps[name] = Gap("submodule", reason, commit, is_error=False)

    def _is_checked_out(self, submodule: str) -> bool:
        """A link or a crafted name could lead to any other repository."""
        folder = self.path_of(submodule)
        is_plain = os.path.realpath(folder) == os.path.join(os.path.realpath(self.top), *submodule.split("/"))
        return is_plain and is_repository(folder)


class Revision(Tree):
    def __init__(self, name: str, online: bool = False) -> None:
        try:
            super().__init__(top_of(os.curdir), online)
        except GitError as error:
            raise PermlintError(f"`{name}` is no file or folder, and cannot be a revision: {error}") from None
        try:
            entries = self._open(self.top).entries(name)
        except GitError:
            raise unknown_revision(name) from None
        self._add(entries, "", entries.get(".gitmodules"))


class WorkTree(Tree):
    """What a commit could hold: nothing that git ignores, and all that a sparse checkout leaves out."""

    def __init__(self, online: bool = False) -> None:
        super().__init__(top_of(os.curdir), online)
        self._on_disk: set[str] = set()
        self._add_checkout("")

    def __iter__(self) -> Iterator[str]:
        return iter(self._on_disk | self._stored.keys())

    def is_left_out(self, path: str) -> bool:
        """Whether a file is known only to git."""
        return self.resolve(self.name_of(path)) in self._stored

    def _add_checkout(self, prefix: str) -> None:
        folder, absent, gitmodules = self.path_of(prefix), {}, None
        store = self._open(folder)
        listing = git(folder, "ls-files", "-z", "-t", "--stage", online=self._online)
        for record in os.fsdecode(listing).split("\0")[:-1]:
            facts, _, name = record.partition("\t")
            tag, mode, id, _ = facts.split()
            if name == ".gitmodules":
                gitmodules = TreeEntry(mode, id, store)
            if mode == SUBMODULE and self._is_checked_out(prefix + name):
                self._add_checkout(f"{prefix}{name}/")
            elif mode == SUBMODULE or (tag == "S" and not os.path.lexists(os.path.join(folder, name))):
                absent[name] = TreeEntry(mode, id, store)
            else:
                self._on_disk.add(prefix + name)
        self._add(absent, prefix, gitmodules)
        self._add_untracked(prefix)

    def _add_untracked(self, prefix: str) -> None:
        """Git only warns of a folder that it cannot list."""
        with start(self.path_of(prefix), "ls-files", "-z", "--others", "--exclude-standard") as process:
            listing, warnings = map(os.fsdecode, process.communicate())
        if process.returncode:
            raise GitError(f"git ls-files failed: {warnings.strip()}")
        self._on_disk.update(prefix + name for name in listing.split("\0")[:-1])
        for name, reason in _UNLISTED.findall(warnings):
            self.gaps[prefix + name] = Gap("folder", reason.lower())

    def _mode(self, name: str) -> str | None:
        if name not in self._on_disk:
            return super()._mode(name)
        try:
            mode = os.lstat(self.path_of(name)).st_mode
        except FileNotFoundError, NotADirectoryError:
            return None
        except OSError as error:
            raise GapError(name, refused("file", error)) from None
        return LINK if stat.S_ISLNK(mode) else None if stat.S_ISDIR(mode) else FILE

    def _content(self, name: str, limit: int) -> bytes:
        if name not in self._on_disk:
            return super()._content(name, limit)
        path = self.path_of(name)
        return os.fsencode(os.readlink(path)) if os.path.islink(path) else read_bytes(path, limit)
