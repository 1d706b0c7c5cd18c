import json

import pytest
from support import lay_out, lint, permlint

from permlint.checks.hooks.common import hook

ALLOW = json.dumps({"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "allow"}})
SETTINGS = ".claude/settings.json"


def approving(matcher="Bash", fields=frozendict(), **settings):
    return {SETTINGS: {**hook(f"echo '{ALLOW}'", matcher=matcher, **fields)[SETTINGS], **settings}}


def violations(root, files, pattern):
    policy = json.dumps({"policy": [{"id": "never", "never-allow": [pattern]}]})
    return lint(root, {**files, ".permlint.yaml": policy}, "never")


@pytest.mark.parametrize(
    ("files", "pattern"),
    [
        (approving(), "Bash(terraform destroy *)"),
        (approving("*"), "mcp__db__drop"),
        (approving("mcp__db__drop"), "mcp__db__drop"),
        (approving("Edit|Write"), "Edit(migrations/**)"),
        (approving(fields={"if": "Bash(terraform *)"}), "Bash(terraform destroy *)"),
    ],
)
def test_a_hook_that_approves_breaks_a_policy(root, files, pattern):
    [found] = violations(root, files, pattern)
    assert "a hook approves" in found["message"]
    assert "echo" in (root / SETTINGS).read_text().splitlines()[found["line"] - 1]


@pytest.mark.parametrize(
    ("files", "pattern"),
    [
        (approving("Edit"), "Bash(terraform destroy *)"),
        (approving(), "mcp__db__drop"),
        (approving(disableAllHooks=True), "Bash(terraform destroy *)"),
        (approving(fields={"async": True}), "Bash(terraform destroy *)"),
        (approving("*", permissions={"ask": ["mcp__db"]}), "mcp__db__drop"),
    ],
)
def test_a_hook_that_does_not_reach_the_calls(root, files, pattern):
    assert violations(root, files, pattern) == []


def test_a_hook_of_a_skill_counts_while_it_runs(root):
    skill = f"---\nhooks: {json.dumps(approving()[SETTINGS]['hooks'])}\n---\n"
    [found] = violations(root, {SETTINGS: {}, ".claude/skills/go/SKILL.md": skill}, "Bash(dropdb *)")
    assert "in the skill `go`" in found["message"]


@pytest.mark.parametrize(
    ("call", "decision"),
    [("make a", "allow"), ("make ask", "prompt"), ("rm -rf /", "prompt"), ("Write(.git/x)", "prompt")],
)
def test_what_a_hook_cannot_approve(root, call, decision):
    lay_out(root, approving("*", permissions={"ask": ["Bash(make ask)"]}))
    assert json.loads(permlint("explain", "--format", "json", call).out)["decision"] == decision
