"""A policy's JSON Schema over the merged settings. It is untrusted: it may fetch nothing, and must end."""

import json
from collections.abc import Iterator, Mapping
from itertools import count
from typing import Any, NamedTuple

from jsonschema import Draft202012Validator, ValidationError, validators
from referencing import Registry

from permlint.errors import Undecided
from permlint.model import hook_matcher
from permlint.model.place import Keys, Place
from permlint.phrases import shorten
from permlint.sources.schema import aliases

_MOST_REFERENCES = 20_000  # followed in one validation: a few lines can nest them into billions
_STANDARD = Draft202012Validator.VALIDATORS
_BY_NAME = ("$defs", "definitions", "properties", "patternProperties", "dependentSchemas")
_NOT_SCHEMAS = ("const", "enum", "dependentRequired")


class Shortfall(NamedTuple):
    keys: Keys
    problem: str  # the value found is left out: it may be a secret
    value: Any = None  # what to write, where the schema leaves no choice


def faults_of(schema: Any, top: Place) -> Iterator[tuple[Place, str]]:
    """What is wrong with a schema whose keywords are well-formed."""
    for keys, part in _parts(schema, ()):
        place = top.child(*keys)
        if "$schema" in part and keys:
            yield place.child("$schema").key, "`$schema` belongs at the top of `settings`; remove it here"
        if "/" in part.get("$ref", ""):
            _, section, name = part["$ref"].split("/")
            if name not in schema.get(section, ()):
                yield place.child("$ref"), f"there is no `{name}` under `{section}`; define it"
        for regex in [part.get("pattern", ""), *part.get("patternProperties", ())]:
            if regex and hook_matcher.is_broken(regex):
                yield place, f"`{regex}` is not a JavaScript regex; escape its brackets and stars"


def shortfalls(schema: Any, settings: Mapping[str, Any]) -> list[Shortfall]:
    if isinstance(schema, dict):  # `$schema` would bring back the standard keywords
        schema = {key: value for key, value in schema.items() if key != "$schema"}
    settings = _as_named_in(schema, settings)
    references = count()

    def reference(*arguments: Any) -> Any:
        if next(references) > _MOST_REFERENCES:
            raise Undecided
        return _STANDARD["$ref"](*arguments)

    keywords = {
        "$ref": reference,
        "pattern": _pattern,
        "patternProperties": _pattern_properties,
        "additionalProperties": _additional_properties,
    }
    validator = validators.extend(Draft202012Validator, keywords)  # type: ignore[no-untyped-call]
    try:
        errors = list(validator(schema, registry=Registry()).iter_errors(settings))
    except RecursionError:
        raise Undecided from None
    return list({found[:2]: found for error in errors for found in _shortfalls(error)}.values())


def _as_named_in(schema: Any, settings: Mapping[str, Any]) -> dict[str, Any]:
    """Merged settings hold no alias, but a schema may call a key by one."""
    named = {
        name
        for _, part in _parts(schema, ())
        for name in (*part.get("properties", ()), *part.get("required", ()))
    }
    result = dict(settings)
    for alias, name in aliases().items():
        if alias in named and name in settings:
            result[alias] = settings[name] if name in named else result.pop(name)
    return result


def dotted(keys: Keys) -> str:
    return ".".join(key for key in keys if isinstance(key, str))


def _shortfalls(error: ValidationError) -> Iterator[Shortfall]:
    keys: Keys = tuple(error.absolute_path)
    is_item = any(isinstance(key, int) for key in keys)
    subject = f"{'each item of ' * is_item}`{dotted(keys)}`" if keys else "the settings"
    wanted: Any = error.validator_value
    part: Any = error.schema
    if error.validator == "required" and isinstance(error.instance, dict):
        for key in (key for key in wanted if key not in error.instance):
            value = None if is_item else _only_value(part.get("properties", {}).get(key))
            yield Shortfall((*keys, key), f"`{dotted((*keys, key))}` be set", value)
    elif error.validator is None:  # the schema `false`
        yield Shortfall(keys, f"a key or item of {subject} be removed")
    elif error.validator == "not" and not wanted:
        yield Shortfall(keys, f"{subject} not be set")
    elif error.validator == "const":
        value = None if is_item or not keys else wanted
        yield Shortfall(keys, f"{subject} be `{shorten(json.dumps(wanted), 120)}`", value)
    else:
        yield Shortfall(keys, f"{subject} satisfy `{error.validator}: {shorten(json.dumps(wanted), 120)}`")


def _only_value(schema: Any) -> Any:
    """A schema's `const`, or the object of the required keys if each has one; else None."""
    if not isinstance(schema, dict):
        return None
    members = {key: _only_value(schema.get("properties", {}).get(key)) for key in schema.get("required", ())}
    return schema.get("const", members if members and None not in members.values() else None)


def _pattern(validator: Any, regex: str, value: Any, schema: Any) -> Iterator[ValidationError]:
    if isinstance(value, str) and not _matching(regex, [value]):
        yield ValidationError("pattern")


def _pattern_properties(validator: Any, parts: Any, value: Any, schema: Any) -> Iterator[ValidationError]:
    for regex, part in parts.items() if isinstance(value, dict) else ():
        for key in _matching(regex, list(value)):
            yield from validator.descend(value[key], part, path=key, schema_path=regex)


def _additional_properties(validator: Any, part: Any, value: Any, schema: Any) -> Iterator[ValidationError]:
    if isinstance(value, dict):
        named = {
            key for regex in schema.get("patternProperties", ()) for key in _matching(regex, list(value))
        }
        for key in value:
            if key not in named and key not in schema.get("properties", ()):
                yield from validator.descend(value[key], {"not": {}} if part is False else part, path=key)


def _matching(regex: str, texts: list[str]) -> list[str]:
    """Python's engine cannot be stopped once it backtracks; the one for hook matchers can."""
    found = hook_matcher.search(regex, tuple(texts))
    if found is None:
        raise Undecided
    return found


def _parts(schema: Any, keys: Keys) -> Iterator[tuple[Keys, dict[str, Any]]]:
    """A schema and all those within it."""
    if isinstance(schema, list):
        for index, item in enumerate(schema):
            yield from _parts(item, (*keys, index))
    elif isinstance(schema, dict):
        yield keys, schema
        for keyword, value in schema.items():
            if keyword in _BY_NAME:
                for name, part in value.items():
                    yield from _parts(part, (*keys, keyword, name))
            elif keyword not in _NOT_SCHEMAS:
                yield from _parts(value, (*keys, keyword))
