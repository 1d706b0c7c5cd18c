import json

import pytest
from support import lay_out, permlint

from permlint.suggest import survey

FOLDER = "~/.claude/projects/-project/"
REFUSAL = "The user doesn't want to proceed with this tool use."
COMMIT = "git add a.py && git commit -m \"$(cat <<'EOF'\nMend the parser\nEOF\n)\""


def use(id, command=None, name="Bash", **inputs):
    block = {"type": "tool_use", "id": id, "name": name, "input": inputs or {"command": command}}
    return {"type": "assistant", "timestamp": "2020-01-01T00:00:00Z", "message": {"content": [block]}}


def result(id, content):
    block = {"type": "tool_result", "tool_use_id": id, "content": content, "is_error": True}
    return {"type": "user", "message": {"content": [block]}}


def record(root, name, *entries):
    lines = (entry if isinstance(entry, str) else json.dumps(entry) for entry in entries)
    lay_out(root, {FOLDER + name: "\n".join(lines)})


def suggest(*arguments):
    run = permlint("suggest", "--format", "json", *arguments)
    assert run.status == 0, run.err
    report = json.loads(run.out)
    return report, [rule for row in report["expected"] for rule in row["rules"]]


def test_with_no_log_the_calls_that_would_prompt_today_are_counted(root):
    lay_out(
        root,
        {".claude/settings.json": {"permissions": {"allow": ["Bash(make *)"], "deny": ["Bash(sudo *)"]}}},
    )
    quiet = [
        use("a", "make"),
        use("b", "sudo ls"),
        use("c", "git status"),
        use("d", name="Edit", file_path="a"),
    ]
    record(root, "one.jsonl", *quiet, use("e", name="AskUserQuestion", questions=[]), use("f", COMMIT))
    record(root, "one/subagents/agent.jsonl", use("g", "cargo check 2>&1 | tail -5"))
    report, rules = suggest()
    assert rules == ["Bash(cargo check *)", "Bash(git add *)", "Bash(git commit *)"]
    assert (report["replay"], report["unexpected"]) == ({"rules": 3, "removed": 2, "prompts": 2}, [])


def test_a_log_comes_first(root):
    record(root, "one.jsonl", use("a", "cargo check"))
    lay_out(root, {"~/.claude/permission-prompts.jsonl": '{"tool_name": "Bash", "command": "cargo doc"}'})
    assert (suggest()[1], suggest("--transcripts")[1]) == (["Bash(cargo doc *)"], ["Bash(cargo check *)"])


@pytest.mark.parametrize("content", [REFUSAL, [{"type": "text", "text": REFUSAL}]])
def test_a_refused_call_never_counts_wherever_its_copies_are(root, content):
    record(root, "one.jsonl", use("a", "cargo check"), use("b", "cargo doc"), use("b", "cargo doc"))
    record(root, "two.jsonl", use("a", "cargo check"), result("a", content), result("b", f"grep: {REFUSAL}"))
    report, rules = suggest()
    assert (rules, report["replay"]["prompts"]) == (["Bash(cargo doc *)"], 1)
    assert report["left_out"]["refused_calls"] == 1


def test_what_is_refused_as_often_as_taken_gets_no_rule(root):
    record(root, "one.jsonl", use("a", "git commit -m a"), use("b", "git commit -m b"), result("b", REFUSAL))
    assert suggest()[1] == []


def test_odd_lines_cost_only_themselves(root):
    odd = [{"message": "tool_use"}, {"message": {"content": ["tool_use", {"type": "tool_use", "name": 3}]}}]
    torn = json.dumps(use("b", "cargo doc"))[:-9]
    record(root, "one.jsonl", *odd, torn, use([], ["x"]), result([], [3, REFUSAL]), use("a", "cargo check"))
    report, rules = suggest()
    assert (rules, report["left_out"]["skipped_lines"]) == (["Bash(cargo check *)"], 1)


def test_older_calls_are_named(root, monkeypatch):
    record(root, "one.jsonl", *(use(str(n), f"gh pr view {n}") for n in range(5)))
    assert suggest("--since", "7d")[0]["left_out"]["older_prompts"] == 5
    monkeypatch.setattr(survey, "_MOST_REPLAYED", 3)
    assert suggest()[0]["left_out"]["older_prompts"] == 2


def test_the_report_fits_80_columns_and_shows_no_file(root):
    command = f"./{'long' * 40}.sh <<EOF\nprivate words\nEOF"
    record(root, "one.jsonl", use("a", command), use("b", name=f"mcp__{'server' * 12}__get_issue", id_=1))
    out = permlint("suggest").out
    assert max(map(len, out.splitlines())) <= 80
    assert "private words" not in permlint("suggest", "--format", "json").out
