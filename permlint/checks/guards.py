"""Deny and ask rules that miss what they guard, or catch what they do not."""

import re
from collections.abc import Iterator

from permlint.checks.api import Finding, Fix, Related, check, rules
from permlint.checks.holes import Escape, escapes
from permlint.checks.inert import INERT
from permlint.model.call import Call, Witness, bash
from permlint.model.command_pattern import command_pattern
from permlint.model.decide import decide, witness
from permlint.model.rule import Kind, Rule, write_rule
from permlint.phrases import quoted
from permlint.settings.edit import Append
from permlint.settings.project import Project

_OUTRANKED_BY = (*INERT, "dead-ask", "ask-overrides-deny")
_MOST_SHOWN = 3
_MOST_CLOSERS = 20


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
    rule, the mode or the sandbox lets such a spelling through, the guard does not hold.
    """
    for hole in _holes(project, "allow"):
        guard, _, spelling, decision = hole[0]
        allow = decision.rule
        way_in = f"through `{allow.text}`" if allow else f"since {decision.reason}"
        message = f"{_claim(project, hole[0])}, but `{spelling.command}` runs unasked, {way_in}"
        others = list(dict.fromkeys(escape.guard for escape in hole if escape.guard != guard))
        related = [Related(allow.place, "this lets it through")] if allow else []
        related += [Related(other.place, "this is evaded the same way") for other in others]
        finding = _closed(project, hole, message)
        if project.holds(guard) and not (allow and project.permissions_for(allow) is not project.intended):
            yield finding._replace(related=tuple(related))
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
    without a `PowerShell` twin, where the settings show that PowerShell is in use.
    """
    for first, *_ in _holes(project, "prompt"):
        if project.holds(first.guard):
            message = f"{_claim(project, first)}, but `{first.spelling.command}` only prompts"
            whole = _whole(project, first.guard)
            help = f"deny `{write_rule('Bash', first.spelling.guard)}` and each other spelling, or `{whole}`"
            yield _missed(first, message)._replace(help=help)
    yield from _without_powershell_twin(project)


def _holes(project: Project, verdict: str) -> list[list[Escape]]:
    """The escapes, grouped by cause. An option before the subcommand is one cause for all that it passes."""
    holes: dict[object, list[Escape]] = {}
    for escape in escapes(project):
        if escape.decision.verdict == verdict:
            what = escape.operation or project.knowledge.group(_guarded(escape.guard))
            holes.setdefault((escape.decision.rule, what, escape.spelling.parts[0]), []).append(escape)
    merged: dict[object, list[Escape]] = {}
    for key, hole in holes.items():
        first = hole[0]
        by_option = (first.decision.rule, first.spelling.parts[0])
        merged.setdefault(by_option if first.spelling.has_option else key, []).extend(hole)
    return list(merged.values())


def _guarded(guard: Rule) -> str:
    return command_pattern(guard.content or "").language.prefix.strip()


def _claim(project: Project, escape: Escape) -> str:
    what = f"`{_guarded(escape.guard)}`"
    if escape.operation:
        what = project.knowledge.operations[escape.operation].get("summary", what)
    return f"the {escape.guard.kind} rule `{escape.guard.text}` guards against {what}"


def _whole(project: Project, guard: Rule) -> str:
    """The rule for every use of the guarded program or subcommand."""
    return write_rule("Bash", project.knowledge.group(_guarded(guard)) + " *")


def _missed(escape: Escape, message: str) -> Finding:
    proof = Witness(bash(escape.spelling.command), escape.decision.verdict)
    return Finding(escape.guard, message, "", label="misses this spelling", witness=proof)


def _closed(project: Project, hole: list[Escape], message: str) -> Finding:
    """A finding with the rules that close the hole."""
    guard, _, _, decision = hole[0]
    finding = _missed(hole[0], message)
    narrow = f"narrow `{decision.rule.text}`, or " if decision.rule else ""
    closers = _closers(hole)
    if len(closers) > _MOST_CLOSERS:
        whole = _whole(project, guard)
        return finding._replace(help=f"{narrow}put `{whole}` in `ask`: it has too many spellings to list")
    kind = next(iter(closers.values()))
    shown = [text for text in closers if closers[text] == kind][:_MOST_SHOWN]
    more = f", and {len(closers) - len(shown)} more that `--unsafe-fixes` adds" * (len(closers) > len(shown))
    lists = guard.place._replace(keys=guard.place.keys[:-2])
    fix = Fix(
        "guard the other spellings",
        False,
        tuple(Append(lists.child(closers[text]), text) for text in closers),
    )
    return finding._replace(help=f"{narrow}add {quoted(shown)} to `{kind}`{more}", fix=fix)


def _closers(hole: list[Escape]) -> dict[str, Kind]:
    closers: dict[str, Kind] = {}
    for guard, _, spelling, _ in hole:
        if len(closers) > _MOST_CLOSERS:
            break
        if not any(command_pattern(closer).language.matches(spelling.command) for closer in closers):
            # A rule for any option before the subcommand catches more than the operation, so it only asks.
            closers[spelling.guard] = "ask" if spelling.has_option else guard.kind
    return {write_rule("Bash", closer): kind for closer, kind in closers.items()}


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
    teach people to say yes without reading.
    """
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


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text))
