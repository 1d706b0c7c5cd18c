"""Rules that Claude Code skips, because of how they are written."""

import re
from collections.abc import Iterator

from permlint.checks.api import Finding, check, rules
from permlint.checks.rules.inert import inert
from permlint.checks.rules.tools import intended_rules
from permlint.levels import Level
from permlint.model import tools
from permlint.model.rule import Fault, Rule, parse_rule
from permlint.model.subjects import split_url
from permlint.sources.project import Project

_CAUSES: dict[Fault, tuple[str, str]] = {
    "empty": ("it is empty", "remove it"),
    "brackets": ("a rule must end at its closing bracket", "write it as `Tool(pattern)`, with nothing after"),
    "empty-brackets": ("its brackets are empty", ""),
    "lower-case": ("a rule starts with a tool's name, in its exact case", "write it as `Tool(pattern)`"),
    "name-wildcard": (
        "in an allow, a wildcard in the tool's name must follow `mcp__server__`",
        "name each tool or server, as in `Read` or `mcp__github__*`",
    ),
    "mcp-brackets": ("an MCP rule takes brackets only as `tool(parameter:value)` in a deny or ask", ""),
    "empty-prefix": ("there is no command before `:*`", "name the command, as in `Bash(git *)`"),
    "prefix-on-path": ("`:*` belongs to Bash rules, and paths take `*` or `**`", ""),
    "search-wildcard": ("WebSearch takes no wildcards", ""),
    "not-a-domain": ("WebFetch rules take `domain:` and a host name", "write `WebFetch(domain:example.com)`"),
}
_STAR_OUTSIDE_BRACKETS = (
    "a tool's name takes no wildcard in an allow, and a pattern belongs in brackets",
    "write it as `Tool` or `Tool(pattern)`",
)


@check(
    "malformed-rule",
    "error",
    security=7.0,
    bad=rules(deny=["Bash(terraform destroy)*"]),
    good=rules(deny=["Bash(terraform destroy*)"]),
)
def malformed_rule(project: Project) -> Iterator[Finding]:
    """A rule that Claude Code skips because of its syntax.

    The rest of the file still loads, so nothing looks wrong until the call that the rule was meant to stop
    goes through. A skipped deny or ask is an error, and a skipped allow a warning.
    """
    for document in project.documents:
        for rule in document.rules:
            if rule.fault:
                cause, help = _CAUSES[rule.fault]
                if rule.fault == "name-wildcard" and not rule.tool.lower().startswith(("mcp", "*")):
                    cause, help = _STAR_OUTSIDE_BRACKETS
                meant, sure = _repair(rule)
                meant = [text for text in meant if not parse_rule(text, rule.kind).fault]
                level: Level | None = "warning" if rule.fault == "empty" else None
                yield inert(project, rule, cause, meant, sure=sure, help=help or "remove it", level=level)
            elif rule.tool.startswith("mcp__") and (stray := re.search(r"(__)?[:.]\*$|:", rule.tool)):
                server, rest = rule.tool[: stray.start()], rule.tool[stray.end() :]
                meant = [f"{server}__{rest or '*'}" if rest or server.count("__") == 1 else server]
                yield inert(
                    project, rule, f"no MCP tool's name holds `{stray[0].lstrip('_')}`", meant, sure=False
                )


def _repair(rule: Rule) -> tuple[list[str], bool]:
    """The rules that were probably meant, and whether there is no doubt about it."""
    tool, content = rule.tool, rule.content or ""
    match rule.fault:
        case "brackets":
            return _close_brackets(rule.text)
        case "empty-brackets" | "search-wildcard":
            return [tool], False
        case "lower-case":
            return intended_rules(rule)
        case "name-wildcard" if match := re.fullmatch(r"(mcp__[\w-]+?)[_:.]?\*", tool):
            return [f"{match[1]}__*"], False
        case "name-wildcard":
            return intended_rules(rule) if tool[0].isalpha() and not tools.is_mcp(tool) else ([], False)
        case "mcp-brackets":
            names_a_tool = tool.count("__") == 1 and re.fullmatch(r"[\w-]+", content)
            return [f"{tool}__{content}" if names_a_tool else tool], content == "*"
        case "prefix-on-path":
            return [f"{tool}({content.replace(':*', '' if content.endswith('*:*') else '*')})"], False
        case "not-a-domain":
            host, path = split_url(re.sub(r"^(?i:domain|url|host)[:=] *", "", content))
            is_host = re.fullmatch(r"[\w*.-]+", host)
            return [f"WebFetch(domain:{host})"] if is_host else [], "." in host and not path.strip("/*")
    return [], False


def _close_brackets(text: str) -> tuple[list[str], bool]:
    if "(" not in text:
        return [], False
    if ")" not in text:
        return [text + ")"], True
    head, _, tail = text.rpartition(")")
    if tail.strip() in ("*", ":*"):
        return [f"{head}{tail.rstrip()})"], True
    return [head + ")"], not tail.strip(" ,;\t\n") or tail.lstrip().startswith(("#", "//"))
