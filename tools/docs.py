"""Regenerate the docs that come from permlint's own output: the check reference and the README's picture."""

import html
import os
import subprocess
import sys
from pathlib import Path

from rich.console import Console
from rich.terminal_theme import MONOKAI
from rich.text import Text

CHECKOUT = Path(__file__).resolve().parents[1]
COLUMNS, CELL, LINE, MARGIN = 110, 7.9, 17, 14


def permlint(*arguments, folder=CHECKOUT, **variables):
    environment = {**os.environ, "NO_COLOR": "", "COLUMNS": str(COLUMNS), "PYTHONUTF8": "1", **variables}
    command = [sys.executable, "-m", "permlint", *arguments]
    return subprocess.run(
        command, cwd=folder, env=environment, stdout=subprocess.PIPE, encoding="utf-8"
    ).stdout


def picture():
    output = permlint(".claude/", folder=CHECKOUT / "examples/mistakes", FORCE_COLOR="1")
    lines = Text.from_ansi("$ permlint .claude/\n" + output.rstrip()).split()
    rows = (
        f'<text x="{MARGIN}" y="{MARGIN + LINE * number - 4}" xml:space="preserve">{spans(line)}</text>\n'
        for number, line in enumerate(lines, start=1)
    )
    size = f'width="{round(COLUMNS * CELL) + 2 * MARGIN}" height="{len(lines) * LINE + 2 * MARGIN}"'
    font = 'font-family="Menlo, Consolas, DejaVu Sans Mono, monospace" font-size="13" fill="#e6e6e6"'
    frame = f'<svg xmlns="http://www.w3.org/2000/svg" {size} {font}>\n<rect {size} rx="6" fill="#1b1d23"/>\n'
    return f"{frame}{''.join(rows)}</svg>\n"


def spans(line):
    pieces = []
    for text, style, _ in line.render(Console()):
        colour = f' fill="{style.color.get_truecolor(MONOKAI).hex}"' if style and style.color else ""
        weight = ' font-weight="bold"' if style and style.bold else ""
        pieces.append(f"<tspan{colour}{weight}>{html.escape(text)}</tspan>")
    return "".join(pieces)


def generated():
    return {"docs/checks.md": permlint("rules", "--format", "markdown"), "docs/output.svg": picture()}


if __name__ == "__main__":
    for name, text in generated().items():
        (CHECKOUT / name).write_text(text, encoding="utf-8", newline="\n")
