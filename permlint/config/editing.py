"""Adds rules or ignores to a policy file. Only new text is put in, so its comments and layout stay."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from permlint.config.files import VERSION, YamlFile
from permlint.config.loader import policy_file
from permlint.errors import PermlintError
from permlint.model.rule import Kind
from permlint.sources.disk import read_if_present
from permlint.sources.document import Document
from permlint.sources.edit import Append
from permlint.sources.locate import shown_path
from permlint.sources.spans import Node
from permlint.sources.writer import apply_edits


def with_rules(path: str, lists: Mapping[Kind, Sequence[str]]) -> tuple[Document, str]:
    """The file, which need not exist yet, and its text with these rules at the end of their lists."""
    content = read_if_present(path)
    document = Document(path, None, kind="unread") if content is None else policy_file(path, content)
    new = {
        kind: [text for text in dict.fromkeys(texts) if text not in (document.get("permissions", kind) or ())]
        for kind, texts in lists.items()
    }
    if path.endswith(".json"):
        places = {kind: document.place.child("permissions", kind) for kind in new}
        return document, apply_edits(
            document, [Append(places[kind], text) for kind in new for text in new[kind]]
        )
    text = document.text or f"version: {VERSION}\n"
    for kind, texts in new.items():
        if texts:
            text = _extended(path, text, ("permissions", kind), texts)
    return document, text


def with_ignore(path: str, text: str, entry: Mapping[str, str]) -> str:
    """A config's text, which may be empty, with one more entry in `ignore`."""
    return _extended(path, text if text.strip() else f"version: {VERSION}\n", ("ignore",), [entry])


def _extended(path: str, old: str, keys: tuple[str, ...], items: Sequence[str | Mapping[str, str]]) -> str:
    file = YamlFile(path, old.encode(errors="surrogateescape"))
    expected = _with_items(file.value, keys, items)
    node, missing = file.tree.nearest(keys)
    quoted = list(map(_written, items))
    is_flow = file.text[node.start : node.end].endswith("}" if missing else "]") and _opens(file.text, node)
    absent = list(map(str, missing))
    if is_flow:
        at, addition = _in_flow(file.text, node, absent, quoted)
    else:
        at, addition = _in_block(file.text, node, absent, quoted, is_top=node is file.tree)
    text = file.text[:at] + addition.replace("\n", "\r\n" if "\r\n" in file.text else "\n") + file.text[at:]
    try:
        if YamlFile(file.path, text.encode(errors="surrogateescape")).value == expected:
            return text
    except PermlintError:
        pass
    raise PermlintError(
        f"cannot add to `{keys[-1]}` in {shown_path(file.path)}: write that list out, with no anchor"
    )


def _with_items(value: Any, keys: Sequence[str], items: Sequence[object]) -> Any:
    if not keys:
        return [*(value or ()), *items]
    members = value or {}
    return {**members, keys[0]: _with_items(members.get(keys[0]), keys[1:], items)}


def _written(item: str | Mapping[str, str]) -> str:
    if isinstance(item, str):
        return json.dumps(item, ensure_ascii=not item.isprintable())
    return "{" + ", ".join(f"{key}: {_written(text)}" for key, text in item.items()) + "}"


def _opens(text: str, node: Node) -> bool:
    return text[node.start] in "[{"


def _in_flow(text: str, node: Node, keys: Sequence[str], items: Sequence[str]) -> tuple[int, str]:
    """Where to write in `[a, b]` or `{a: b}`, and what."""
    addition = ", ".join(items)
    for depth, key in enumerate(reversed(keys)):
        addition = f"{key}: {{{addition}}}" if depth else f"{key}: [{addition}]"
    if not node.children:
        return node.start + 1, addition
    return node.children[-1].end, ", " + addition


def _in_block(
    text: str, node: Node, keys: Sequence[str], items: Sequence[str], is_top: bool
) -> tuple[int, str]:
    """The same for a list or mapping of lines. New lines go behind the last one's comment."""
    last = node
    while last.children and not _opens(text, last):
        last = last.children[-1]
    end = len(text.rstrip().removesuffix("\n...").rstrip()) if is_top else last.end
    line_end = len(text[:end] + text[end:].partition("\n")[0].removesuffix("\r"))
    indent = " " * (node.start - text.rfind("\n", 0, node.start) - 1)
    lines = [f"{'  ' * depth}{key}:" for depth, key in enumerate(keys)]
    lines += (f"{'  ' * len(keys)}- {item}" for item in items)
    return line_end, "".join(f"\n{indent}{line}" for line in lines)
