"""The words of a command line."""

import re
lazy import shlex


def is_flag(word: str) -> bool:
    return word.startswith("-") and word not in ("-", "--")


def is_assignment(word: str) -> bool:
    return "=" in word and word.partition("=")[0].isidentifier()


def split(command: str) -> list[str] | None:
    """The words with their quotes removed; None if a quote is left open."""
    if "'" not in command and '"' not in command:
        return command.split()
    try:
        return shlex.split(command)
    except ValueError:
        return None


def unquote(text: str) -> tuple[str, str]:
    """A text without its quotes, and the quote that it leaves open, if any."""
    if "'" not in text and '"' not in text:
        return text, ""
    bare, quote = "", ""
    for piece in re.findall(r"""(?s)\\.|['"]|[^'"\\]+""", text):
        if piece in ("'", '"') and quote in ("", piece):
            quote = "" if quote else piece
        else:
            bare += piece
    return bare, quote
