"""`explain --in`."""

import json

import pytest
from run_support import WORKFLOW, script, workflow
from support import lay_out, permlint


@pytest.fixture
def explain(root, monkeypatch):
    monkeypatch.chdir(root)

    def run(files, *arguments):
        lay_out(root, files)
        return permlint("explain", "--format", "json", "--in", *arguments)

    return run


@pytest.mark.parametrize(
    ("files", "name", "decision"),
    [
        (workflow('--allowedTools "Bash(make *)"'), WORKFLOW, "allow"),
        (workflow(), WORKFLOW, "deny"),
        (script("claude --allowedTools Bash --tools Read"), "scripts/fix.sh", "deny"),
        (script("claude --allowedTools Edit\nclaude --allowedTools Bash"), "scripts/fix.sh:3", "allow"),
        (
            {".claude/commands/a.md": "---\nallowed-tools: Bash(make *)\n---\n"},
            ".claude/commands/a.md",
            "allow",
        ),
    ],
)
def test_a_call_is_decided_in_the_named_context(explain, files, name, decision):
    assert json.loads(explain(files, name, "make a").out)["decision"] == decision
    assert explain(files, name).status == 0


@pytest.mark.parametrize(
    ("text", "error"),
    [
        (
            "claude --allowedTools Edit\nclaude --allowedTools Bash",
            "`scripts/fix.sh:2` or `scripts/fix.sh:3`",
        ),
        ("claude $FLAGS", "cannot examine all of"),
        ("make", "does not start Claude Code"),
    ],
)
def test_no_answer_is_guessed(explain, text, error):
    run = explain(script(text), "scripts/fix.sh", "make a")
    assert run.status == 2
    assert error in run.err
