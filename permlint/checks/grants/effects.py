"""Allow rules under which a command can do harm unasked."""

from collections.abc import Iterator

from permlint.checks.api import Finding, check, rules
from permlint.checks.grants.allows import OUTRANKED_BY, harms
from permlint.knowledge.programs import Effect
from permlint.levels import Level
from permlint.model.call import Call
from permlint.model.decide import decide, witness
from permlint.sources.project import Project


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
    "note",
    security=6.5,
    bad=rules(allow=["Bash(git reset *)"]),
    good=rules(allow=["Bash(git reset *)"], ask=["Bash(git reset *--hard*)"]),
    yields_to=(*OUTRANKED_BY, "early-wildcard"),
)
def destructive_allow(project: Project) -> Iterator[Finding]:
    """An allow rule under which work can be lost unasked.

    It is a warning for `sudo`, for disks and for infrastructure, unless the rule is one exact command and so
    grants just what it says. Commands that a deny or ask rule already takes do not count.
    """
    levels: dict[Effect, Level] = {
        "runs-as-root": "warning",
        "wipes-disk": "warning",
        "changes-infrastructure": "warning",
        "loses-work": "note",
    }
    for harm in harms(project, levels):
        yield harm.finding("narrow the rule, or move it to `ask`")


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
