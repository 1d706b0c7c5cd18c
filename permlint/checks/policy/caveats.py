"""What a policy that holds cannot speak for."""

from collections import Counter
from collections.abc import Iterator, Mapping

from permlint.analysis.sets import performing
from permlint.checks.grants.allows import bash_allows, run_by
from permlint.checks.policy.places import is_managed
from permlint.config.config import Config
from permlint.model import tools
from permlint.phrases import count, listed, shorten
from permlint.sources.project import Project
lazy from permlint.sources.hook_approvals import is_unsettled

type Caveat = tuple[str, str]  # its kind, and the rule that it comes from

_KINDS = {
    "code": "that can run any code",
    "script": "for project scripts that permlint cannot follow",
    "unknown": "for programs that permlint does not know",
    "server": "for MCP tools, whose effects it does not know",
}


def caveats_of(project: Project, config: Config) -> Iterator[Caveat]:
    knowledge = project.knowledge
    about_effects = any(one.kind == "effect" for policy in config.policies for one in policy.expectations)
    for rule in project.rules:
        if rule.kind == "allow" and rule.tool in ("Bash", "Monitor", "PowerShell") and rule.is_whole_tool:
            yield "code", rule.text
        elif rule.kind == "allow" and about_effects and tools.is_mcp(rule.tool):
            yield "server", rule.text
    for rule, pattern in bash_allows(project):
        start = pattern.language.prefix.strip()
        effects = {*knowledge.shared.risks(rule.content or ""), *(knowledge.shared.effects(start) or ())}
        scripts, is_listed = knowledge.unfollowed(rule.content or "")
        if effects & {"runs-code", "runs-code-indirectly"} or not start:
            yield "code", rule.text
        elif scripts and (command := run_by(project, rule, performing(knowledge, scripts, invents=False))):
            yield "script", rule.text if command == start else f"{rule.text}`, as in `{command}"
        elif "runs-project-script" in effects and not is_listed:
            yield "script", rule.text
        elif is_listed:
            continue
        elif any(layer.program is None for layer in knowledge.commands.layers(start.split())):
            yield "unknown", rule.text
    for handler in project.hooks:
        if is_unsettled(project, handler):
            yield "hook", shorten(handler.line or handler.text("type"), 60)
    is_open = project.permissions.with_mode("plan").classifies or project.permissions.mode == "auto"
    if is_open and not is_managed(project):  # there it is a finding
        yield "auto", ""


def caveat_line(caveats: Mapping[Caveat, int]) -> str:
    """One sentence, with the commonest rule of each kind."""
    clauses = []
    for kind, what in _KINDS.items():
        if rules := Counter({text: times for (own, text), times in caveats.items() if own == kind}):
            clauses.append(f"{count(rules.total(), 'allow')} {what} (`{rules.most_common(1)[0][0]}`)")
    if hooks := [text for own, text in caveats if own == "hook"]:
        clauses.append(f"{count(len(hooks), 'hook')} that may approve calls (`{hooks[0]}`)")
    clauses += ["auto mode, which `disableAutoMode` shuts"] * (("auto", "") in caveats)
    return f"The policy cannot speak for {listed(clauses, 'or')}" if clauses else ""
