"""Reading a log of prompts: ours, one from a jq hook, or raw hook payloads."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple, TextIO

from permlint.errors import PermlintError
from permlint.model import tools

_LONGEST_LINE = 1 << 23  # a raw payload may hold a whole file
_BATCH_PROMPTS, _BATCH_CHARACTERS = 20_000, 1 << 22
_UNITS = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


class Prompt(NamedTuple):
    tool: str
    subject: str | None  # the command, path or URL, if the log has it
    cwd: str | None


class Reader:
    """Counts what it passes over: `skipped` lines that are no prompt, and prompts `before` the start."""

    def __init__(self, since: datetime | None = None) -> None:
        self._since = since
        self.skipped = 0
        self.before = 0

    def prompts(self, log: TextIO) -> Iterator[tuple[Prompt, int]]:
        """Each prompt with how often it came. Repeats are merged batch by batch, in bounded memory."""
        batch: Counter[Prompt] = Counter()
        size = 0
        for line in _lines(log):
            if prompt := self._prompt(line):
                size += 0 if prompt in batch else len(line)
                batch[prompt] += 1
            if len(batch) >= _BATCH_PROMPTS or size >= _BATCH_CHARACTERS:
                yield from batch.items()
                batch, size = Counter(), 0
        yield from batch.items()

    def _prompt(self, line: str) -> Prompt | None:
        entry = _entry(line)
        if entry is None:
            self.skipped += 1
        elif self._since and (_moment(entry.get("timestamp")) or self._since) < self._since:
            self.before += 1
        else:
            return Prompt(entry["tool_name"], _subject(entry), _text(entry.get("cwd")))
        return None


def start_of(since: str) -> datetime:
    """The moment that `--since` names: an age such as `7d`, or an ISO 8601 date or time."""
    if age := re.fullmatch(r"(\d{1,4})([mhdw])", since):
        return datetime.now(UTC) - timedelta(**{_UNITS[age[2]]: int(age[1])})
    if moment := _moment(since):
        return moment
    raise PermlintError(
        f"--since takes an age such as 12h, 7d or 2w, or a date such as 2026-01-31, not `{since}`"
    )


def _lines(log: TextIO) -> Iterator[str]:
    """The lines that are not blank. Of one that is too long, only the start."""
    while line := log.readline(_LONGEST_LINE):
        rest = line
        while len(rest) == _LONGEST_LINE and not rest.endswith("\n"):
            rest = log.readline(_LONGEST_LINE)
        if not line.isspace():
            yield line


def _entry(line: str) -> dict[str, Any] | None:
    try:
        entry = json.loads(line)
    except ValueError, RecursionError:
        return None
    if not isinstance(entry, dict) or not _text(entry.get("tool_name")):
        return None
    # The payloads of other hooks name calls that did not prompt.
    return entry if entry.get("hook_event_name") in (None, "PermissionRequest") else None


def _subject(entry: dict[str, Any]) -> str | None:
    tool = tools.PATTERNED.get(tools.ALIASES.get(entry["tool_name"], entry["tool_name"]))
    if tool is None:
        return None
    given = entry.get("tool_input")
    inputs = given if isinstance(given, dict) else entry
    return _text(inputs.get(tool.field)) or _text(entry.get("command"))


def _text(value: object) -> str | None:
    return value if isinstance(value, str) and value.strip() else None


def _moment(value: object) -> datetime | None:
    """An ISO 8601 time, local unless it says otherwise, or the seconds that jq's `now` gives."""
    try:
        if isinstance(value, int | float):
            return datetime.fromtimestamp(value, UTC)
        return datetime.fromisoformat(value).astimezone(UTC) if isinstance(value, str) else None
    except ValueError, OverflowError, OSError:
        return None
