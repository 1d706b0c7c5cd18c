"""Managed settings at their worst case. Claude Code's own answers are in tests/observed/managed.jsonl."""

import json
import re

import pytest
from support import lay_out, permlint

from permlint.explain.calls import typed_call
from permlint.model.decide import decide
from permlint.sources.discover import background_files, project_at

NEVER = 'never-allow: ["Bash(helm uninstall *)"]'
LOCKS = {
    "allowManagedPermissionRulesOnly": True,
    "allowManagedHooksOnly": True,
    "disableAutoMode": "disable",
    "sandbox": {"autoAllowBashIfSandboxed": False},
    "permissions": {"disableBypassPermissionsMode": "disable"},
}


def without(key, **lists):
    settings = {name: value for name, value in LOCKS.items() if name != key}
    return {**settings, "permissions": {**settings.get("permissions", {}), **lists}}


def judged(root, demand, settings):
    lay_out(root, {"org/managed-settings.json": settings, "policy.yaml": f"policy:\n- id: p\n  {demand}\n"})
    run = permlint("org", "--policy", "policy.yaml", "--select", "p", "--format", "json")
    assert run.status < 2, run.err
    return json.loads(run.out)["findings"]


def replayed(root, finding):
    """The decision on the finding's call, in a project that has the finding's file."""
    call, file = re.search(r"yet `(.+?)` .* holds `(.+)`", finding["message"]).groups()
    lay_out(root, {"app/.claude/settings.json": file})
    project = project_at(root / "app", background_files(managed=str(root / "org")))
    return decide(project.permissions, typed_call(call)).verdict


def test_every_lock_together_keeps_a_policy(root):
    assert judged(root, NEVER, LOCKS) == []


@pytest.mark.parametrize("lock", ["allowManagedPermissionRulesOnly", "allowManagedHooksOnly", "sandbox"])
def test_a_missing_lock_is_shown_with_a_project_file_that_breaks_the_policy(root, lock):
    (found,) = judged(root, NEVER, without(lock))
    assert lock in found["help"]
    assert replayed(root, found) == "allow"


@pytest.mark.parametrize(
    ("lock", "mode"), [("permissions", "bypassPermissions"), ("disableAutoMode", "auto")]
)
def test_a_user_can_choose_a_mode_whatever_the_default_is(root, lock, mode):
    (found,) = judged(root, NEVER, without(lock, defaultMode="default"))
    assert f"a user chooses {mode} mode" in found["message"]


def test_an_exact_ask_defeats_a_deny_with_a_wildcard(root):
    demand = 'must-deny: ["Bash(frobnicate *)"]'
    settings = without("allowManagedPermissionRulesOnly", deny=["Bash(frobnicate *)"])
    (found,) = (one for one in judged(root, demand, settings) if '"ask"' in one["message"])
    assert replayed(root, found) == "prompt"
    assert judged(root, demand, without("", deny=["Bash(frobnicate *)"])) == []


def test_an_allow_for_a_whole_line_defeats_an_ask(root):
    settings = without("allowManagedPermissionRulesOnly", ask=["Bash(*helm*)", "PowerShell"])
    (found,) = judged(root, NEVER, settings)
    assert "&&" in found["message"]
    assert replayed(root, found) == "allow"


def test_a_deny_that_covers_everything_needs_no_lock(root):
    assert (
        judged(
            root, 'must-deny: ["mcp__prod", WebSearch]', {"permissions": {"deny": ["mcp__*", "WebSearch"]}}
        )
        == []
    )


@pytest.mark.parametrize("item", ["Read(~/.ssh/**)", "Edit(infra/**)"])
def test_what_no_lock_shuts_needs_a_rule(root, item):
    (found,) = judged(root, f'never-allow: ["{item}"]', LOCKS)
    assert f"`{item}`" in found["help"] and "`deny`" in found["help"]


def test_the_fixes_make_it_hold(root):
    assert len(judged(root, NEVER, {})) == 5
    assert permlint("org", "--policy", "policy.yaml", "--fix", "--unsafe-fixes").status == 0
    assert json.loads((root / "org/managed-settings.json").read_text()) == LOCKS


def test_a_project_is_judged_as_it_is(root):
    lay_out(root, {"m.json": {}, ".claude/settings.json": {}, ".permlint.yaml": f"policy: [{{{NEVER}}}]"})
    assert permlint("--managed-settings", "m.json").status == 0


SERVERS = {"allowManagedMcpServersOnly": True, "allowedMcpServers": [{"serverUrl": "https://a.example/mcp"}]}
MARKETS = {"strictKnownMarketplaces": [{"source": "github", "repo": "acme/plugins"}]}


@pytest.mark.parametrize(
    ("only", "settings", "holds"),
    [
        ('mcp-servers: ["https://a.example/*"]', SERVERS, True),
        ('mcp-servers: ["https://b.example/*"]', SERVERS, False),
        ('mcp-servers: ["https://a.example/*"]', {**SERVERS, "allowManagedMcpServersOnly": False}, False),
        (
            'mcp-servers: ["https://a.example/*"]',
            {**SERVERS, "allowedMcpServers": [{"serverName": "a"}]},
            False,
        ),
        ('marketplaces: ["github:acme/*"]', MARKETS, True),
        ('marketplaces: ["github:acme/*"]', {}, False),
        ('plugins: ["*@company"]', MARKETS, True),
        ('plugins: ["one@company"]', MARKETS, False),
        ("hooks: []", {"allowManagedHooksOnly": True}, True),
        ("hooks: []", {}, False),
    ],
)
def test_an_allow_list_needs_its_lock(root, only, settings, holds):
    assert (judged(root, f"only: {{{only}}}", settings) == []) == holds
