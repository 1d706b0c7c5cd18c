"""Hooks that look for their input where it is not."""

import re
from collections.abc import Iterator
from typing import Any

from permlint.checks.api import Finding, check
from permlint.checks.hooks.common import GUARD, hook, inert_level
from permlint.checks.hooks.sites import Defect, findings_in, rewritten
from permlint.model import tools
from permlint.model.hook_input import PROTOCOL, folded, instead_of_variable, tools_of
from permlint.model.hooks import Handler
from permlint.phrases import listed, nearest
from permlint.sources.project import Project
lazy from permlint.sources.hook_code.facts import Conduct
lazy from permlint.sources.hook_code.values import Intake

_HELP = {
    "CLAUDE_PLUGIN_ROOT": "only a plugin's hooks have it: start from `$CLAUDE_PROJECT_DIR`",
    "CLAUDE_ENV_FILE": "move this to a SessionStart hook",
}


@check(
    "hook-unset-variable",
    "error",
    security=7.0,
    bad=hook('echo "$TOOL_INPUT" | grep -q dropdb && { echo refused >&2; exit 2; }; exit 0'),
    good=hook(GUARD),
)
def hook_unset_variable(project: Project) -> Iterator[Finding]:
    """A hook that reads a variable which Claude Code never sets.

    Guides promise `$TOOL_INPUT`, `$CLAUDE_FILE_PATHS` and their kin, but a hook's input arrives as JSON on
    stdin. The variable is empty, so a guard lets everything through and a formatter gets no file. It is an
    error on PreToolUse and a warning elsewhere. A variable that the hook or `env` sets is left alone, and so
    is one beside a read of the right field.
    """
    yield from findings_in(project, _unset_variables)


def _unset_variables(handler: Handler, conduct: Conduct) -> Iterator[Defect]:
    fields = {one.name for one in conduct.intakes if one.origin == "field"}
    reads_text = any(one.origin in ("stdin", "text") for one in conduct.tested)
    unset = [one for one in conduct.intakes if one.origin == "variable" and not _has_fallback(conduct, one)]
    for intake in sorted(unset, key=lambda one: one not in conduct.tested):
        field = instead_of_variable(intake.name, handler.event) or ""
        if field in _HELP and intake.spot.place.offsets:  # a script may serve a plugin or another event too
            continue
        if field in _HELP or not (reads_text or field.rstrip(".") in fields):
            message = f"`${intake.name}` is empty: Claude Code does not set it for this hook"
            help = _HELP.get(field, f"read the JSON on stdin, where it is `{field}`")
            yield Defect(intake.spot, message, help, inert_level(handler.event))
            return


def _has_fallback(conduct: Conduct, intake: Intake) -> bool:
    """Whether the code does without a variable or an argument, or takes stdin in its place."""
    others = (other for group in conduct.fallbacks if intake in group for other in group)
    return intake in conduct.optional or any(one.origin in ("stdin", "field", "text") for one in others)


@check(
    "hook-wrong-field",
    "error",
    security=7.0,
    bad=hook(GUARD.replace(".tool_input.command", ".command")),
    good=hook(GUARD),
)
def hook_wrong_field(project: Project) -> Iterator[Finding]:
    """A hook that reads its input from a field that is not there, from `$1`, or from stdin a second time.

    The input is one JSON object on stdin, and can be read once. A call's own values are under `tool_input`,
    where each tool has its own fields. What is not there reads as empty, so a guard sees nothing to refuse.
    It is an error on PreToolUse and a warning elsewhere. A fallback beside the right field is left alone.
    """
    yield from findings_in(project, _wrong_fields)


def _wrong_fields(handler: Handler, conduct: Conduct) -> Iterator[Defect]:
    """Only the first, since the others tend to follow from it."""
    for find in (_spent_input, _missing_fields, _misspelled_tools, _arguments):
        if defect := next(find(handler, conduct), None):
            yield defect._replace(level=inert_level(handler.event))
            return


def _spent_input(_: Handler, conduct: Conduct) -> Iterator[Defect]:
    for intake in conduct.intakes:
        if intake.origin == "spent" and intake in conduct.tested and not _has_fallback(conduct, intake):
            message = "stdin has been read already, so this gets nothing"
            yield Defect(
                intake.spot, message, "read it once into a variable, as in `input=$(cat)`, and use that"
            )


def _arguments(_: Handler, conduct: Conduct) -> Iterator[Defect]:
    origins = {intake.origin for intake in conduct.intakes}
    fields = {intake.name for intake in conduct.intakes if intake.origin == "field"} - {"", ".tool_name"}
    is_fed = bool(fields) or any(one.origin in ("stdin", "text") for one in conduct.tested)
    for intake in conduct.intakes:
        if (
            intake.origin == "argument"
            and intake in conduct.tested
            and not _has_fallback(conduct, intake)
            and not is_fed
            and "variable" not in origins
        ):
            message = f"`{intake.name}` is empty: the hook's command passes no such argument"
            yield Defect(intake.spot, message, "read the JSON on stdin, as in `jq -r .tool_input.command`")


def _misspelled_tools(_: Handler, conduct: Conduct) -> Iterator[Defect]:
    named = {intake.name: intake.spot for intake in conduct.intakes if intake.origin == "tool"}
    for name, spot in named.items() if tools.NAMES.isdisjoint(named) else ():
        right = next(tool for tool in tools.NAMES if tool.lower() == name.lower())
        better = rewritten(spot, rf"\b{name}\b", right)
        yield Defect(spot, f"`tool_name` is never `{name}`", f"write `{right}`", better=better)


def _missing_fields(handler: Handler, conduct: Conduct) -> Iterator[Defect]:
    if handler.event not in PROTOCOL["input"]:
        return
    shape = _Shape(handler)
    fields = [one for one in conduct.intakes if one.origin == "field" and 0 < one.name.count(".") < 4]
    sound = {one.name for one in fields if shape.has(one.name)}
    reads_tool_input = any(path.count(".") > 1 and path.startswith(".tool_input") for path in sound)
    for intake in sorted(fields, key=lambda one: one not in conduct.tested):
        path = intake.name
        if path in sound or intake in conduct.optional:
            continue
        beside = {one.name for group in conduct.fallbacks if intake in group for one in group}
        right = shape.meant_by(path)
        if sound & beside or right in sound or (reads_tool_input and (right or "").startswith(".tool_input")):
            continue
        if any(other.name.startswith(f"{path}.") for other in fields if shape.meant_by(other.name) in sound):
            continue
        is_all_it_has = intake in conduct.tested and not (sound - {".tool_name", ".tool_input"})
        if (right and (intake in conduct.tested or not shape.is_fed(sound))) or is_all_it_has:
            yield shape.defect(intake, right)


class _Shape:
    """The fields of one hook's input."""

    def __init__(self, handler: Handler) -> None:
        self._event, self._tools = handler.event, sorted(tools_of(handler))
        self._top: list[str] = [*PROTOCOL["input"][handler.event], *PROTOCOL["common_input"]]
        tables: dict[str, Any] = PROTOCOL["tool_input"]
        self._is_open = any(tool not in tables for tool in self._tools)
        known = sorted((tool for tool in self._tools if tool in tables), key=list(tables).index)
        self._inner = [name for tool in known for name in tables[tool]] if "tool_input" in self._top else []

    def has(self, path: str) -> bool:
        match path.split(".")[1:]:
            case ["tool_input", name, *_] if "tool_input" in self._top:
                return name in self._inner or (
                    self._is_open and not self._in(self._inner, name, exactly=True)
                )
            case [name, *_]:
                return name in self._top
        return True

    def is_fed(self, sound: set[str]) -> bool:
        """Whether some of these paths lead to the event's own content."""
        return any(path[1:] not in (*PROTOCOL["common_input"], "tool_name") for path in sound)

    def _in(self, names: list[str], name: str, exactly: bool = False) -> str | None:
        """The one of the names that is meant."""
        same = (one for one in names if folded(one) == folded(name))
        mistaken = (one for one in names if folded(name) in PROTOCOL["mistaken_fields"].get(one, ()))
        return next(same, None) or (None if exactly else next(mistaken, None) or nearest(name, names))

    def meant_by(self, path: str) -> str | None:
        first, *rest = path.split(".")[1:]
        inner = self._in(self._inner, first, exactly=True)
        top = None if inner else self._in(self._top, first)
        if "tool_input" not in self._top:
            is_about_tool = folded(first) in ("toolinput", "toolname")
            return (
                f".{top}"
                if top
                else f".{self._top[0]}"
                if is_about_tool and self._top[0] == "prompt"
                else None
            )
        if rest and (top == "tool_input" or folded(first) == "tool"):
            if name := self._in(self._inner, rest[-1]):
                return f".tool_input.{name}"
            if first == "tool_input":
                is_of_other_tool = any(rest[0] in names for names in PROTOCOL["tool_input"].values())
                return f".tool_input.{self._inner[0]}" if is_of_other_tool and self._inner else None
        if top or (inner := inner or self._in(self._inner, first)):
            return f".{top}" if top else f".tool_input.{inner}"
        return None

    def defect(self, intake: Intake, right: str | None) -> Defect:
        path, spot = intake.name, intake.spot
        is_inner = path.startswith(".tool_input.") and self._inner and len(self._tools) < 5
        whose = f"a {listed(self._tools, 'or')} call" if is_inner else f"a {self._event} hook"
        message = f"the input of {whose} has no `{path}`, so this is always empty"
        if right is None:
            names = self._inner if is_inner else PROTOCOL["input"][self._event]
            return Defect(spot, message, f"it has {listed(f'`{name}`' for name in dict.fromkeys(names))}")
        better = rewritten(spot, rf"(?<![\w\])]){re.escape(path)}\b", right)
        if better is None and path.count(".") == right.count("."):
            changed = [
                pair for pair in zip(path.split("."), right.split("."), strict=True) if pair[0] != pair[1]
            ]
            old, new = changed[0]
            better = rewritten(spot, rf"""(?<=["'.]){re.escape(old)}\b""", new) if len(changed) == 1 else None
        return Defect(spot, message, f"read `{right}`", better=better)
