"""Bash rules that misjudge how a command line is split or spelled."""

import re
from collections.abc import Iterator
from functools import lru_cache

from permlint.checks.api import Finding, Fix, Related, check, rules
from permlint.checks.rules.inert import mistakes, removal
from permlint.checks.rules.unmatchable import unquoted
from permlint.levels import Level
from permlint.model.call import ACCESS, Witness, bash
from permlint.model.command_pattern import command_pattern, single_spaced
from permlint.model.decide import decide
from permlint.model.rule import Rule, write_rule
from permlint.model.ruling import VERDICTS
from permlint.phrases import quoted
from permlint.sources.edit import Append
from permlint.sources.project import Project

_OPERATOR = r"(&&|\|\||[;|])"


@check(
    "compound-rule",
    "warning",
    security=5.5,
    bad=rules(allow=["Bash(curl *)", "Bash(sh)"], deny=["Bash(curl * | sh)"]),
    good=rules(allow=["Bash(curl *)"], deny=["Bash(sh)"]),
    yields_to=("leftover-rule", "unmatchable-pattern"),
)
def compound_rule(project: Project) -> Iterator[Finding]:
    """A Bash rule with `&&`, `;` or a pipe in it.

    Claude Code splits a line at these operators and judges each part alone, so a wildcard rule that spans two
    parts matches no line. A deny such as `curl * | sh` does stop a lone pipeline, but is skipped once each
    part is allowed, and misses `cd x && curl y | sh`.
    """
    for rule in project.rules:
        if rule.tool == "Bash" and rule.content and (line := _typical_line(rule.content)):
            yield from _compound_guard(project, rule, line) if rule.is_guard else _compound_allow(rule, line)


@lru_cache(maxsize=1 << 15)
def _typical_line(content: str) -> str | None:
    """The line that a pattern with operators was written for."""
    if not re.search(_OPERATOR, content) or not re.search(_OPERATOR, bare := unquoted(content)):
        return None
    if "(" in bare or ("*" not in bare and "|" not in bare.replace("||", "")):
        return None  # an exact `a && b` does match that very line
    first, *rest = re.split(_OPERATOR, content.removesuffix(":*"))
    first = re.sub(r"(?<=[\w*]) ?\*+ *$", " example.com", first.strip().lstrip("*")).replace("*", "x")
    rest = [part.replace("*", "").strip() or "example" for part in rest]
    return single_spaced(" ".join([first or "example", *rest]).replace(" ;", ";"))


def _compound_allow(rule: Rule, line: str) -> Iterator[Finding]:
    form = command_pattern(rule.content or "").form
    if form == "prefix" and "|" not in line:
        message = f"`{rule.text}` matches only that very line: with more arguments, each part is judged alone"
    else:
        message = f"`{rule.text}` does not allow the line: each part of a command line is judged alone"
    # Exact and prefix rules of this kind are saved from prompts; a wildcard one is somebody's mistake.
    level: Level = (
        "warning" if form == "wildcard" and re.search(r"(^| )\*( |$)|\*$", rule.content or "") else "note"
    )
    yield Finding(rule, message, "write one rule for each part", level)


def _compound_guard(project: Project, rule: Rule, line: str) -> Iterator[Finding]:
    permissions = project.permissions_for(rule)
    decision = decide(permissions, bash(line))
    last = re.split(_OPERATOR, rule.content or "")[-1].strip()
    help = "guard one part by itself" + f", as `Bash({last})` does" * bool(last.strip("*: "))
    if decision.verdict == "allow":
        allows = dict.fromkeys(part.decision.rule for part in decision.parts if part.decision.rule)
        related = tuple(Related(allow.place, "this allows a part") for allow in allows)
        message = f"`{rule.text}` is switched off: each part of `{line}` is allowed, so the line runs unasked"
        yield Finding(rule, message, help, related=related, witness=Witness(bash(line), "allow"))
    elif decision.rule == rule:
        longer = bash(f"cd src && {line}")
        if (decision := decide(permissions, longer)).rule is None or not decision.rule.is_guard:
            message = f"`{rule.text}` stops the lone pipeline only, and misses it inside a longer line"
            yield Finding(rule, message, help, "note", witness=Witness(longer, decision.verdict))
    elif decision.rule is None or ACCESS[decision.verdict] > ACCESS[VERDICTS[rule.kind]]:
        message = f"`{rule.text}` does not match `{line}`: each part of a command line is judged alone"
        level: Level = "warning" if rule.kind == "deny" else "note"
        yield Finding(rule, message, help, level, witness=Witness(bash(line), decision.verdict))


@check(
    "script-suffix",
    "warning",
    bad={**rules(allow=["Bash(npm run test:*)"]), "package.json": {"scripts": {"test:unit": "vitest"}}},
    good={**rules(allow=["Bash(npm run test:unit *)"]), "package.json": {"scripts": {"test:unit": "vitest"}}},
)
def script_suffix(project: Project) -> Iterator[Finding]:
    """A rule such as `npm run test:*` that seems to cover the script `test:unit`, and does not.

    A final `:*` means "with any arguments", exactly like a final ` *`. The colon is not part of the match.
    """
    for rule in project.rules:
        if rule.tool != "Bash" or not rule.content or not rule.content.endswith(":*"):
            continue
        runner, _, name = rule.content[:-2].rpartition(" ")
        if runner not in mistakes("script_runners"):
            continue
        permissions, wanted = project.permissions_for(rule), VERDICTS[rule.kind]
        missed = {}
        for command in (
            f"{runner} {script}" for script in _scripts(project) if script.startswith(name + ":")
        ):
            decision = decide(permissions, bash(command))
            looser = ACCESS[decision.verdict] > ACCESS[wanted]
            if looser if rule.is_guard else decision.rule is None and decision.verdict != wanted:
                missed[command] = decision.verdict
        if missed:
            command, verdict = next(iter(missed.items()))
            texts = [write_rule("Bash", f"{command} *") for command in missed]
            listing = rule.place._replace(keys=rule.place.keys[:-1])
            fix = Fix("add a rule for each script", False, tuple(Append(listing, text) for text in texts))
            message = f"`{rule.text}` does not cover `{command}`: `:*` stands for arguments, not for a suffix"
            help = f"add {quoted(texts[:3])}" + (f", and {len(texts) - 3} more" if len(texts) > 3 else "")
            yield Finding(rule, message, help, witness=Witness(bash(command), verdict), fix=fix)


def _scripts(project: Project) -> list[str]:
    package = project.read_json("package.json")
    scripts = package.get("scripts") if isinstance(package, dict) else None
    return list(scripts) if isinstance(scripts, dict) else []


@check(
    "leftover-rule",
    "note",
    bad=rules(allow=["Bash(done)", 'Bash(git commit -m "Fix the parser")']),
    good=rules(allow=["Bash(git commit *)"]),
)
def leftover_rule(project: Project) -> Iterator[Finding]:
    """Debris that "don't ask again" saved, and that will never match a second time.

    Fragments of shell loops, heredocs and whole commit messages bury the rules that matter.
    `permlint --fix --pedantic` removes them.
    """
    for rule in project.rules:
        if rule.kind == "allow" and rule.tool == "Bash" and rule.content and (kind := _debris(rule.content)):
            yield Finding(rule, f"this rule is {kind}, saved from a prompt", "remove it", fix=removal([rule]))


@lru_cache(maxsize=1 << 15)
def _debris(content: str) -> str | None:
    form = command_pattern(content).form
    word = content.removesuffix(":*").partition(" ")[0]
    is_open = content.endswith((" *", ":*"))
    if (
        "__NEW_LINE_" in content
        or word in mistakes("shell_keywords")
        or re.match(r"#|--?\w|[\d.:/-]+$", word)
    ):
        return "a fragment of a script" if word not in (".", ":") else None
    if (
        re.match(r"git (?:-C \S+ )?commit .*-\w*m ", content)
        and not is_open
        and (form == "exact" or "\n" in content)
    ):
        return "one commit message"
    if "\n" in content or re.search(r"<<-? ?['\"]?\w", content):
        return "one multi-line command" if not is_open else None
    is_quoted_star = form == "wildcard" and "*" not in unquoted(content)
    return "one long command" if not is_open and len(content) > (80 if is_quoted_star else 200) else None
