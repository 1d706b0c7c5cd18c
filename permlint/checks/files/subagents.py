"""A subagent's lists of tools, which look like rules and are not."""

from collections.abc import Iterator

from permlint.checks.api import Example, Finding, check
from permlint.checks.files.exposure import strings_at
from permlint.model import tools
from permlint.phrases import nearest
from permlint.sources.project import Project


def _agent(line: str) -> Example:
    return {".claude/agents/critic.md": f"---\nname: critic\ndescription: Reviews a change.\n{line}\n---\n"}


@check(
    "agent-tool-specifier",
    "warning",
    security=6.0,
    bad=_agent("tools: Read, Bash(git diff *)"),
    good=_agent("tools: Read, Grep"),
)
def agent_tool_specifier(project: Project) -> Iterator[Finding]:
    """A pattern after a tool's name in a subagent's `tools` or `disallowedTools`.

    These lists take whole tools. `Bash(git diff *)` in `tools` gives the subagent all of Bash, under the
    project's rules, and in `disallowedTools` it takes all of Bash away. `Agent(a, b)` is not reported.
    """
    for document in (document for document in project.documents if document.kind == "agent"):
        for key, effect in (("tools", "gives the subagent"), ("disallowedTools", "takes away")):
            entries = strings_at(document, key)
            done = {"Agent", "Task"} if key == "tools" else set()
            for place, text in entries:
                tool, _, pattern = text.partition("(")
                if pattern not in ("", "*)") and tools.syntax_of(tool) and tool not in done:
                    done.add(tool)
                    help = f"write `{tool}`, and limit it with a PreToolUse hook in this file"
                    if key == "disallowedTools":
                        help = "move it to `permissions.deny`, or refuse the call in a hook in this file"
                    yield Finding(place, f"`{text}` {effect} all of {tool}: the pattern is ignored", help)


def misnamed_tools(project: Project) -> Iterator[Finding]:
    """A name in `tools` that resembles no tool's is left alone: it takes nothing away."""
    for document in (document for document in project.documents if document.kind == "agent"):
        for key in ("tools", "disallowedTools"):
            for place, text in strings_at(document, key):
                name = text.partition("(")[0]
                if (
                    name in tools.NAMES
                    or name in tools.ALIASES
                    or name in tools.RETIRED
                    or tools.is_mcp(name)
                ):
                    continue
                right = next((tool for tool in tools.NAMES if tool.lower() == name.lower()), None)
                if key == "disallowedTools" and (right := right or nearest(name, tools.NAMES)):
                    yield Finding(
                        place, f"`{name}` takes nothing away: there is no such tool", f"write `{right}`"
                    )
                elif right:
                    message = f"`{name}` gives the subagent nothing: names are case-sensitive"
                    yield Finding(place, message, f"write `{right}`", "warning")
