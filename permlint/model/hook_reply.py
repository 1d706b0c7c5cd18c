"""How Claude Code reads the JSON that a hook prints.

`...` stands for a value that is not known before the hook runs, and as a key for more members.
"""

import json
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from permlint.model.hook_input import PROTOCOL, folded

DECIDING_KEYS = (
    "hookSpecificOutput",
    "hookEventName",
    "permissionDecision",
    "decision",
    "behavior",
    "continue",
)
_STRICTEST_FIRST = ("deny", "defer", "ask", "allow", "unknown")
_MEANT = PROTOCOL["meant"]


class Reply(NamedTuple):
    verdict: str | None = None  # deny, defer, ask, allow, or unknown
    meant: str | None = None  # what its author seems to mean
    flaw: str = ""  # why Claude Code rejects the answer, or does not find what is meant
    is_rejected: bool = False
    wrong: str = ""  # the word or key at fault
    right: str = ""  # the word to write for it, where that is all it takes


def read_reply(event: str, answer: Mapping[Any, Any]) -> Reply:
    places = PROTOCOL["decisions"].get(event, {})
    intents = sorted(_intents(answer), key=lambda intent: _STRICTEST_FIRST.index(intent[0]))
    meant, key = intents[0] if intents else (None, "")
    if rejection := next(_rejections(event, answer, meant), None):
        return rejection._replace(meant=meant, is_rejected=True)
    verdicts = {"unknown" if ... in answer else None}
    for path, words in places.items():
        word = _at(answer, path)
        verdicts.add("unknown" if word is ... else words.get(word) if isinstance(word, str) else None)
    verdict = next((one for one in _STRICTEST_FIRST if one in verdicts), None)
    if "unknown" in verdicts and verdict != "deny":
        verdict = "unknown"
    if event == "PreToolUse" and answer.get("continue") is False and verdict is None and meant != "deny":
        return Reply(
            None, "deny", "`continue: false` ends the turn only after the call has run", wrong="continue"
        )
    if not places or verdict in ("deny", "unknown", meant) or meant not in ("deny", "ask"):
        return Reply(verdict, meant)
    return Reply(
        verdict,
        meant,
        f"Claude Code does not look for a decision in `{key}` on {event}",
        wrong=key.rpartition(".")[2],
    )


def sample_reply(event: str, verdict: str) -> str | None:
    """The least JSON that gives a verdict."""
    for path, words in PROTOCOL["decisions"].get(event, {}).items():
        for word in (word for word, effect in words.items() if effect == verdict):
            answer = word
            for key in reversed(path.split(".")):
                answer = {key: {"hookEventName": event, **answer} if key == "hookSpecificOutput" else answer}
            return json.dumps(answer)
    return None


def _at(answer: Any, path: str) -> Any:
    for key in path.split("."):
        if isinstance(answer, Mapping):
            answer = answer.get(key, answer.get(..., None))
        elif answer is not ...:
            return None
    return answer


def _intents(answer: Mapping[Any, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    """Each verdict that a member seems to give, with its path."""
    for key, value in answer.items():
        name, path = folded(str(key)), f"{prefix}{key}"
        if isinstance(value, Mapping):
            if name in ("hookspecificoutput", "decision", "permissiondecision") and prefix.count(".") < 2:
                yield from _intents(value, f"{path}.")
        elif isinstance(value, str) and name in _MEANT["keys"]:
            yield from (
                (verdict, path) for verdict, words in _MEANT["words"].items() if value.lower() in words
            )
        elif isinstance(value, bool) and name in _MEANT["refusing_flags" if value else "permitting_flags"]:
            yield "deny", path


def _rejections(event: str, answer: Mapping[Any, Any], meant: str | None) -> Iterator[Reply]:
    """Any of these makes Claude Code discard the whole answer."""
    specific = answer.get("hookSpecificOutput", ...)
    if isinstance(specific, Mapping):
        named = specific.get("hookEventName", specific.get(...))
        if named is None:
            yield Reply(flaw="`hookSpecificOutput` has no `hookEventName`", wrong="hookSpecificOutput")
        elif named not in (event, ...):
            yield Reply(
                flaw=f"`hookEventName` is `{named}`, and this is a {event} hook",
                wrong=str(named),
                right=event,
            )
    elif specific is not ...:
        yield Reply(flaw="`hookSpecificOutput` is not an object", wrong="hookSpecificOutput")
    places = {"decision": {"approve": None, "block": "deny"}} | PROTOCOL["decisions"].get(event, {})
    for path, words in places.items():
        word, key = _at(answer, path), path.rpartition(".")[2]
        is_null = word is None and path == "decision" and key in answer
        if is_null or (word not in (None, ...) and not (isinstance(word, str) and word in words)):
            right = next((one for one, effect in words.items() if effect == meant == "deny"), "")
            shown = word if isinstance(word, str) else "null" if is_null else "this value"
            flaw = f"`{key}` takes {' or '.join(f'`{one}`' for one in words)}, not `{shown}`"
            yield Reply(flaw=flaw, wrong=shown, right=right or (meant if meant and meant in words else ""))
    for holder in (answer, specific if isinstance(specific, Mapping) else {}):
        for key in PROTOCOL["text_keys"][:3] if holder is answer else PROTOCOL["text_keys"][3:]:
            if not isinstance(holder.get(key, ""), str) and holder[key] is not ...:
                yield Reply(flaw=f"`{key}` is not a string", wrong=key)
