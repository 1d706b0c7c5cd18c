"""Adds rules to a policy file. Only new text is put in, so its comments and layout stay as they are."""

import json
from collections.abc import Mapping, Sequence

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
            text = _extended(YamlFile(path, text.encode(errors="surrogateescape")), kind, texts)
    return document, text


def _extended(file: YamlFile, kind: Kind, texts: Sequence[str]) -> str:
    lists = file.get("permissions") or {}
    expected = {**file.value, "permissions": {**lists, kind: [*lists.get(kind, ()), *texts]}}
    node, missing = file.tree.nearest(("permissions", kind))
    quoted = [json.dumps(text, ensure_ascii=not text.isprintable()) for text in texts]
    is_flow = file.text[node.start : node.end].endswith("}" if missing else "]") and _opens(file.text, node)
    at, addition = (_in_flow if is_flow else _in_block)(file.text, node, list(map(str, missing)), quoted)
    text = file.text[:at] + addition.replace("\n", "\r\n" if "\r\n" in file.text else "\n") + file.text[at:]
    try:
        if YamlFile(file.path, text.encode(errors="surrogateescape")).value == expected:
            return text
    except PermlintError:
        pass
    raise PermlintError(
        f"cannot add to `{kind}` in {shown_path(file.path)}: write that list out, with no anchor"
    )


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


def _in_block(text: str, node: Node, keys: Sequence[str], items: Sequence[str]) -> tuple[int, str]:
    """The same for a list or mapping of lines. New lines go behind the last one's comment."""
    last = node
    while last.children and not _opens(text, last):
        last = last.children[-1]
    end = len(text.rstrip().removesuffix("\n...").rstrip()) if len(keys) == 2 else last.end
    line_end = len(text[:end] + text[end:].partition("\n")[0].removesuffix("\r"))
    indent = " " * (node.start - text.rfind("\n", 0, node.start) - 1)
    lines = [f"{'  ' * depth}{key}:" for depth, key in enumerate(keys)]
    lines += (f"{'  ' * len(keys)}- {item}" for item in items)
    return line_end, "".join(f"\n{indent}{line}" for line in lines)
