"""What can be written at the cursor in JSON that may be half typed."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from lsprotocol import types

from permlint.knowledge.scripts.knowing import ProjectKnowledge
from permlint.knowledge.scripts.runners import FACTS
from permlint.model import tools
from permlint.model.hooks import EVENTS
from permlint.model.place import Keys
from permlint.model.rule import KINDS
from permlint.model.servers import in_tool_names
from permlint.server.text import Lines
from permlint.sources import schema, values
from permlint.sources.document import Document
from permlint.sources.project import Project
from permlint.sources.spans import Span, tokens

_SCRIPT_NAME = re.compile(r"\w[\w:./@+-]*")
_STRING = re.compile(r'"(?:[^"\\\r\n]|\\.)*+"')


class _Slot(NamedTuple):
    """Where the cursor is."""

    keys: Keys  # of the value; for a key, of its object
    is_key: bool
    span: Span  # what has been typed there, with its quotes


def completions(
    project: Project, document: Document, lines: Lines, offset: int
) -> list[types.CompletionItem]:
    slot = _slot_at(lines.text, offset)
    if slot is None or document.kind not in ("settings", "plugin-hooks"):
        return []
    described = schema.root()
    for depth, key in enumerate(slot.keys, 1):
        described = schema.child(described, key, document.get(*slot.keys[:depth])) or {}
    start, end = slot.span
    typed = lines.text[start:end]
    offered = (
        _keys(document, slot, described, typed.strip('"'))
        if slot.is_key
        else _values(project, document, slot.keys, described)
    )
    kind = types.CompletionItemKind.Property if slot.is_key else types.CompletionItemKind.Value
    # Inside a string the quotes stay, so that editors filter by the name alone.
    is_open, is_closed = typed.startswith('"'), bool(_STRING.fullmatch(typed))
    where = lines.range(start + is_open, end - is_closed)
    items = []
    for value in dict.fromkeys(offered):
        if isinstance(value, str) or not is_open:
            written = json.dumps(value, ensure_ascii=not str(value).isprintable())
            edit = types.TextEdit(where, written[is_open : len(written) - is_closed])
            label = written[1:-1] if isinstance(value, str) else written
            items.append(types.CompletionItem(label, kind=kind, text_edit=edit))
    return items


def _slot_at(text: str, offset: int) -> _Slot | None:
    stack: list[Any] = []  # for each open list, the index; for each open object, the key, or None before it
    span = offset, offset
    for token in tokens(text):
        start, end = token.span("scalar") if token["scalar"] else token.span()
        if start >= offset:
            break
        if token["scalar"] and offset <= end:
            if not _STRING.fullmatch(token["scalar"]):
                end = offset if text[start] == '"' else end
            elif offset == end:
                return None
            span = start, end
            break
        if token["open"]:
            stack.append(0 if token["open"] == "[" else None)
        elif token["colon"] and stack:
            stack[-1] = token["scalar"].strip('"')
        elif not token["comment"]:
            del stack[len(stack) - bool(token["close"]) :]
            stack[-1:] = [last + 1 if isinstance(last, int) else None for last in stack[-1:]]
    if not stack or None in stack[:-1]:
        return None
    is_key = stack[-1] is None
    return _Slot(tuple(stack[: len(stack) - is_key]), is_key, span)


def _keys(document: Document, slot: _Slot, described: schema.Schema, typed: str) -> Iterator[str]:
    """Those that count in this file and are not written yet."""
    if document.kind != "settings" and not slot.keys:
        yield "hooks"
        return
    written = values.at(document.value, slot.keys)
    for key, inner in described.get("properties", {}).items():
        is_taken = isinstance(written, dict) and key in written and key != typed
        if (
            not is_taken
            and "x-alias-of" not in inner
            and document.scope in inner.get("x-scopes", [document.scope])
        ):
            yield key


def _values(project: Project, document: Document, keys: Keys, described: schema.Schema) -> Iterator[Any]:
    servers = [server.name for server in project.servers if project.document(server.place.file).kind == "mcp"]
    prefixes = ["mcp__" + in_tool_names(name) for name in servers]
    match keys:
        case ("permissions", kind, int()) if kind in KINDS:
            yield from (*_script_rules(project), *prefixes, *sorted(tools.NAMES))
        case ("hooks", str(event), int(), "matcher") if event in EVENTS:
            if EVENTS[event].has_tool:
                yield from (*sorted(tools.NAMES), *(prefix + "__.*" for prefix in prefixes))
            yield from EVENTS[event].values
        case ("enabledMcpjsonServers" | "disabledMcpjsonServers", int()):
            yield from servers
        case _:
            choices = described.get("enum", [True, False] if described.get("type") == "boolean" else [])
            settings = (schema.Setting(keys, choice, described, {}) for choice in choices)
            yield from (setting.value for setting in settings if setting.counts_in(document.scope))


def _script_rules(project: Project) -> Iterator[str]:
    knowledge = project.knowledge
    if not isinstance(knowledge, ProjectKnowledge):
        return
    for runner in knowledge.runners:
        facts = FACTS["runners"][runner]
        start = f"{runner} {facts['run'][0]}".strip()
        scripts = knowledge.graph.script_set(facts["kind"], ".").scripts
        # A name with a wildcard or shell syntax would make a rule for more than that script.
        names = (name for name in scripts if _SCRIPT_NAME.fullmatch(name) and not scripts[name].is_private)
        yield from (f"Bash({start} {name})" for name in names)
