"""Files that do not parse, cannot be examined, or say one thing twice."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from permlint.checks.api import Finding, Fix, Related, check, rules
from permlint.checks.files.keys import is_comment
from permlint.checks.files.losses import (
    MOST_PER_FILE,
    absorb,
    contents,
    holds_exemption,
    key_name,
    whole_file_lost,
)
from permlint.model.place import Keys, Place
from permlint.sources import limits
from permlint.sources.document import Document
from permlint.sources.edit import Append, Edit, Put, Remove
from permlint.sources.project import Project
from permlint.sources.spans import Node, tokens

_GOOD = rules(deny=["Read(.env)"])


@check(
    "invalid-json",
    "error",
    security=8.0,
    bad={".claude/settings.json": '{\n  "permissions": {"deny": ["Read(.env)",]}\n}\n'},
    good=_GOOD,
)
def invalid_json(project: Project) -> Iterator[Finding]:
    """A settings file that is not strict JSON.

    One comment or trailing comma makes Claude Code ignore the whole file, deny rules and hooks included, and
    a headless run says nothing. Broken managed settings stop it from starting. A byte order mark, CRLF line
    ends, little-endian UTF-16 and an empty file are all fine.
    """
    for document in project.documents:
        if document.fault and not document.is_markdown:
            cause, advice, span = document.fault
            managed = document.scope == "managed"
            effect = "Claude Code refuses to start" if managed else whole_file_lost(document.value)
            place = Place(document.path, offsets=span)
            yield Finding(place, f"{effect}, because of {cause}", advice, fix=_make_strict(document))


def _make_strict(document: Document) -> Fix | None:
    """Cut the comments and trailing commas, if that is all it takes. Unsafe: the allow rules wake up too."""
    text, cuts, position, comma = document.text, [], 0, -1
    for token in tokens(text):
        comma = max(comma, text.find(",", position, token.start()))
        if token.lastgroup == "comment":
            start = position + len(text[position : token.start()].rstrip())
            cuts.append((start, token.end()))
        else:
            cuts += [(comma, comma + 1)] if token.lastgroup == "close" and comma >= 0 else []
            comma = -1
        position = token.end()
    cuts.sort()
    kept = zip([0, *(end for _, end in cuts)], [*(start for start, _ in cuts), len(text)], strict=True)
    if not cuts or document.with_text("".join(text[start:end] for start, end in kept)).fault:
        return None
    edits = tuple(Remove(Place(document.path, offsets=cut)) for cut in cuts)
    return Fix("remove the comments and trailing commas", False, edits)


@check(
    "oversized-file",
    "error",
    bad={".claude/settings.json": '{"nested": ' + "[" * limits.MAX_DEPTH + "]" * limits.MAX_DEPTH + "}\n"},
    good=_GOOD,
)
def oversized_file(project: Project) -> Iterator[Finding]:
    """A file past one of permlint's limits, which was therefore not examined.

    The limits are far above real use: 2 MB, 64 levels of nesting, 25,000 rules and 50,000 values. Claude
    Code itself ignores a settings file larger than 2 MB.
    """
    for document in project.documents:
        if document.refusal:
            also = ", and Claude Code ignores it" if document.refusal == limits.TOO_LARGE else ""
            message = f"this file was not examined{also}: {document.refusal}"
            yield Finding(
                document.place, message, "cut it down; one wildcard rule can replace many exact ones"
            )


@check(
    "duplicate-key",
    "error",
    security=7.0,
    bad={".claude/settings.json": '{\n  "permissions": {"deny": ["Read(.env)"]},\n  "permissions": {}\n}\n'},
    good=_GOOD,
)
def duplicate_key(project: Project) -> Iterator[Finding]:
    """A key that is written twice in one object.

    The last one replaces the others outright: lists and objects are not merged. It is an error when rules or
    hooks are lost that way. Comment keys such as `"//"` may repeat.
    """
    for document in project.documents:
        if document.repeats_keys and not document.fault:
            repeats = (found for found in document.tree.shadowed() if not any(map(is_comment, found[0])))
            yield from (_replaced(document, *found) for found in islice(repeats, MOST_PER_FILE))


def _replaced(document: Document, keys: Keys, loser: Node, winner: Node) -> Finding:
    place, earlier, later = Place(document.path, keys), loser.value(), document.get(*keys)
    rescue = list(absorb(place, later, earlier))
    lost = contents(_added_by(rescue), ("deny", "ask", "allow"))
    if earlier == later:
        effect, help = "with the same value", "remove one"
    else:
        effect = f"so {lost} in the first never load" if lost else "and only the last counts"
        help = "merge the two into one" if rescue else "remove the one that is not meant"
    removal = Remove(place._replace(offsets=(loser.start, loser.end)))
    only_denies = bool(rescue) and all(edit.place.keys[:2] == ("permissions", "deny") for edit in rescue)
    safe = earlier == later or (only_denies and not holds_exemption(earlier))
    return Finding(
        Place(document.path, keys, True, loser.key_span),
        f"{key_name(keys)} is written twice, {effect}",
        help,
        "error" if lost else "warning",
        label="this one is ignored",
        related=(Related(Place(document.path, keys, True, winner.key_span), "this one replaces it"),),
        fix=Fix("merge the two" if rescue else "remove the first", safe, (*rescue, removal)),
    )


def _added_by(edits: list[Edit]) -> dict[str, Any]:
    """The rules and hooks that edits add, as settings."""
    permissions: dict[str | int, list[Any]] = {}
    hooks = []
    for edit in edits:
        if isinstance(edit, Put | Append):
            top, *inner = edit.place.keys
            if top == "hooks" and (isinstance(edit, Append) or isinstance(edit.value, list)):
                hooks.append(edit.value)
            elif top == "permissions" and len(inner) == 1:
                permissions.setdefault(inner[0], []).extend(
                    edit.value if isinstance(edit.value, list) else [edit.value]
                )
    return {"permissions": permissions, "hooks": hooks}
