class PermlintError(Exception):
    """Bad usage or bad input. The message names the cause in one line, and the exit status is 2."""


class ChangedError(PermlintError):
    """A file changed between reading and writing, so the work can be done again."""


class Terminated(BaseException):
    """The process got SIGTERM."""


def cause_of(error: Exception) -> str:
    """Any failure, in one line."""
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    if isinstance(error, PermlintError | OSError):
        return str(error)
    return "out of memory" if isinstance(error, MemoryError) else f"a fault in permlint: {error!r}"


class Undecided(Exception):
    """A search ran out of budget, so neither answer is proved."""
