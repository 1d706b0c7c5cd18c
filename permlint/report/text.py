"""`--format text`: compiler style, with the repeats of a check in a file folded under the first."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from permlint.phrases import shorten
from permlint.report.excerpt import Frame, excerpts
from permlint.report.result import Report, Result
from permlint.report.terminal import columns, paint, printable, wrap
from permlint.report.wording import failure_text, fix_text, summary_line, witness_text
from permlint.sources.locate import Location

_IN_FULL = 3  # a group of up to this many findings is not folded
_IN_BRIEF = {"error": 25, "warning": 8, "note": 4}  # repeats that get more than their line number
_RELATED = 4  # related places that get an excerpt
_LONGEST = 600  # characters of a message or remark; a rule can hold a whole script


def render(report: Report, colour: bool) -> str:
    last_line = max(
        (at.line for found in report.results for at in (found.location, *found.related)), default=0
    )
    frame = Frame(columns(), max(len(str(last_line)), 3) + 1, colour)
    groups: dict[tuple[str, str, str], list[Result]] = {}
    for result in report.results:
        groups.setdefault((result.severity, result.check, result.location.path), []).append(result)
    lines = [line for group in groups.values() for line in _group(group, frame)]
    for failure in report.failures:
        lines += (paint(line, "error", colour) for line in wrap(failure_text(failure), frame.width, "", "  "))
    lines += wrap(shorten(report.caveat, _LONGEST) + ".", frame.width) if report.caveat else ()
    lines += (paint(line, "bold", colour) for line in wrap(summary_line(report), columns()))
    lines += wrap(report.closing, frame.width) if report.closing and not report.failures else ()
    return "\n".join([*lines, ""])


def _group(group: list[Result], frame: Frame) -> Iterator[str]:
    if len(group) <= _IN_FULL:
        for result in group:
            yield from (*_in_full(result, frame), "")
        return
    first, *repeats = group
    yield from _in_full(first, frame)
    yield from frame.field("also", f"{len(repeats):,} more in this file")
    briefs = _IN_BRIEF[first.severity]
    for previous, result in pairwise(group[: briefs + 1]):
        yield from _in_brief(result, previous, frame)
    if rest := [result.location for result in repeats[briefs:]]:
        listing = f"{_places(rest, first.location.path)} (--format concise lists each)"
        yield from _beside("...", listing, frame)
    yield ""


def _in_full(result: Result, frame: Frame) -> Iterator[str]:
    title = printable(f"{result.severity}[{result.check}]")
    head, *tail = wrap(shorten(result.message, _LONGEST), frame.width, f"{title}: ", "  ")
    yield paint(title, result.severity, frame.colour) + paint(head[len(title) :], "bold", frame.colour)
    yield from (paint(line, "bold", frame.colour) for line in tail)
    yield from excerpts(result.location, result.related[:_RELATED], result.severity, frame)
    if rest := result.related[_RELATED:]:
        yield from _beside("...", f"and {_places(rest, result.location.path)}", frame)
    if result.witness:
        yield from frame.field("witness", shorten(witness_text(result.witness), _LONGEST))
    if result.help and not (result.fix and result.fix["description"] == result.help):
        yield from frame.field("help", shorten(result.help, _LONGEST))
    if result.fix:
        yield from frame.field("fix", shorten(fix_text(result.fix), _LONGEST))


def _in_brief(result: Result, previous: Result, frame: Frame) -> Iterator[str]:
    """What sets a repeat apart from the finding before it."""
    text = result.message
    if result.rule and text == previous.message and result.rule not in text:
        text = f"`{result.rule}`: the same"
    text = shorten(text, _LONGEST // 2)
    if result.related:
        text += f" (see {_places(result.related, result.location.path)})"
    yield from _beside(result.location.line, text, frame)
    if result.help and result.help != previous.help:
        yield from _beside("", f"help: {shorten(result.help, _LONGEST // 2)}", frame)


def _beside(number: int | str, text: str, frame: Frame) -> Iterator[str]:
    for index, line in enumerate(wrap(text, frame.width - frame.gutter - 3)):
        yield frame.margin("" if index else number) + line


def _places(places: Iterable[Location], here: str) -> str:
    """Such as `lines 4, 9; other.json line 2`."""
    files: dict[str, set[int]] = {}
    for at in places:
        files.setdefault(at.path, set()).add(at.line)
    return "; ".join(
        ("" if path == here else f"{path} ")
        + ("line " if len(lines) == 1 else "lines ")
        + ", ".join(map(str, sorted(lines)))
        for path, lines in files.items()
    )
