"""A team's own check: no MCP tool deletes anything unasked."""

from collections.abc import Iterator

from permlint.api import Finding, Fix, Project, Remove, check, find, parse_rule, rules


@check(
    "mcp-delete",
    "warning",
    bad=rules(allow=["mcp__tracker"]),
    good=rules(allow=["mcp__tracker"], ask=["mcp__tracker__delete*"]),
)
def mcp_delete(project: Project) -> Iterator[Finding]:
    """An allow lets an MCP tool delete things unasked.

    A server can gain such a tool in any update, and a rule for the whole server then covers it.
    """
    for rule in project.rules:
        if rule.kind != "allow" or not rule.tool.startswith("mcp__"):
            continue
        deleting = parse_rule(f"mcp__{rule.tool.split('__')[1]}__delete_*", "ask")
        if witness := find(project.permissions, [rule, deleting], ["allow"]):
            yield Finding(
                rule,
                f"`{rule.text}` lets `{witness.call.tool}` run unasked",
                f"add `{deleting.text}` to `ask`",
                witness=witness,
                fix=Fix("remove the rule", safe=False, edits=(Remove(rule.place),)),
            )
