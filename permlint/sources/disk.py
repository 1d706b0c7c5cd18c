"""Reading files that someone else wrote."""

import os
import stat
from collections.abc import Mapping

from permlint.errors import PermlintError
from permlint.sources.limits import MAX_BASELINE_BYTES, MAX_BYTES


class Overlay:
    """While it is entered, an editor's texts are read in place of the files. All its paths are real paths."""

    active: Overlay | None = None

    def __init__(self, contents: Mapping[str, bytes], asked: set[str]) -> None:
        """Every file that is looked for is added to `asked`."""
        self.contents, self.asked = contents, asked

    def __enter__(self) -> None:
        Overlay.active = self

    def __exit__(self, *_: object) -> None:
        Overlay.active = None


def unsaved_names(folder: str) -> list[str]:
    """The files in a folder that an editor holds, and that may not exist yet."""
    paths = Overlay.active.contents if Overlay.active else ()
    return [os.path.basename(path) for path in paths if os.path.dirname(path) == os.path.realpath(folder)]


def _unsaved(path: str) -> bytes | None:
    if Overlay.active is None:
        return None
    Overlay.active.asked.add(real := os.path.realpath(path))
    return Overlay.active.contents.get(real)


def read_bytes(path: str, limit: int = MAX_BYTES) -> bytes:
    """A regular file's content, cut one byte past the size limit."""
    if (content := _unsaved(path)) is not None:
        return content[: limit + 1]
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):  # opening a FIFO would wait for ever
            raise PermlintError(f"cannot read {path}: it is not a regular file")
        with open(path, "rb") as file:
            return file.read(min(status.st_size, limit) + 1)
    except OSError as error:
        raise unreadable(path, error) from None


def peek(path: str) -> bytes:
    """A file's content, to tell what it is. Loading it reports any failure."""
    try:
        return read_bytes(path)
    except PermlintError:
        return b""


def unreadable(path: str, error: OSError) -> PermlintError:
    return PermlintError(f"cannot read {path}: {(error.strerror or str(error)).lower()}")


def read_if_present(path: str) -> bytes | None:
    """Enough of a file for the largest of permlint's own. Each kind checks its own limit."""
    is_present = _unsaved(path) is not None or os.path.lexists(path)
    return read_bytes(path, MAX_BASELINE_BYTES) if is_present else None
