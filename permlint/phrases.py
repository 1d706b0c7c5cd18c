"""Small pieces of the wording of messages."""

from collections.abc import Iterable, Sequence
lazy from difflib import get_close_matches

OUTCOMES = {"allow": "runs without asking", "prompt": "asks first", "deny": "is denied"}


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(phrases: Iterable[str], last_word: str = "and") -> str:
    *first, last = phrases
    return f"{', '.join(first)} {last_word} {last}" if first else last


def quoted(texts: Iterable[str]) -> str:
    """`a`, `b` and `c`."""
    return listed(f"`{text}`" for text in texts)


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The known name that a word is most likely a slip for."""
    by_folded = {name.lower(): name for name in known}
    return next((by_folded[name] for name in get_close_matches(word.lower(), by_folded, 1, 0.8)), None)


def some(texts: Sequence[str], most: int = 3) -> str:
    """`a`, `b` and 2 more."""
    if len(texts) <= most:
        return quoted(texts)
    return ", ".join(f"`{text}`" for text in texts[:most]) + f" and {len(texts) - most:,} more"


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 3] + "..."
