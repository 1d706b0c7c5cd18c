import json

import pytest
from editor_support import Editor
from hypothesis import given
from hypothesis import strategies as st
from pygls.workspace import PositionCodec
from support import lay_out, lint, permlint

from permlint.server.text import Lines

SHARED, LOCAL, CONFIG = ".claude/settings.json", ".claude/settings.local.json", ".permlint.yaml"


def rules(**lists):
    return {"permissions": lists}


@pytest.fixture
def editor(root):
    lay_out(root, {SHARED: {}})
    with Editor(root) as running:
        yield running


def test_without_the_extra_it_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr("permlint.commands.server.find_spec", lambda _: None)
    run = permlint("server")
    assert run.status == 2
    assert "`server` extra" in run.err


def test_unsaved_text_is_linted_and_refreshes_the_other_files(root, editor):
    lay_out(root, {LOCAL: rules(allow=["Bash(aws s3 ls)"])})
    editor.type(SHARED, rules(deny=["Bash(aws *)"]))
    [dead] = editor.found(LOCAL)
    assert (dead["code"], dead["severity"]) == ("dead-allow", 1)
    [related] = dead["relatedInformation"]
    assert editor.marked(SHARED, related["location"]["range"]) == '"Bash(aws *)"'
    assert json.loads((root / SHARED).read_text()) == {}
    editor.close(SHARED)
    assert editor.found(LOCAL) == []


def test_diagnostics_come_unasked_also_for_a_file_that_was_never_saved(editor):
    editor.type(LOCAL, rules(allow=["Bash(node *)"]))
    while editor.uri(LOCAL) not in editor.diagnostics:
        editor.receive()
    assert "arbitrary-execution" in editor.codes(LOCAL)


SKILL = "---\nname: a\nallowed-tools: Bash(node *)\n---\n"
SERVERS = {"mcpServers": {"a": {"command": "x", "env": {"GITHUB_TOKEN": "ghp_" + "a1B2" * 9}}}}
WORKFLOW = """on: push
jobs:
  a:
    steps:
      - uses: anthropics/claude-code-action@v1
        with:
          claude_args: --allowedTools "Bash(node *)"
"""
KINDS = {
    ".claude/skills/a/SKILL.md": SKILL,
    ".mcp.json": SERVERS,
    "plugin/.claude-plugin/plugin.json": {"name": "a", **SERVERS},
    "plugin/hooks/hooks.json": {"hooks": {"PreTooluse": []}},
    ".github/workflows/claude.yml": WORKFLOW,
    "tools/review.sh": "claude -p hi --allowedTools 'Bash(node *)'\n",
    "dotfiles/claude/settings.json": rules(allow=["Bash(node *)"]),
    "config/team.json": rules(allow=["Bash(ruby *)"]),
    "collection/skills/b/SKILL.md": SKILL,
    "org/managed-settings.json": rules(deny=["Write(.env)"]),
}


def test_each_kind_of_file_gets_the_findings_of_the_command_line(root, editor):
    lay_out(root, {CONFIG: "version: 1\nfiles: [{path: config/team.json}]\n"})
    expected = lint(root, KINDS)
    lay_out(root, dict.fromkeys(KINDS, "{}"))
    for name, content in KINDS.items():
        editor.type(name, content)
        checks = sorted(found["check"] for found in expected if found["path"] == name)
        assert checks, name
        assert sorted(editor.codes(name)) == checks, name


def test_other_files_are_left_alone_but_count_as_neighbours(root, editor):
    lay_out(root, {".vscode/settings.json": {}, "package.json": {}})
    editor.type(".vscode/settings.json", "{ // not Claude Code's")
    editor.type(SHARED, rules(allow=["Bash(npm run test:*)"]))
    editor.type("package.json", {})
    before = editor.codes(SHARED)
    editor.type("package.json", {"scripts": {"test:unit": "vitest"}})
    assert len(editor.codes(SHARED)) == len(before) + 1
    assert editor.found(".vscode/settings.json") == []


def test_the_users_settings_are_linted_as_such(home, editor):
    lay_out(home, {SHARED: {}})
    editor.type(home / SHARED, rules(allow=["Bash(node *)"]))
    assert editor.codes(home / SHARED) == ["arbitrary-execution"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_columns_and_fixes_are_in_the_clients_encoding(root, encoding):
    text = '{\r\n"env": {"A": "é😋\u2028"}, "permissions": {"deny": ["Write(.env)"]}\r\n}'
    lay_out(root, {SHARED: {}})
    with Editor(root, encoding) as editor:
        editor.type(SHARED, text)
        [found] = editor.found(SHARED)
        assert editor.marked(SHARED, found["range"]) == '"Write(.env)"'
        fix = editor.actions(SHARED, "Write")[0]
        assert fix["isPreferred"]
        editor.apply(fix)
        assert editor.texts[editor.uri(SHARED)] == text.replace("Write", "Edit")


def test_an_encoding_that_claude_code_rejects_is_still_reported(root, editor):
    expected = [found["check"] for found in lint(root, {SHARED: "{}".encode("utf-16-be")})]
    editor.type(SHARED, "{}")
    assert editor.codes(SHARED) == expected != []


def test_a_remedy_edits_the_file_that_needs_it(root, editor):
    policy = "version: 1\npolicy:\n  - {id: keep, must-deny: ['Read(./secret.txt)']}\n"
    lay_out(root, {CONFIG: policy})
    editor.type(SHARED, "{}")
    assert editor.codes(SHARED) == ["keep"]
    remedy = editor.actions(SHARED, "{")[0]
    assert "unsafe" in remedy["title"]
    editor.apply(remedy)
    assert "keep" not in editor.codes(SHARED)


@pytest.mark.parametrize(
    "config", [None, "version: 1  # kept\n", "version: 1\nignore:\n  - check: dead-ask\n    reason: old\n"]
)
def test_a_finding_is_ignored_once_the_reason_is_written(root, editor, config):
    lay_out(root, {CONFIG: config} if config else {})
    editor.type(SHARED, rules(allow=["Bash(node *)", "Bash(ruby *)"]))
    action = editor.actions(SHARED, "node")[-1]
    editor.apply(action)
    assert "reason" in editor.found(CONFIG)[0]["message"]
    assert editor.found(SHARED)[0]["message"].startswith("not fully checked")
    editor.request("workspace/executeCommand", **action["command"])
    [cursor] = [each["params"] for each in editor.received if each.get("method") == "window/showDocument"]
    text = editor.edited(editor.texts[cursor["uri"]], {"range": cursor["selection"], "newText": "a sandbox"})
    assert text.startswith(config or "")
    editor.type(CONFIG, text)
    assert [editor.marked(SHARED, each["range"]) for each in editor.found(SHARED)] == ['"Bash(ruby *)"']


def test_a_personal_rule_is_not_offered_to_the_shared_config(root, editor):
    lay_out(root, {".git/HEAD": "ref: refs/heads/main\n"})
    editor.type(LOCAL, rules(allow=["Bash(node *)"]))
    assert "arbitrary-execution" in editor.codes(LOCAL)
    assert not [action for action in editor.actions(LOCAL, "node") if "Ignore" in action["title"]]


def test_hover(editor):
    def hover(piece):
        return editor.ask("hover", SHARED, position=editor.after(SHARED, piece))["contents"]["value"]

    token = "ghp_" + "a1B2" * 9
    allow = ["Bash(git push *)", "Bash(git status)", "Bash(frob *)", f"Bash(echo {token})"]
    editor.type(SHARED, rules(allow=allow, deny=["Bash(git push --force *)", "Read(/.env)"]))
    push = hover("Bash(git push")
    assert "- Matches `git push" in push
    assert "- Does not match `git " in push
    assert "- Worst effect: `" in push
    assert "Overridden by the deny rule `Bash(git push --force *)`" in push
    assert "`git status --verbose`" in hover("git status").partition("Does not match")[2]
    assert "none that permlint knows of" in hover("git status")
    assert "Worst effect: not known" in hover("frob")
    assert "Does not match `Read(sub/.env)`" in hover("Read(")
    assert token not in hover("echo")


def test_an_unsaved_script_counts_for_the_rule_that_starts_it(root, editor):
    lay_out(root, {"package.json": {"scripts": {"ship": "tsc"}}})
    editor.type(SHARED, rules(allow=["Bash(npm run ship)"]))
    editor.type("package.json", {"scripts": {"ship": "tsc"}})
    assert editor.codes(SHARED) == []
    editor.type("package.json", {"scripts": {"ship": "terraform destroy"}})
    assert editor.codes(SHARED) != []
    hover = editor.ask("hover", SHARED, position=editor.after(SHARED, "npm"))
    assert "`changes-infrastructure`" in hover["contents"]["value"]


COMPLETIONS = [
    ('{"permi|', "permissions", '{"permissions"'),
    ('{"model": "a", "permissions": {"al|"}}', "allow", '{"model": "a", "permissions": {"allow"}}'),
    ('{"permissions": {"allow": [], |}}', "deny", '{"permissions": {"allow": [], "deny"}}'),
    ('{"permissions": {"deny": ["Read", "Web|\n]}}', "WebFetch", None),
    ('{"permissions": {"allow": ["|"]}}', "Bash(npm run build)", None),
    ('{"permissions": {"ask": ["Bash(m|"]}}', "Bash(make deploy)", None),
    ('{"permissions": {"allow": ["mcp|"]}}', "mcp__my_db", '{"permissions": {"allow": ["mcp__my_db"]}}'),
    ('{"permissions": {"defaultMode": |', "plan", '{"permissions": {"defaultMode": "plan"'),
    ('{"hooks": {"Stop": [], "|"}}', "PreToolUse", None),
    ('{"hooks": {"PreToolUse": [{}, {"matcher": "|"}]}}', "mcp__my_db__.*", None),
    ('{"hooks": {"Stop": [{"hooks": [{"type": "http", "|"}]}]}}', "url", None),
    ('{"enabledMcpjsonServers": ["|"]}', "my.db", None),
]


def test_completion(root, editor):
    servers = {"mcpServers": {"my.db": {"command": "x"}}}
    lay_out(root, {"package.json": {"scripts": {"build": "tsc"}}, ".mcp.json": servers})
    lay_out(root, {"Makefile": "deploy:\n\tterraform apply\n"})
    for marked, label, result in COMPLETIONS:
        text = marked.replace("|", "")
        editor.type(SHARED, text)
        items = editor.ask("completion", SHARED, position={"line": 0, "character": marked.index("|")})
        edits = {item["label"]: item["textEdit"] for item in items}
        assert label in edits, marked
        assert result in (None, editor.edited(text, edits[label]))


def test_half_typed_json_is_survived(editor):
    text = json.dumps({**rules(allow=["Bash(a \\*)", 3]), "hooks": {"Stop": [{"hooks": [{"type": []}]}]}})
    for end in range(1, len(text)):
        editor.type(SHARED, text[:end])
        at = {"line": 0, "character": end}
        editor.ask("completion", SHARED, position=at)
        editor.ask("hover", SHARED, position={"line": 0, "character": end - 1})
        editor.actions(SHARED, "{")
        assert editor.codes(SHARED)
        assert None not in editor.codes(SHARED)


@given(st.text("a\r\n😋"), st.text("a\r\n😋"))
def test_an_edit_turns_one_text_into_another(old, new):
    lines = Lines(old, PositionCodec())
    edit = lines.edit_to(new)
    assert old[: lines.offset(edit.range.start)] + edit.new_text + old[lines.offset(edit.range.end) :] == new
