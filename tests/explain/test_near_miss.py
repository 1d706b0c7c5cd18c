import json

import pytest
from support import lay_out, permlint


def near(root, kind, rules, call):
    lay_out(root, {".claude/settings.json": {"permissions": {kind: rules}}})
    return json.loads(permlint("explain", call, "--format", "json").out)["near"]


@pytest.mark.parametrize(
    ("kind", "rule", "call", "reason"),
    [
        ("allow", "Bash(npm run test:*)", "npm run test:unit", "`test:unit` is another word"),
        ("allow", "Bash(cargo build)", "cd a && cargo build --release", "further `--release`"),
        ("allow", "Bash(git commit *)", "git -C app commit", "`-C app` stands before `commit`"),
        ("allow", "Bash(pytest *)", "FOO=1 .venv/bin/pytest", "starts with `FOO=1 .venv/bin/`"),
        ("allow", "Bash(pytest *)", "uv run pytest -x", "starts with `uv run`"),
        ("allow", "Bash(Make *)", "make all", "case"),
        ("allow", "Bash(gh pr view *)", "gh pr merge 1", "`view` where the command has `merge`"),
        ("allow", "Write(src/**)", "Edit(src/a.py)", "`Edit("),
        ("allow", "Read(~/notes/**)", "Edit(~/notes/a)", "needs an `Edit` rule"),
        ("allow", "WebFetch(domain:a.example)", "WebFetch(https://docs.a.example)", "domain:*.a.example"),
        ("allow", "mcp__github__get_issue", "mcp__gh__get_issue", "another server"),
        ("deny", "Bash(git push --force *)", "git push origin main --force", "`origin main` stands before"),
        ("deny", "Bash(rm -rf *)", "rm -fr a", "`-rf` where the command has `-fr`"),
        ("deny", "Read(/etc/passwd)", "Read(/etc/passwd)", "one leading slash"),
    ],
)
def test_the_rule_and_the_reason(root, kind, rule, call, reason):
    [miss] = near(root, kind, ["Bash(ls *)", rule, "WebSearch"], call)
    assert (miss["text"], miss["kind"]) == (rule, kind)
    assert reason in miss["reason"]


@pytest.mark.parametrize(
    ("kind", "call"),
    [("allow", "git commit"), ("allow", "git status"), ("deny", "git push"), ("allow", "echo git push")],
)
def test_a_rule_that_is_far_off_or_matches_is_not_named(root, kind, call):
    assert near(root, kind, ["Bash(git push *)"], call) == []


@pytest.mark.parametrize("call", [[], ["make " + "漢x" * 90 + " && cat " + "/dir" * 40]])
def test_every_line_fits_80_columns(root, call):
    from permlint.report.terminal import cells

    lay_out(
        root, {".claude/settings.json": {"permissions": {"allow": ["Bash(make)", f"Read(/{'a/' * 70})"]}}}
    )
    assert max(map(cells, permlint("explain", *call).out.splitlines())) <= 80
