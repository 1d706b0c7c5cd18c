import json

import pytest
from support import lint, permlint

from permlint.checks.api import rules

INERT = {"malformed-rule", "unknown-tool", "unchecked-path-rule", "unmatchable-pattern", "misanchored-path"}


def inert_findings(root, files):
    return [(found["check"], found["severity"]) for found in lint(root, files) if found["check"] in INERT]


def written(root):
    return json.loads((root / ".claude/settings.json").read_text())["permissions"]


@pytest.mark.parametrize(
    ("text", "check", "meant"),
    [
        ("Bash(terraform destroy)*", "malformed-rule", ["Bash(terraform destroy*)"]),
        ("Bash(sudo *) ", "malformed-rule", ["Bash(sudo *)"]),
        ("Bash(sudo *", "malformed-rule", ["Bash(sudo *)"]),
        ("bash(sudo *)", "malformed-rule", ["Bash(sudo *)"]),
        ("git clean -fdx", "malformed-rule", ["Bash(git clean -fdx *)"]),
        ("WebFetch(https://evil.example/*)", "malformed-rule", ["WebFetch(domain:evil.example)"]),
        ("mcp__db(*)", "malformed-rule", ["mcp__db"]),
        ("mcp__db(drop)", "malformed-rule", ["mcp__db__drop"]),
        ("mcp__db__.*", "malformed-rule", ["mcp__db__*"]),
        ("Read(secrets:*)", "malformed-rule", ["Read(secrets*)"]),
        ("FileWrite(docs/**)", "unknown-tool", ["Edit(docs/**)"]),
        ("FileDelete(tmp/*)", "unknown-tool", ["Bash(rm tmp/*)"]),
        ("Bash (sudo *)", "unknown-tool", ["Bash(sudo *)"]),
        ("WebFech", "unknown-tool", ["WebFetch"]),
        ("mcp_github_delete_repo", "unknown-tool", ["mcp__github__delete_repo"]),
        ("Write(gen/**)", "unchecked-path-rule", ["Edit(gen/**)"]),
        ("MultiEdit(gen/**)", "unchecked-path-rule", ["Edit(gen/**)"]),
        ("Grep(keys/**)", "unchecked-path-rule", ["Read(keys/**)"]),
        ("Write($HOME/.zshrc)", "unchecked-path-rule", ["Edit(~/.zshrc)"]),
        ("Bash(sudo :*)", "unmatchable-pattern", ["Bash(sudo *)"]),
        ("Bash(git push origin :*)", "unmatchable-pattern", ["Bash(git push origin :**)"]),
        ("Bash(curl:http://localhost*)", "unmatchable-pattern", ["Bash(curl http://localhost*)"]),
        ("Bash(sudo :* )", "unmatchable-pattern", ["Bash(sudo *)"]),
        ("Bash(gh * delete:*)", "unmatchable-pattern", ["Bash(gh * delete)", "Bash(gh * delete *)"]),
        ("Bash(git:* push)", "unmatchable-pattern", ["Bash(git * push)"]),
        ("Bash(git:push:*)", "unmatchable-pattern", ["Bash(git push *)"]),
        ("Bash(git push:* --force)", "unmatchable-pattern", ["Bash(git push * --force)"]),
        ("Bash(command:rm *)", "unmatchable-pattern", ["Bash(rm *)"]),
        ("Bash(curl *, wget *)", "unmatchable-pattern", ["Bash(curl *)", "Bash(wget *)"]),
        ("Bash(curl *), Bash(wget *)", "unmatchable-pattern", ["Bash(curl *)", "Bash(wget *)"]),
        ("Bash(git (push|pull) *)", "unmatchable-pattern", ["Bash(git push *)", "Bash(git pull *)"]),
        ("Read(${HOME}/.aws/**)", "unmatchable-pattern", ["Read(~/.aws/**)"]),
        ("Read(*.{pem,key})", "unmatchable-pattern", ["Read(*.pem)", "Read(*.key)"]),
        ("Edit(C:\\Users\\dev\\**)", "unmatchable-pattern", ["Edit(//c/Users/dev/**)"]),
        ("WebFetch(domain:example.com:8443)", "unmatchable-pattern", ["WebFetch(domain:example.com)"]),
        ("Skill(deploy*)", "unmatchable-pattern", ["Skill(deploy:*)"]),
        ("mcp__db__", "unmatchable-pattern", ["mcp__db__*"]),
        ("Read(/etc/shadow)", "misanchored-path", ["Read(//etc/shadow)"]),
        ("Read(/.ssh/**)", "misanchored-path", ["Read(~/.ssh/**)"]),
    ],
)
def test_an_inert_deny_is_one_error_with_the_rule_that_was_meant(root, text, check, meant):
    assert inert_findings(root, rules(deny=[text])) == [(check, "error")]
    permlint("--fix", "--unsafe-fixes", "--select", ",".join(INERT))
    assert written(root)["deny"] == meant


@pytest.mark.parametrize(
    "text",
    [
        "*",
        "Write",
        "Write(*)",
        "Task(Explore)",
        "# a heading",
        "Agent(model:*-mini)",
        "Bash(run_in_background:true)",
        "Bash(timeout:*)",
        "Bash(npm run deploy:* *)",
        "Bash(curl http://localhost:*/admin*)",
        "Bash(scp * host:/*)",
        'Bash(grep "a*, b" *)',
        "Bash(:(){ :|:& };:)",
        "Grep(output_mode:content)",
        "Read(/src/**)",
        "Read(app/(admin)/**)",
        "Read(routes/$id.tsx)",
        "Read(My\\ Notes/**)",
        "mcp__db__query(mode:write)",
    ],
)
def test_working_guards_are_left_alone(root, text):
    assert inert_findings(root, rules(deny=[text])) == []


def test_an_inert_allow_is_a_warning_and_waking_it_is_unsafe(root):
    (found,) = lint(root, rules(allow=["Write(src/**)"]), "unchecked-path-rule")
    assert (found["severity"], found["fix"]["safe"]) == ("warning", False)


def test_a_guard_with_a_working_twin_is_a_warning_and_is_removed(root):
    assert inert_findings(root, rules(deny=["Edit(gen/**)", "Write(gen/**)"])) == [
        ("unchecked-path-rule", "warning")
    ]
    permlint("--fix")
    assert written(root)["deny"] == ["Edit(gen/**)"]


def test_a_twin_in_a_personal_file_does_not_count(root):
    files = {
        **rules(deny=["Write(gen/**)"]),
        ".claude/settings.local.json": {"permissions": {"deny": ["Edit(gen/**)"]}},
    }
    assert inert_findings(root, files) == [("unchecked-path-rule", "error")]


def test_a_folder_of_the_project_is_not_misanchored(root):
    assert inert_findings(root, {**rules(deny=["Edit(/tmp/**)"]), "tmp/keep": ""}) == []


def test_a_plausible_new_tool_is_a_note(root):
    assert inert_findings(root, rules(deny=["DesignReview"])) == [("unknown-tool", "note")]


def test_an_exemption_under_a_matched_folder_is_reported(root):
    (found,) = lint(root, rules(deny=["Read(src/**)", "Read(!src/a.ts)"]), "unmatchable-pattern")
    assert found["rule"] == "Read(!src/a.ts)"
    assert lint(root, rules(deny=["Read(.env*)", "Read(!.env.example)"]), "unmatchable-pattern") == []


@pytest.mark.parametrize(
    ("server", "reported"), [("githb", True), ("GitHub", True), ("gitlab", False), ("github2", False)]
)
def test_only_a_near_miss_of_a_server_is_reported(root, server, reported):
    files = {**rules(deny=[f"mcp__{server}__x"]), ".mcp.json": {"mcpServers": {"github": {}}}}
    assert bool(lint(root, files, "unknown-mcp-server")) is reported


@pytest.mark.parametrize(
    ("lists", "levels"),
    [
        ({"allow": ["Bash(cd * && *)"]}, ["warning"]),
        ({"allow": ["Bash(cd src && make)", 'Bash(grep "a|b" *)']}, []),
        ({"deny": ["Bash(curl * | sh)"]}, ["note"]),
        ({"deny": ["Bash(curl * | sh)", "Bash(sh)"]}, []),
        ({"deny": ["Bash(curl *|sh*)"]}, ["warning"]),
        ({"deny": ["Bash(curl * | sh)"], "allow": ["Bash(curl *)", "Bash(sh)"]}, ["warning"]),
    ],
)
def test_compound_rules(root, lists, levels):
    assert [found["severity"] for found in lint(root, rules(**lists), "compound-rule")] == levels


@pytest.mark.parametrize(
    ("pasted", "plain"),
    [
        ("Bash(git\u00a0push *)", "Bash(git push *)"),
        ("Bash(git push \u2014force *)", "Bash(git push --force *)"),
        ("Read(.env\u200b)", "Read(.env)"),
    ],
)
def test_a_pasted_character(tmp_path, pasted, plain):
    [found] = lint(tmp_path, rules(deny=[pasted]), "unmatchable-pattern")
    assert (found["severity"], found["help"]) == ("error", f"write `{plain}`")


@pytest.mark.parametrize(
    ("text", "meant"), [("Bash:*", "Bash"), ("Read*", "Read"), ("Bash:git *", "Bash(git *)")]
)
def test_a_star_after_a_built_in_tool_is_not_about_mcp(root, text, meant):
    [found] = lint(root, {".claude/settings.json": {"permissions": {"allow": [text]}}})
    assert "mcp" not in found["message"].lower()
    assert found["help"] == f"write `{meant}`"
