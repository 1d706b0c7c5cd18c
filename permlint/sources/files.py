"""The files of a project beyond its settings, such as the scripts that hooks start."""

import os
from typing import Protocol

from permlint.sources.disk import read_bytes


class SideFiles(Protocol):
    """Paths are absolute."""

    def read(self, path: str, limit: int) -> bytes | None:
        """Cut one byte past the limit; None if the path is no file."""

    def is_executable(self, path: str) -> bool: ...

    def has_folder(self, path: str) -> bool: ...


class DiskFiles:
    def read(self, path: str, limit: int) -> bytes | None:
        return read_bytes(path, limit) if os.path.isfile(path) else None

    def is_executable(self, path: str) -> bool:
        return os.access(path, os.X_OK)

    def has_folder(self, path: str) -> bool:
        return os.path.isdir(path)
