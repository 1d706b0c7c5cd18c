"""What `never-allow`, `must-deny`, `must-allow` and `settings` prove, and what they blame."""

import json
import os

import pytest
from support import lay_out, lint, permlint

from permlint.knowledge.base import builtin_knowledge
from permlint.model.call import bash
from permlint.model.decide import decide
from permlint.sources.discover import project_at

SETTINGS = ".claude/settings.json"
FORCE_PUSH = {"operation": "force-push"}


def config(**entry):
    return {".permlint.yaml": json.dumps({"policy": [{"id": "ours", **entry}]})}


def violations(root, demand, wanted, **permissions):
    return lint(root, {**config(**{demand: [wanted]}), SETTINGS: {"permissions": permissions}}, "ours")


def subject(finding):
    return next(iter(finding["witness"]["tool_input"].values()), finding["witness"]["tool_name"])


@pytest.mark.parametrize(
    ("wanted", "permissions", "rule", "call"),
    [
        ("Bash(helm uninstall *)", {"allow": ["Bash(helm:*)"]}, "Bash(helm:*)", "helm uninstall web"),
        ("Bash(helm uninstall *)", {"allow": ["Bash(helm * web)"]}, "Bash(helm * web)", "helm uninstall web"),
        (
            "Bash(helm uninstall *)",
            {"allow": ["Bash(helm *)"], "ask": ["Bash(helm uninstall)"]},
            "Bash(helm *)",
            "helm uninstall web",
        ),
        ("Bash(helm uninstall *)", {"allow": ["Bash(env *)"]}, "Bash(env *)", "helm uninstall web"),
        ("Bash(helm uninstall *)", {"allow": ["Bash(/bin/*)"]}, "Bash(/bin/*)", "/bin/helm uninstall web"),
        ("Bash(kubectl * drain *)", {"allow": ["Bash(env *)"]}, "Bash(env *)", "env kubectl drain"),
        ("Bash(git log *)", {}, None, "git log"),
        ("Edit(/infra/**)", {"allow": ["Edit(**/*.tf)"]}, "Edit(**/*.tf)", ".tf"),
        ("Edit(/infra/**)", {"allow": ["Write"]}, "Write", "/infra/example"),
        ("Edit(/infra/**)", {"defaultMode": "acceptEdits"}, None, "/infra/example"),
        ("WebFetch(domain:*.corp.test)", {"allow": ["WebFetch"]}, "WebFetch", ".corp.test/"),
        ("mcp__db__drop", {"allow": ["mcp__db"]}, "mcp__db", "mcp__db__drop"),
    ],
)
def test_never_allow_shows_a_call_and_the_rule(root, wanted, permissions, rule, call):
    (found,) = violations(root, "never-allow", wanted, **permissions)
    assert (found["severity"], found["rule"], found["witness"]["decision"]) == ("error", rule, "allow")
    assert subject(found).endswith(call)
    assert found["related"][0]["path"] == ".permlint.yaml"


@pytest.mark.parametrize(
    ("demand", "wanted", "permissions"),
    [
        (
            "never-allow",
            "Bash(helm uninstall *)",
            {"allow": ["Bash(helm:*)"], "ask": ["Bash(helm *un*)", "Bash(helm *del*)"]},
        ),
        ("never-allow", "Bash(helm uninstall *)", {"allow": ["Bash(helm list *)"]}),
        ("never-allow", "Bash(helm uninstall *)", {"allow": ["Bash(ls*)", "Bash(./scripts/*)"]}),
        ("never-allow", "Edit(/infra/**)", {"allow": ["Edit(/src/**)"]}),
        ("must-deny", "Read(.env)", {"deny": ["Read(.env*)"]}),
        ("must-deny", "Bash(curl *)", {"deny": ["Bash(curl:*)"]}),
        ("must-deny", "Bash(curl *)", {"defaultMode": "dontAsk"}),
        ("must-deny", "Edit(/infra/**)", {"deny": ["Edit(/infra)"]}),
        ("must-allow", "Bash(npm test)", {"allow": ["Bash(npm *)"], "ask": ["Bash(npm publish *)"]}),
        ("must-allow", "Bash(git status)", {}),
        ("must-allow", "Edit(/src/**)", {"allow": ["Edit(/src/**)"]}),
        ("must-allow", "Edit(./src/main.py)", {"allow": ["Edit(./**)"], "deny": ["Read(.env)"]}),
        ("must-allow", "Read(/README.md)", {"deny": ["Read(.env)"]}),
    ],
)
def test_whatever_means_enough_complies(root, demand, wanted, permissions):
    assert violations(root, demand, wanted, **permissions) == []


@pytest.mark.parametrize(
    ("demand", "wanted", "permissions", "rule", "decision"),
    [
        ("must-deny", "Read(.env)", {"deny": ["Read(/.env)"]}, None, "allow"),
        ("must-deny", "Read(.env.*)", {"deny": ["Read(.env.*)", "Read(!.env.test)"]}, None, "allow"),
        ("must-deny", "Bash(curl *)", {"ask": ["Bash(curl *)"]}, "Bash(curl *)", "prompt"),
        ("must-deny", "Bash(nc *)", {"deny": ["Bash(nc *)"], "ask": ["Bash(nc x)"]}, "Bash(nc x)", "prompt"),
        ("must-deny", "Edit(/infra/**)", {"deny": ["Write(/infra/**)"]}, None, "prompt"),
        ("must-allow", "Bash(npm test *)", {"allow": ["Bash(npm test)"]}, None, "prompt"),
        ("must-allow", "Bash(make)", {"allow": ["Bash(make)"], "deny": ["Bash(ma*)"]}, "Bash(ma*)", "deny"),
        ("must-allow", "Edit(/src/**)", {"allow": ["Edit"], "deny": ["Edit(*.pem)"]}, "Edit(*.pem)", "deny"),
    ],
)
def test_whatever_falls_short_does_not(root, demand, wanted, permissions, rule, decision):
    found = violations(root, demand, wanted, **permissions)
    assert [(each["rule"], each["witness"]["decision"]) for each in found if each["rule"] == rule] == [
        (rule, decision)
    ]


PUSH_GUARDS = ["Bash(git push --f*)", "Bash(git push * --f*)", "Bash(git push * +*)", "Bash(git push *--m*)"]


@pytest.mark.parametrize(
    ("permissions", "call"),
    [
        ({"allow": ["Bash(git push *)"], "deny": ["Bash(git push --force*)"]}, "git push -f origin main"),
        ({"allow": ["Bash(git *)"], "ask": ["Bash(git push *)"]}, "git -C . push --force origin main"),
        ({"allow": ["Bash(git push upstream *)"], "ask": PUSH_GUARDS}, "git push upstream main -f"),
        ({"allow": ["Bash(git push origin fix/*)"]}, "git push origin fix/example --force"),
        ({"allow": ["Bash(/usr/bin/git *)"]}, "/usr/bin/git push --force origin main"),
        ({"allow": ["Bash(timeout *)"]}, "timeout 60 git push --force origin main"),
        ({"allow": ["Bash(env *)"], "ask": ["Bash(env *--*)"]}, "env git push -f origin main"),
        ({"allow": ["Bash(git -C app *)"]}, "git -C app push --force origin main"),
        ({"allow": ["Bash(git push -f heroku dev)"]}, "git push -f heroku dev"),
    ],
)
def test_an_operation_covers_every_spelling(root, permissions, call):
    assert [subject(each) for each in violations(root, "never-allow", FORCE_PUSH, **permissions)] == [call]


@pytest.mark.parametrize(
    ("operation", "allow"),
    [
        ("force-push", "Bash(git push origin main)"),
        ("force-push", "Bash(git commit *)"),
        ("discard-changes", "Bash(git restore --staged .)"),
        ("inline-code", "Bash(node --test *)"),
        ("inline-code", "Bash(node --version:*)"),
        ("inline-code", "Bash(python -m pytest *)"),
        ("inline-code", "Bash(bash deploy.sh *)"),
    ],
)
def test_a_lookalike_is_not_the_operation(root, operation, allow):
    assert violations(root, "never-allow", {"operation": operation}, allow=[allow]) == []


def test_a_dropped_file_protects_nothing(root):
    files = {**config(**{"must-deny": ["Read(.env)"]}), SETTINGS: {"permissions": {"deny": ["Read(.env)"]}}}
    assert lint(root, files, "ours") == []
    files[SETTINGS]["model"] = 3
    (found,) = lint(root, files, "ours")
    assert "drops this whole file" in found["message"]


def test_absent_settings_protect_nothing(root):
    (found,) = lint(root, config(**{"must-deny": ["Read(.env)"]}), "ours")
    assert found["path"] == ".permlint.yaml"
    assert "there is no `.claude/settings.json`" in found["message"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (".claude/settings.local.json", {"permissions": {"allow": ["Bash(helm *)"]}}),
        (".claude/skills/ship/SKILL.md", "---\nallowed-tools: Bash(helm *)\n---\n"),
    ],
)
def test_every_file_that_grants_counts(root, name, content):
    files = {**config(**{"never-allow": ["Bash(helm uninstall *)"]}), SETTINGS: {}, name: content}
    assert [found["path"] for found in lint(root, files, "ours")] == [name]


@pytest.mark.parametrize("mode", ["bypassPermissions", "auto"])
def test_a_mode_that_skips_the_prompt_is_blamed(root, mode):
    user = {"~/.claude/settings.json": {"permissions": {"defaultMode": mode}}}
    lay_out(root, {**config(**{"never-allow": ["Bash(helm uninstall *)"]}), SETTINGS: {}, **user})
    run = permlint("--format", "concise", "--select", "ours", "--user-settings", root.parent / ".claude")
    assert run.status == 1
    assert run.out.startswith("~/.claude/settings.json:3:20: error[ours]")


def test_undecided_does_not_pass(root):
    wanted, rule = ("Bash(x " + "*".join(letters * 12) + ")" for letters in ("ab", "ba"))
    found = violations(root, "never-allow", wanted.replace(")", "*)"), allow=[rule.replace("x ", "x *")])
    assert any("undecided" in each["message"] and each["severity"] == "error" for each in found)


def test_rules_shows_a_message_as_it_was_written(root):
    message = r"See ops_docs, *now*: `a\*b`."
    lay_out(root, config(message=message, **{"must-deny": ["WebSearch"]}))
    assert message in permlint("rules", "ours").out
    assert message in permlint("rules").out


def test_an_entry_has_its_own_level_and_message(root):
    entry = config(level="warning", message="Ask the\nplatform team.", **{"must-deny": ["WebSearch"]})
    (found,) = lint(root, {**entry, SETTINGS: {}}, "ours")
    assert found["severity"] == "warning"
    assert found["message"].endswith(". Ask the platform team.")
    assert "Ask the platform team." in permlint("rules", "ours").out
    assert permlint("--ignore", "policy-violation").status == 0


SANDBOXED = {
    "required": ["sandbox"],
    "properties": {"sandbox": {"required": ["enabled"], "properties": {"enabled": {"const": True}}}},
}


@pytest.mark.parametrize("before", [{}, {"sandbox": {}}, {"sandbox": {"enabled": False}}])
def test_a_demanded_value_is_an_unsafe_fix(root, before):
    (found,) = lint(root, {**config(settings=SANDBOXED), SETTINGS: before}, "ours")
    assert found["fix"]["safe"] is False
    assert permlint("--fix", "--unsafe-fixes").status == 0
    assert json.loads((root / SETTINGS).read_text()) == {"sandbox": {"enabled": True}}


def test_the_schema_sees_the_merged_settings(root):
    local = {".claude/settings.local.json": {"sandbox": {"enabled": False}}}
    files = {**config(settings=SANDBOXED), SETTINGS: {"sandbox": {"enabled": True}}, **local}
    assert [found["path"] for found in lint(root, files, "ours")] == list(local)


def test_a_schema_violation_does_not_quote_the_value(root):
    schema = {"properties": {"env": {"additionalProperties": {"pattern": "^\\$"}}}}
    (found,) = lint(root, {**config(settings=schema), SETTINGS: {"env": {"PIN": "4711"}}}, "ours")
    assert "`env.PIN`" in found["message"]
    assert "4711" not in json.dumps(found)


def test_a_schema_that_does_not_end_is_undecided(root):
    (found,) = lint(root, {**config(settings={"$ref": "#"}), SETTINGS: {}}, "ours")
    assert "undecided" in found["message"]


def test_each_context_is_held_to_the_policy(root):
    agent = {".claude/agents/tidy.md": "---\nname: tidy\npermissionMode: acceptEdits\n---\n"}
    files = {**config(**{"never-allow": [{"operation": "recursive-delete"}]}), SETTINGS: {}, **agent}
    (found,) = lint(root, files, "ours")
    assert (found["path"], found["line"], subject(found)) == (".claude/agents/tidy.md", 3, "rm -rf build")
    without_bash = {name: text.replace("name: tidy", "tools: Read, Edit") for name, text in agent.items()}
    assert lint(root, without_bash, "ours") == []


def test_a_file_in_the_home_folder_is_read_by_its_full_path(root):
    (found,) = violations(
        root, "never-allow", "Read(~/.ssh/**)", allow=["Read(~/**)"], ask=["Read(~/.ssh/**)"]
    )
    assert subject(found) == f"cat {os.path.expanduser('~')}/.ssh/example"


def test_a_host_that_needs_no_rule_is_a_note(root):
    (found,) = violations(root, "never-allow", "WebFetch")
    assert found["severity"] == "note"


def test_a_pass_names_what_it_cannot_speak_for(root):
    allow = ["Bash(python3 *)", "Bash(frobnicate *)", "Bash(git status)"]
    lay_out(root, {**config(**{"never-allow": [FORCE_PUSH]}), SETTINGS: {"permissions": {"allow": allow}}})
    caveat = json.loads(permlint("--format", "json").out)["caveat"]
    assert all(word in caveat for word in ("python3", "frobnicate", "auto mode"))
    assert "cannot speak for" in permlint().out
    lay_out(root, {SETTINGS: {"permissions": {"allow": allow[2:], "disableAutoMode": "disable"}}})
    assert "cannot speak for" not in permlint().out


@pytest.mark.parametrize("name", builtin_knowledge().operations)
def test_one_round_of_fixes_closes_an_operation_and_keeps_everyday_commands(root, name):
    programs = dict.fromkeys(entry.program.name for entry in builtin_knowledge().entries_of(name))
    allow = [f"Bash({program} *)" for program in programs]
    lay_out(
        root,
        {**config(**{"never-allow": [{"operation": name}]}), SETTINGS: {"permissions": {"allow": allow}}},
    )
    assert permlint("--select", "ours").status == 1
    assert permlint("--select", "ours", "--fix", "--unsafe-fixes").status == 0
    everyday = ["git add -A", "git commit -m wip", "git fetch", "npm test", "docker ps", "kubectl get pods"]
    permissions = project_at(root).permissions
    for command in (command for command in everyday if command.split()[0] in programs):
        assert decide(permissions, bash(command)).verdict == "allow", command
