"""Allow rules under which a command can do harm unasked."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice

from permlint.analysis.decisions import granted_by
from permlint.analysis.effects import unknown_in
from permlint.analysis.guarding import alone
from permlint.analysis.remedy import Remedy, remedy_for
from permlint.analysis.search import is_empty
from permlint.analysis.sets import performing
from permlint.checks.api import Finding, check, rules
from permlint.checks.grants.allows import OUTRANKED_BY, bash_allows, harms
from permlint.checks.remedies import help_for
from permlint.knowledge.base import Knowledge
from permlint.knowledge.programs import Effect, Entry
from permlint.levels import Level
from permlint.model.call import Call, bash
from permlint.model.command_pattern import command_pattern
from permlint.model.decide import decide, witness
from permlint.model.rule import parse_rule, write_rule
from permlint.sources.project import Project

_DESTRUCTIVE: tuple[Effect, ...] = (
    "runs-as-root",
    "wipes-disk",
    "changes-infrastructure",
    "loses-work",
    "publishes",
    "changes-machine",
)
_MOST_TRIED = 3  # narrower rules
_MOST_GUARDED = 12  # subcommands; a rule that takes in more is better replaced than fenced in


@check(
    "arbitrary-execution",
    "warning",
    security=8.0,
    bad=rules(allow=["Bash(python3 *)"]),
    good=rules(allow=["Bash(uv run pytest *)", "Bash(node --test *)"]),
    yields_to=(*OUTRANKED_BY, "early-wildcard"),
)
def arbitrary_execution(project: Project) -> Iterator[Finding]:
    """An allow rule for an interpreter, shell, runner or wrapper with free arguments.

    Whatever can run any code can do all that the deny and ask rules name, and they will not see it. The
    finding is a note where that takes an obscure flag (`rg --pre`), a package or a project script.
    """
    levels: dict[Effect, Level] = {
        "runs-code": "warning",
        "runs-code-indirectly": "note",
        "runs-project-script": "note",
    }
    for harm in harms(project, levels):
        program = project.knowledge.commands.program(harm.command.partition(" ")[0])
        example = f", such as `Bash({program.narrower})`" if program and program.narrower else ""
        yield harm.finding(f"allow only the commands that you need{example}")


@check(
    "destructive-allow",
    "warning",
    security=6.5,
    bad=rules(allow=["Bash(git reset *)"]),
    good=rules(allow=["Bash(git reset *)"], ask=["Bash(git reset *--hard*)"]),
    yields_to=(*OUTRANKED_BY, "early-wildcard"),
)
def destructive_allow(project: Project) -> Iterator[Finding]:
    """An allow rule under which Claude can destroy or release something unasked.

    It is a warning where that is the command's purpose, or one everyday flag or subcommand away: `rm *`,
    `git push *`, `npm publish *`, `aws *`, `sudo *`. It is a note where the harm is incidental or obscure
    (`cp *`, `git tag *`, `gh pr create *`), and for one exact command that names what it deletes. Commands
    that a deny or ask rule already takes do not count.
    """
    for harm in harms(project, dict.fromkeys(_DESTRUCTIVE, "warning")):
        if harm.level == "note" or command_pattern(harm.rule.content or "*").form == "exact":
            yield harm.finding("if that is not meant, narrow the rule or move it to `ask`")
            continue
        remedy, example = _remedy(project.knowledge.shared, harm.rule.text, harm.entries)
        present = {rule.text for rule in project.permissions_for(harm.rule).rules if rule.is_guard}
        missing = tuple(guard for guard in remedy.guards if guard.text not in present)
        help = help_for(remedy._replace(guards=missing or remedy.guards))
        yield harm.finding(help + f", such as `{example}`" * bool(example))


@lru_cache(maxsize=1 << 12)
def _remedy(knowledge: Knowledge, text: str, entries: tuple[Entry, ...]) -> tuple[Remedy, str | None]:
    """Proved for the rule alone, and so once for all projects. A removal comes with a safe rule, if any."""
    allow, calls = parse_rule(text, "allow"), performing(knowledge, entries)
    content = allow.content or "*"
    language = command_pattern(content).language
    start = language.prefix.strip()
    # Guards are of no use where the rule's own words do the harm, or where there would be too many.
    if not calls.has(bash(start)) and sum(map(_breadth, entries)) <= _MOST_GUARDED:
        remedy = remedy_for(knowledge, alone(allow), [calls], allow)
        if remedy and remedy.guards:
            return remedy, None
    program = knowledge.commands.program(start.partition(" ")[0])
    usual = (f"{knowledge.group(command)} *" for command in knowledge.usual_commands(content))
    offered = chain([program.narrower] if program and program.narrower else [], usual)
    inside = (one for one in offered if language.matches(one) and not calls.has(bash(one.removesuffix(" *"))))
    narrower = (parse_rule(write_rule("Bash", one), "allow") for one in islice(inside, _MOST_TRIED))
    safe = (rule.text for rule in narrower if is_empty(calls & granted_by(alone(rule), rule)))
    return Remedy((allow, None)), next(safe, None)


def _breadth(entry: Entry) -> int:
    return max((len(word.patterns) for word in entry.form.words), default=1)


@check(
    "unknown-command",
    "note",
    bad=rules(allow=["Bash(frobnicate *)"]),
    good=rules(allow=["Bash(ruff check *)"]),
    yields_to=(*OUTRANKED_BY, "early-wildcard"),
)
def unknown_command(project: Project) -> Iterator[Finding]:
    """An allow rule for a program or subcommand that permlint does not know.

    No other check can tell what such a rule grants, so the summary counts them. Describe the program under
    `knowledge` in the config, and every check takes it in.
    """
    for rule, pattern in bash_allows(project):
        if name := unknown_in(project.knowledge, pattern.language.prefix.strip()):
            message = f"permlint does not know what `{name}` can do, so `{rule.text}` was not judged"
            yield Finding(rule, message, "review it by eye, or describe it under `knowledge` in the config")


@check(
    "network-egress",
    "note",
    security=4.0,
    bad=rules(allow=["Bash(curl *)"]),
    good=rules(allow=["WebFetch(domain:example.com)"]),
    yields_to=(*OUTRANKED_BY, "early-wildcard"),
)
def network_egress(project: Project) -> Iterator[Finding]:
    """An allow rule that reaches any host: free `curl`, `wget`, `ssh` or `WebFetch`.

    Text that Claude reads can tell it to send a file somewhere, and a URL is enough to carry one.
    """
    help = "allow the hosts that you need, as `WebFetch(domain:example.com)` does"
    for harm in harms(project, {"reaches-network": "note"}):
        yield harm.finding(help)
    fetch = Call("WebFetch", {"url": "https://any-host.example/", "prompt": "summarise"})
    for rule in project.rules:
        if rule.kind == "allow" and rule.tool == "WebFetch" and rule.content in (None, "*", "domain:*"):
            permissions = project.permissions_for(rule)
            if decide(permissions, fetch).verdict == "allow":
                message = f"`{rule.text}` lets Claude reach any host unasked"
                yield Finding(rule, message, help, witness=witness(permissions, fetch))
