"""Findings as reports see them: located, with secrets masked, and free of references to the project."""

from typing import Any, Literal, NamedTuple

from permlint.levels import Level
from permlint.sources.locate import Location


class Result(NamedTuple):
    check: str
    severity: Level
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
    caveat: str = ""  # what a policy that was judged cannot speak for
    closing: str = ""  # what runs unasked, for one project
