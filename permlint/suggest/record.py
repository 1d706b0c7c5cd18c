"""The PermissionRequest hook. It runs before every prompt, so it imports next to nothing."""

import json
import os
import sys
import time

from permlint.knowledge.secrets import MASK, mask
from permlint.suggest.contents import without_contents

# The inputs that say what a call is about. Every other input may hold the content of a file.
_SUBJECTS = ("command", "file_path", "notebook_path", "path", "url", "skill", "subagent_type")
_LONGEST = 4000
_PRIVATE = 0o600


def default_log() -> str:
    return os.path.join(os.path.expanduser("~"), ".claude", "permission-prompts.jsonl")


def record() -> None:
    """Log the prompt on standard input. A failure must never get in the way of the prompt itself."""
    try:  # noqa: SIM105 (contextlib is one more import)
        _append(default_log(), json.dumps(_entry(json.loads(sys.stdin.buffer.read()))).encode() + b"\n")
    except Exception:
        pass


def _entry(payload: dict[str, object]) -> dict[str, str | None]:
    tool, given = payload["tool_name"], payload.get("tool_input")
    # An MCP tool names its own inputs, and rules cannot allow it by them.
    inputs = given if isinstance(given, dict) and not str(tool).startswith("mcp__") else {}
    subject = next((inputs[key] for key in _SUBJECTS if isinstance(inputs.get(key), str)), None)
    return {
        "timestamp": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
        "session_id": _stored(payload.get("session_id")),
        "tool_name": _stored(tool),
        "command": _stored(without_contents(subject) if subject and "command" in inputs else subject),
        "cwd": _stored(payload.get("cwd")),
    }


def _stored(value: object) -> str | None:
    if not isinstance(value, str):
        return None
    text = mask(value)
    return text if len(text) <= _LONGEST else text[:_LONGEST] + MASK * 3


def _append(path: str, line: bytes) -> None:
    """One write to a file in append mode is not interleaved with those of other sessions."""
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(path, "a+b", buffering=0, opener=lambda name, flags: os.open(name, flags, _PRIVATE)) as log:
        status = os.fstat(log.fileno())
        if status.st_size:
            if status.st_mode & 0o077:  # another hook started this log
                os.chmod(path, _PRIVATE)
            log.seek(-1, os.SEEK_END)
            if log.read(1) != b"\n":  # a torn line must not take this one with it
                line = b"\n" + line
        log.write(line)
