"""permlint's own files, such as a config or a baseline, read with the position of every value."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

lazy from ruamel.yaml.error import YAMLError

from permlint.errors import PermlintError
from permlint.model.place import Keys, Place
from permlint.phrases import nearest, quoted
from permlint.sources import limits, validate
from permlint.sources.document import Document
from permlint.sources.locate import Locator
from permlint.sources.project import Project
from permlint.sources.spans import Node
from permlint.sources.yaml_nodes import yaml_tree
lazy from permlint.config.schema_errors import first_complaint

# A file's content by its absolute path; None if there is no such file.
Read = Callable[[str], bytes | None]

VERSION = 1
_MOST_YAML = 256 * 1024  # bytes; YAML is far slower to parse than JSON


class YamlFile(Document):
    def __init__(self, path: str, data: bytes) -> None:
        super().__init__(path, data, kind="unread")
        if len(data) > _MOST_YAML:
            raise error_at(self, (), f"it is larger than {_MOST_YAML >> 10} KB")
        for _, _, again in self.tree.shadowed():
            raise error_at(self, again, f"`{again.key}` is given twice; join the two")
        value = self.tree.value()
        self.value = {} if value is None else value

    @cached_property
    def tree(self) -> Node:
        try:
            return yaml_tree(self.text)
        except limits.OverLimit as limit:
            raise error_at(self, (), f"with its aliases written out, {limit}") from None
        except (YAMLError, ValueError) as error:
            mark = getattr(error, "problem_mark", None)
            at = min(mark.index if mark else getattr(error, "position", 0), len(self.text.rstrip()))
            if "\udc80" <= self.text[at : at + 1] <= "\udcff":  # a byte that did not decode
                raise error_at(self, Node(at, at), "this is not UTF-8; save the file as UTF-8") from None
            cause = getattr(error, "problem", None) or "a character that YAML does not take"
            advice = "check the indentation, and put rules in quotes"
            raise error_at(self, Node(at, at), f"this is not YAML ({cause}); {advice}") from None


def json_file(path: str, data: bytes) -> Document:
    document = Document(path, data).or_refuse()
    if document.fault:
        raise error_at(document, Node(*document.fault.span), f"it has {document.fault.cause}")
    return document


def error_at(document: Document, where: Keys | Node | Place, message: str) -> PermlintError:
    """An error that names the file and the line."""
    if isinstance(where, Node):
        where = Place(document.path, offsets=where.key_span or (where.start, where.end))
    place = where if isinstance(where, Place) else Place(document.path, where)
    location = Locator(Project("", [document])).location(place)
    return PermlintError(f"{location.position}: {message}")


def unknown(noun: str, name: str, known: Iterable[str], otherwise: str = "") -> str:
    """The complaint about a name, with the likeliest repair."""
    names = list(known)
    near = nearest(name, names)
    hint = f"did you mean `{near}`?" if near else otherwise or f"there are {quoted(names)}"
    return f"there is no {noun} `{name}`; {hint}"


def check_format(document: Document, schema: str, keys: Keys = (), newest: int = VERSION) -> None:
    """Refuse a file, or the part of it under `keys`, that its schema does not describe."""
    value: Any = document.get(*keys)
    version = value.get("version", VERSION) if isinstance(value, dict) and not keys else VERSION
    if version not in range(1, newest + 1):  # first, because a newer format would fail in ways that mislead
        advice = "upgrade permlint" if isinstance(version, int) and version > newest else "write that"
        raise error_at(
            document, ("version",), f"this permlint reads version {newest} of the format; {advice}"
        )
    if not validate.accepts(value, schema):
        raise error_at(document, *first_complaint(document.place.child(*keys), value, schema))
