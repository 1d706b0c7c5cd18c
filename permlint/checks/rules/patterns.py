"""Rules that load, and match nothing that they were meant to."""

import os
from collections.abc import Iterator

from permlint.checks.api import Finding, Fix, check, rules
from permlint.checks.rules.inert import inert, mistakes, removal, rewrite, working_twins
from permlint.checks.rules.unmatchable import flaw_in
from permlint.model import tools
from permlint.model.call import Witness
from permlint.model.decide import decide
from permlint.model.file_access import protected_part
from permlint.model.path_pattern import path_pattern
from permlint.model.rule import Rule, write_rule
from permlint.model.subjects import call_for, describe
from permlint.sources.edit import Put
from permlint.sources.project import Project


@check(
    "unmatchable-pattern",
    "error",
    security=7.0,
    bad=rules(deny=["Bash(sudo :*)", "Read($HOME/.ssh/**)"]),
    good=rules(deny=["Bash(sudo *)", "Read(~/.ssh/**)"]),
    yields_to=("malformed-rule", "unchecked-path-rule", "leftover-rule"),
)
def unmatchable_pattern(project: Project) -> Iterator[Finding]:
    """A pattern that no real call can match.

    In a Bash rule `*` is the only wildcard, and `:*` is syntax only at the very end, where it makes all that
    comes before it literal. Paths are gitignore patterns: they have no variables, braces, `..` or drive
    letters. A domain is a host name alone. No allow covers a write to a protected path such as `.claude/`.
    """
    for rule in project.rules:
        if rule.content is None or rule.content == "*" or rule.tool not in tools.NAMES:
            if rule.tool.endswith("__") and tools.is_mcp(rule.tool):
                yield inert(project, rule, "it names no tool of the server", [rule.tool + "*"])
        elif flaw := flaw_in(rule.tool, rule.content, rule.is_guard):
            meant = [write_rule(rule.tool, content) for content in flaw.meant]
            found = inert(project, rule, flaw.cause, meant, sure=flaw.sure, help=flaw.help, level=flaw.level)
            if flaw.level == "note" and meant:  # it matches something, only less than it seems to
                message = f"`{rule.text}` matches less than it seems to: {flaw.cause}"
                found = found._replace(message=message, fix=found.fix and found.fix._replace(safe=False))
            yield found
        elif rule.is_exemption:
            yield from _idle_exemption(project, rule)
        elif rule.tool == "Edit" and not rule.is_guard:
            yield from _protected_allow(project, rule)
    yield from _directory_globs(project)


def _idle_exemption(project: Project, rule: Rule) -> Iterator[Finding]:
    permissions = project.permissions_for(rule)
    named = permissions.reach(rule.rewritten(write_rule(rule.tool, (rule.content or "")[1:]))).get(rule.tool)
    for path in named.instances("example")[:1] if named else ():
        for other in permissions.matching(rule.tool, path):
            if other.kind == rule.kind and other.tool == rule.tool:
                message = f"`{rule.text}` does not take its path out of `{other.text}`"
                help = "`!` must follow a relative rule in the same list, and cannot reopen a matched folder"
                yield Finding(rule, message, help, "warning")
                return


def _protected_allow(project: Project, rule: Rule) -> Iterator[Finding]:
    permissions = project.permissions_for(rule)
    paths = permissions.reach(rule)["Write"].instances("example")
    parts = [protected_part(path) for path in paths]
    if not parts or not parts[0] or any(own in paths[0] for own in mistakes("own_folders")):
        return
    if parts[0] in (rule.content or "").lower():
        call = call_for(permissions, "Write", paths[0])
        decision = decide(permissions, call)
        if decision.cause == "protected":
            message = (
                f"`{rule.text}` allows no edit: `{parts[0]}` is protected, so a write there always prompts"
            )
            witness = Witness(call, decision.verdict)
            yield Finding(
                rule, message, "remove it", "warning", witness=witness, fix=removal([rule], safe=False)
            )


def _directory_globs(project: Project) -> Iterator[Finding]:
    for document in project.settings_files:
        folders = document.get("permissions", "additionalDirectories")
        for number, folder in enumerate(folders if isinstance(folders, list) else ()):
            if isinstance(folder, str) and "*" in folder:
                place = document.place.child("permissions", "additionalDirectories", number)
                parent = folder.partition("*")[0].rpartition("/")[0] or "."
                fix = Fix(f"write `{parent}`", False, (Put(place, parent),))
                message = f"`{folder}` adds no directory: these entries are plain folder names, not patterns"
                help = f"list each folder, or write `{parent}` for all that lies below it"
                yield Finding(place, message, help, "warning", fix=fix)


@check(
    "misanchored-path",
    "error",
    security=7.5,
    bad=rules(deny=["Read(/etc/shadow)"]),
    good=rules(deny=["Read(//etc/shadow)", "Edit(/src/generated/**)"]),
    yields_to=("unmatchable-pattern",),
)
def misanchored_path(project: Project) -> Iterator[Finding]:
    """A path rule that starts from another folder than its author meant.

    One leading slash means the project, and in user settings `~/.claude`. An absolute path takes two:
    `//etc/passwd`. A relative pattern never leaves the project, so `**/.ssh/**` misses `~/.ssh`.
    """
    for rule in project.rules:
        if rule.tool not in ("Read", "Edit") or rule.content is None:
            continue
        anchor, glob = path_pattern(rule.content)
        if anchor == "source" and (meant := _meant_anchor(project, rule, glob)):
            yield _misanchored(project, rule, write_rule(rule.tool, meant))
        elif anchor == "relative" and rule.is_guard and _is_home_folder(glob.removeprefix("**/")):
            meant = write_rule(rule.tool, "~/" + glob.removeprefix("**/"))
            if not working_twins(project, rule, [meant]):
                message = f"`{rule.text}` stays inside the project, so it misses the one in the home folder"
                yield Finding(rule, message, f"add `{meant}`", "note")


def _meant_anchor(project: Project, rule: Rule, glob: str) -> str | None:
    first = glob.partition("/")[0]
    source = os.path.dirname(rule.place.file) if rule.scope == "user" else project.root
    if os.path.lexists(os.path.join(source, first)):
        return None
    if first == "~" or _is_home_folder(glob):
        return "~/" + glob.removeprefix("~/")
    if first.lower() in mistakes("root_folders") or f"/{glob}".startswith(project.site.project + "/"):
        return "//" + glob
    if rule.scope == "user":
        return "//" + glob if first == "**" and rule.is_guard else "./" + glob
    return None


def _is_home_folder(glob: str) -> bool:
    return any((glob + "/").startswith(folder + "/") for folder in mistakes("home_folders"))


def _misanchored(project: Project, rule: Rule, meant: str) -> Finding:
    source = "`~/.claude`" if rule.scope == "user" else "the project"
    found = inert(project, rule, "", [meant], sure=False)
    message = (
        f"`{rule.text}` looks only inside {source}: one leading slash does not mean the file system's root"
    )
    if found.related:  # it still matches inside the project, so removing it is a guess
        return found._replace(message=message, fix=removal([rule], safe=False))
    permissions = project.permissions_for(rule)
    path = permissions.reach(rule.rewritten(meant))[rule.tool].instances("example")[0]
    call = call_for(permissions, rule.tool, path)
    verdict = decide(permissions, call).verdict
    if verdict != {"ask": "prompt"}.get(rule.kind, rule.kind):
        found = found._replace(
            witness=Witness(call, verdict), label=f"misses `{describe(permissions, call)}`"
        )
    return found._replace(message=message, fix=rewrite(rule, [meant], sure=False))
