import json

import pytest
from support import lay_out, lint, permlint

from permlint.checks.hooks.common import hook

REFUSE = "echo no >&2; exit 2"


def levels(root, files, check):
    return [found["severity"] for found in lint(root, files, check)]


def after_fix(root, files, *options):
    lay_out(root, files)
    permlint("--fix", *options)
    return json.loads((root / ".claude/settings.json").read_text())["hooks"]


@pytest.mark.parametrize(
    "matcher",
    ["Bash(rm *)", "Bash(rm:*)", "Bash(*)", "Write(src/**)", "Bash|Write(x)", "Edit(*.ts),Write(*.ts)",
     r"Bash\(git commit.*\)", "(Bash(rm *)|Edit)", "^Bash(git push)$", "Bash(rm *|ls)", "Task(Explore)"],
)  # fmt: skip
def test_a_rule_as_a_matcher_gives_one_error(root, matcher):
    found = lint(root, hook(REFUSE, matcher=matcher))
    assert [(each["check"], each["severity"]) for each in found] == [("rule-syntax-matcher", "error")]


@pytest.mark.parametrize(
    "matcher",
    [None, "", "*", ".*", "(Edit|Write)", "Bash(.*)", "Task(Create|Update)", "Web(Fetch|Search)",
     "Task", "mcp__.*", "mcp__s__*", "mcp__s__(get|list)_.*", "mcp__s__get", "Notebook.*", ".*delete.*",
     "^(?!Bash$)", "Read|", "(Edit)|(Write)", "mcp__[^ ]{1,9}__x", "Bash ?.*", "Edit, Write"],
)  # fmt: skip
def test_matchers_that_fire_are_left_alone(root, matcher):
    assert lint(root, hook(REFUSE, matcher=matcher)) == []


def test_the_fix_gives_each_rule_its_own_handler(root):
    [group] = after_fix(root, hook(REFUSE, matcher="Bash(rm *)|Bash(git push:*)|Write"))["PreToolUse"]
    assert group["matcher"] == "Bash|Write"
    assert [handler["if"] for handler in group["hooks"]] == ["Bash(rm *)", "Bash(git push:*)", "Write"]


def test_waking_a_hook_that_may_allow_is_unsafe(root):
    files = hook("review-call", matcher="Bash(rm *)")
    assert after_fix(root, files)["PreToolUse"][0]["matcher"] == "Bash(rm *)"
    assert after_fix(root, files, "--unsafe-fixes")["PreToolUse"][0]["matcher"] == "Bash"


@pytest.mark.parametrize(
    ("event", "matcher", "level"),
    [
        *(
            ("PreToolUse", matcher, "error")
            for matcher in ["edit", "Edit Write", "mcp__s", "mcp__s__", "[", "**"]
        ),
        *(("PreToolUse", matcher, "error") for matcher in ["(?i)bash", "*.ts", "Bash:rm", 'tool == "Bash"']),
        *(
            ("PreToolUse", matcher, "error")
            for matcher in ["Edit|Wrtie", "^bash$", "Bash.*git", "git commit"]
        ),
        *(("PreToolUse", matcher, "error") for matcher in ["MultiEdit", "Bash, Write.*", r"\.py$", "/Bash/"]),
        ("PostToolUse", "edit", "warning"),
        ("SessionStart", "start", "warning"),
        ("SessionStart", "Bash", "warning"),
        ("PreCompact", "manual|automatic", "warning"),
        ("Notification", "permission", "warning"),
        ("StopFailure", "rate_limit, overloaded", "warning"),
        ("FileChanged", "*.ts", "warning"),
        ("Notification", "something_new", "note"),
        ("PreToolUse", "SomeNewThing", "note"),
        ("PreToolUse", "Edit|Write|MultiEdit", "note"),
        ("PreToolUse", "Edit|Write|Update", "note"),
        ("Stop", "Bash", "note"),
    ],
)
def test_dead_matchers(root, event, matcher, level):
    assert levels(root, hook(REFUSE, event, matcher), "dead-matcher") == [level]


@pytest.mark.parametrize(
    ("event", "matcher"),
    [("SessionStart", "startup|resume"), ("SessionStart", "^(clear|compact)$"), ("SubagentStop", "reviewer"),
     ("FileChanged", ".env|.envrc"), ("Stop", "*"), ("Notification", "elicitation_.*")],
)  # fmt: skip
def test_live_matchers_of_other_events(root, event, matcher):
    assert lint(root, hook("notify", event, matcher)) == []


@pytest.mark.parametrize(
    ("matcher", "fixed"),
    [("edit|write", "Edit|Write"), ("Edit Write", "Edit|Write"), ("Bash, mcp__s", "Bash|mcp__s__.*"),
     ("^(bash|Edit)$", "^(Bash|Edit)$")],
)  # fmt: skip
def test_a_sure_slip_is_fixed(root, matcher, fixed):
    assert after_fix(root, hook(REFUSE, matcher=matcher))["PreToolUse"][0]["matcher"] == fixed


@pytest.mark.parametrize(
    ("event", "expected"),
    [("preToolUse", ["error"]), ("pre_tool_use", ["error"]), ("SessionStarted", ["error"]),
     ("PreCommit", ["warning"]), ("Sunrise", ["warning"]), ("// Stop", []), ("StopFailure", [])],
)  # fmt: skip
def test_unknown_events(root, event, expected):
    assert levels(root, hook("notify", event, None), "unknown-hook-event") == expected


def test_an_event_is_renamed_only_if_its_entry_would_load(root):
    assert list(after_fix(root, hook(REFUSE, "preToolUse"))) == ["PreToolUse"]
    misshapen = {".claude/settings.json": {"hooks": {"preToolUse": "echo"}}}
    assert list(after_fix(root, misshapen, "--unsafe-fixes")) == ["preToolUse"]


@pytest.mark.parametrize(
    ("matcher", "condition"),
    [("Bash", "rm *"), ("Bash", "bash(rm *)"), ("Bash", "Bash(rm *"), ("Bash", "Bash(rm *) || Bash(mv *)"),
     ("Bash", "Bash(git push|rm *)"), ("Bash", "Bash(git * push:*)"), ("Bash", "Edit(*.ts)"),
     ("Write", "Edit(*.ts)"), ("Edit", "Edit(*.{ts,js})"), ("", "Edit|Write"), ("", "mcp__github"),
     ("", "mcp__github__*"), ("", "WebFetch(domain:example.com)"), ("", "tool_input.command == 'x'")],
)  # fmt: skip
def test_dead_conditions(root, matcher, condition):
    assert levels(root, hook(REFUSE, matcher=matcher, **{"if": condition}), "dead-hook-condition") == [
        "error"
    ]


def test_a_condition_needs_an_event_with_a_tool(root):
    assert levels(root, hook("notify", "Stop", None, **{"if": "Bash"}), "dead-hook-condition") == ["warning"]


@pytest.mark.parametrize(
    ("matcher", "condition"),
    [("Bash", "Bash(git commit:*)"), ("Edit|Write", "Write(*.ts)"), ("Bash", ""), ("Task", "Agent"),
     ("Edit", "Edit(.claude/**)"), ("mcp__.*", "mcp__github__get_issue"), ("Monitor", "Monitor(tail *)")],
)  # fmt: skip
def test_live_conditions(root, matcher, condition):
    assert lint(root, hook(REFUSE, matcher=matcher, **{"if": condition})) == []


@pytest.mark.parametrize(
    ("fields", "expected"),
    [({"timeout": 5000}, ["warning"]), ({"timeout": 5000, "async": True}, ["note"]), ({"timeout": 600}, []),
     ({"timeout": 1800}, []), ({"timeout": 86400}, []), ({"timeout": "5000"}, [])],
)  # fmt: skip
def test_timeouts(root, fields, expected):
    assert levels(root, hook("notify", **fields), "hook-timeout-unit") == expected


def test_frontmatter_and_plugin_hooks_are_checked(root):
    yaml = (
        "---\nhooks:\n  PreToolUse:\n    - matcher: edit\n      hooks: [{type: command, command: x}]\n---\n"
    )
    files = {
        ".claude/skills/a/SKILL.md": yaml,
        ".claude/agents/b.md": yaml,
        "plugin/.claude-plugin/plugin.json": {"name": "p"},
        "plugin/hooks/hooks.json": hook("x", matcher="edit")[".claude/settings.json"],
    }
    assert [found["line"] for found in lint(root, files, "dead-matcher")] == [4, 4, 5]
