"""The frontmatter keys that only a comparison reads."""

import os
import re
from collections.abc import Iterator

from permlint.diff.change import AccessEdit, Version, opened_or_closed
from permlint.diff.pair import Pair
from permlint.diff.risk import facts
from permlint.diff.settings import is_on
from permlint.model.place import Place
from permlint.sources.document import Document
from permlint.sources.spans import Node
lazy from permlint.sources.loose_yaml import parse_header

_HEADER = r"(?s)\A---\s*\n(.*?)---"


def header_value(file: Document, key: str) -> Node | None:
    header = re.match(_HEADER, file.text)
    if not header or key not in header[1]:
        return None
    parsed = parse_header(header[1], header.start(1))
    return parsed.child(key) if isinstance(parsed, Node) and parsed.members is not None else None


def header_edits(pair: Pair) -> Iterator[AccessEdit]:
    for old, new in _changed_skills(pair):
        for key, guard in facts("guard_headers").items():
            was, now = _where_on(old, key), _where_on(new, key)
            if (place := was or now) and not (was and now):
                side: Version = "base" if was else "head"
                name = os.path.relpath(new.path, pair.projects["head"].root).replace(os.sep, "/")
                text = f"turned {'off' if was else 'on'} `{key}` in `{name}`"
                yield opened_or_closed(bool(was), guard["risk"], text, guard["effect"], place, side)


def _where_on(file: Document, key: str) -> Place | None:
    value = header_value(file, key)
    return Place(file.path, offsets=(value.start, value.end)) if value and is_on(str(value.scalar)) else None


def _changed_skills(pair: Pair) -> Iterator[tuple[Document, Document]]:
    """Commands too. One that is renamed is known by its body."""
    old, new = (
        {role: file for role, file in files.items() if file.kind in ("skill", "command")}
        for files in (pair.old, pair.new)
    )
    gone = {_body(file): file for role, file in old.items() if role not in new}
    for role, file in new.items():
        if (earlier := old.get(role) or gone.get(_body(file))) and earlier.data != file.data:
            yield earlier, file


def _body(file: Document) -> str:
    return re.sub(_HEADER, "", file.text).strip()
