"""What the readers share: files by name, limits, and the filling of templates."""

import posixpath
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Protocol

lazy from ruamel.yaml.error import YAMLError

from permlint.sources import limits
lazy from permlint.sources.yaml_nodes import yaml_tree

UNKNOWN = "${UNKNOWN}"  # stands for text that only a run would tell

_SHELLS = r"\b(?:ba|z|da|k|a)?sh\b"


class ProjectFiles(Protocol):
    """Paths are relative to the project, with forward slashes."""

    def read(self, path: str) -> bytes | None:
        """None if there is no such file. Raises PermlintError for one that cannot be read."""

    def names(self, folder: str) -> list[str]:
        """What a folder holds; nothing if it is no folder."""


class ScriptReading:
    """One reading of a file and all that it includes. Past a limit it raises `OverLimit`."""

    def __init__(self, files: ProjectFiles, folder: str) -> None:
        self.files, self.folder = files, folder
        self.is_partial = False
        self._opened = self._spent = 0

    def first(self, names: Iterable[str], folder: str | None = None) -> str | None:
        """The path of the first of these files that is there."""
        paths = (joined(self.folder if folder is None else folder, name) for name in names)
        return next((path for path in paths if exists(self.files, path)), None)

    def text(self, path: str, limit: int = limits.MAX_SCRIPT_BYTES) -> str | None:
        self._opened += 1
        if self._opened > limits.MAX_SCRIPT_FILES:
            raise limits.OverLimit(f"it includes more than {limits.MAX_SCRIPT_FILES} files")
        content = self.files.read(path)
        if content is None:
            return None
        if len(content) > limit:
            raise limits.OverLimit(f"it is larger than {limit >> 10} KB")
        return self.spend(content.decode("utf-8-sig", errors="replace").replace("\r\n", "\n"))

    def spend(self, text: str) -> str:
        """Counts text that was read or made, so that variables and aliases cannot multiply it for ever."""
        self._spent += len(text) + 8
        if self._spent > limits.MAX_SCRIPT_TEXT:
            raise limits.OverLimit(f"it expands to more than {limits.MAX_SCRIPT_TEXT >> 20} MB")
        return text

    def filled(self, template: str, value_of: Callable[[str], str | None], depth: int = 0) -> str:
        """A text with each `{{name}}` replaced by its value, which may be a template too."""

        def fill(match: re.Match[str]) -> str:
            value = value_of(match[1].strip("- ")) if depth < limits.MAX_EXPANSION_DEPTH else None
            return UNKNOWN if value is None else self.filled(value, value_of, depth + 1)

        return self.spend(re.sub(r"\{\{([^{}]*+)\}\}", fill, template))


def joined(folder: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(folder, path))


def exists(files: ProjectFiles, path: str) -> bool:
    folder, name = posixpath.split(path)
    return name in files.names(folder or ".")


def yaml_value(text: str) -> Any:
    """An alias counts toward the limits each time that it is used."""
    try:
        return yaml_tree(text).value()
    except YAMLError:
        raise ValueError("it is no YAML") from None


def is_shell(interpreter: str) -> bool:
    return re.search(_SHELLS, interpreter) is not None


def is_for_shell(text: str) -> bool:
    """Whether a text has no `#!` line, or one that names a shell."""
    return not text.startswith("#!") or is_shell(text.partition("\n")[0])


def table(value: Any) -> Mapping[str, Any]:
    return value if isinstance(value, dict) else {}


def items(value: Any) -> list[Any]:
    """Most lists in these files can be written as their one item."""
    return value if isinstance(value, list) else [] if value is None else [value]


def texts(value: Any) -> list[str]:
    return [item for item in items(value) if isinstance(item, str)]
