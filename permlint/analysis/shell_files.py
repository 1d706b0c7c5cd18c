"""Which files Claude Code lets a shell command name."""

import shlex
from collections.abc import Iterator
from functools import cache, lru_cache

from permlint import data
from permlint.analysis.letter_search import subjects
from permlint.analysis.region import Access, Region
from permlint.model import tools
from permlint.model.call import Call, bash
from permlint.model.decide import decide
from permlint.model.language import EVERYTHING, FRESH, Glob, Language
from permlint.model.permissions import Permissions
from permlint.model.rule import Kind, Rule
from permlint.model.subjects import subject_of, typed_path

_REDIRECTIONS = {"Read": ("cat < {}", "wc -l < {}"), "Edit": ("echo text > {}", "pwd > {}")}


def folder_language(folder: str) -> Glob:
    return Glob((folder.lower().rstrip("/") + "/", ""))


@cache
def protected_paths() -> list[Language]:
    """A write to these prompts, but for the few unprotected folders inside them."""
    access = data.load("rules/access.yaml")
    folders = [Glob(("", f"/{name}"), ("", f"/{name}/", "")) for name in access["protected_folders"]]
    return [*folders, *(Glob(("", f"/{name}")) for name in access["protected_files"])]


def unprotected(region: Region) -> Iterator[Region]:
    """The parts of a region of paths that a rule or a mode can let be written."""
    yield region.without(protected_paths())
    for name in data.load("rules/access.yaml")["unprotected_folders"]:
        others = [one for one in protected_paths() if not one.matches(f"/{name}")]
        yield region.within(Glob(("", f"/{name}/", ""))).without(others)


def shell_rules(permissions: Permissions, region: Region, kind: Kind) -> list[tuple[Rule, Language]]:
    """The path rules that reach a command's files. Ask rules and bare names do not."""
    near = permissions.near(region.tool, region.narrowest or EVERYTHING)
    return [
        (rule, paths)
        for rule, paths in near
        if (rule.kind, rule.tool) == (kind, region.tool) and not rule.is_whole_tool
    ]


@lru_cache(maxsize=64)
def open_operand(permissions: Permissions, access: Access, paths: Language) -> tuple[str, ...]:
    """One of these paths that passes the check on the operands of `cat` or `rm`, if any does."""
    region = Region(access, (paths,), permissions=permissions)
    region = region.without(language for _, language in shell_rules(permissions, region, "deny"))
    allowed = (language for _, language in shell_rules(permissions, region, "allow"))
    for opening in (*map(folder_language, permissions.directories), *allowed):
        for part in unprotected(region.within(opening)) if access == "Edit" else [region.within(opening)]:
            for path in subjects(access, part.inside, part.outside):
                return (typed_path(permissions, path),)
    return ()


def open_folders(permissions: Permissions) -> tuple[str, ...]:
    """An operand in each place outside the project that commands may name."""
    return tuple(start + "example" for start in _open_starts(permissions)[1:])


def redirections(permissions: Permissions, call: Call) -> list[str]:
    """Commands that reach the file of a call through `<` or `>`."""
    path = subject_of(permissions, call)[1]
    typed = typed_path(permissions, path)
    words = (typed if typed.startswith("~/") else shlex.quote(typed), shlex.quote(path))
    commands = _REDIRECTIONS["Edit" if tools.PATTERNED[call.tool].writes else "Read"]
    return [command.format(word) for word in words for command in commands]


def fails_file_check(permissions: Permissions, program: str, word: str) -> bool:
    """Whether this word stops every command of a program whose files Claude Code checks."""
    facts = data.load("rules/shell.yaml")["file_commands"].get(program)
    if facts is None or "valued" in facts or any(mark in word for mark in "'\"\\"):
        return False
    if word.startswith("-"):
        return decide(permissions, bash(f"{program} -v a b")).cause == "unsafe-form"
    fixed, star, _ = word.partition(FRESH)
    if facts.get("reads") == "sources" or (star and not fixed.startswith(("/", "~/"))):
        return False
    decision = decide(permissions, bash(f"{program} {word.replace(FRESH, 'zq7')}"))
    if decision.verdict == "allow":
        return False
    if star:
        start = permissions.absolute(fixed + "x").removesuffix("x").lower()
        is_near = any(one.startswith(start) or start.startswith(one) for one in _open_starts(permissions))
        return (
            decision.cause in ("outside", "critical")
            and not is_near
            and not permissions.classifies
            and permissions.mode != "bypassPermissions"
        )
    by_path = decision.rule is not None and decision.rule.tool != "Bash"
    return by_path or decision.cause in ("outside", "critical", "protected")


def _open_starts(permissions: Permissions) -> list[str]:
    """The starts of the paths that commands may name, the project first."""
    rules = (rule for rule in permissions.rules if rule.kind == "allow" and rule.tool in ("Read", "Edit"))
    starts = (permissions.reach(rule).get(rule.tool) for rule in rules if not rule.is_whole_tool)
    return [folder_language(folder).prefix for folder in permissions.directories] + [
        one.prefix for one in starts if one
    ]
