import json
import subprocess

import pytest
from support import lay_out, lint, permlint

SHARED, LOCAL = ".claude/settings.json", ".claude/settings.local.json"
DENY = {"permissions": {"deny": ["Read(.env)"]}}
HANDLER = {"type": "command", "command": "true"}
GROUPS = [{"matcher": "Bash", "hooks": [HANDLER]}]


def only(root, content, name=SHARED):
    (finding,) = lint(root, {name: content})
    return finding


def fixed(root, content, *flags):
    lay_out(root, {SHARED: content})
    permlint("--fix", "--pedantic", *flags)
    return (root / SHARED).read_text()


@pytest.mark.parametrize(
    ("content", "check", "level", "words"),
    [
        (json.dumps(DENY) + " // x", "invalid-json", "error", "with its 1 deny rule, because of a comment"),
        (json.dumps(DENY).encode("utf-16-be"), "invalid-json", "error", "UTF-16-BE"),
        (
            {**DENY, "hooks": {"Stop": [{"hooks": [HANDLER]}]}, "model": 3},
            "invalid-setting",
            "error",
            "1 deny rule and 1 hook",
        ),
        ({"cleanupPeriodDays": 0}, "invalid-setting", "error", "must be at least 1"),
        ({"statusLine": {"command": "true"}}, "invalid-setting", "error", "`statusLine` has no `type`"),
        ({"PreToolUse": GROUPS}, "invalid-setting", "error", "where it cannot load"),
        ({"hooks": {"Stop": [HANDLER]}}, "invalid-setting", "warning", "`hooks.Stop[0]` has no `hooks`"),
        ({"effortLevel": "huge"}, "invalid-setting", "warning", "skips it"),
        ({"permissions": {"deny": [7]}}, "invalid-setting", "warning", "must be a string, not a number"),
        ('{"permissions": {"deny": ["Read(.env)"], "deny": []}}', "duplicate-key", "error", "1 deny rule"),
        ('{"model": "a", "model": "b", "//": 1, "//": 2}', "duplicate-key", "warning", "only the last"),
        ({"deny": ["Read(.env)"]}, "misplaced-key", "error", "`permissions.deny`"),
        ({"deny": ["Read(.env)"], **DENY}, "misplaced-key", "warning", "`permissions.deny`"),
        ({"permissions": {"denny": ["Read(.env)"]}}, "misplaced-key", "error", "`permissions.deny`"),
        ({"permission": DENY["permissions"]}, "misplaced-key", "error", "`permissions`"),
        ({"ignorePatterns": ["dist"]}, "misplaced-key", "error", "`ignorePatterns`"),
        ({"permissions": {"default_mode": "plan"}}, "misplaced-key", "warning", "`permissions.defaultMode`"),
        ({"Stop": [{"hooks": [HANDLER]}]}, "misplaced-key", "warning", "`hooks.Stop`"),
        ({"BASH_MAX_TIMEOUT_MS": "5"}, "misplaced-key", "warning", "`env.BASH_MAX_TIMEOUT_MS`"),
        (
            {"hooks": {"Stop": [{"hooks": [{**HANDLER, "timeout_ms": 5}]}]}},
            "misplaced-key",
            "warning",
            "timeout_ms",
        ),
        (
            {"hooks": {"PreToolUse": [{**GROUPS[0], "if": "Bash(rm *)"}]}},
            "misplaced-key",
            "warning",
            "[0].if`",
        ),
        ({"feedbackSurveyGate": {"shown": 1}}, "unknown-key", "note", "not a known setting"),
        ({"autoMode": {"allow": []}}, "ignored-in-scope", "warning", "ignored in project settings"),
        ({"voiceEnabled": True}, "deprecated-setting", "note", "deprecated"),
    ],
)
def test_one_cause_gives_one_finding(root, content, check, level, words):
    finding = only(root, content)
    assert (finding["check"], finding["severity"]) == (check, level)
    assert words in finding["message"]


def test_managed_settings_survive_a_bad_value_but_not_bad_json(root):
    name = "managed-settings.json"
    assert "takes it as `true`" in only(root, {"allowManagedHooksOnly": "yes"}, name)["message"]
    assert "refuses to start" in only(root, "{,}", name)["message"]


def test_the_rest_of_a_dropped_file_is_linted(root):
    found = lint(root, {SHARED: {"model": 3, "permissions": {"allow": ["Bash(ls"]}}})
    assert {"invalid-setting", "malformed-rule"} <= {finding["check"] for finding in found}


def test_a_refused_file_fails_and_its_sibling_is_linted(root):
    found = lint(root, {SHARED: "[" * 1000, LOCAL: {"permissions": {"allow": ["Bash(ls"]}}})
    assert {"oversized-file", "malformed-rule"} <= {finding["check"] for finding in found}


@pytest.mark.parametrize(
    ("name", "key", "help"),
    [
        (".claude/commands/a.md", "allowed_tools", "`allowed-tools`"),
        (".claude/agents/a.md", "allowed-tools", "`tools`"),
    ],
)
def test_frontmatter_keys_that_are_not_read(root, name, key, help):
    assert help in only(root, f"---\n{key}: Read\n---\n", name)["help"]


@pytest.mark.parametrize(
    "content",
    [
        {"permissions": {"Deny": ["Read(.env)"]}},
        {"disallowedTools": ["Read(.env)"]},
        {"deny": ["Read(.env)"], "permissions": {"deny": []}},
        '{"permissions": {"deny": ["Read(.env)"]}, "permissions": {}}',
    ],
)
def test_waking_a_deny_is_a_safe_fix(root, content):
    assert json.loads(fixed(root, content)) == DENY


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('{"a": [1, /* x, */ ], // y\n"_": "//,]",}', {"a": [1], "_": "//,]"}),
        ({"allowedTools": ["Bash(make)"]}, {"permissions": {"allow": ["Bash(make)"]}}),
        ({"verbose": "true", "cleanupPeriodDays": "30"}, {"verbose": True, "cleanupPeriodDays": 30}),
        ({"permissions": {"deny": "Read(.env)"}}, DENY),
        ({"permissions": {"defaultMode": "acceptedits"}}, {"permissions": {"defaultMode": "acceptEdits"}}),
        ({"statusLine": "true"}, {"statusLine": HANDLER}),
        (
            {"hooks": {"PreToolUse": [{"matcher": "Bash", "command": "true"}]}},
            {"hooks": {"PreToolUse": GROUPS}},
        ),
    ],
)
def test_whatever_could_grant_more_is_an_unsafe_fix(root, content, expected):
    untouched = content if isinstance(content, str) else json.dumps(content, indent=2) + "\n"
    assert fixed(root, content) == untouched
    assert json.loads(fixed(root, content, "--unsafe-fixes")) == expected


def test_a_move_that_would_drop_the_file_is_not_offered(root):
    assert only(root, {"disableBypassPermissionsMode": "on"})["fix"] is None


@pytest.mark.parametrize(("hashes", "version"), [("sha1", "2"), ("sha1", "4"), ("sha256", "2")])
def test_a_tracked_local_file_is_found_without_running_git(root, hashes, version):
    def git(*arguments):
        subprocess.run(["git", *arguments], check=True, capture_output=True)

    lay_out(root, {LOCAL: {}, f"app/{LOCAL}": {}, f"lib/{LOCAL}": {}, "a" * 200: "", "later": ""})
    git("init", f"--object-format={hashes}")
    git("add", "--force", "app", "a" * 200)
    git("add", "--force", "--intent-to-add", "later", "lib")
    git("update-index", "--index-version", version)
    git("config", "core.fsmonitor", "touch ran")
    found = lint(root, {LOCAL: {}}, "tracked-local-settings")
    assert [finding["path"] for finding in found] == [f"app/{LOCAL}", f"lib/{LOCAL}"]
    assert not (root / "ran").exists()
