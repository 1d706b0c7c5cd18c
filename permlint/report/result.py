"""Findings as reports see them: located, with secrets masked, and free of references to the project."""

from typing import Any, Literal, NamedTuple


class Location(NamedTuple):
    """Lines and columns count from 1, in code points; the end column is exclusive."""

    path: str  # as the user would type it, with forward slashes
    line: int
    column: int
    end_line: int
    end_column: int
    message: str
    excerpt: str  # the masked source line, or the stretch of a long one around the span
    underline: tuple[int, int]  # offsets of the span in the excerpt

    @property
    def position(self) -> str:
        return f"{self.path}:{self.line}:{self.column}"


class Result(NamedTuple):
    check: str
    severity: Literal["error", "warning", "note"]
    message: str
    help: str
    location: Location
    rule: str | None
    subject: str  # what the finding is about, whatever its line: the rule text, else the key path
    related: tuple[Location, ...]
    witness: dict[str, Any] | None  # tool_name, tool_input, decision
    fix: dict[str, Any] | None  # safe, description


class CheckDoc(NamedTuple):
    id: str
    level: str
    summary: str
    markdown: str  # the full help, examples included
    security: float | None


class Failure(NamedTuple):
    """Something that was asked for and not done. Any of these makes the exit status 2."""

    path: str  # as the user would type it
    reason: str  # masked
    task: Literal["judged", "written"] = "judged"


class Report(NamedTuple):
    results: list[Result]  # those to list, worst first
    summary: dict[str, int]  # files, error, warning, note; notes are counted even when not listed
    checks: dict[str, CheckDoc]  # at least every check that has a result
    failures: tuple[Failure, ...] = ()
