"""The files as the editor has them."""

import json
import os
from contextlib import suppress
from typing import NamedTuple

from pygls.uris import from_fs_path
from pygls.workspace import PositionCodec

from permlint.errors import PermlintError
from permlint.server.text import Lines
from permlint.sources.disk import Overlay, read_bytes, read_if_present
from permlint.sources.document import Document


class Buffer(NamedTuple):
    uri: str
    path: str
    text: str
    version: int


class Buffers:
    """A snapshot. A file that is open under another name, through a link, is the same file."""

    def __init__(self, buffers: list[Buffer], codec: PositionCodec) -> None:
        self.open = {os.path.realpath(buffer.path): buffer for buffer in buffers}
        self._contents = {path: _as_saved(buffer) for path, buffer in self.open.items()}
        self._codec = codec
        self._lines: dict[str, Lines] = {}

    def overlay(self, asked: set[str]) -> Overlay:
        return Overlay(self._contents, asked)

    def of(self, path: str) -> Buffer | None:
        return self.open.get(os.path.realpath(path))

    def uri(self, path: str) -> str:
        return buffer.uri if (buffer := self.of(path)) else str(from_fs_path(path))

    def lines(self, path: str) -> Lines:
        if path not in self._lines:
            buffer = self.of(path)
            self._lines[path] = Lines(buffer.text if buffer else _saved_text(path), self._codec)
        return self._lines[path]


def _as_saved(buffer: Buffer) -> bytes:
    """In the encoding that the file has, which Claude Code may reject."""
    start = b""
    with suppress(PermlintError):
        start = read_bytes(buffer.path, 3)
    return buffer.text.removeprefix("\ufeff").encode(json.detect_encoding(start), "replace")


def _saved_text(path: str) -> str:
    try:
        return Document(path, read_if_present(path), kind="unread").text
    except PermlintError:
        return ""
