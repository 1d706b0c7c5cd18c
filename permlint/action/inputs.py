"""The inputs of `action.yml`, which arrive as environment variables."""

import os
import re
from typing import NamedTuple

from permlint.errors import PermlintError


class Inputs(NamedTuple):
    paths: list[str]
    fail_on: str
    fail_on_widening: bool
    pedantic: bool
    config: str | None
    policies: list[str]
    baseline: str | None
    config_from: str
    base: str | None
    comment: bool
    category: str
    token: str


def read_inputs() -> Inputs:
    _flag("upload-sarif")  # only action.yml acts on it, and would take a misspelling for false
    return Inputs(
        paths=_lines("paths") or [os.curdir],
        fail_on=_choice("fail-on", "error", "warning", "note", "never"),
        fail_on_widening=_flag("fail-on-widening"),
        pedantic=_flag("pedantic"),
        config=_text("config") or None,
        policies=_lines("policy"),
        baseline=_text("baseline") or None,
        config_from=_choice("config-from", "base", "head"),
        base=_text("base") or None,
        comment=_flag("comment"),
        category=_text("category"),
        token=_token(),
    )


def _text(name: str) -> str:
    return os.environ.get("INPUT_" + name.upper().replace("-", "_"), "").strip()


def _lines(name: str) -> list[str]:
    return [line.strip() for line in _text(name).splitlines() if line.strip()]


def _choice(name: str, *choices: str) -> str:
    value = _text(name).lower()
    if value not in choices:
        raise PermlintError(f"the input `{name}` must be one of {', '.join(choices)}, not `{_text(name)}`")
    return value


def _flag(name: str) -> bool:
    return _choice(name, "true", "false") == "true"


def _token() -> str:
    token = _text("token")
    if not re.fullmatch(r"[!-~]*", token):
        raise PermlintError("the input `token` holds characters that no token has")
    return token
