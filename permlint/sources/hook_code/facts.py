"""What a hook's code does, in whichever language it is written."""

from typing import Literal, NamedTuple

from permlint.model.place import Place
from permlint.sources.hook_code.values import Intake, Option, Route, Spot, Turn, Value
lazy from permlint.sources.hook_code.replies import Answered


class Printed(NamedTuple):
    value: Value
    stream: str  # stdout, stderr or nowhere
    route: Route
    spot: Spot
    earlier: tuple[Printed, ...]  # what may be on stdout already


class Ending(NamedTuple):
    """A way out of a script, a subshell or a program that it starts."""

    status: int
    value: Value  # the status as the hook's own statuses hold it, if it gets that far
    route: Route
    spot: Spot
    how: Literal["status", "message", "exception"] = "status"


class Unreadable(Exception):
    """Code that cannot be followed. The message completes "this was not examined: "."""

    def __init__(self, reason: str, place: Place | None = None) -> None:
        super().__init__(reason)
        self.place = place


class Conduct:
    """The facts about one hook."""

    def __init__(self) -> None:
        self.intakes: dict[Intake, None] = {}
        self.tested: set[Intake] = set()  # those that are parsed, or matched against a pattern
        self.fallbacks: list[frozenset[Intake]] = []  # those that stand in for each other
        self.optional: set[Intake] = set()  # those that the code is ready to do without
        self.printed: list[Printed] = []
        self.endings: list[Ending] = []
        self.statuses: list[Option] = []  # those that Claude Code can see
        self.replies: list[Answered] = []
        self.remote_code: list[Spot] = []
        self.scripts: dict[str, None] = {}  # the files that were read
        self.unread: list[Unreadable] = []
        self.is_partial = False  # whether code that was not read may answer for it


def shares_cause(route: Route, other: Route) -> bool:
    """Whether the other route passes the test that is the reason for this one."""
    cause: Turn | None = route.cause
    return cause is None or cause in other.turns
