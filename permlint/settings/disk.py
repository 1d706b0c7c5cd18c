"""Reading files that someone else wrote."""

import os
import stat

from permlint.errors import PermlintError
from permlint.settings.limits import MAX_BYTES


def read_bytes(path: str) -> bytes:
    """A regular file's content, cut one byte past the size limit."""
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):  # opening a FIFO would wait for ever
            raise PermlintError(f"cannot read {path}: it is not a regular file")
        with open(path, "rb") as file:
            return file.read(MAX_BYTES + 1 if status.st_size > MAX_BYTES else status.st_size + 1)
    except OSError as error:
        raise unreadable(path, error) from None


def unreadable(path: str, error: OSError) -> PermlintError:
    return PermlintError(f"cannot read {path}: {(error.strerror or str(error)).lower()}")
