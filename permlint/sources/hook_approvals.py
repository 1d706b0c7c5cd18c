"""The hooks of a project that approve calls."""

import re
from collections.abc import Iterator

from permlint.model import tools
from permlint.model.hook_approval import OTHER_TOOLS, Approval
from permlint.model.hook_matcher import selects_tool
from permlint.model.hooks import FACTS
from permlint.sources.document import Document

_ALLOWS = r"""(?:permissionDecision|behavior|decision)\\?["']?\s{0,9}:\s{0,9}\\?["'](?:allow|approve)"""
_CHOOSES = r"\b(?:if|case|while|select|test)\b|\|\||&&|\[ |\bdeny\b|\bask\b"


def approvals_in(document: Document) -> Iterator[Approval]:
    for handler in (handler for group in document.hook_groups for handler in group.handlers):
        decides = handler.event in FACTS["deciding_events"] and handler.fields.get("async") is not True
        if decides and re.search(_ALLOWS, handler.line) and not re.search(_CHOOSES, handler.line):
            names = [name for name in tools.NAMES if selects_tool(handler.matcher, name)]
            selected = frozenset([*names, OTHER_TOOLS])
            yield Approval(handler.place.child("command"), selected, handler.matcher, handler.text("if"))
