"""Reading files that someone else wrote."""

import os
import stat

from permlint.errors import PermlintError
from permlint.sources.limits import MAX_BASELINE_BYTES, MAX_BYTES


def read_bytes(path: str, limit: int = MAX_BYTES) -> bytes:
    """A regular file's content, cut one byte past the size limit."""
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):  # opening a FIFO would wait for ever
            raise PermlintError(f"cannot read {path}: it is not a regular file")
        with open(path, "rb") as file:
            return file.read(min(status.st_size, limit) + 1)
    except OSError as error:
        raise unreadable(path, error) from None


def unreadable(path: str, error: OSError) -> PermlintError:
    return PermlintError(f"cannot read {path}: {(error.strerror or str(error)).lower()}")


def read_if_present(path: str) -> bytes | None:
    """Enough of a file for the largest of permlint's own. Each kind checks its own limit."""
    return read_bytes(path, MAX_BASELINE_BYTES) if os.path.lexists(path) else None
