"""The projects on one side of a comparison: in a revision, in the work tree or in a folder."""

import os
import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
lazy from tempfile import TemporaryDirectory

from permlint.errors import PermlintError
from permlint.model.place import Scope
from permlint.settings import layout
from permlint.settings.discover import Source, Target, find_targets, load_project
from permlint.settings.disk import read_bytes
from permlint.settings.document import Document
from permlint.settings.project import Project
lazy from permlint.diff.git import Revision, unignored

# Projects by a name that is the same on both sides.
Side = dict[str, Project]

# Every path that can matter to discovery, and some more.
_NOTABLE = (
    r"(?:^|/)(?:\.claude(?:ignore|-plugin)?|\.claude(?:-plugin)?/[^/]+|hooks/hooks\.json"
    r"|skills(?:/[^/]+(?:/SKILL\.md)?)?|(?:commands|agents)(?:/.+\.md)?"
    r"|managed-settings\.(?:json|d(?:/.+)?)|settings(?:\.local)?\.json)$"
)
_MOST_LINKS = 3  # `.claude`, `skills` and one skill
_MOST_LINKED_FILES = 200_000


def folder_side(
    given: str, paths: Sequence[str], context: Sequence[Document] = (), scope: Scope | None = None
) -> Side:
    """A tree, a `.claude` folder or one file. `paths` are relative to a tree."""
    if os.path.isdir(given) and not layout.folder_target(os.path.abspath(given), scope):
        targets = _targets([os.path.join(given, path) for path in paths], scope)
        return {os.path.relpath(target.name, given): load_project(target, context) for target in targets}
    targets = _targets([given], scope)
    return {".claude": load_project(targets[0], context)} if targets else {}


def work_tree_side(
    paths: Sequence[str], context: Sequence[Document] = (), scope: Scope | None = None
) -> Side:
    """Only what a commit could hold: what git ignores, such as personal settings, is left out."""
    known = unignored(".")

    def read(path: str) -> bytes | None:
        is_known = path in known or os.path.realpath(path) in known
        return read_bytes(path) if is_known and os.path.exists(path) else None

    return _load(_targets(paths, scope), read, context)


def revision_side(
    revision: Revision, paths: Sequence[str], context: Sequence[Document] = (), scope: Scope | None = None
) -> Side:
    """The documents have the paths that a checkout would give them.

    Discovery looks at a disk, so it is shown empty files that have the revision's names.
    """
    named = [os.path.relpath(path, revision.top) for path in paths]
    if outside := [path for path, name in zip(paths, named, strict=True) if name.split(os.sep)[0] == ".."]:
        raise PermlintError(f"{outside[0]} is outside the repository")
    with TemporaryDirectory(prefix="permlint-") as folder:
        copy = os.path.join(os.path.abspath(folder), os.path.basename(revision.top))
        for name in _notable_files(revision, {name.replace(os.sep, "/") for name in named}):
            _touch(copy, name)

        def real(path: str) -> str:
            return os.path.abspath(os.path.join(revision.top, os.path.relpath(path, copy)))

        targets: list[Target] = []
        for target in _targets([os.path.normpath(os.path.join(copy, name)) for name in named], scope):
            is_users = not scope and real(target.name) == layout.user_folder()
            targets += (
                _moved(each, real) for each in (_targets([target.name], "user") if is_users else [target])
            )
    return _load(targets, revision.read, context)


def _targets(paths: Iterable[str], scope: Scope | None) -> list[Target]:
    """One side may lack a path, or the settings in it."""
    found = find_targets(filter(os.path.exists, paths), scope, expects_settings=lambda _: True)
    return [target for target in found if target.files]


def _load(
    targets: Iterable[Target], read: Callable[[str], bytes | None], context: Sequence[Document]
) -> Side:
    def documents(sources: Iterable[Source]) -> list[Document]:
        contents = ((source, read(source.path)) for source in sources)
        return [
            Document(source.path, data, source.scope, source.kind)
            for source, data in contents
            if data is not None
        ]

    return {
        os.path.relpath(target.name): Project(target.root, own, [*context, *documents(target.beside)])
        for target in targets
        if (own := documents(target.files))
    }


def _moved(target: Target, real: Callable[[str], str]) -> Target:
    files, beside = (
        tuple(source._replace(path=real(source.path)) for source in sources)
        for sources in (target.files, target.beside)
    )
    return Target(real(target.name), real(target.root), files, beside)


def _notable_files(revision: Revision, named: set[str]) -> Iterator[str]:
    """What a link to a folder leads to is listed under the link's name."""
    is_notable, paths = re.compile(_NOTABLE).search, sorted(revision)
    pending, linked = [(path, 0) for path in paths], 0
    while pending:
        name, links = pending.pop()
        if not (name in named or is_notable(name)):
            continue
        target = revision.resolve(name)
        if revision.is_file(target) or (os.path.isabs(target) and os.path.isfile(target)):
            yield name
        elif links < _MOST_LINKS:
            below = paths[bisect_left(paths, target + "/") : bisect_left(paths, target + "0")]
            pending += ((name + path[len(target) :], links + 1) for path in below)
            if (linked := linked + len(below)) > _MOST_LINKED_FILES:
                raise PermlintError(f"the links under {name} at `{revision.name}` lead to too many files")


def _touch(top: str, name: str) -> None:
    path = os.path.abspath(os.path.join(top, name))
    if path.startswith(top + os.sep):  # a crafted commit can hold `..`
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(path, "wb"):
            pass
