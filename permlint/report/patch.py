"""A change to a file, as a unified diff with secrets masked."""

import re
lazy import difflib

from permlint.knowledge.secrets import mask
from permlint.report.terminal import printable
from permlint.sources.locate import shown_path


def unified_diff(path: str, before: str, after: str) -> str:
    name = shown_path(path)
    old, new = (re.findall(r"[^\n]*\n|[^\n]+", mask(text)) for text in (before, after))
    return "".join(map(_shown, difflib.unified_diff(old, new, printable(name), printable(name))))


def _shown(line: str) -> str:
    """Tabs and line ends stay as they are, so that the patch applies."""
    text = line.removesuffix("\r\n").removesuffix("\n")
    ending = line[len(text) :] or "\n\\ No newline at end of file\n"
    return "\t".join(map(printable, text.split("\t"))) + ending
