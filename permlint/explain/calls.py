"""Reading a call as a person types it, or as a hook receives it."""

import json
import re
from typing import Any

from permlint.errors import PermlintError
from permlint.model import tools
from permlint.model.call import Call, bash
from permlint.phrases import nearest

# Calls of the other tools make sense with no input at all.
_EXAMPLES = {"command": "git status", "path": "src/main.py", "domain": "https://example.com/"}
_SEARCHES = ("Grep", "Glob")


def typed_call(text: str) -> Call:
    """`git push -f`, `Read(.env)` or a tool's name."""
    if not text.strip():
        raise PermlintError("the call is empty")
    shaped = re.fullmatch(r"([\w.-]+)(?:\((.*)\))?", text.strip(), re.DOTALL)
    if not shaped:
        return bash(text)
    name, subject = tools.ALIASES.get(shaped[1], shaped[1]), shaped[2]
    if name in tools.NAMES or tools.is_mcp(name):
        return Call(name, _input(name, subject or ""))
    if subject is None or "{" in subject:  # a program, or a shell function
        return bash(text)
    near = tools.RETIRED.get(name) or nearest(name, tools.NAMES)
    raise PermlintError(f"there is no tool `{name}`" + (f"; did you mean `{near}`?" if near else ""))


def hook_call(line: bytes) -> Call:
    """A JSON object with `tool_name` and `tool_input`."""
    try:
        payload = json.loads(line)
    except ValueError, RecursionError:
        raise PermlintError("it is not JSON") from None
    name = payload.get("tool_name") if isinstance(payload, dict) else None
    if not name or not isinstance(name, str):
        raise PermlintError("it is not an object with a `tool_name`")
    given = payload.get("tool_input", {})
    if not isinstance(given, dict):
        raise PermlintError("`tool_input` is not an object")
    if _needs_subject(name) and not isinstance(given.get(field := tools.PATTERNED[name].field), str):
        raise PermlintError(f"a {name} call needs a string in `tool_input.{field}`")
    return Call(name, given)


def _needs_subject(name: str) -> bool:
    return tools.syntax_of(name) in _EXAMPLES and name not in _SEARCHES


def _input(name: str, subject: str) -> dict[str, Any]:
    syntax = tools.syntax_of(name)
    if _needs_subject(name) and not subject.strip():
        raise PermlintError(f"say what {name} is called with, as in `{name}({_EXAMPLES[syntax or '']})`")
    if syntax == "domain" and "://" not in subject:
        subject = f"https://{subject.removeprefix('domain:')}"
    if syntax:
        return {tools.PATTERNED[name].field: subject} if subject else {}
    parameter, colon, value = subject.partition(":")
    return {parameter.strip(): value.strip()} if colon else {}
