"""Reading files that someone else wrote."""

import os
import stat

from permlint.errors import PermlintError
from permlint.settings.limits import MAX_BYTES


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
