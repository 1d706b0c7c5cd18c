"""The findings that a repository had when it adopted permlint, so that only new ones fail."""

import json
import os
import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from permlint.config.config import relative
from permlint.config.files import check_format, json_file
from permlint.errors import PermlintError
from permlint.knowledge.secrets import MASK, mask
from permlint.model.place import Place
from permlint.sources.document import Document
from permlint.sources.limits import MAX_BASELINE_BYTES, MAX_BYTES
from permlint.sources.locate import Location, shown_path
from permlint.sources.spans import Span
lazy from permlint.sources.writer import write

SCHEMA = "schemas/baseline.schema.json"
VERSION = 2
_ENTRY = r'\{(?:[^{}"]++|"(?:[^"\\]++|\\.)*+")*+\}'  # an object with no other inside it
_LONGEST_EXCERPT = 160


class Key(NamedTuple):
    """A finding, whatever its line and its wording."""

    file: str  # relative to the baseline
    check: str
    rule: str  # masked
    value: str = ""  # a digest; version 1 has none, and such an entry is unbound


class _File(Document):
    """JSON that may be far larger than settings, so only its entries are located."""

    def __init__(self, path: str, data: bytes | None) -> None:
        super().__init__(path, data, kind="unread")
        if len(data or b"") > MAX_BASELINE_BYTES:
            advice = "keep one for each part of the fleet"
            raise PermlintError(
                f"{shown_path(path)}: a baseline can have {MAX_BASELINE_BYTES >> 20} MB; {advice}"
            )
        self.text = (data or b"").decode(self.encoding, self._errors)

    def with_text(self, text: str) -> Document:
        return _File(self.path, self.encode(text))

    def offsets(self, place: Place) -> Span:
        index = place.keys[1] if len(place.keys) > 1 else None
        return self.entries[index] if isinstance(index, int) and index < len(self.entries) else (0, 1)

    @cached_property
    def entries(self) -> list[Span]:
        return [found.span() for found in re.finditer(_ENTRY, self.text)]

    def parse(self) -> None:
        try:
            self.value = json.loads(self.text)
        except (ValueError, RecursionError) as error:
            if len(self.data or b"") <= MAX_BYTES:
                json_file(self.path, self.data or b"")  # names the cause better
            raise PermlintError(f"{shown_path(self.path)}: this is not JSON ({error})") from None
        check_format(self, SCHEMA, newest=VERSION)


class Baseline:
    def __init__(self, path: str, content: bytes | None) -> None:
        """`content` is None for one that is yet to be written."""
        self.file = _File(path, content)
        if content is not None:
            self.file.parse()
        entries = self.file.value.pop("findings", ())
        self._keys = [
            Key(each["file"], each["check"], each["rule"], each.get("value", "")) for each in entries
        ]
        self.counts: Counter[Key] = Counter()
        for key, entry in zip(self._keys, entries, strict=True):
            self.counts[key] += int(entry["count"])
        self.checks = {key.check for key in self.counts}
        self.unbound = sum(not key.value for key in self._keys)
        self._masked: dict[tuple[str, str, int], list[Key]] = {}
        for key in self.counts:
            if MASK in key.rule:
                self._masked.setdefault((key.file, key.check, len(key.rule)), []).append(key)

    def name_of(self, path: str) -> str:
        return relative(path, os.path.dirname(self.file.path))

    def path_of(self, key: Key) -> str:
        return os.path.normpath(os.path.join(os.path.dirname(self.file.path), key.file))

    def entries_for(self, key: Key, unmasked: str) -> Iterator[Key]:
        """The entries that could accept a finding, bound ones first. Another release may mask otherwise."""
        alike = self._masked.get((key.file, key.check, len(unmasked)), ())
        rules = [key.rule, unmasked, *(each.rule for each in alike if _is_masked_form(each.rule, unmasked))]
        return (Key(key.file, key.check, rule, value) for value in (key.value, "") for rule in rules)

    def locations(self, wanted: Counter[Key]) -> Iterator[tuple[Key, Location]]:
        """Where each of these entries is first written."""
        text, path, pending = self.file.text, shown_path(self.file.path), set(wanted)
        line, line_start, reached = 1, 0, 0
        for key, (start, end) in zip(self._keys, self.file.entries if pending else (), strict=False):
            line += text.count("\n", reached, start)
            line_start, reached = max(line_start, text.rfind("\n", reached, start) + 1), start
            if key in pending:
                pending.remove(key)
                written = text[start:end].splitlines()[0]
                column, excerpt = start - line_start + 1, mask(written)[:_LONGEST_EXCERPT]
                yield (
                    key,
                    Location(path, line, column, line, column + len(written), "", excerpt, (0, len(excerpt))),
                )

    def save(self, counts: Counter[Key]) -> None:
        """One entry a line, sorted, so that a review shows just what was accepted."""
        lines = [f"\n    {_written(key, count)}" for key, count in sorted(counts.items())]
        findings = ",".join(lines) + ("\n  " if lines else "")
        write(self.file, f'{{\n  "version": {VERSION},\n  "findings": [{findings}]\n}}\n')


def _written(key: Key, count: int) -> str:
    entry = {**key._asdict(), "count": count}
    if not key.value:
        del entry["value"]
    return json.dumps(entry)


def _is_masked_form(masked: str, text: str) -> bool:
    return all(shown in (MASK, real) for shown, real in zip(masked, text, strict=True))
