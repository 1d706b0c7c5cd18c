"""A change to a file, as a unified diff with secrets masked."""

from permlint.knowledge.secrets import mask
from permlint.report.locate import shown_path
from permlint.report.terminal import printable


def unified_diff(path: str, before: str, after: str) -> str:
    import difflib

    name = shown_path(path)
    old, new = (
        mask(text).replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []
        for text in (before, after)
    )
    lines = difflib.unified_diff(old, new, name, name, lineterm="")
    return "".join("\t".join(map(printable, line.split("\t"))) + "\n" for line in lines)
