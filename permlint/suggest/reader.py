"""Reading a log of prompts: ours, one from a jq hook, or raw hook payloads."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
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
    is_refused: bool = False


class Reader:
    """Counts what it passes over: `skipped` lines that are no prompt, and prompts `before` the start."""

    def __init__(self, since: datetime | None = None) -> None:
        self._since = since
        self.skipped = 0
        self.before = 0

    def prompts(self, log: TextIO) -> Iterator[Prompt]:
        for line in lines_of(log):
            if (entry := self.entry_of(line)) is None:
                continue
            name = text_or_none(entry.get("tool_name"))
            # The payloads of other hooks name calls that did not prompt.
            if name is None or entry.get("hook_event_name") not in (None, "PermissionRequest"):
                self.skipped += 1
            elif self.is_recent(entry):
                given = entry.get("tool_input")
                subject = subject_in(name, given if isinstance(given, dict) else entry, entry.get("command"))
                yield Prompt(name, subject, text_or_none(entry.get("cwd")))

    def entry_of(self, line: str) -> dict[str, Any] | None:
        with suppress(ValueError, RecursionError):
            if isinstance(entry := json.loads(line), dict):
                return entry
        self.skipped += 1
        return None

    def is_recent(self, entry: dict[str, Any]) -> bool:
        is_old = bool(self._since and (_moment(entry.get("timestamp")) or self._since) < self._since)
        self.before += is_old
        return not is_old


def merged(prompts: Iterable[Prompt]) -> Iterator[tuple[Prompt, int]]:
    """Each prompt with how often it came. Repeats are merged batch by batch, in bounded memory."""
    batch: Counter[Prompt] = Counter()
    size = 0
    for prompt in prompts:
        size += 0 if prompt in batch else sum(len(text or "") for text in prompt[:3])
        batch[prompt] += 1
        if len(batch) >= _BATCH_PROMPTS or size >= _BATCH_CHARACTERS:
            yield from batch.items()
            batch, size = Counter(), 0
    yield from batch.items()


def start_of(since: str) -> datetime:
    """The moment that `--since` names: an age such as `7d`, or an ISO 8601 date or time."""
    if age := re.fullmatch(r"(\d{1,4})([mhdw])", since):
        return datetime.now(UTC) - timedelta(**{_UNITS[age[2]]: int(age[1])})
    if moment := _moment(since):
        return moment
    raise PermlintError(
        f"--since takes an age such as 12h, 7d or 2w, or a date such as 2026-01-31, not `{since}`"
    )


def lines_of(log: TextIO) -> Iterator[str]:
    """The lines that are not blank. Of one that is too long, only the start."""
    while line := log.readline(_LONGEST_LINE):
        rest = line
        while len(rest) == _LONGEST_LINE and not rest.endswith("\n"):
            rest = log.readline(_LONGEST_LINE)
        if not line.isspace():
            yield line


def subject_in(name: str, inputs: object, otherwise: object = None) -> str | None:
    tool = tools.PATTERNED.get(tools.ALIASES.get(name, name))
    if tool is None or not isinstance(inputs, dict):
        return None
    return text_or_none(inputs.get(tool.field)) or text_or_none(otherwise)


def text_or_none(value: object) -> str | None:
    return value if isinstance(value, str) and value.strip() else None


def _moment(value: object) -> datetime | None:
    """An ISO 8601 time, local unless it says otherwise, or the seconds that jq's `now` gives."""
    try:
        if isinstance(value, int | float):
            return datetime.fromtimestamp(value, UTC)
        return datetime.fromisoformat(value).astimezone(UTC) if isinstance(value, str) else None
    except ValueError, OverflowError, OSError:
        return None
