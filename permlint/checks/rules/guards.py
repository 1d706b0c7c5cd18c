"""Deny and ask rules that miss what they guard, or catch what they do not."""

import os
import re
from collections.abc import Iterator

from permlint import data
from permlint.analysis.calls import where
from permlint.analysis.decisions import guarded
from permlint.analysis.search import witness_of
from permlint.analysis.sets import matching, performing
from permlint.checks.api import Finding, Related, check, rules
from permlint.checks.rules.holes import guarded_ways, holes
from permlint.checks.rules.inert import INERT
from permlint.model.call import Call, Witness, bash
from permlint.model.command_pattern import command_pattern
from permlint.model.decide import decide, witness
from permlint.model.rule import Rule, parse_rule, write_rule
from permlint.model.subjects import describe
from permlint.sources.project import Project
lazy from permlint.analysis.remedy import remedy_for
lazy from permlint.checks.remedies import fix_for, help_for
lazy from permlint.model.hook_matcher import selects_tool

_OUTRANKED_BY = (*INERT, "dead-ask", "ask-overrides-deny")
_MISSES = "misses this spelling"


@check(
    "guard-bypass",
    "warning",
    security=7.5,
    bad=rules(allow=["Bash(git push *)"], ask=["Bash(git push --force *)"]),
    good=rules(allow=["Bash(git push origin main)"], ask=["Bash(git push --force *)"]),
    yields_to=_OUTRANKED_BY,
)
def guard_bypass(project: Project) -> Iterator[Finding]:
    """A deny or ask rule guards an operation, and another spelling of it runs unasked.

    Rules match text. `git push --force *` misses `git push origin main --force`, `git push origin +main` and
    `git -C . push --force`, and an exact rule misses its own command with one more argument. Where an allow
    rule, the mode or the sandbox lets such a spelling through, the guard does not hold. The same goes for
    a path: `less .env` reads past a deny, and `cat .env` past an ask. The fix closes every spelling at once.
    """
    for grant, own in holes(project).items():
        allow = grant if isinstance(grant, Rule) else None
        (guard, operation, _, call), *others = own
        permissions = project.permissions_for(allow) if allow else project.intended
        way_in = f"through `{allow.text}`" if allow else f"since {decide(permissions, call).reason}"
        message = (
            f"{_claim(project, guard, operation)}, but `{describe(permissions, call)}` runs unasked, {way_in}"
        )
        related = [Related(allow.place, "this lets it through")] if allow else []
        evaded = dict.fromkeys(hole.guard for hole in others if hole.guard != guard)
        related += [Related(other.place, "this is evaded the same way") for other in evaded]
        remedy = remedy_for(project.knowledge, permissions, [hole.calls for hole in own], grant)
        help = help_for(remedy) if remedy else "guard the whole command"
        fix = remedy and fix_for(project, remedy)
        finding = Finding(guard, message, help, None, _MISSES, tuple(related), Witness(call, "allow"), fix)
        if project.holds(guard) and permissions is project.intended:
            yield finding
        elif allow and project.holds(allow):
            yield finding._replace(at=allow, related=(Related(guard.place, "this is evaded"),), label="")


@check(
    "guard-gap",
    "note",
    security=3.0,
    bad=rules(deny=["Bash(rm -rf *)"]),
    good=rules(deny=["Bash(rm *)"]),
    yields_to=(*_OUTRANKED_BY, "guard-bypass"),
)
def guard_gap(project: Project) -> Iterator[Finding]:
    """A deny rule guards an operation, and another spelling of it only prompts.

    Nothing runs unasked, but one reflex yes does what was meant to be impossible. Also reported: Bash denies
    and hooks without a `PowerShell` twin, where the settings show that PowerShell is in use.
    """
    permissions, seen = project.intended, set()
    bash_tool = matching(permissions, parse_rule("Bash", "ask"))
    prompts = where(lambda call: decide(permissions, call).verdict == "prompt")
    for guard, way in guarded_ways(project) if not permissions.refuses_prompts else ():
        group = project.knowledge.group(_guarded(guard)) if guard.kind == "deny" else ""
        if group and project.holds(guard) and (way.operation or group) not in seen:
            calls = performing(project.knowledge, way.entries, wrapped=False, invents=False)
            if call := witness_of((bash_tool & calls) - guarded(permissions, "ask") & prompts):
                seen.add(way.operation or group)
                claim = _claim(project, guard, way.operation)
                message = f"{claim}, but `{describe(permissions, call)}` only prompts"
                help = f"deny each spelling, or `{write_rule('Bash', group + ' *')}`"
                yield Finding(guard, message, help, label=_MISSES, witness=Witness(call, "prompt"))
    yield from _without_powershell_twin(project)


def _guarded(guard: Rule) -> str:
    return command_pattern(guard.content or "").language.prefix.strip()


def _claim(project: Project, guard: Rule, operation: str | None) -> str:
    if guard.tool != "Bash":
        return f"the {guard.kind} rule `{guard.text}` guards a file"
    what = f"`{_guarded(guard)}`"
    if operation:
        what = project.knowledge.operations[operation].get("summary", what)
    return f"the {guard.kind} rule `{guard.text}` guards against {what}"


def _without_powershell_twin(project: Project) -> Iterator[Finding]:
    permissions = project.intended
    if not (
        any(rule.tool == "PowerShell" for rule in permissions.rules)
        or permissions.setting("env", "CLAUDE_CODE_USE_POWERSHELL_TOOL") in ("1", 1)
    ):
        return
    alone: dict[Rule, Witness] = {}
    for rule in project.rules:
        if rule.kind == "deny" and rule.tool == "Bash":
            command = command_pattern(rule.content or "*").language.instances("example")[-1]
            if (proof := witness(permissions, Call("PowerShell", {"command": command}))).verdict != "deny":
                alone[rule] = proof
    for first, *others in [alone] if alone else ():
        more = f", nor do {len(others)} more Bash denies" * bool(others)
        twin = first.text.replace("Bash", "PowerShell", 1)
        message = f"`{first.text}` does not apply to the PowerShell tool{more}"
        yield Finding(first, message, f"add `{twin}` to `deny`", witness=alone[first])
    guards = [handler for handler in project.hooks if handler.event == "PreToolUse"]
    seeing = {handler.line for handler in guards if selects_tool(handler.matcher, "PowerShell") is not False}
    own = {document.path for document in project.documents}
    for handler in (one for one in guards if one.line not in seeing and one.place.file in own):
        if selects_tool(handler.matcher, "Bash"):
            matcher = handler.place._replace(keys=(*handler.place.keys[:-2], "matcher"))
            yield Finding(
                matcher,
                "this hook sees no command of the PowerShell tool",
                f"write `{handler.matcher}|PowerShell`",
            )
            break


@check(
    "overbroad-guard",
    "note",
    bad=rules(deny=["Bash(su*)"]),
    good=rules(deny=["Bash(su *)", "Bash(sudo *)"]),
    yields_to=_OUTRANKED_BY,
)
def overbroad_guard(project: Project) -> Iterator[Finding]:
    """A deny or ask rule that catches an everyday command by a part of a word.

    `su*` blocks `supabase`, and `git push -*f*` asks about `git push -u origin feature`. Needless prompts
    teach people to say yes without reading. A deny that blocks `.env.example` is reported too.
    """
    yield from _denied_templates(project)
    for rule in project.rules:
        content = rule.content or ""
        if rule.is_guard and rule.tool == "Bash" and re.search(r"\w\*|\*\w", content):
            words, glob = _words(content), command_pattern(content).language
            for command in filter(glob.matches, project.knowledge.everyday):
                decision = decide(project.intended, bash(command))
                if not words <= _words(command) and decision.rule == rule:
                    does = "blocks" if rule.kind == "deny" else "asks about"
                    message = f"`{rule.text}` also {does} `{command}`"
                    help = "put a space between the `*` and the word, with one rule for each spelling"
                    yield Finding(rule, message, help, witness=Witness(bash(command), decision.verdict))
                    break


def _denied_templates(project: Project) -> Iterator[Finding]:
    """A template of `.env` holds no secret, and is meant to be read."""
    if not any(rule.kind == "deny" and ".env" in rule.text for rule in project.rules):
        return
    for name in data.load("rules/keys.yaml")["env_templates"]:
        if os.path.isfile(os.path.join(project.root, name)):
            call = Call("Read", {"file_path": f"{project.site.project}/{name}"})
            rule = decide(project.intended, call).rule
            if rule and rule.kind == "deny" and project.holds(rule) and not rule.text.endswith(f"{name})"):
                help = f"name the files that hold secrets, or add `Read(!{name})` after it"
                yield Finding(
                    rule,
                    f"`{rule.text}` also blocks the template `{name}`",
                    help,
                    witness=Witness(call, "deny"),
                )
                return


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text))
