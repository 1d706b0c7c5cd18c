"""Findings about a hook's code. They point at the line in the script, and name the hook as related."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from permlint.checks.api import Finding, Fix, Related
from permlint.checks.hooks.common import command_handlers
from permlint.levels import Level
from permlint.model.hooks import Handler
from permlint.sources.edit import Put
from permlint.sources.project import Project
lazy from permlint.sources.hook_code.facts import Conduct
lazy from permlint.sources.hook_code.values import Spot

_MOST_RELATED = 5


class Defect(NamedTuple):
    spot: Spot
    message: str
    help: str
    level: Level | None = None
    better: str | None = None  # the code to write in the spot
    is_safe: bool = False  # to write it, if the spot is in the hook's own command


def findings_in(project: Project, judge: Callable[[Handler, Conduct], Iterable[Defect]]) -> Iterator[Finding]:
    """One finding for each thing that is wrong in a file, however often it stands there."""
    found: dict[object, tuple[Handler, dict[Spot, Defect]]] = {}
    for handler in command_handlers(project):
        conduct = project.conduct(handler)
        for defect in judge(handler, conduct) if conduct else ():
            key = defect.spot.place[:2], defect.message
            found.setdefault(key, (handler, {}))[1].setdefault(defect.spot, defect)
    for handler, defects in found.values():
        yield _finding(
            project, handler, sorted(defects.values(), key=lambda one: one.spot.place.offsets or ())
        )


def _finding(project: Project, handler: Handler, defects: Sequence[Defect]) -> Finding:
    first, command = defects[0], handler.place.child("command")
    finding = Finding(first.spot.place, first.message, first.help, first.level)
    if not first.spot.place.offsets:
        is_plain = len(defects) == 1 and first.better and handler.command.count(first.spot.text) == 1
        better = handler.command.replace(first.spot.text, first.better or "")
        return finding._replace(
            fix=Fix(first.help, first.is_safe, (Put(command, better),)) if is_plain else None
        )
    text, edits, end = project.document(first.spot.place.file).text, [], 0
    for spot, *_, better_code, _ in defects:
        start, stop = spot.place.offsets or (0, 0)
        if better_code and start >= end and text[start:stop].split() == spot.text.split():
            edits.append(
                Put(
                    spot.place,
                    better_code.replace(" \n", "\r\n") if "\r\n" in text[start:stop] else better_code,
                )
            )
            end = stop
    others = (Related(one.spot.place, "and here") for one in defects[1 : _MOST_RELATED + 1])
    return finding._replace(
        related=(Related(command, f"the {handler.event} hook"), *others),
        fix=Fix(first.help, False, tuple(edits)) if edits else None,
        subject=" ".join(first.spot.text.split())[:80],
    )


def rewritten(spot: Spot, pattern: str, new: str) -> str | None:
    """The spot's code, if the regex is found in it just once."""
    better, count = re.subn(pattern, lambda _: new, spot.text)
    return better if count == 1 else None
