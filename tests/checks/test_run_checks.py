"""Findings in workflows and scripts."""

import json

import pytest
from run_support import OPEN, WORKFLOW, script, workflow
from support import lint

HEAD = "- {uses: actions/checkout@v6, with: {ref: '${{ github.event.pull_request.head.sha }}'}}"
CODE = '--allowedTools "Bash(python3:*)"'


def loud(root, files):
    return [(found["check"], found["severity"]) for found in lint(root, files) if found["severity"] != "note"]


@pytest.mark.parametrize(
    ("files", "check", "level"),
    [
        (workflow("--allowedTools Bash"), "unrestricted-bash", "error"),
        (workflow(uses="claude-code-action@beta", allowed_tools="Edit\nBash"), "unrestricted-bash", "error"),
        (workflow(settings='{"permissions": {"allow": ["Bash"]}}'), "unrestricted-bash", "error"),
        (script('claude -p x --allowedTools "Bash(node *)"'), "arbitrary-execution", "warning"),
        (script('claude --allowedTools "Bash(ls)" --disallowedTools Bash'), "dead-allow", "error"),
        (script("claude --permission-mode bypassPermissions"), "risky-mode", "warning"),
        (
            script("""claude --settings '{"permissions":{"defaultMode":"bypassPermissions"}}'"""),
            "risky-mode",
            "warning",
        ),
        (workflow("--disallowedTools Bash(git push:*),Bash(gh pr merge:*)"), "split-rule", "error"),
        (workflow("--allowedTools Bash(npm run test),Read"), "split-rule", "warning"),
        (workflow("--max-turns 3 # few\n--disallowedTools Bash"), "split-rule", "error"),
        (workflow('--disallowedTools "Bash(git push $REMOTE *)"'), "split-rule", "error"),
        (workflow('--disallowedTools "WebFetch\nWebSearch"'), "split-rule", "error"),
        (script('claude --disallowedTools "WebFetch\nWebSearch"'), "split-rule", "error"),
        (workflow(allowed_tools="Bash"), "ignored-input", "warning"),
        (workflow(disallowed_tools="Bash"), "ignored-input", "error"),
        (
            workflow(uses=f"claude-code-action@{'a1' * 20} # v1.0.9", mcp_config="{}"),
            "ignored-input",
            "warning",
        ),
        (workflow("--disallowedTools Bash", uses="claude-code-action@beta"), "ignored-input", "error"),
        (workflow(allowed_non_write_users="*"), "ignored-input", "warning"),
        (
            workflow(settings='{"permissions": {"defaultMode": "bypassPermissions"}}'),
            "ignored-input",
            "warning",
        ),
        (workflow(settings='{"permissions": {"deny": ["Bash"],}}'), "ignored-input", "error"),
        (workflow(settings='{"model": 3, "permissions": {"deny": ["Bash"]}}'), "invalid-setting", "error"),
        (workflow(settings='{"deny": ["Bash"]}'), "misplaced-key", "error"),
    ],
)
def test_one_cause_gives_one_finding(root, files, check, level):
    assert loud(root, files) == [(check, level)]


@pytest.mark.parametrize(
    "files",
    [
        workflow(prompt=None),
        workflow('# Read only\n--allowedTools "Bash(gh pr view:*)" --model x # the usual'),
        workflow(plugins="review@tools", plugin_marketplaces="https://github.com/acme/tools.git"),
        workflow(uses=f"claude-code-action@{'a1' * 20}", prompt=None, allowed_tools="Bash(ls)"),
        script("""claude --dangerously-skip-permissions --settings '{"sandbox": {"enabled": true}}'"""),
        script("claude --allow-dangerously-skip-permissions"),
    ],
)
def test_a_sound_run_is_left_alone(root, files):
    assert loud(root, files) == []


def test_hooks_and_servers_in_a_step_are_checked(root):
    hooks = {"PreToolUse": [{"matcher": "Bash(rm *)", "hooks": [{"type": "command", "command": "exit 2"}]}]}
    servers = json.dumps({"mcpServers": {"docs": {"url": "https://docs.example.com"}}})
    files = workflow(f"--mcp-config '{servers}'", settings=json.dumps({"hooks": hooks}))
    assert {check for check, _ in loud(root, files)} == {"rule-syntax-matcher", "invalid-mcp-server"}


@pytest.mark.parametrize(
    "files",
    [
        {
            **script('claude --allowedTools "Bash(git push *)"'),
            ".claude/settings.json": {"permissions": {"deny": ["Bash(git push --force *)"]}},
        },
        script('claude --allowedTools "Bash(git push *)" --disallowedTools "Bash(git push --force *)"'),
    ],
)
def test_a_way_round_a_guard_is_found_in_a_run(root, files):
    assert len(lint(root, files, "guard-bypass")) == 1


def test_a_policy_holds_in_every_run(root):
    files = {
        ".permlint.yaml": "policy: [{id: keep, never-allow: ['Bash(dropdb *)']}]",
        ".claude/settings.json": {"permissions": {"deny": ["Bash(dropdb *)"]}},
    }
    line = "claude --allowedTools 'Bash(dropdb *)'"
    assert not lint(root, files | script(line), "keep")
    (found,) = lint(root, files | script(f"{line} --setting-sources user"), "keep")
    assert "fix.sh" in found["message"]


@pytest.mark.parametrize(
    "files",
    [
        workflow(CODE, **OPEN),
        workflow('--allowedTools "Bash(gh api:*)"', **OPEN),
        workflow("--dangerously-skip-permissions", on="[push, issue_comment]", **OPEN),
        workflow('--allowedTools "Bash(npm test)"', prompt=None, **OPEN),
        workflow(CODE, job="if: github.actor != 'claude[bot]'", **OPEN),
        workflow(CODE, allowed_bots="*"),
        workflow(CODE, github_token="x", allowed_non_write_users="${{ github.event.issue.user.login }}"),
        workflow(prompt="/label 1", **OPEN)
        | {".claude/commands/label.md": "---\nallowed-tools: Bash(gh:*)\n---\n"},
        workflow(CODE, uses="claude-code-base-action@main"),
        workflow('--allowedTools "Bash(npm test)"', on="pull_request_target", before=HEAD),
        {WORKFLOW: f"on: issues\njobs:\n  a:\n    steps:\n      - run: claude -p x {CODE}\n"},
        workflow(**OPEN) | {".claude/settings.json": {"permissions": {"allow": ["Bash(curl *)"]}}},
    ],
)
def test_a_stranger_must_not_reach_a_shell(root, files):
    assert len(lint(root, files, "untrusted-trigger")) == 1


@pytest.mark.parametrize(
    "files",
    [
        workflow(CODE),
        workflow('--allowedTools "Read,Bash(gh issue:*),Bash(gh label list),Bash(gh search:*)"', **OPEN),
        workflow(f"{CODE} --tools Read", **OPEN),
        workflow(CODE, on="pull_request", allowed_bots="*"),
        workflow(CODE, on="{issues: {types: [labeled]}}", **OPEN),
        workflow(CODE, job="if: github.event.issue.author_association == 'MEMBER'", **OPEN),
        workflow(CODE, github_token="x", allowed_non_write_users="ana"),
        workflow(CODE, on="pull_request", before=HEAD),
        workflow(CODE, on="pull_request_target", before=HEAD.replace("{ref", "{path: head, ref")),
    ],
)
def test_a_closed_or_harmless_run_is_left_alone(root, files):
    assert lint(root, files, "untrusted-trigger") == []
