"""The report of `permlint suggest` as two tables for people."""

from collections.abc import Iterator
from typing import Any

from permlint.phrases import count
from permlint.report.terminal import cells, clip, columns, fit, paint, printable

_COLOURS = {"allow": "green", "offer": "cyan", "ask": "yellow", "leave": "dim"}
_MOST_ROWS = 15  # of those that propose no rule
_WIDEST_NAME = 24
_LEFT_OUT = {
    "skipped_lines": ("torn or foreign line", "skipped"),
    "older_prompts": ("older prompt", "left out"),
    "other_projects": ("prompt", "in other projects"),
    "refused_calls": ("refused call", "not counted"),
    "rare_groups": ("rare group", "not listed"),
}

_Row = dict[str, Any]


def report_text(report: dict[str, Any], colour: bool) -> str:
    is_replay = report["source"] == "transcripts"
    lines = [
        *(["The calls of past sessions, but for edits, as today's settings judge them.", ""] * is_replay),
        *_table("Unexpected prompts", "an allow rule seems to cover the call", report["unexpected"], colour),
        *_table("Expected prompts", "no allow rule matches", report["expected"], colour),
    ]
    left_out = [
        f"{count(number, _LEFT_OUT[key][0])} {_LEFT_OUT[key][1]}"
        for key, number in report["left_out"].items()
        if number
    ]
    if left_out:
        lines += fit("; ".join(left_out) + ".", columns())
    return "\n".join([*lines, paint(replay_text(report["replay"]), "bold", colour)]) + "\n"


def replay_text(replay: dict[str, int]) -> str:
    prompts = count(replay["prompts"], "prompt")
    if not replay["prompts"]:
        return "There are no prompts to learn from."
    return f"{count(replay['rules'], 'rule')} would have removed {replay['removed']:,} of {prompts}."


def _table(title: str, meaning: str, rows: list[_Row], colour: bool) -> Iterator[str]:
    if not rows:
        return
    shown = [row for number, row in enumerate(rows) if number < _MOST_ROWS or row.get("rules")]
    digits = max(len("count"), len(f"{rows[0]['count']:,}"))
    width = min(
        _WIDEST_NAME, columns() // 4, max(len("group"), *(cells(printable(r["group"])) for r in shown))
    )
    heading = "advice" if "rules" in rows[0] else "why it prompted"
    yield f"{paint(title, 'bold', colour)}: {meaning}"
    yield paint(f"  {'count':>{digits}}  {'group':{width}}  {heading}", "dim", colour)
    for row in shown:
        yield from _row(row, digits, width, colour)
    if len(shown) < len(rows):
        yield f"  and {count(len(rows) - len(shown), 'smaller group')} (--format json lists them)"
    yield ""


def _row(row: _Row, digits: int, width: int, colour: bool) -> Iterator[str]:
    name = printable(row["group"])
    start = f"  {row['count']:>{digits},}  {name}{' ' * (width - cells(name))}  "
    margin = " " * (digits + width + 6)
    if cells(name) > width:
        yield clip(start.rstrip(), columns())
        start = margin
    action = row.get("recommendation")
    reason = row["reason"] + (f" (you refused {row['refused']:,} more)" if row["refused"] else "")
    first, *rest = fit(f"{action}: {reason}" if action else reason, columns(), margin)
    first = first.lstrip()
    yield start + (first.replace(action, paint(action, _COLOURS[action], colour), 1) if action else first)
    yield from rest
    sign = "?" if action == "offer" else "+"
    for rule in row.get("rules", ()):
        yield from (paint(line, "bold", colour) for line in fit(rule, columns(), f"{margin}{sign} "))
    for guard in row.get("guards", ()):
        yield from fit(guard, columns(), f"{margin}+ ask ")
    if row["example"] != row["group"]:
        example = clip(printable(f"e.g. {row['example']}"), max(20, columns() - len(margin)))
        yield margin + paint(example, "dim", colour)
