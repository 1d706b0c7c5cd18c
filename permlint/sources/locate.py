"""Turns places into lines and columns, with every secret masked."""

import os
import re
from bisect import bisect_right
from functools import cached_property, lru_cache
from typing import NamedTuple

from permlint.knowledge import secrets
from permlint.model.place import Place
from permlint.sources.document import Document
from permlint.sources.project import Project

_EXCERPT = 160  # a longer line is cut around the span
_LEAD = 30
_masked = lru_cache(maxsize=1 << 12)(secrets.mask)  # most messages come again and again


def shown_path(path: str) -> str:
    """A path as the user would type it: relative to the working directory, else under `~`, else whole."""
    for folder, name in ((os.getcwd(), ""), (os.path.expanduser("~"), "~/")):
        if path.startswith(stem := os.path.join(folder, "")):
            return name + path[len(stem) :].replace(os.sep, "/")
    return path.replace(os.sep, "/")


def unshown_path(shown: str) -> str:
    """The absolute path that `shown_path` made this from."""
    return os.path.abspath(os.path.expanduser(shown) if shown.startswith("~/") else shown)


class Location(NamedTuple):
    """Lines and columns count from 1, in code points; the end column is exclusive."""

    path: str  # as the user would type it, with forward slashes
    line: int
    column: int
    end_line: int
    end_column: int
    message: str
    excerpt: str  # the masked source line, or the stretch of a long one around the span
    underline: tuple[int, int]  # offsets of the span in the excerpt

    @property
    def position(self) -> str:
        return f"{self.path}:{self.line}:{self.column}"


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

    def _source(self, path: str) -> _Source:
        if path not in self._sources:
            self._sources[path] = _Source(self._project.document(path))
        return self._sources[path]

    @cached_property
    def _known_secrets(self) -> list[str]:
        """The longest first. A short or word-like one would blot out ordinary text."""
        documents = (*self._project.documents, *self._project.background)
        found = {secret for document in documents for secret in self._source(document.path).secrets}
        return sorted((secret for secret in found if len(secret) >= 8 and not secret.isalpha()), key=len)[
            ::-1
        ]
