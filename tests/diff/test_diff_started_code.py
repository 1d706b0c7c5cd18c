"""The scripts that command settings and MCP servers start."""

import pytest
from diff_support import NO_CHANGE, SETTINGS, changes, parsed
from git_support import commit, git
from support import permlint

SCRIPT, CODE = "tools/run.sh", "#!/bin/sh\necho one\n"


def server(**fields):
    return {".mcp.json": {"mcpServers": {"a": fields}}}


STARTERS = [
    {SETTINGS: {"statusLine": {"type": "command", "command": f'"$CLAUDE_PROJECT_DIR"/{SCRIPT}'}}},
    {SETTINGS: {"apiKeyHelper": f"sh {SCRIPT}"}},
    {SETTINGS: {"fileSuggestion": {"type": "command", "command": f"./{SCRIPT}"}}},
    server(command="bash", args=[SCRIPT]),
    server(command=f"./{SCRIPT}"),
    server(type="http", url="https://a.example", headersHelper=f"./{SCRIPT}"),
]


@pytest.mark.parametrize("starter", STARTERS)
def test_other_code_widens(root, starter):
    (only,) = changes(root, starter | {SCRIPT: CODE}, starter | {SCRIPT: CODE + "make\n"})["widened"]
    assert only["edit"].startswith(f"changed `{SCRIPT}`, which ")


@pytest.mark.parametrize("starter", STARTERS)
def test_a_comment_is_no_change(root, starter):
    assert changes(root, starter | {SCRIPT: CODE}, starter | {SCRIPT: CODE + "# Why.\n"}) == NO_CHANGE


def test_a_deleted_script_narrows(root):
    found = changes(root, STARTERS[1] | {SCRIPT: CODE}, STARTERS[1])
    assert (len(found["widened"]), len(found["narrowed"])) == (0, 1)


def test_what_a_server_imports_is_read_from_revisions(root, monkeypatch):
    monkeypatch.chdir(root)
    git(root, "init")
    files = {"mcp/index.js": 'require("./tools")\n', "mcp/tools.js": "one()\n"}
    commit(root, server(command="node", args=["mcp/index.js"]) | files)
    commit(root, {"mcp/tools.js": "two()\n"})
    (only,) = parsed(permlint("diff", "HEAD~", "HEAD", "--format", "json"))["widened"]
    assert only["edit"] == "changed `mcp/tools.js`, which the MCP server `a` runs"
    assert parsed(permlint("diff", "HEAD", "--format", "json")) == NO_CHANGE
