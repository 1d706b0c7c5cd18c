class PermlintError(Exception):
    """Bad usage or bad input. The message names the cause in one line, and the exit status is 2."""
