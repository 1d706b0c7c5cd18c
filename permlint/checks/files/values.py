"""Values that Claude Code rejects, in plain words."""

import json
import re
from collections.abc import Iterator
from typing import Any

from permlint.checks.api import Finding, Fix, check, settings
from permlint.checks.files.losses import MOST_PER_FILE, key_name, whole_file_lost, written
from permlint.levels import Level
from permlint.model.place import Place
from permlint.phrases import listed, nearest
from permlint.sources.document import Document
from permlint.sources.edit import Put
from permlint.sources.project import Project
from permlint.sources.schema import Schema
from permlint.sources.validate import Problem, accepts_at
from permlint.sources.values import members

_TYPES = {
    "string": "a string",
    "boolean": "`true` or `false`",
    "number": "a number",
    "integer": "a whole number",
    "array": "a list",
    "object": "an object",
}
_FOUND = {str: "a string", int: "a number", float: "a number", list: "a list", dict: "an object"}
_BOUNDS = {
    "minimum": "at least {}",
    "exclusiveMinimum": "above {}",
    "maximum": "at most {}",
    "minLength": "a string that is not empty",
    "minItems": "a list that is not empty",
    "maxItems": "a list of at most {} entries",
}
_VARIABLE = (
    r"\$\{[A-Za-z_][^}]{0,80}}"
    r"|(?<![^\s:=/,;])(?:\$[A-Z][A-Z_]+[A-Z0-9]?\b|\$\(\w[^)]{0,80}\)|%[A-Z_]{3,}%)"
)
_HOOK_SHAPE = (
    '`"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "..."}]}]}`'
)


@check(
    "invalid-setting",
    "error",
    security=8.0,
    bad=settings(permissions={"deny": ["Read(.env)"]}, includeGitInstructions="false"),
    good=settings(permissions={"deny": ["Read(.env)"]}, includeGitInstructions=False),
)
def invalid_setting(project: Project) -> Iterator[Finding]:
    """A value that Claude Code rejects.

    For most keys, one bad value makes it ignore the whole file, deny rules and hooks included: that is an
    error. It is a warning where only the value is skipped, as in managed settings and for some keys.
    """
    for document in project.parts:
        if document.fault and document.is_markdown:
            cause, advice, span = document.fault
            message = f"Claude Code ignores all of the frontmatter: {cause}"
            yield Finding(Place(document.path, offsets=span), message, advice, "warning")
        for cause, advice, span in document.ignored:
            yield Finding(Place(document.path, offsets=span), cause, advice, "warning")
        if document.fault or not document.problems:
            continue
        dropped = whole_file_lost(document.value)
        if document.is_markdown:
            dropped = "Claude Code ignores this file's hooks and `allowed-tools`"
        for problem in sorted(document.problems, key=lambda problem: not problem.drops_file)[:MOST_PER_FILE]:
            yield _explain(document, problem, dropped)


@check(
    "unexpanded-env",
    "warning",
    bad=settings(env={"CACHE": "$HOME/.cache"}),
    good=settings(env={"CACHE": ".cache"}),
)
def unexpanded_env(project: Project) -> Iterator[Finding]:
    """A variable in a value of a settings file's `env`.

    Claude Code passes each value on as it is written, so `$HOME/bin` is not a folder, `$PATH:x` replaces the
    search path, and `${TOKEN}` is not the token. Only `.mcp.json` expands variables.
    """
    for document in project.settings_files:
        for name, value in members(document.get("env")):
            is_template = re.search("PS[1-4]|PROMPT|FORMAT|TEMPLATE|_COMMAND|_CMD|_OPTS", str(name))
            if isinstance(value, str) and not is_template and (variable := re.search(_VARIABLE, value)):
                message = f"`{name}` gets the text `{variable[0]}`: variables are not expanded in `env`"
                help = "write the value in full, or export it from your shell or a SessionStart hook"
                yield Finding(document.place.child("env", name), message, help)


def _explain(document: Document, problem: Problem, dropped: str) -> Finding:
    value = document.get(*problem.keys)
    fault, help = _describe(problem, value)
    level: Level = "error" if problem.drops_file else "warning"
    fix = _correction(document, problem, value)
    if fix:
        help = fix.description
    elif problem.keys[0] == "hooks" and len(problem.keys) < 4:
        help = f"hooks have the shape {_HOOK_SHAPE}"
    whole = isinstance(value, dict | list) and isinstance(problem.keys[-1], str)
    effect = dropped if problem.drops_file else _skipped(document, problem)
    place = Place(document.path, problem.keys, on_key=whole)
    return Finding(place, f"{key_name(problem.keys)} {fault}, so {effect}", help, level, fix=fix)


def _skipped(document: Document, problem: Problem) -> str:
    if problem.keys in document.stand_ins:
        return f"Claude Code takes it as {written(document.stand_ins[problem.keys])}"
    return f"Claude Code skips {'it' if problem.lost == problem.keys else key_name(problem.lost)}"


def _describe(problem: Problem, value: Any) -> tuple[str, str]:
    """What is wrong with the value, and what to write. A string is never quoted: it may be a secret."""
    schema = problem.schema
    if problem.keyword == "stray-guard":
        return (
            "holds what may be a guard hook in a place where it cannot load",
            f"hooks have the shape {_HOOK_SHAPE}",
        )
    if problem.keyword == "required":
        missing = [key for key in schema["required"] if key not in value]
        choices = schema.get("properties", {}).get(missing[0], {})
        hint = f"; `{missing[0]}` is {_expected(choices)}" if "enum" in choices else ""
        names = [f"`{key}`" for key in missing]
        return f"has no {listed(names, 'or')}", f"add {listed(names)}{hint}"
    if problem.keyword == "oneOf":
        one = listed([f"`{option['required'][0]}`" for option in schema["oneOf"]], "or")
        return f"must have exactly one of {one}", "give each its own entry"
    if problem.keyword in _BOUNDS:
        expected = _BOUNDS[problem.keyword].format(schema[problem.keyword])
    else:
        expected = _expected(schema)
    found = f", not {_FOUND.get(type(value)) or written(value)}" if problem.keyword == "type" else ""
    if "enum" in schema and len(schema["enum"]) > 2:
        return "is not one of its valid values", f"write {expected}"
    return f"must be {expected}{found}", f"write {expected}{_members(schema)}, or remove it"


def _expected(schema: Schema) -> str:
    if "title" in schema:
        return str(schema["title"])
    if "enum" in schema:
        return listed([written(choice) for choice in schema["enum"] if choice is not None], "or")
    types = schema["type"] if isinstance(schema["type"], list) else [schema["type"]]
    return listed([_TYPES[name] for name in types if name != "null"], "or")


def _members(schema: Schema) -> str:
    return f" with {listed([f'`{key}`' for key in schema['required']])}" if "required" in schema else ""


def _correction(document: Document, problem: Problem, value: Any) -> Fix | None:
    """The first likely meaning that is valid. Unsafe, as whatever else was lost comes to life with it."""
    for meant in _meanings(problem, value):
        if accepts_at(document.value, problem.keys, meant):
            shown = (
                written(meant) if isinstance(meant, bool | int | float) or "enum" in problem.schema else None
            )
            description = f"write {shown}" if shown else _wrapping(meant)
            return Fix(description, False, (Put(Place(document.path, problem.keys), meant),))
    return None


def _wrapping(meant: Any) -> str:
    if isinstance(meant, list):
        return "put it in a list: `[...]`"
    return (
        'wrap it as `{"hooks": [...]}`'
        if "hooks" in meant
        else 'write it as `{"type": "command", "command": ...}`'
    )


def _meanings(problem: Problem, value: Any) -> Iterator[Any]:
    choices = [choice for choice in problem.schema.get("enum", ()) if isinstance(choice, str)]
    if isinstance(value, str) and choices:
        yield from filter(None, [nearest(value[:100], choices)])
    elif value is True and choices == ["disable"]:
        yield "disable"
    elif isinstance(value, str):
        if value.lower() in ("true", "false") or (value.isascii() and value.isdigit() and len(value) < 10):
            yield json.loads(value.lower().lstrip("0") or "0")
        yield [value]
        if "command" in problem.schema.get("properties", ()):
            yield {"type": "command", "command": value}
    elif isinstance(value, dict) and problem.keyword == "required" and "hooks" in problem.schema["required"]:
        group = {key: member for key, member in value.items() if key == "matcher"}
        yield {
            **group,
            "hooks": [{"type": "command", **{key: value[key] for key in value if key not in group}}],
        }
    elif isinstance(value, dict) and problem.keyword == "required" and "command" in value:
        yield {"type": "command", **value}
    elif isinstance(value, dict) and problem.keyword == "type":
        yield [value]
