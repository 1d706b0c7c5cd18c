"""The findings that a repository had when it adopted permlint, so that only new ones fail."""

import json
import os
from collections import Counter
from typing import NamedTuple

from permlint.model.place import Place
from permlint.policy.config import relative
from permlint.policy.files import VERSION, check_format, json_file
from permlint.settings.document import Document
lazy from permlint.settings.writer import write

SCHEMA = "schemas/baseline.schema.json"


class Key(NamedTuple):
    """A finding, whatever its line and its wording."""

    file: str  # relative to the baseline
    check: str
    rule: str  # masked


class Baseline(NamedTuple):
    file: Document
    counts: Counter[Key]
    places: dict[Key, Place]

    def name_of(self, path: str) -> str:
        return relative(path, os.path.dirname(self.file.path))

    def path_of(self, key: Key) -> str:
        return os.path.normpath(os.path.join(os.path.dirname(self.file.path), key.file))


def load_baseline(path: str, content: bytes | None) -> Baseline:
    if content is None:
        return Baseline(Document(path, None), Counter(), {})
    file = json_file(path, content)
    check_format(file, SCHEMA)
    baseline = Baseline(file, Counter(), {})
    for index, entry in enumerate(file.value["findings"]):
        key = Key(entry["file"], entry["check"], entry["rule"])
        baseline.counts[key] += int(entry["count"])
        baseline.places[key] = file.place.child("findings", index)
    return baseline


def save(baseline: Baseline, counts: Counter[Key]) -> None:
    """One entry a line, sorted, so that a review shows just what was accepted."""
    lines = [
        f"\n    {json.dumps({**key._asdict(), 'count': count})}" for key, count in sorted(counts.items())
    ]
    findings = ",".join(lines) + ("\n  " if lines else "")
    write(baseline.file, f'{{\n  "version": {VERSION},\n  "findings": [{findings}]\n}}\n')
