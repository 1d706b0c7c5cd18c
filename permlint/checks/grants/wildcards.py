"""Allow rules whose wildcard matches more, or less, than its author meant."""

import re
from collections.abc import Iterator

from permlint.analysis.calls import Calls, listed
from permlint.analysis.sets import performing
from permlint.checks.api import Finding, check, rules
from permlint.checks.grants.allows import OUTRANKED_BY, bash_allows, first_allowed, run_by, runs_unasked
from permlint.checks.rules.inert import INERT, mistakes, rewrite
from permlint.knowledge.base import Knowledge
from permlint.knowledge.commands import ANY_PROGRAM
from permlint.knowledge.words import is_assignment, is_flag, split
from permlint.levels import Level
from permlint.model.call import Call, bash
from permlint.model.command_pattern import command_pattern
from permlint.model.decide import witness
from permlint.model.language import FRESH
from permlint.model.rule import Rule, write_rule
from permlint.phrases import quoted
from permlint.sources.project import Project

_SHORT_NAME = 3  # letters; some program that permlint does not know is likely to begin with so few


@check(
    "unrestricted-bash",
    "error",
    security=9.0,
    bad=rules(allow=["Bash(*)"]),
    good=rules(allow=["Bash(npm test *)"]),
    yields_to=(*INERT, "dead-allow"),
)
def unrestricted_bash(project: Project) -> Iterator[Finding]:
    """An allow rule for every shell command: `Bash`, `Bash(*)` or a pattern that means the same.

    Deny and ask rules cannot make this safe. They match the text of a command, and a script or `sh -c` can do
    whatever they name. The same goes for `PowerShell`. In a skill or command, where the grant lasts for one
    turn, it is a warning.
    """
    for rule in project.rules:
        if rule.kind == "allow" and rule.tool in ("Bash", "PowerShell") and _takes_any_command(rule):
            if rule not in project.permissions_for(rule).rules:  # managed settings shut it out
                continue
            call = Call(rule.tool, {"command": f"{ANY_PROGRAM} example"})
            proof = witness(project.permissions_for(rule), call)
            kind = project.document(rule.place.file).kind
            noun = {"plugin": "command", "marketplace": "command"}.get(kind, kind)
            is_brief = noun in ("skill", "command")
            yield Finding(
                rule,
                f"`{rule.text}` lets any command run unasked" + f" while this {noun} runs" * is_brief,
                f"list the commands that may run, such as `{rule.tool}(npm test *)`",
                "warning" if is_brief else None,
                label="matches every command",
                witness=proof if proof.verdict == "allow" else None,
            )


def _takes_any_command(rule: Rule) -> bool:
    return rule.content is None or command_pattern(rule.content).language.matches(f"{FRESH} {FRESH}")


@check(
    "missing-word-boundary",
    "warning",
    security=4.0,
    bad=rules(allow=["Bash(ls*)"]),
    good=rules(allow=["Bash(ls *)", "Bash(git log --format=*)"]),
    yields_to=OUTRANKED_BY,
)
def missing_word_boundary(project: Project) -> Iterator[Finding]:
    """An allow rule whose `*` is glued to a program or subcommand, and so matches longer names too.

    `ls*` allows `lsof`, and `git diff*` allows `git difftool`, which can run any program. With a space before
    it, the `*` matches only arguments, or none. A subcommand or a long program name that begins no
    known name gets a note.
    """
    for rule, pattern in bash_allows(project):
        start = pattern.language.prefix
        if pattern.language.alternatives != ([start, ""],) or not _is_name(project.knowledge, start):
            continue
        words = start.split(" ")
        longer = project.knowledge.longer_names(words)
        others = [name for name in longer if first_allowed(project, rule, [name])][:3]
        kind = "program" if len(words) == 1 else "subcommand"
        what = quoted(others) if others else f"any {kind} whose name begins with `{words[-1]}`"
        meant = write_rule("Bash", start + " *")
        yield Finding(
            rule,
            f"`{rule.text}` also allows {what}",
            f"write `{meant}`, with a space",
            "warning" if others or len(start) <= _SHORT_NAME else "note",
            label="no space before the `*`",
            witness=runs_unasked(others[0]) if others else None,
            fix=rewrite(rule, [meant], sure=False),
        )


def _is_name(knowledge: Knowledge, start: str) -> bool:
    """Whether a command ends in its program or subcommand, not in an argument."""
    if not re.fullmatch(r"[a-z](?:[\w-]*[a-z\d])?(?: [a-z](?:[a-z\d-]*[a-z\d])?)*", start):
        return False
    name, *rest = start.split(" ")
    if start.rpartition(" ")[0] in mistakes("script_runners"):
        return False  # `npm run test*` is the way to take in `test:unit`
    return knowledge.group(start) == start or (len(rest) == 1 and not knowledge.commands.program(name))


@check(
    "early-wildcard",
    "warning",
    security=7.0,
    bad=rules(allow=["Bash(git * main)"]),
    good=rules(allow=["Bash(git log *)"], deny=["Bash(git * main)"]),
    yields_to=OUTRANKED_BY,
)
def early_wildcard(project: Project) -> Iterator[Finding]:
    """An allow rule with a `*` before the words that say what the command does.

    A `*` matches spaces too, so it stands for any number of words: another program in `* --version` and
    `A=* make`, another subcommand or a `-c` option in `git -C * log`. The words after it end up as arguments.
    A wildcard that leaves only the host open gets a note.
    """
    for rule, pattern in bash_allows(project):
        head, *later = pattern.language.alternatives[0]
        if not later or len(pattern.language.alternatives) > 1:
            continue
        ending = "".join(piece + "example" * piece.endswith(" ") for piece in later[:-1]) + later[-1]
        for level, what, calls in _intrusions(project.knowledge, head, ending):
            if command := run_by(project, rule, calls):
                yield Finding(
                    rule,
                    f"the first `*` of `{rule.text}` can stand for {what}: `{command}` runs unasked",
                    "spell out the words before the last `*`",
                    level,
                    label="a `*` matches spaces too",
                    witness=runs_unasked(command),
                )
                break


def _intrusions(knowledge: Knowledge, head: str, ending: str) -> Iterator[tuple[Level, str, Calls]]:
    """What can take the place of the wildcard between `head` and `ending`, the worst first."""
    *words, cut = head.split(" ")
    if all(map(is_assignment, words)) and re.fullmatch(r"|\w+=.*|[A-Z][A-Z\d_]*", cut):
        value = "" if not cut else "1 " if "=" in cut else "X=1 "
        yield "warning", "any program", listed([bash(head + value + ANY_PROGRAM + ending)])
        return
    layers = knowledge.commands.layers(words) if ending.strip() and len(words) < 50 and split(head) else []
    if not layers:
        return
    is_word = not cut and ending.startswith(" ")
    if layers[-1].program is None:
        if is_word and all(map(is_flag, layers[-1].arguments)) and ending[1].islower():
            yield "warning", "any subcommand", listed([bash(f"{head}delete example{ending}")])
        return
    is_settled = knowledge.commands.is_settled(words)
    for effect, entries in knowledge.risks(" ".join([*words, "*"])).items():
        if is_word and (effect == "runs-code" or not is_settled):
            yield "warning", "another command", performing(knowledge, entries, invents=False)
        elif effect == "reaches-network":
            host = " ".join(operand.example for operand in entries[0].form.operands)
            yield "note", "another host", listed([bash(f"{head}{'80 ' * bool(cut)}{host}{ending}")])


@check(
    "confined-wildcard",
    "note",
    bad=rules(allow=["Read(*)"]),
    good=rules(allow=["Read(~/notes/**)", "Edit(*)"]),
    yields_to=("dead-allow",),
)
def confined_wildcard(project: Project) -> Iterator[Finding]:
    """An allow rule such as `Read(*)`, which seems to open every path and opens none.

    As an allow, a path of `*` stops at the working directories, and reading there needs no permission.
    """
    for rule in project.rules:
        if rule.kind == "allow" and rule.content == "*" and rule.tool in ("Read", "Grep", "Glob"):
            message = (
                f"`{rule.text}` adds nothing: it stops at the working directories, which are open already"
            )
            yield Finding(rule, message, "remove it, or name the folders outside the project that it is for")
