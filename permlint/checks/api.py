"""What a check is made of. Built-in checks and plug-ins use the same few names."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Concatenate, NamedTuple

from permlint.levels import Level
from permlint.model.call import Witness
from permlint.model.place import Place
from permlint.model.rule import Rule
from permlint.sources.edit import Edit
from permlint.sources.project import Project

# A small project: file name to JSON value or text. `~/` names a file in the home folder.
Example = Mapping[str, Any]


class Related(NamedTuple):
    place: Place
    message: str


class Fix(NamedTuple):
    """Safe if every decision stays as it was, or an inert guard starts to do what it says."""

    description: str
    safe: bool
    edits: tuple[Edit, ...]
    relies_on: Rule | None = None  # the fix is withdrawn if another check objects to this rule


class Finding(NamedTuple):
    at: Rule | Place
    message: str  # what happens; it must make sense alone, on one line
    help: str  # what to write instead
    level: Level | None = None  # where it differs from the check's
    label: str = ""  # a few words beside the underline
    related: tuple[Related, ...] = ()
    witness: Witness | None = None
    fix: Fix | None = None
    subject: str = ""  # what `ignore` and a baseline know it by, where that is not its rule or its key

    @property
    def place(self) -> Place:
        return self.at.place if isinstance(self.at, Rule) else self.at


Logic = Callable[Concatenate[Project, ...], Iterable[Finding]]


class Check(NamedTuple):
    id: str
    level: Level
    doc: str  # Markdown: a one-line summary, a blank line, then why it matters
    bad: Example
    good: Example
    run: Logic
    security: float | None = None  # SARIF security severity, for checks about access
    yields_to: tuple[str, ...] = ()  # one cause, one finding: stay silent where one of these reports

    @property
    def summary(self) -> str:
        return self.doc.partition("\n")[0]


def check(
    id: str,
    level: Level,
    *,
    bad: Example,
    good: Example,
    security: float | None = None,
    yields_to: tuple[str, ...] = (),
) -> Callable[[Logic], Check]:
    """Turn a function into a check. Its docstring is the check's documentation."""

    def define(run: Logic) -> Check:
        doc = (run.__doc__ or id).replace("\n    ", "\n").strip()
        return Check(id, level, doc, bad, good, run, security, yields_to)

    return define


def settings(**keys: Any) -> Example:
    """An example with one settings file."""
    return {".claude/settings.json": keys}


def rules(**lists: Any) -> Example:
    """An example with one settings file that holds only `permissions`."""
    return settings(permissions=lists)
