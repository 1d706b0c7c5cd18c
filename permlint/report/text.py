"""`--format text`: compiler style, with the repeats of a check in a file folded under the first."""

from collections.abc import Iterable, Iterator

from permlint.report.excerpt import Frame, excerpts
from permlint.report.result import Location, Report, Result
from permlint.report.terminal import columns, paint, printable, wrap
from permlint.report.wording import fix_text, shorten, summary_line, witness_text

_IN_FULL = 3  # a group of up to this many findings is not folded
_IN_BRIEF = 8  # repeats that get their message; the others get their line number
_RELATED = 4  # related places that get an excerpt
_LONGEST = 600  # characters of a message or remark; a rule can hold a whole script


def render(report: Report, colour: bool) -> str:
    width = columns()
    groups: dict[tuple[str, str, str], list[Result]] = {}
    for result in report.results:
        groups.setdefault((result.severity, result.check, result.location.path), []).append(result)
    lines: list[str] = []
    for group in groups.values():
        last_line = max(at.line for result in group for at in (result.location, *result.related))
        lines += _group(group, Frame(width, max(len(str(last_line)), 3) + 1, colour))
    return "\n".join([*lines, paint(summary_line(report), "bold", colour), ""])


def _group(group: list[Result], frame: Frame) -> Iterator[str]:
    if len(group) <= _IN_FULL:
        for result in group:
            yield from (*_in_full(result, frame), "")
        return
    first, *repeats = group
    yield from _in_full(first, frame)
    yield from frame.field("also", f"{len(repeats):,} more in this file")
    for result in repeats[:_IN_BRIEF]:
        yield from _in_brief(result, frame)
    if rest := [result.location for result in repeats[_IN_BRIEF:]]:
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
    if result.help:
        yield from frame.field("help", shorten(result.help, _LONGEST))
    if result.fix:
        yield from frame.field("fix", shorten(fix_text(result.fix), _LONGEST))


def _in_brief(result: Result, frame: Frame) -> Iterator[str]:
    text = shorten(result.message, _LONGEST // 2)
    if result.related:
        text += f" (see {_places(result.related, result.location.path)})"
    return _beside(result.location.line, text, frame)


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
