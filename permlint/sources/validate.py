"""Finds the values that Claude Code rejects, and what is lost with each.

Importing jsonschema takes longer than a whole lint. So code generated from the same schema answers
yes or no first, and jsonschema is asked only to explain a no.
"""

import json
import re
import sys
from collections.abc import Iterator
from functools import cache
from importlib.machinery import SourceFileLoader
from itertools import takewhile
from types import ModuleType
from typing import Any, NamedTuple

lazy import fastjsonschema
lazy from jsonschema import Draft7Validator
lazy from jsonschema.protocols import Validator

from permlint import data
from permlint.model.place import Keys
from permlint.sources import limits, schema, values
from permlint.sources.stray_hooks import stray_guards

# Of these, a managed file loses only the innermost key with a bad value; of any other, the whole key.
_SALVAGED = ("permissions", "sandbox")


class Problem(NamedTuple):
    keys: Keys  # the value at fault
    keyword: str  # the schema keyword that it fails, or "stray-guard"
    schema: schema.Schema  # the part of the schema that holds the keyword
    lost: Keys  # what is skipped for it, or would have to go for the file to load
    drops_file: bool


def find_problems(settings: dict[str, Any], survives: bool = False) -> list[Problem]:
    """`survives` is for a file that a bad value never drops, which is a managed one."""
    problems = [
        Problem(keys, "stray-guard", {}, ("hooks",) if survives else keys, not survives)
        for keys in stray_guards(settings)
    ]
    if accepts(settings):
        return problems
    stray = {problem.keys for problem in problems}
    rejected = {key: value for key, value in settings.items() if not accepts({key: value})}
    for keys, keyword, part in violations(rejected):
        if keys not in stray:
            problems.append(Problem(keys, keyword, part, *_loss(settings, keys, survives)))
        if len(problems) > limits.MAX_PROBLEMS:
            raise limits.OverLimit(limits.TOO_MANY_PROBLEMS)
    return problems


def accepts(value: Any, name: str = schema.SCHEMA) -> bool:
    """Whether a value fits one of the schemas in `schemas/`."""
    try:
        _generated(name).validate(value)
    except ValueError:
        return False
    return True


def accepts_at(settings: dict[str, Any], keys: Keys, value: Any) -> bool:
    """Whether `value` would be valid at a key path, whatever else is wrong with the settings."""
    described = schema.root()
    for depth, key in enumerate(keys, 1):
        inner = value if depth == len(keys) else values.at(settings, keys[:depth])
        described = schema.child(described, key, inner) or {}
    return _validator().evolve(schema=described).is_valid(value)


def violations(settings: dict[str, Any]) -> Iterator[tuple[Keys, str, schema.Schema]]:
    """The first keyword that each bad value fails."""
    seen = set()
    for error in _validator().iter_errors(settings):
        keys = tuple(error.absolute_path)
        if keys not in seen and isinstance(error.schema, dict):
            seen.add(keys)
            yield keys, str(error.validator), error.schema


@cache
def _validator() -> Validator:
    return Draft7Validator(schema.root())


def _loss(settings: dict[str, Any], keys: Keys, survives: bool) -> tuple[Keys, bool]:
    marks = [part.get("x-invalid") for part in schema.along(settings, keys)]
    if marks[-1] == "drops-file" and values.at(settings, keys) is None:
        return keys, False  # a null guard event holds no guard
    skipped_at = max((depth for depth, mark in enumerate(marks, 1) if mark == "skipped"), default=0)
    if skipped_at and "drops-file" not in marks:
        return keys[:skipped_at], False
    if survives:
        named = tuple(takewhile(lambda key: isinstance(key, str), keys))
        return named if keys[0] in _SALVAGED else keys[:1], False
    return keys[: skipped_at or None], True


def generated_path(name: str = schema.SCHEMA) -> str:
    """Where the generated code is. A wheel ships it; a checkout makes it on first use."""
    return data.compiled(name, ".py", _generate)


@cache
def _generated(name: str) -> ModuleType:
    module = ModuleType("generated")
    # Compiling it takes 80 ms, so keep the bytecode even where that is switched off for other modules.
    switched_off, sys.dont_write_bytecode = sys.dont_write_bytecode, False
    try:
        SourceFileLoader(module.__name__, generated_path(name)).exec_module(module)
    finally:
        sys.dont_write_bytecode = switched_off
    return module


def _generate(source: str) -> str:
    code: str = fastjsonschema.compile_to_code(
        json.loads(source), use_default=False, detailed_exceptions=False
    )
    # The code imports two modules just for a few names, which would cost 20 ms on every run.
    names = "Decimal = float\nJsonSchemaValueException = JsonSchemaValuesException = ValueError\n"
    return names + re.sub(r"(?m)^from (decimal|fastjsonschema) .*", "", code)
