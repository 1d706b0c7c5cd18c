"""A project's script files, each read when it is first asked for."""

import os
from functools import cache, cached_property

from permlint import data
from permlint.errors import PermlintError
from permlint.folders import is_within, repository_of
from permlint.sources import limits
from permlint.sources.disk import read_bytes
lazy from permlint.knowledge.scripts.script import ProjectScript, ScriptSet
lazy from permlint.sources.scripts.justfile import read_justfile
lazy from permlint.sources.scripts.makefile import read_makefile
lazy from permlint.sources.scripts.mise import read_mise
lazy from permlint.sources.scripts.package import read_package
lazy from permlint.sources.scripts.reading import ProjectFiles, ScriptReading, is_for_shell
lazy from permlint.sources.scripts.taskfile import read_taskfile


class ProjectDisk:
    """The files around a project. One outside its repository is not there, even through a link."""

    def __init__(self, root: str) -> None:
        self._root = root
        self.names = cache(self._names)

    def read(self, path: str) -> bytes | None:
        real = self._real(path)
        return read_bytes(real, limits.MAX_SCRIPT_BYTES) if real and os.path.isfile(real) else None

    def _names(self, folder: str) -> list[str]:
        try:
            return sorted(os.listdir(self._real(folder)))
        except OSError:
            return []

    def _real(self, path: str) -> str:
        real = "" if "\0" in path else os.path.realpath(os.path.join(self._root, path))
        return real if is_within(real, self._top) else ""

    @cached_property
    def _top(self) -> str:
        return os.path.realpath(repository_of(self._root) or self._root)


class FiledScripts:
    def __init__(self, files: ProjectFiles) -> None:
        self._files = files

    def has(self, kind: str) -> bool:
        return self._main_file(kind, ScriptReading(self._files, ".")) is not None

    def script_set(self, kind: str, folder: str) -> ScriptSet:
        reading = ScriptReading(self._files, folder)
        path = self._main_file(kind, reading)
        if path is None:
            return ScriptSet()
        try:
            if self._files.read(path) is None and not self._files.names(path):
                raise PermlintError("it is no file of the repository")
            found = _read(kind, reading, path)
            if len(found.scripts) > limits.MAX_SCRIPTS:
                raise limits.OverLimit(f"it defines more than {limits.MAX_SCRIPTS:,} scripts")
        except (limits.OverLimit, PermlintError) as error:
            return ScriptSet(is_partial=True, path=path, refusal=str(error))
        except ValueError, RecursionError:
            return ScriptSet(is_partial=True, path=path, refusal="it does not parse")
        return found._replace(is_partial=reading.is_partial, path=path)

    def shell_file(self, path: str) -> ProjectScript | None:
        try:
            text = ScriptReading(self._files, ".").text(path)
        except limits.OverLimit, PermlintError:
            return None
        is_script = text and (path.endswith((".sh", ".bash")) or text.startswith("#!")) and is_for_shell(text)
        return ProjectScript(path, (text,)) if text and is_script else None

    def _main_file(self, kind: str, reading: ScriptReading) -> str | None:
        return reading.first(data.load("rules/scripts.yaml")["files"][kind])


def defines_scripts(path: str) -> bool:
    return any(os.path.basename(path) in names for names in data.load("rules/scripts.yaml")["files"].values())


def _read(kind: str, reading: ScriptReading, path: str) -> ScriptSet:
    match kind:
        case "package":
            return read_package(reading, path)
        case "make":
            return ScriptSet(read_makefile(reading, path))
        case "just":
            return ScriptSet(read_justfile(reading, path))
        case "mise":
            return ScriptSet(read_mise(reading, path))
        case _:
            return ScriptSet(read_taskfile(reading, path))
