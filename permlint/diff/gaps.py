"""What one side of a comparison could not read."""

from typing import NamedTuple

from permlint.errors import PermlintError


class Gap(NamedTuple):
    noun: str  # file, folder, link or submodule
    reason: str
    version: str | None = None  # such as a commit's id: if both sides have the same, nothing changed
    is_error: bool = True


class GapError(PermlintError):
    def __init__(self, path: str, gap: Gap) -> None:
        super().__init__(f"cannot read {path}: {gap.reason}")
        self.gap = gap


def gap_of(error: PermlintError) -> Gap:
    """For a file that could not be read."""
    return error.gap if isinstance(error, GapError) else Gap("file", str(error))


def refused(noun: str, error: OSError) -> Gap:
    return Gap(noun, (error.strerror or str(error)).lower())
