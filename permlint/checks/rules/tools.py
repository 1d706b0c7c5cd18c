"""Rules that name a tool or server that does not exist, or a tool whose path rules are never read."""

import re
from collections.abc import Iterator

from permlint.checks.api import Finding, check, rules, settings
from permlint.checks.rules.inert import inert, removal
from permlint.levels import Level
from permlint.model import tools
from permlint.model.rule import Rule, write_rule
from permlint.model.servers import in_tool_names
from permlint.phrases import nearest
from permlint.sources.project import Project
lazy from permlint.checks.files.subagents import misnamed_tools


@check(
    "unknown-tool",
    "error",
    security=7.0,
    bad=rules(deny=["FileEdit(.env*)"]),
    good=rules(deny=["Edit(.env*)"]),
    yields_to=("unchecked-path-rule",),
)
def unknown_tool(project: Project) -> Iterator[Finding]:
    """A rule for a tool that Claude Code does not have.

    Guides and language models invent names such as `FileEdit` and `View`, and the rule then matches nothing.
    An MCP tool needs its full name, `mcp__server__tool`, and a shell command needs `Bash(…)` around it.
    A name that may be a tool newer than permlint, or a retired tool in an allow, is only a note.
    """
    for rule in project.rules:
        name = rule.tool
        if name in tools.NAMES or tools.is_mcp(name) or _is_comment(rule) or _globs_tools(name):
            continue
        meant, sure = intended_rules(rule)
        if name in tools.RETIRED:
            level: Level | None = None if rule.is_guard and rule.content else "note"
            meant = meant if rule.is_guard and rule.content else []
            found = inert(project, rule, f"the {name} tool is gone", meant, sure=False, level=level)
            yield found._replace(fix=found.fix or (None if rule.is_guard else removal([rule])))
        elif not meant and re.fullmatch(r"(?:[A-Z][a-z]+)+", name):
            message = f"`{name}` is not a tool of Claude Code {tools.RELEASE}"
            yield Finding(rule, message, "check the spelling; if the tool is newer, all is well", "note")
        else:
            help = "name a built-in tool, or an MCP tool in full as `mcp__server__tool`"
            yield inert(project, rule, f"there is no tool named `{name}`", meant, sure=sure, help=help)
    if any(document.kind == "agent" and document.value for document in project.documents):
        yield from misnamed_tools(project)


def _is_comment(rule: Rule) -> bool:
    """JSON has no comments, so people put headings among their rules."""
    return rule.text.lstrip()[:1] in "#/-=_<[;" or bool(
        re.fullmatch(r"[A-Z][a-z]+( [A-Za-z&]+)+:?", rule.text)
    )


def _globs_tools(name: str) -> bool:
    return "*" in name and bool(re.fullmatch(r"[\w*-]+", name))


def intended_rules(rule: Rule) -> tuple[list[str], bool]:
    """What a rule with a wrong tool name probably means, and whether there is no doubt about it."""
    name, brackets = rule.tool, rule.text[len(rule.text.partition("(")[0]) :]
    folded = re.sub(r"[\s_-]", "", name).lower()
    by_folded = {tool.lower(): tool for tool in tools.NAMES}
    if folded in by_folded:
        return [by_folded[folded] + brackets], True
    if match := re.fullmatch(r"mcp[_:.-]+([^\W_]+)[_:.-]+(.+)", name):
        return [f"mcp__{match[1]}__{match[2]}"], False
    if folded == "mcp":
        return [f"mcp__{rule.content.replace(':', '__')}"] if rule.content else [], False
    if (match := re.fullmatch(r"(\w+)[: ] *(.+)", rule.text)) and match[1] in tools.NAMES:
        return [match[1] if match[2] == "*" else write_rule(match[1], match[2])], False
    if program := tools.FACTS["mistaken_commands"].get(folded):
        return [write_rule("Bash", f"{program} {rule.content or '*'}")], False
    mistaken = next((tool for tool, names in tools.FACTS["mistaken"].items() if folded in names), None)
    if tool := mistaken or tools.RETIRED.get(name) or (name[:1].isupper() and nearest(name, tools.NAMES)):
        return [_consulted_name(tool, rule) + brackets], False
    is_command = not brackets and re.match(r"[a-z][a-z0-9.-]*( |:\*$|$)", name)
    return [write_rule("Bash", name if "*" in name else f"{name} *")] if is_command else [], False


def _consulted_name(name: str, rule: Rule) -> str:
    return name if rule.is_whole_tool else str(tools.FACTS["path_rules_under"].get(name, name))


@check(
    "unchecked-path-rule",
    "error",
    security=7.5,
    bad=rules(deny=["Write(migrations/**)"]),
    good=rules(deny=["Edit(migrations/**)"]),
)
def unchecked_path_rule(project: Project) -> Iterator[Finding]:
    """A path rule under a tool name that file checks never consult.

    Claude Code reads paths only from `Edit(…)` rules, which govern Write and NotebookEdit too, and from
    `Read(…)` rules, which govern Grep and Glob. `Write(path)`, `MultiEdit(path)`, `NotebookEdit(path)`,
    `Grep(path)` and `Glob(path)` load and do nothing. The bare names, such as `Write`, do work.
    """
    for rule in project.rules:
        if (
            rule.tool in tools.FACTS["path_rules_under"]
            and not rule.is_whole_tool
            and not _tests_parameter(rule)
        ):
            right = tools.FACTS["path_rules_under"][rule.tool]
            cause = f"Claude Code takes paths only from `{right}(…)` rules"
            yield inert(project, rule, cause, [right + rule.text[len(rule.tool) :]])


def _tests_parameter(rule: Rule) -> bool:
    name = rule.parameter[0] if rule.is_guard and rule.parameter else ""
    return bool(re.fullmatch(r"[a-z_]{2,}|-\w", name)) and not name.endswith("path")


@check(
    "unknown-mcp-server",
    "warning",
    security=5.0,
    bad={
        **rules(deny=["mcp__githb__delete_repo"]),
        ".mcp.json": {"mcpServers": {"github": {"command": "x"}}},
    },
    good={**settings(permissions={"deny": ["mcp__github"]}), ".mcp.json": {"mcpServers": {"github": {}}}},
    yields_to=("malformed-rule",),
)
def unknown_mcp_server(project: Project) -> Iterator[Finding]:
    """An MCP rule whose server name is a near miss, or is not spelled as tool names spell it.

    Tool names are case-sensitive, and any character of a server's name other than letters, digits, `_` and
    `-` becomes `_`. A server that resembles none in `.mcp.json` is left alone: it may be set up elsewhere.
    """
    named = [(rule, rule.tool.split("__")[1]) for rule in project.rules if tools.is_mcp(rule.tool)]
    configured = _configured_servers(project) if named else set()
    for rule, server in named:
        if server in configured or "*" in server:
            continue
        if in_tool_names(server) != server:
            right, cause = in_tool_names(server), f"tool names spell the server `{server}` as"
        elif near := _near_server(server, configured):
            right, cause = near, f"`.mcp.json` has no server `{server}`, but it has"
        else:
            continue
        meant = [rule.text.replace(f"mcp__{server}", f"mcp__{right}", 1)]
        yield inert(
            project, rule, f"{cause} `{right}`", meant, sure=right == in_tool_names(server), level="warning"
        )


def _configured_servers(project: Project) -> set[str]:
    config = project.read_json(".mcp.json")
    servers = config.get("mcpServers") if isinstance(config, dict) else None
    return set(map(in_tool_names, servers)) if isinstance(servers, dict) else set()


def _near_server(server: str, configured: set[str]) -> str | None:
    near = nearest(server, configured) if configured else None
    # `db2` beside `db1`, or `github-work` beside `github`, is another server and not a slip.
    if near and (abs(len(near) - len(server)) > 2 or re.sub(r"\d", "", near) == re.sub(r"\d", "", server)):
        return None
    return near
