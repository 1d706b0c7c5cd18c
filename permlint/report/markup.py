"""Untrusted text as GitHub-flavoured Markdown that shows it and does nothing else."""

import re
from collections.abc import Iterable, Sequence

from permlint.phrases import count, shorten
from permlint.report.terminal import printable

_LONGEST = 1000
# Quoted text may hold backticks itself, so only those at the edges of words count.
_QUOTED = re.compile(r"(?:(?<!\S)|(?<=\s\())`(.+?)`(?=[.,;:)]*(?!\S))")
# GitHub finds mentions, links, references and emoji after it has undone escapes, but never in code.
_ACTIVE = re.compile(r"@|://|www\.|#\d|gh-\d|:[\w+-]+:", re.IGNORECASE)
_SYNTAX = re.compile(r"[\\`*_\[\]<>&~#$]|^[-+=]|(?<=\d)[.)](?!\S)")


def code(text: str) -> str:
    """A code span."""
    return _span(printable(shorten(text, _LONGEST)))


def prose(text: str) -> str:
    """A message, in which what stands between backticks is code and the rest is plain."""
    pieces = _QUOTED.split(printable(shorten(text, _LONGEST)).strip())
    return "".join(_span(piece) if index % 2 else _plain(piece) for index, piece in enumerate(pieces))


def unescaped(markdown: str) -> str:
    """For a terminal: without the backslashes that Markdown would not show."""
    return re.sub(r"\\([^\w\s]|_)|(`+).+?\2", lambda found: found[1] or found[0], markdown)


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A table of cells that are Markdown already, as `code` and `prose` return it."""
    return "".join(
        "| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |\n"
        for row in (header, ["---"] * len(header), *rows)
    )


def fit(markdown: str, limit: int) -> str:
    """As many whole lines as fit in `limit` bytes, with a remark on those left out."""
    data = markdown.encode()
    if len(data) <= limit:
        return markdown
    room = limit - len(_left_out(len(data)))
    end = data.rfind(b"\n", 0, room) + 1
    return data[:end].decode() + _left_out(data.count(b"\n", end))


def _left_out(lines: int) -> str:
    return f"\n_{count(lines, 'more line')} did not fit. The job's log has everything._\n"


def _span(text: str) -> str:
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    padding = " " if text.strip() and (text[0] in "` " or text[-1] in "` ") else ""
    return f"{fence}{padding}{text or ' '}{padding}{fence}"


def _plain(text: str) -> str:
    return " ".join(
        _span(word) if _ACTIVE.search(word) else _SYNTAX.sub(r"\\\g<0>", word) for word in text.split(" ")
    )
