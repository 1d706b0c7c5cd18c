"""A comparison as text, Markdown or JSON."""

from collections.abc import Iterator
from typing import Any

from permlint.diff.change import Change, Comparison
from permlint.phrases import count, shorten
from permlint.report.json import dump
from permlint.report.markup import code, prose, table
from permlint.report.terminal import columns, paint, printable, wrap

FORMATS = ("text", "markdown", "json")

_STYLES = {"critical": "error", "high": "error", "medium": "warning", "low": "note"}
_LONGEST_CALL = 300


def render(comparison: Comparison, format: str, colour: bool = False) -> str:
    if format == "json":
        return _json(comparison)
    return _markdown(comparison) if format == "markdown" else _text(comparison, colour)


def summary_line(comparison: Comparison) -> str:
    """Such as `2 changes widen access, 1 narrows it`."""
    widened, narrowed, undecided = map(len, comparison)
    if not (widened or narrowed or undecided):
        return "No change in access"
    clauses = [
        f"{count(widened, 'change')} widen{'s' * (widened == 1)} access" if widened else "No widening found"
    ]
    if undecided:
        clauses.append(f"{undecided:,} {'is' if undecided == 1 else 'are'} undecided")
    if narrowed:
        subject = f"{narrowed:,}" if widened else count(narrowed, "change")
        clauses.append(f"{subject} narrow{'s' * (narrowed == 1)} {'it' if widened else 'access'}")
    return ", ".join(clauses)


def _rows(comparison: Comparison) -> Iterator[tuple[str, Change]]:
    yield from (("widened", change) for change in comparison.widened)
    yield from (("undecided", change) for change in comparison.undecided)
    yield from (("narrowed", change) for change in comparison.narrowed)


def _where(change: Change) -> str:
    return f"{change.location.path}:{change.location.line}"


def _text(comparison: Comparison, colour: bool) -> str:
    width = columns()
    blocks = [
        "\n".join(_block(direction, change, width, colour)) + "\n\n"
        for direction, change in _rows(comparison)
    ]
    return "".join(blocks) + paint(summary_line(comparison), "bold", colour) + "\n"


def _block(direction: str, change: Change, width: int, colour: bool) -> Iterator[str]:
    label = f"widened[{change.risk}]" if direction == "widened" else direction
    style = {"widened": _STYLES[change.risk], "undecided": "warning", "narrowed": "green"}[direction]
    first, *rest = wrap(change.edit, width, f"{label}: ", "    ")
    yield paint(label, style, colour) + first[len(label) :]
    yield from rest
    version = " (in the base)" if change.side == "base" else ""
    yield f"  {paint('-->', 'blue', colour)} {printable(_where(change))}{version}"
    if change.call is not None:
        call = printable(shorten(change.call, _LONGEST_CALL))
        yield f"  {change.before} -> {change.after}: {paint(call, 'bold', colour)}"
    if change.effect:
        yield from wrap(change.effect, width, "  ")


def _markdown(comparison: Comparison) -> str:
    summary = f"{summary_line(comparison)}.\n"
    rows = [_row(direction, change) for direction, change in _rows(comparison)]
    return f"{summary}\n{table(('Access', 'Effect', 'Edit'), rows)}" if rows else summary


def _row(direction: str, change: Change) -> tuple[str, str, str]:
    label = {"widened": f"**widened**<br>{change.risk}", "undecided": "**undecided**", "narrowed": "narrowed"}
    effect = [prose(change.effect)] if change.effect else []
    if change.call is not None:
        effect.insert(
            0, f"{code(shorten(change.call, _LONGEST_CALL))}<br>{change.before} → **{change.after}**"
        )
    version = " in the base" if change.side == "base" else ""
    return label[direction], "<br>".join(effect), f"{prose(change.edit)}<br>{code(_where(change))}{version}"


def _json(comparison: Comparison) -> str:
    lists = (
        f'"{name}": [' + ",".join(f"\n  {dump(_entry(change))}" for change in changes) + "]"
        for name, changes in comparison._asdict().items()
    )
    return "{" + ",\n ".join(lists) + "}\n"


def _entry(change: Change) -> dict[str, Any]:
    return {
        "witness": change.witness,
        "before": change.before,
        "after": change.after,
        "risk": change.risk,
        "edit": change.edit,
        "effect": change.effect,
        "path": change.location.path,
        "line": change.location.line,
        "column": change.location.column,
        "side": change.side,
    }
