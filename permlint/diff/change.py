"""A change in access: as it is found, and as reports see it."""

from typing import Any, Literal, NamedTuple, get_args

from permlint.model.call import Call, Verdict
from permlint.model.place import Place
from permlint.report.wording import call_text
from permlint.sources.locate import Location

Direction = Literal["widened", "narrowed", "undecided"]
Risk = Literal["critical", "high", "medium", "low"]
RISKS: tuple[Risk, ...] = get_args(Risk)
Version = Literal["base", "head"]
OPPOSITE: dict[Version, Version] = {"head": "base", "base": "head"}


class Transition(NamedTuple):
    """A call that the two sides decide differently."""

    call: Call
    before: Verdict
    after: Verdict


class AccessEdit(NamedTuple):
    """One edit, and what it does to access."""

    direction: Direction
    risk: Risk
    text: str  # what was done, with quoted text in backticks
    effect: str  # what follows from it; with a shift, what its call can do
    place: Place
    side: Version  # the version that `place` is in
    shift: Transition | None = None


class Change(NamedTuple):
    """An edit that is located, with secrets masked."""

    risk: Risk
    edit: str
    effect: str
    location: Location
    side: Version
    witness: dict[str, Any] | None  # tool_name, tool_input
    before: Verdict | None
    after: Verdict | None

    @property
    def call(self) -> str | None:
        return call_text(self.witness["tool_name"], self.witness["tool_input"]) if self.witness else None

    @property
    def message(self) -> str:
        shift = f"`{self.call}` goes from {self.before} to {self.after}" if self.witness else ""
        return f"{self.edit}: {'; '.join(filter(None, (shift, self.effect)))}"


class Comparison(NamedTuple):
    """Each list has the worst first."""

    widened: list[Change]
    narrowed: list[Change]
    undecided: list[Change]

    @property
    def fails(self) -> bool:
        return bool(self.widened or self.undecided)


def opened_or_closed(
    widens: bool, risk: Risk, text: str, effect: str, place: Place, side: Version
) -> AccessEdit:
    """`effect` is what the wider of the two states does."""
    if widens:
        return AccessEdit("widened", risk, text, effect, place, side)
    return AccessEdit("narrowed", risk, text, f"no longer true: {effect}", place, side)
