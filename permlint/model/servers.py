"""MCP servers, read from an `mcpServers` value of any shape."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from permlint.model.place import Place

REMOTE_TYPES = ("http", "streamable-http", "sse", "ws")


class McpServer(NamedTuple):
    name: str
    fields: Mapping[str, Any]  # as written; empty if that is not an object
    place: Place

    def text(self, key: str) -> str:
        """A field's value, or "" unless it is a string."""
        value = self.fields.get(key)
        return value if isinstance(value, str) else ""

    @property
    def is_remote(self) -> bool:
        return self.text("type") in REMOTE_TYPES

    @property
    def words(self) -> list[str]:
        """The program and its arguments, which run without a shell."""
        listed = self.fields.get("args")
        arguments = [word for word in listed if isinstance(word, str)] if isinstance(listed, list) else []
        return [self.text("command"), *arguments] if self.text("command") and not self.is_remote else []

    @property
    def address(self) -> str:
        """The command line that starts it, or else its URL."""
        return " ".join(self.words) or self.text("url")


def in_tool_names(server: str) -> str:
    """A server's name as its tools spell it."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", server)


def servers_in(value: Any, place: Place) -> Iterator[McpServer]:
    """From a map of names to servers, or a list of such maps. A string only refers to a server or a file."""
    if isinstance(value, list):
        for number, item in enumerate(value):
            yield from servers_in(item, place.child(number)) if isinstance(item, Mapping) else ()
    elif isinstance(value, Mapping):
        for name, fields in value.items():
            yield McpServer(name, fields if isinstance(fields, Mapping) else {}, place.child(name))
