"""The projects on one side of a comparison: in a revision, in the work tree or in a folder."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple
lazy from pathlib import PurePath
lazy from tempfile import TemporaryDirectory

from permlint.diff.configs import Configs
from permlint.diff.gaps import Gap, gap_of
from permlint.errors import PermlintError
from permlint.folders import are_nested, is_within, project_of
from permlint.knowledge.base import Knowledge, builtin_knowledge
from permlint.model.place import Scope
from permlint.sources import layout
from permlint.sources.discover import Source, Target, find_targets
from permlint.sources.disk import read_bytes, read_if_present
from permlint.sources.document import Document
from permlint.sources.elsewhere import Declared, ScopeOf
from permlint.sources.files import DiskFiles, SideFiles
from permlint.sources.project import Project
lazy from permlint.diff.notable import notable_files
lazy from permlint.diff.trees import Tree


class Side(NamedTuple):
    """Projects and gaps are named by their paths from `folder`, so that both sides give the same names."""

    projects: Mapping[str, Project] = frozendict()
    gaps: Mapping[str, Gap] = frozendict()
    folder: str = os.curdir
    configs: Configs | None = None
    files: SideFiles = DiskFiles()

    def path_of(self, name: str) -> str:
        return os.path.abspath(os.path.join(self.folder, name))

    def knowledge(self, name: str) -> Knowledge:
        """What this side's config knows at a project's place, though only the other side may have it."""
        project = self.projects.get(name)
        root = project.root if project else os.path.dirname(self.path_of(name))
        return self.configs.knowledge(root) if self.configs else builtin_knowledge()

    def facing(self, other: Side) -> Side:
        """Less the files whose counterparts may lie in the other side's gaps."""
        if not other.gaps:
            return self
        hidden = set(map(self.path_of, other.gaps))
        seen = {
            self.path_of(os.path.relpath(file.path, other.folder))
            for project in other.projects.values()
            for file in project.documents
        }
        projects = {}
        for name, project in self.projects.items():
            kept = [
                file for file in project.documents if file.path in seen or not _is_under(file.path, hidden)
            ]
            if kept:
                projects[name] = Project(project.root, kept, project.background)
        return self._replace(projects=projects)


def _is_under(path: str, places: set[str]) -> bool:
    return path in places or not places.isdisjoint(map(str, PurePath(path).parents))


def folder_side(
    given: str, paths: Sequence[str], background: Sequence[Document] = (), scope: Scope | None = None
) -> Side:
    """A tree, a `.claude` folder or one file. `paths` are relative to a tree."""
    configs = Configs(read_if_present)
    if os.path.isdir(given) and not layout.folder_target(os.path.abspath(given), scope):
        gaps: dict[str, Gap] = {}
        targets = _targets([os.path.join(given, path) for path in paths], scope, gaps, configs.declared)
        return _load(targets, gaps, given, read_bytes, background)._replace(configs=configs)
    whole = _load(_targets([given], scope), {}, os.curdir, read_bytes, background)
    if whole.gaps:
        raise PermlintError("; ".join(gap.reason for gap in whole.gaps.values()))
    projects = dict(zip([".claude"], whole.projects.values(), strict=False))
    return Side(projects, folder=project_of(os.path.abspath(given)), configs=configs)


def tree_side(
    tree: Tree,
    paths: Sequence[str],
    background: Sequence[Document] = (),
    scope: Scope | None = None,
    configs: Configs | None = None,
) -> Side:
    """The documents have the paths that a checkout would give them. The tree must stay open."""
    named = list(map(tree.name_of, paths))
    if outside := [path for path, name in zip(paths, named, strict=True) if name.split("/")[0] == ".."]:
        raise PermlintError(f"{outside[0]} is outside the repository")
    configs = configs or Configs(tree.read)
    files, found = notable_files(tree, set(named), configs.declared)
    gaps = {tree.path_of(name): gap for name, gap in found.items()}
    gaps = {at: gap for at, gap in gaps.items() if any(_bears_on(at, path) for path in paths)}
    side = _load(
        _discover(tree, files, named, scope, configs.declared), gaps, os.curdir, tree.read, background
    )
    return side._replace(configs=configs, files=tree)


def _bears_on(gap: str, path: str) -> bool:
    """A named file is judged with the settings beside it."""
    return are_nested(gap, path) or (
        layout.is_named_as_settings(gap) and is_within(os.path.abspath(path), os.path.dirname(gap))
    )


def _discover(
    tree: Tree, files: Mapping[str, bytes], named: Iterable[str], scope: Scope | None, declared: Declared
) -> list[Target]:
    """Discovery looks at a disk, so it is shown files with the tree's names, empty unless it reads them."""
    with TemporaryDirectory(prefix="permlint-") as folder:
        copy = os.path.join(os.path.abspath(folder), os.path.basename(tree.top))
        os.makedirs(os.path.join(copy, ".git"))
        for name, content in files.items():
            _write(copy, name, content)

        def real(path: str) -> str:
            return tree.path_of(os.path.relpath(path, copy))

        def declared_in_copy(folder: str) -> ScopeOf | None:
            scope_of = declared(real(folder))
            return (lambda path: scope_of(real(path))) if scope_of else None

        targets: list[Target] = []
        paths = [os.path.normpath(os.path.join(copy, name)) for name in named]
        for target in _targets(paths, scope, declared=declared_in_copy):
            is_users = not scope and real(target.name) == layout.user_folder()
            targets += (
                _moved(each, real) for each in (_targets([target.name], "user") if is_users else [target])
            )
    return targets


def _targets(
    paths: Iterable[str],
    scope: Scope | None,
    gaps: dict[str, Gap] | None = None,
    declared: Declared = lambda _: None,
) -> list[Target]:
    """One side may lack a path, or the settings in it. A folder that cannot be listed joins `gaps`."""

    def note(path: str, error: PermlintError) -> None:
        if gaps is None:
            raise error
        gaps[path] = Gap("folder", str(error))

    found = find_targets(filter(_may_exist, paths), scope, lambda _: True, note, declared)
    return [target for target in found if target.files]


def _may_exist(path: str) -> bool:
    """What is out of reach is not absent."""
    try:
        os.stat(path)
    except OSError as error:
        return not isinstance(error, FileNotFoundError | NotADirectoryError)
    return True


def _load(
    targets: Iterable[Target],
    gaps: dict[str, Gap],
    folder: str,
    read: Callable[[str], bytes | None],
    background: Sequence[Document],
) -> Side:
    """`gaps` are by absolute path, and gain the files that cannot be read."""

    def documents(sources: Iterable[Source]) -> Iterator[Document]:
        for source in sources:
            try:
                if (data := read(source.path)) is not None:
                    yield Document(source.path, data, source.scope, source.kind, source.plugin)
            except PermlintError as error:
                gaps[source.path] = gap_of(error)

    projects = {
        os.path.relpath(target.name, folder): Project(
            target.root, own, [*background, *documents(target.beside)]
        )
        for target in targets
        if (own := list(documents(target.files)))
    }
    return Side(projects, {os.path.relpath(path, folder): gap for path, gap in gaps.items()}, folder)


def _moved(target: Target, real: Callable[[str], str]) -> Target:
    files, beside = (
        tuple(
            source._replace(path=real(source.path), plugin=source.plugin and real(source.plugin))
            for source in sources
        )
        for sources in (target.files, target.beside)
    )
    return Target(real(target.name), real(target.root), files, beside)


def _write(top: str, name: str, content: bytes) -> None:
    path = os.path.abspath(os.path.join(top, name))
    if path.startswith(top + os.sep):  # a crafted commit can hold `..`
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(path, "wb") as file:
            file.write(content)
