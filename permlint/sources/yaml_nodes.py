"""Turns YAML into nodes, without constructing any object that the YAML names."""

import re
from typing import Any

lazy from ruamel.yaml import YAML

from permlint.sources import limits
from permlint.sources.spans import Node, Span


def yaml_tree(text: str, offset: int = 0) -> Node:
    """`offset` is where the text starts in its file. Raises YAMLError or ValueError, or else OverLimit."""
    if re.search(rf"(?:[\[{{]\s*+){{{limits.MAX_DEPTH + 1}}}", text):  # ruamel would take seconds to find out
        raise limits.OverLimit(limits.TOO_DEEP)
    yaml = YAML(typ="safe", pure=True)
    yaml.composer.warn_double_anchors = False
    try:
        source = yaml.compose(text)
    except RecursionError:
        raise limits.OverLimit(limits.TOO_DEEP) from None
    except OverflowError:
        raise ValueError("an escape names no character") from None
    return Node(offset, offset) if source is None else _Converter(text, offset).convert(source, 0)


class _Converter:
    def __init__(self, text: str, offset: int) -> None:
        self.text, self.offset, self.count = text, offset, 0

    def convert(self, source: Any, depth: int) -> Node:
        self.count += 1  # an alias counts each time that it is used
        if self.count > limits.MAX_VALUES:
            raise limits.OverLimit(limits.TOO_MANY_VALUES)
        if depth > limits.MAX_DEPTH:
            raise limits.OverLimit(limits.TOO_DEEP)
        if source.id == "scalar":
            return Node(*self._span(source), _scalar(str(source.tag), source.value))
        node = Node(*self._span(source), opener="{" if source.id == "mapping" else "[")
        merged: list[Node] = []
        for entry in source.value:
            key, value = entry if source.id == "mapping" else (None, entry)
            child = self.convert(value, depth + 1)
            if key is not None:
                child.key, child.key_span = key.value if key.id == "scalar" else "", self._span(key)
            if key is not None and str(key.tag).endswith(":merge"):
                merged += [child] if child.members is not None else child.children or ()
            else:
                node.add(child)
        for member in (member for mapping in merged for member in (mapping.members or {}).values()):
            if node.child(member.key) is None:
                node.add(member)
        return node

    def _span(self, source: Any) -> Span:
        start, end = source.start_mark.index, source.end_mark.index
        while end > start and self.text[end - 1].isspace():
            end -= 1
        return self.offset + start, self.offset + end


def _scalar(tag: str, written: str) -> Any:
    kind = tag.rpartition(":")[2]
    if kind in ("int", "float") and re.fullmatch(r"-?[0-9]{1,18}(\.[0-9]*)?", written):
        return int(written) if written.lstrip("-").isdigit() else float(written)
    return {"null": None, "bool": written.lower() == "true"}.get(kind, written)
