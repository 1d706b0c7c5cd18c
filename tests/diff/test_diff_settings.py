"""Edits to the mode, sandbox, hooks, `env` and skills."""

import json

import pytest
from diff_support import LOCAL, NO_CHANGE, SETTINGS, changes


def hook(event="PreToolUse", matcher="Bash", command="./guard.sh", **fields):
    handler = {"type": "command", "command": command, **fields}
    return {"hooks": {event: [{"matcher": matcher, "hooks": [handler]}]}}


def sandbox(**keys):
    return {"sandbox": {"enabled": True, **keys}}


def permissions(**keys):
    return {"permissions": keys}


def between(root, base, head):
    return changes(root, {SETTINGS: base}, {SETTINGS: head})


@pytest.mark.parametrize(
    ("base", "head", "named"),
    [
        ({}, permissions(defaultMode="acceptEdits"), "acceptEdits"),
        (
            permissions(defaultMode="plan", disableAutoMode="disable"),
            permissions(disableAutoMode="disable"),
            "plan",
        ),
        (permissions(defaultMode="dontAsk"), {}, "dontAsk"),
        (permissions(disableBypassPermissionsMode="disable"), {}, "disableBypassPermissionsMode"),
        ({}, permissions(additionalDirectories=["../shared"]), "../shared"),
        (sandbox(), {}, "sandbox.enabled"),
        (sandbox(), sandbox(excludedCommands=["docker *"]), "docker *"),
        (sandbox(allowUnsandboxedCommands=False), sandbox(), "allowUnsandboxedCommands"),
        (sandbox(), sandbox(network={"allowedDomains": ["*.a.com"]}), "*.a.com"),
        (sandbox(filesystem={"denyRead": ["~/.ssh"]}), sandbox(), "~/.ssh"),
        ({}, hook("Stop", ""), "added the Stop hook"),
        ({}, {"apiKeyHelper": "./key.sh"}, "apiKeyHelper"),
        ({}, {"statusLine": {"type": "command", "command": "./line.sh"}}, "statusLine"),
        ({}, {"env": {"ANTHROPIC_BASE_URL": "https://proxy.example.com"}}, "ANTHROPIC_BASE_URL"),
        ({}, {"enableAllProjectMcpServers": True}, "enableAllProjectMcpServers"),
        ({}, {"enabledPlugins": {"tools@market": True}}, "tools@market"),
    ],
)
def test_a_looser_setting_widens_and_its_reverse_narrows(root, base, head, named):
    forward, back = between(root, base, head), between(root, head, base)
    [change] = forward["widened"]
    assert named in change["edit"]
    assert (change["witness"], forward["narrowed"]) == (None, [])
    assert (len(back["narrowed"]), back["widened"]) == (1, [])


@pytest.mark.parametrize(
    ("base", "head", "edit"),
    [
        (hook(), {}, "removed the PreToolUse hook"),
        (hook(matcher="Bash|Edit"), hook(), "narrowed the matcher of the PreToolUse hook"),
        (hook(), hook(matcher="bash"), "removed the PreToolUse hook"),
        (hook(), hook(command="true"), "changed the PreToolUse hook"),
        (hook(), hook(**{"if": "Bash(git *)"}), "changed the PreToolUse hook"),
        (hook(), hook(**{"async": True}), "changed the PreToolUse hook"),
        (hook(), {**hook(), "disableAllHooks": True}, "set `disableAllHooks`"),
        (hook(), {**hook(), "model": 3}, "Claude Code now drops this file"),
    ],
)
def test_a_weakened_guard_hook_widens(root, base, head, edit):
    [change] = between(root, base, head)["widened"]
    assert change["edit"].startswith(edit)


@pytest.mark.parametrize(
    ("base", "head"),
    [
        ({}, {"model": "opus", "env": {"NODE_ENV": "test"}}),
        ({}, permissions(defaultMode="default")),
        ({}, permissions(defaultMode="bypassPermissions")),  # a project cannot choose it
        (permissions(additionalDirectories=["/a"]), permissions(additionalDirectories=["/a/b", "/a/"])),
        ({}, {"sandbox": {"excludedCommands": ["docker *"]}}),
        (sandbox(excludedCommands=["git *"]), sandbox(excludedCommands=["git push", "git:*"])),
        (hook(matcher="Edit|Write"), hook(matcher="Write|Edit")),
        (hook(matcher="*"), hook(matcher="", statusMessage="Checking")),
    ],
)
def test_harmless_settings_change_nothing(root, base, head):
    assert between(root, base, head) == between(root, head, base) == NO_CHANGE


def test_an_allow_counts_beside_a_broader_one_that_auto_mode_sets_aside(root):
    base, head = (
        {SETTINGS: permissions(allow=allow, defaultMode="auto")}
        for allow in (["Bash"], ["Bash", "Bash(a * b)"])
    )
    [change] = changes(root, base, head, "--scope", "user")["widened"]
    assert change["witness"]["tool_input"] == {"command": "a example b"}


def test_leaving_auto_mode_revives_the_allows_that_it_set_aside(root):
    base, head = ({SETTINGS: permissions(allow=["Bash"], defaultMode=mode)} for mode in ("auto", "default"))
    [change] = changes(root, base, head, "--scope", "user")["widened"]
    assert change["effect"].startswith("`Bash`")


def test_a_hook_can_move_between_files(root):
    assert changes(root, {SETTINGS: hook()}, {SETTINGS: {}, LOCAL: hook()}) == NO_CHANGE


def test_bypass_counts_in_user_settings(root):
    head = {SETTINGS: permissions(defaultMode="bypassPermissions")}
    [change] = changes(root, {SETTINGS: {}}, head, "--scope", "user")["widened"]
    assert change["risk"] == "critical"


def test_a_folder_that_holds_keys_ranks_higher(root):
    found = between(root, {}, permissions(additionalDirectories=["/srv/docs", "~/.ssh"]))["widened"]
    assert [(change["risk"], "SSH keys" in change["effect"]) for change in found] == [
        ("high", True),
        ("medium", False),
    ]


def test_the_value_of_a_variable_is_never_shown(root):
    found = between(root, {}, {"env": {"HTTPS_PROXY": "http://internal.example.com"}})
    assert found["widened"]
    assert "internal" not in json.dumps(found)


def skill(tools, text="Deploy."):
    return {".claude/skills/deploy/SKILL.md": f"---\nname: deploy\nallowed-tools: {tools}\n---\n{text}\n"}


def test_a_skills_allowed_tools_widen(root):
    [change] = changes(root, skill("Bash(make)"), skill("Bash(make), Bash(python3 *)"))["widened"]
    assert (change["risk"], change["line"]) == ("critical", 3)
    assert change["edit"] == "added `Bash(python3 *)` in the skill `deploy`"


def test_a_skill_grants_nothing_by_its_text_or_against_a_deny(root):
    denied = {SETTINGS: permissions(deny=["Bash(aws *)"])}
    assert changes(root, skill("Bash(make)"), skill("Bash(make)", "Ship it.")) == NO_CHANGE
    assert changes(root, denied, {**denied, **skill("Bash(aws s3 *)")}) == NO_CHANGE


def test_an_ask_that_held_back_only_a_skill_widens_by_going(root):
    granting = skill("Bash(make *)")
    base = {**granting, SETTINGS: permissions(ask=["Bash(make deploy)"])}
    [change] = changes(root, base, {**granting, SETTINGS: {}})["widened"]
    assert change["witness"]["tool_input"] == {"command": "make deploy"}


def agent(*lines):
    return {SETTINGS: {}, ".claude/agents/a.md": "\n".join(["---", "name: a", *lines, "---", ""])}


@pytest.mark.parametrize(
    ("base", "head", "named"),
    [
        (agent(), agent("permissionMode: acceptEdits"), "acceptEdits"),
        ({SETTINGS: {}}, agent("permissionMode: acceptEdits"), "acceptEdits"),
        (agent("tools: Read"), agent("tools: Read, Bash"), "more tools"),
        (agent("tools: Read"), agent(), "more tools"),
        (agent("disallowedTools: Write"), agent(), "more tools"),
        ({SETTINGS: {}}, {SETTINGS: permissions(defaultMode="plan")}, "plan"),
    ],
)
def test_a_context_that_may_do_more_widens(root, base, head, named):
    [change] = changes(root, base, head)["widened"]
    assert named in change["edit"]


def test_a_grant_that_is_renamed_or_moves_to_a_narrower_context_does_not_widen(root):
    granting = skill("Bash(make *)")
    renamed = {name.replace("deploy", "ship"): text for name, text in granting.items()}
    assert changes(root, granting, renamed) == NO_CHANGE
    assert changes(root, {SETTINGS: {}}, agent("tools: Read, Bash")) == NO_CHANGE
    found = changes(root, {SETTINGS: permissions(allow=["Bash(make *)"])}, {**granting, SETTINGS: {}})
    assert (found["widened"], len(found["narrowed"])) == ([], 1)


def test_turning_off_a_plugin_that_the_project_never_had_is_no_change(root):
    assert between(root, {}, {"enabledPlugins": {"tools@market": False}}) == NO_CHANGE
