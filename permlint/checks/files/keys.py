"""Keys that Claude Code does not read: unknown, misspelt or misplaced."""

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import islice
from typing import Any, NamedTuple

from permlint import data
from permlint.checks.api import Finding, Fix, check, rules, settings
from permlint.checks.files.losses import MOST_PER_FILE, absorb, disagree, key_name
from permlint.checks.rules.inert import may_loosen
from permlint.levels import Level
from permlint.model.place import Keys, Place
from permlint.model.rule import KINDS, Kind, parse_rule
from permlint.phrases import nearest
from permlint.sources import schema, values
from permlint.sources.document import Document
from permlint.sources.edit import Edit, Put, Remove, Rename
from permlint.sources.project import Project
from permlint.sources.schema import Setting
from permlint.sources.validate import accepts
lazy from permlint.sources import frontmatter

_RULE_GUARDS = (("permissions", "deny"), ("permissions", "ask"))


class Meaning(NamedTuple):
    """What an unknown key was meant to be: another key, or something that takes advice."""

    to: Keys = ()
    advice: str = ""
    guard: bool = False


def is_comment(key: str | int) -> bool:
    return isinstance(key, str) and (key.startswith(("_", "/", "#")) or key in _known("harmless"))


@check(
    "misplaced-key",
    "error",
    security=7.0,
    bad=settings(deny=["Read(.env)"]),
    good=rules(deny=["Read(.env)"]),
)
def misplaced_key(project: Project) -> Iterator[Finding]:
    """A key that is misspelt, in the wrong object or from another file.

    Claude Code ignores a key that it does not know, without a word. It is an error when a protection is lost
    with it, as with `deny` outside `permissions`.
    """
    for document in project.parts:
        for setting in _unknown(document):
            if meaning := _meaning(setting):
                yield _misplaced(document, setting, meaning)
        if document.is_markdown:
            yield from _in_frontmatter(document)
        elif document.kind == "plugin-hooks" and not document.fault:
            yield from _unwrapped_events(document)


def _unwrapped_events(document: Document) -> Iterator[Finding]:
    for event in schema.root()["properties"]["hooks"]["properties"].keys() & document.value.keys():
        message = f"Claude Code does not read `{event}`: in this file, events stand under `hooks`"
        level: Level = "error" if event == "PreToolUse" else "warning"
        yield Finding(document.place.child(event).key, message, 'wrap it in `{"hooks": {...}}`', level)


def _in_frontmatter(document: Document) -> Iterator[Finding]:
    """Only the keys that resemble one about access are in its value."""
    own = frontmatter.AGENT_KEYS if document.kind == "agent" else frontmatter.SKILL_KEYS
    for key in (key for key in document.value if key not in (*own, "name")):
        right = next((name for name in own if _folded(name) == _folded(key)), None)
        help = f"write `{right}`" if right else _known("frontmatter")[_folded(key)]
        level: Level = "error" if _folded(key) == "disallowedtools" and document.get(key) else "warning"
        level = "note" if _folded(key) == "tools" and document.kind != "agent" else level
        noun = "a subagent" if document.kind == "agent" else f"a {document.kind}"
        yield Finding(document.place.child(key).key, f"`{key}` is not read in {noun}", help, level)


@check("unknown-key", "note", bad=settings(telepathy=True), good=settings(_comment="Shared by the team."))
def unknown_key(project: Project) -> Iterator[Finding]:
    """A key that resembles no known one.

    Claude Code ignores it, unless it is newer than this release of permlint. Keys that start with `_`, `/` or
    `#` are taken as comments.
    """
    for document in project.parts:
        for setting in _unknown(document):
            if not _meaning(setting):
                message = f"{key_name(setting.keys)} is not a known setting"
                yield Finding(
                    _key(document, setting), message, "remove it, unless a newer Claude Code reads it"
                )


def _unknown(document: Document) -> Iterator[Setting]:
    """Unknown hook events, and keys in or around a rejected value, have findings of their own."""
    unknown = [setting for setting in document.settings if setting.schema is None]
    if document.fault or not unknown:
        return iter(())
    around = {keys[:depth] for keys in document.skipped for depth in range(len(keys))}

    def is_reported(keys: Keys) -> bool:
        return (
            keys[:-1] != ("hooks",)
            and keys not in around
            and document.keeps(keys)
            and not is_comment(keys[-1])
        )

    return islice((setting for setting in unknown if is_reported(setting.keys)), MOST_PER_FILE)


def _meaning(setting: Setting) -> Meaning | None:
    holder, key = setting.keys[:-1], str(setting.keys[-1])
    if listed_as := _known("misplaced").get(_holder_name(holder), {}).get(_folded(key)):
        to = tuple(listed_as["to"].split(".")) if "to" in listed_as else ()
        return Meaning(to, listed_as.get("advice", ""), listed_as.get("guard", False))
    siblings = tuple(setting.parent["properties"])
    if same := next((name for name in siblings if _folded(name) == _folded(key)), None):
        return Meaning((*holder, same))
    if holder[:1] in ((), ("permissions",), ("sandbox",)) and _folded(key) in _movable():
        return Meaning(_movable()[_folded(key)])
    if not holder and key.isupper() and "_" in key:
        return Meaning(("env", key))
    lists = [kind for kind in KINDS if values.at(setting.value, (kind,))]
    if lists and holder in ((), ("permissions",)) and not _slip_for(key, siblings):
        advice = (
            f"write each as a rule in `permissions.{lists[0]}`, as in `Read(./secrets/**)` or `Bash(sudo *)`"
        )
        return Meaning(advice=advice, guard=lists[0] != "allow")
    slip = _slip_for(key, siblings)
    return Meaning((*holder, slip)) if slip and _is_alike(setting, slip) else None


def _is_alike(setting: Setting, sibling: str) -> bool:
    """An object is no misspelling of a number, however close their names."""
    return not isinstance(setting.value, dict) or "object" in (
        schema.child(setting.parent, sibling) or {}
    ).get("type", "")


def _holder_name(holder: Keys) -> str:
    if holder[:1] == ("hooks",):
        return "hook group" if len(holder) == 3 else "hook"
    return ".".join(map(str, holder)) or "top"


@cache
def _movable() -> dict[str, Keys]:
    """The keys that are recognised in any object near their own, by folded name."""
    found: dict[str, Keys] = {}
    for holder in ("sandbox.filesystem", "sandbox.network", "sandbox", "hooks", "permissions", ""):
        keys, described = tuple(filter(None, holder.split("."))), schema.root()
        for key in keys:
            described = described["properties"][key]
        for name, inner in described["properties"].items():
            distinctive = (
                not name.islower() or "properties" in inner or holder == "permissions" or name == "env"
            )
            if distinctive:
                found[_folded(name)] = (*keys, name)
    return found


@lru_cache(maxsize=1024)
def _slip_for(key: str, known: tuple[str, ...]) -> str | None:
    """A name a letter or two away. Anything further may well be a new key."""
    letters = set(key.lower())
    close = [
        name for name in known if abs(len(name) - len(key)) <= 2 and len(letters ^ set(name.lower())) <= 2
    ]
    return nearest(key, close) if close else None


def _misplaced(document: Document, setting: Setting, meaning: Meaning) -> Finding:
    place, message = _key(document, setting), f"Claude Code does not read {key_name(setting.keys)}"
    level: Level = "error" if setting.value and _protects(meaning, setting.value) else "warning"
    if not meaning.to:
        return Finding(place, message, meaning.advice, level)
    target, present = document.place.child(*meaning.to), document.get(*meaning.to)
    message += f": the setting is {key_name(meaning.to)}"
    if disagree(present, setting.value):
        help = f"{key_name(meaning.to)} has another value: put the one that you mean there"
        return Finding(place, message, help, level)
    help, safe = f"move it to {key_name(meaning.to)}", _only_tightens(meaning.to, setting.value)
    edits: list[Edit] = [*absorb(target, present, setting.value), Remove(place)]
    if present is None and meaning.to[:-1] == setting.keys[:-1]:
        help, edits = f"write `{meaning.to[-1]}`", [Rename(place, str(meaning.to[-1]))]
    elif present is None:
        edits = [Put(target, setting.value), Remove(place)]
    elif len(edits) == 1 and type(present) is type(setting.value):
        help, safe, level = f"remove it: {key_name(meaning.to)} is already set", True, "warning"
    fix = Fix(help, safe, tuple(edits))
    fits = not document.problems and accepts(_moved(document, setting, meaning.to))
    return Finding(place, message, help, level, fix=fix if fits else None)


def _only_tightens(to: Keys, value: Any) -> bool:
    kind: Kind = "ask" if to[-1] == "ask" else "deny"
    texts = (text for _, text in values.members(value) if isinstance(text, str))
    return to in _RULE_GUARDS and not any(may_loosen(parse_rule(text, kind)) for text in texts)


def _protects(meaning: Meaning, value: Any) -> bool:
    if meaning.to == ("permissions",):
        return any(values.at(value, keys[1:]) for keys in _RULE_GUARDS)
    return meaning.guard or meaning.to in _RULE_GUARDS or ".".join(map(str, meaning.to)) in _known("guards")


def _moved(document: Document, setting: Setting, to: Keys) -> Any:
    """The top-level setting that would hold the value. A move must never make the file invalid."""
    return {to[0]: values.replacing(document.get(to[0]), to[1:], setting.value)}


def _key(document: Document, setting: Setting) -> Place:
    return Place(document.path, setting.keys, on_key=True)


def _folded(key: str) -> str:
    return key.lower().replace("_", "").replace("-", "").replace(" ", "")


def _known(name: str) -> Any:
    return data.load("rules/keys.yaml")[name]
