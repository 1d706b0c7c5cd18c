"""Turns findings into results: places become lines and columns, and every text is masked."""

import os
import re
from bisect import bisect_right
from functools import cached_property, lru_cache

from permlint.checks.api import Finding
from permlint.checks.engine import Raised
from permlint.knowledge import secrets
from permlint.model.call import Witness
from permlint.model.place import Place
from permlint.model.rule import Rule
from permlint.report.result import Location, Result
from permlint.settings.document import Document
from permlint.settings.project import Project

_EXCERPT = 160  # a longer line is cut around the span
_LEAD = 30
_masked = lru_cache(maxsize=1 << 12)(secrets.mask)  # most messages come again and again


def shown_path(path: str) -> str:
    """A path as the user would type it: relative to the working directory, else under `~`, else whole."""
    for folder, name in ((os.getcwd(), ""), (os.path.expanduser("~"), "~/")):
        if path.startswith(stem := os.path.join(folder, "")):
            return name + path[len(stem) :].replace(os.sep, "/")
    return path.replace(os.sep, "/")


def subject_of(finding: Finding) -> str:
    """What a finding is about, whatever its line: the rule text, else the key path. It is not masked."""
    names = (key for key in finding.place.keys if isinstance(key, str))
    return finding.subject or (finding.at.text if isinstance(finding.at, Rule) else "") or ".".join(names)


class _Source:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.path = shown_path(document.path)
        self.secrets = [document.text[found.start : found.end] for found in secrets.find(document.text)]
        self.text = secrets.mask(document.text) if self.secrets else document.text

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(end.end() for end in re.finditer(r"\r\n?|\n", self.text))]

    def location(self, place: Place, message: str) -> Location:
        start, end = self.document.offsets(place)
        starts = self.line_starts
        line, end_line = bisect_right(starts, start), bisect_right(starts, end)
        left = starts[line - 1]
        right = starts[line] if line < len(starts) else len(self.text)
        if right - left > _EXCERPT:
            left = max(left, start - _LEAD)
            right = min(right, left + _EXCERPT)
        excerpt = self.text[left:right].rstrip("\r\n")
        underline = (start - left, min(end - left, len(excerpt)))
        columns = (start - starts[line - 1] + 1, end - starts[end_line - 1] + 1)
        return Location(self.path, line, columns[0], end_line, columns[1], message, excerpt, underline)


class Locator:
    """Locates places in the files of one project."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._sources: dict[str, _Source] = {}

    def location(self, place: Place, message: str = "") -> Location:
        return self._source(place.file).location(place, self.mask(message))

    def mask(self, text: str) -> str:
        """Messages quote parts of rules, where a secret may have lost the context that marks it as one."""
        if not text:
            return text
        for secret in self._known_secrets:
            text = text.replace(secret, secrets.MASK * len(secret))
        return _masked(text)

    def result(self, raised: Raised) -> Result:
        finding, mask = raised.finding, self.mask
        rule = mask(finding.at.text) if isinstance(finding.at, Rule) else None
        return Result(
            check=raised.check,
            severity=raised.level,
            message=mask(finding.message),
            help=mask(finding.help),
            location=self.location(finding.place, finding.label),
            rule=rule,
            subject=mask(subject_of(finding)),
            related=tuple(self.location(*related) for related in finding.related),
            witness=finding.witness and self.witness(finding.witness),
            fix=finding.fix and {"safe": finding.fix.safe, "description": mask(finding.fix.description)},
        )

    def witness(self, witness: Witness) -> dict[str, object]:
        tool, given = witness.call
        masked = {key: self.mask(value) if isinstance(value, str) else value for key, value in given.items()}
        return {"tool_name": self.mask(tool), "tool_input": masked, "decision": witness.verdict}

    def _source(self, path: str) -> _Source:
        if path not in self._sources:
            self._sources[path] = _Source(self._project.document(path))
        return self._sources[path]

    @cached_property
    def _known_secrets(self) -> list[str]:
        """The longest first. A short or word-like one would blot out ordinary text."""
        documents = (*self._project.documents, *self._project.context)
        found = {secret for document in documents for secret in self._source(document.path).secrets}
        return sorted((secret for secret in found if len(secret) >= 8 and not secret.isalpha()), key=len)[
            ::-1
        ]
