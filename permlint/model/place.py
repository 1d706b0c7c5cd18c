"""Where something is written. Lines and columns are worked out only for what gets reported."""

from typing import Literal, NamedTuple

Scope = Literal["managed", "local", "project", "user"]
Keys = tuple[str | int, ...]


class Place(NamedTuple):
    """A value in a file, by key path. With no keys it stands for the whole file."""

    file: str  # absolute
    keys: Keys = ()
    on_key: bool = False  # point at the last key, not at its value
    offsets: tuple[int, int] | None = None  # for what no key path names: a syntax error, a lost duplicate

    def child(self, *keys: str | int) -> Place:
        return Place(self.file, self.keys + keys)

    @property
    def key(self) -> Place:
        return Place(self.file, self.keys, on_key=True)


class Site(NamedTuple):
    """The folders that path rules are anchored to, absolute and with forward slashes."""

    project: str
    home: str
