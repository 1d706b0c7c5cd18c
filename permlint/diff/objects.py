"""The objects of a repository or a submodule, read with git's plumbing."""

import os
from contextlib import suppress
from functools import cached_property
from typing import IO, NamedTuple, cast
lazy from subprocess import Popen

from permlint.git import GitError, git, start
from permlint.sources.limits import MAX_BYTES

FILE, EXECUTABLE, LINK, SUBMODULE = "100644", "100755", "120000", "160000"


class TreeEntry(NamedTuple):
    """A file, link or submodule of a commit or of the index."""

    mode: str
    id: str
    store: Store


class Store:
    """With `online`, what the clone lacks is fetched. Close it after use."""

    def __init__(self, folder: str, online: bool, git_folder: str | None = None) -> None:
        self._folder, self._online = folder, online
        # A submodule's own work tree may be gone, and git would fail to enter it.
        self._options = (f"--git-dir={git_folder}", "--work-tree=.") if git_folder else ()

    def close(self) -> None:
        if "_reader" in vars(self):
            self._reader.communicate()

    def entries(self, revision: str) -> dict[str, TreeEntry]:
        """By their paths from the top, with forward slashes."""
        found = {}
        for record in self._git("ls-tree", "-rz", "--end-of-options", revision + "^{tree}").split("\0")[:-1]:
            facts, _, path = record.partition("\t")
            mode, _, id = facts.split()
            found[path] = TreeEntry(mode, id, self)
        return found

    def submodule_entries(self, commit: str) -> dict[str, TreeEntry] | None:
        """None if the commit cannot be had. A shallow submodule holds only the one that is checked out."""
        with suppress(GitError):
            return self.entries(commit)
        if self._online:
            with suppress(GitError):
                self.fetch(1, commit)
                return self.entries(commit)
        return None

    def fetch(self, depth: int, *names: str) -> None:
        is_shallow = self._git("rev-parse", "--is-shallow-repository").strip() == "true"
        limit = [f"--depth={depth}"] if is_shallow else []  # a depth would cut a full clone short
        self._git("fetch", "--quiet", "--no-tags", "--no-recurse-submodules", *limit, "--", "origin", *names)

    def kept_submodules(self, gitmodules: str) -> dict[str, str]:
        """Where git keeps each submodule's objects, checked out or not. `gitmodules` is that file's id."""
        try:
            listing = self._git("config", "-z", "--no-includes", "--blob", gitmodules, "--list")
        except GitError:
            return {}
        modules = os.path.join(self._folder, self._git("rev-parse", "--git-path", "modules").strip())
        folders = {}
        for key, _, path in (record.partition("\n") for record in listing.split("\0")):
            name = key.removeprefix("submodule.").removesuffix(".path")
            folder = os.path.join(modules, name)
            if key == f"submodule.{name}.path" and ".." not in name and folder.startswith(modules):
                folders[path] = folder
        return folders

    def blob(self, id: str, limit: int) -> bytes | None:
        """Cut one byte past the size limit, as a file on disk is. None if the clone lacks it."""
        requests, answers = cast(IO[bytes], self._reader.stdin), cast(IO[bytes], self._reader.stdout)
        requests.write(id.encode() + b"\n")
        requests.flush()
        header = answers.readline().split()
        if not header:  # git gives up when it fails to fetch an object
            vars(self).pop("_reader").communicate()
        if len(header) != 3:
            return None
        content = answers.read(min(int(header[2]), limit + 1))
        left = int(header[2]) - len(content) + 1  # a line end follows
        while left and (skipped := answers.read(min(left, MAX_BYTES))):
            left -= len(skipped)
        return content

    @cached_property
    def _reader(self) -> Popen[bytes]:
        return start(self._folder, *self._options, "cat-file", "--batch", online=self._online, quiet=True)

    def _git(self, *arguments: str) -> str:
        return os.fsdecode(git(self._folder, *self._options, *arguments, online=self._online))
