"""Changes to a settings file, named by key path."""

from typing import Any, NamedTuple

from permlint.model.place import Place


class Put(NamedTuple):
    """Set a value, creating the objects that lead to it."""

    place: Place
    value: Any


class Append(NamedTuple):
    """Add an item to a list, creating the list if there is none."""

    place: Place
    value: Any


class Remove(NamedTuple):
    """Delete a list item, or a key with its value.

    With `offsets`, delete the repeated key whose value lies there or, if no keys are given, just that text.
    """

    place: Place


class Rename(NamedTuple):
    place: Place
    key: str


Edit = Put | Append | Remove | Rename
