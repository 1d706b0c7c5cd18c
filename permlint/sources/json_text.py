"""Parses JSON as strictly as Claude Code does, and names the cause when that fails."""

import json
import re
from typing import Any, NamedTuple, NoReturn

from permlint.sources import limits
from permlint.sources.spans import Span, tokens

_BYTE_ORDER_MARK_LE = b"\xff\xfe"


class Fault(NamedTuple):
    """Why a text does not parse."""

    cause: str
    advice: str
    span: Span


class Parsed(NamedTuple):
    value: dict[str, Any]
    fault: Fault | None = None
    repeats_keys: bool = False


class _Constant(ValueError):
    """NaN or Infinity, which Python accepts and JSON does not."""


# What stands where the parser stopped: pattern, cause, advice. The first match wins.
_CAUSES = (
    (r"(?:<{7}|={7}|>{7})[^\r\n]*", "a merge conflict marker", "finish the merge and remove the markers"),
    (
        r"(?://|/\*|#)[^\r\n]*",
        "a comment",
        'JSON has no comments: remove it, or keep its text in a `"//"` key',
    ),
    ("[\u201c\u201d\u2018\u2019]", "a smart quote", 'use straight double quotes: `"`'),
    (r"'[^'\r\n]*'?", "single quotes", 'use double quotes: `"`'),
    (r"```[^\r\n]*", "a Markdown code fence", "remove the fence lines"),
    (
        r"[\x00\x0b\x0c\xa0\u2000-\u200f\u2028\u2029\u202f\u2060\u3000\ufeff]",
        "an invisible character",
        "delete it",
    ),
    (r"\Z", "a missing closing bracket", "close every `{` and `[`; the file may have been cut short"),
)
# The same, by how the parser's own message starts.
_STRING_CAUSES = (
    ("Invalid \\", "a bad escape in a string", r"write a backslash as `\\`"),
    (
        "Invalid control",
        "a line break or control character in a string",
        r"close the string, or write `\n` or `\t`",
    ),
    ("Unterminated", "a string that is never closed", 'end it with `"`'),
)
_OTHER_CAUSES = (
    (
        "Expecting ','",
        "a missing comma or bracket",
        r"put `,` between entries, and write a quote inside a string as `\"`",
    ),
    ("Expecting ':'", "a key without a value", 'write `"key": value`, or close the list above it'),
    ("Expecting property", "a key that is not in double quotes", 'write `"key": value`'),
    (
        "Extra data",
        "a second document or stray text after the closing brace",
        "keep all settings in one object",
    ),
    ("", "a value that JSON does not have", "quote text; the only bare words are `true`, `false` and `null`"),
)


def encoding_fault(data: bytes, encoding: str) -> Fault | None:
    if encoding.startswith("utf-8") or (encoding == "utf-16" and data.startswith(_BYTE_ORDER_MARK_LE)):
        return None
    name = "big-endian UTF-16" if encoding == "utf-16" else encoding.upper()
    return Fault(f"an encoding that Claude Code does not read ({name})", "save the file as UTF-8", (0, 1))


def parse(text: str) -> Parsed:
    """The settings in a text; a blank text has none. Raises `OverLimit`."""
    repeats_keys = False

    def build(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        nonlocal repeats_keys
        built = dict(pairs)
        repeats_keys |= len(built) < len(pairs)
        return built

    if not text.strip():
        return Parsed({})
    try:
        value = json.loads(text, object_pairs_hook=build, parse_int=_integer, parse_constant=_refuse)
    except RecursionError:
        raise limits.OverLimit(limits.TOO_DEEP) from None
    except _Constant as error:
        span = next((token.span() for token in tokens(text) if token[0] == str(error)), (0, 1))
        return Parsed({}, Fault(f"`{error}`, which is not a JSON number", "write a finite number", span))
    except json.JSONDecodeError as error:
        return Parsed({}, _diagnose(text, error))
    if not isinstance(value, dict):
        start = len(text) - len(text.lstrip())
        return Parsed(
            {},
            Fault("a top level that is not an object", "put the settings inside `{ }`", (start, start + 1)),
        )
    limits.check_shape(value)
    return Parsed(value, None, repeats_keys)


def _integer(digits: str) -> int | float:
    return int(digits) if len(digits) < 20 else float(digits)  # `int` refuses very long numbers


def _refuse(name: str) -> NoReturn:
    raise _Constant(name)


def _diagnose(text: str, error: json.JSONDecodeError) -> Fault:
    at = error.pos
    for message, cause, advice in _STRING_CAUSES:
        if error.msg.startswith(message):
            return Fault(cause, advice, (at, at + 1))
    last = len(text[:at].rstrip()) - 1
    for comma in (at, last):  # Python 3.13 stops at the comma, earlier versions at the bracket
        if comma >= 0 and re.compile(r",\s*+[\]}]").match(text, comma):
            return Fault("a trailing comma", "remove the comma after the last entry", (comma, comma + 1))
    for pattern, cause, advice in _CAUSES:
        if found := re.compile(pattern).match(text, at):
            return Fault(cause, advice, found.span() if found[0] else (last, last + 1))
    if text[at] == ",":
        return Fault("a stray comma", "remove it", (at, at + 1))
    _, cause, advice = next(row for row in _OTHER_CAUSES if error.msg.startswith(row[0]))
    return Fault(cause, advice, (at, at + 1))
