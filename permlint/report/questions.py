"""Questions to a person at a terminal. Ctrl-C raises KeyboardInterrupt, so ask before writing anything."""

import re
import sys
from collections.abc import Collection, Mapping
from typing import Any

lazy import questionary

from permlint.report.terminal import clip, columns, printable

_KEYS = "(arrows move, space ticks, a ticks all, enter confirms)"
_MARGIN = 6  # the pointer and the tick


def can_ask() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def confirm(question: str, default: bool = True) -> bool:
    """Yes or no. The answer ends with Enter, so that a habit of typing it does not answer the next one."""
    return bool(_answer(questionary.confirm(printable(question), default, auto_enter=False)))


def ask_text(question: str, pattern: str) -> str:
    """A line that matches a regex."""
    asked = questionary.text(printable(question), validate=lambda text: bool(re.fullmatch(pattern, text)))
    return str(_answer(asked))


def tick[T](question: str, labels: Mapping[T, str], ticked: Collection[T] = ()) -> list[T]:
    """The items that the person leaves ticked, in the order given. Each label is cut to one line."""
    items = list(labels)
    choices = [
        questionary.Choice(clip(printable(labels[item]), columns() - _MARGIN), at, checked=item in ticked)
        for at, item in enumerate(items)
    ]
    if not choices:
        return []
    numbers = _answer(questionary.checkbox(printable(question), choices, instruction=f"\n  {_KEYS}"))
    return [items[at] for at in sorted(numbers)]


def _answer(question: questionary.Question) -> Any:
    sys.stdout.flush()
    try:
        return question.unsafe_ask()
    except EOFError:
        raise KeyboardInterrupt from None
