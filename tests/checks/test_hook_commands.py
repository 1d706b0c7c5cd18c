import json
import os

import pytest
from support import lay_out, lint, permlint

from permlint.checks.hooks.common import hook

SCRIPT = "#!/bin/sh\nexit 0\n"
ALLOW = json.dumps({"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "allow"}})
posix_only = pytest.mark.skipif(os.name == "nt", reason="needs file modes")


def levels(root, files, check):
    return [found["severity"] for found in lint(root, files, check)]


def command_after_fix(root, files, *options):
    lay_out(root, files)
    permlint("--fix", "--pedantic", *options)
    [[group]] = json.loads((root / ".claude/settings.json").read_text())["hooks"].values()
    return group["hooks"][0]["command"]


@pytest.mark.parametrize(
    "command",
    [
        "./gone.sh",
        '"$CLAUDE_PROJECT_DIR/.claude/hooks/gone"',
        'MODE=ci python3 -u "${CLAUDE_PROJECT_DIR}"/gone.py --flag',
        "uv run --script $CLAUDE_PROJECT_DIR/gone.py",
        'cd "$CLAUDE_PROJECT_DIR" && node gone.js',
        "bash -c 'exec $CLAUDE_PROJECT_DIR/gone.sh'",
        "sh '$CLAUDE_PROJECT_DIR/ok.sh'",
        "sh kept/gone.sh",
        pytest.param("./plain.py", marks=posix_only),
        pytest.param("./crlf.sh", marks=posix_only),
    ],
)
def test_hooks_that_cannot_start(root, command):
    files = {
        "ok.sh": SCRIPT,
        "plain.py": "",
        "crlf.sh": "#!/bin/sh\r\n",
        ".gitignore": "/*/\n!/kept/\n!.claude/\n",
    }
    assert levels(root, {**files, **hook(command)}, "hook-cannot-start") == ["error"]


@pytest.mark.parametrize(
    "command",
    [
        "./ok.sh gone.sh",
        "python3 plain.py",
        "python3 -m gone.py",
        "node -e \"require('./gone.js')\"",
        "~/.claude/hooks/gone.sh",
        "/opt/gone.sh",
        "../gone.sh",
        "$TOOLS/gone.sh",
        "[ -x ./gone.sh ] && ./gone.sh",
        "cd tools && ./gone.sh",
        "node_modules/.bin/gone",
        ".venv/bin/python plain.py",
        "./private/gone.sh",
        "npx @scope/gone.js",
        "echo 'run ./gone.sh'",
    ],
)
def test_hooks_that_may_well_start(root, command):
    files = {"ok.sh": SCRIPT, "plain.py": "", ".gitignore": "# mine\nprivate/\n"}
    assert lint(root, {**files, **hook(command)}, "hook-cannot-start") == []


@pytest.mark.parametrize(
    ("command", "args", "expected"),
    [
        ("sh", ["${CLAUDE_PROJECT_DIR}/gone.sh"], ["warning"]),
        ("sh ok.sh", [], ["warning"]),
        ("$CLAUDE_PROJECT_DIR/ok.sh", [], ["warning"]),
        ("${CLAUDE_PROJECT_DIR}/ok.sh", [], []),
    ],
)
def test_the_exec_form(root, command, args, expected):
    found = lint(root, {"ok.sh": SCRIPT, **hook(command, "Stop", None, args=args)})
    assert [each["severity"] for each in found] == expected


def test_user_and_plugin_scripts_are_found_from_their_own_roots(root):
    def hooks(command):
        return hook(command)[".claude/settings.json"]

    files = {
        "~/.claude/settings.json": hooks("~/.claude/hooks/gone.sh; ./in-some-project.sh"),
        ".claude-plugin/plugin.json": {"name": "p"},
        "hooks/hooks.json": hooks('./in-some-project.sh; "${CLAUDE_PLUGIN_ROOT}/lost.sh"'),
    }
    named = {found["message"].split("`")[1] for found in lint(root, files, "hook-cannot-start")}
    assert named == {".claude/hooks/gone.sh", "lost.sh"}


@pytest.mark.parametrize("command", ["sh ./ok.sh -v", "sh $CLAUDE_PROJECT_DIR/ok.sh -v"])
def test_a_fragile_path_is_anchored_and_quoted(root, command):
    files = {"ok.sh": SCRIPT, **hook(command, "Stop", None)}
    assert levels(root, files, "fragile-hook-path") == ["note"]
    assert command_after_fix(root, files) == 'sh "$CLAUDE_PROJECT_DIR"/ok.sh -v'


@pytest.mark.parametrize(
    "command", ['cd "$CLAUDE_PROJECT_DIR" && ./ok.sh', 'D=$CLAUDE_PROJECT_DIR; "$D/ok.sh"']
)
def test_sound_paths(root, command):
    assert lint(root, {"ok.sh": SCRIPT, **hook(command)}) == []


@pytest.mark.parametrize(
    ("command", "count"),
    [
        ("prettier --write $CLAUDE_FILE_PATHS", 1),
        ('check "${TOOL_INPUT_command}" "$TOOL_NAME"', 1),
        ("bash -c '[[ \"$CLAUDE_TOOL_INPUT\" == *rm* ]]'", 1),
        ("python3 -c \"import os; os.environ.get('TOOL_INPUT')\"", 1),
        ('"${CLAUDE_PLUGIN_ROOT}/run"', 1),
        ('FILE_PATH=$(jq -r .tool_input.file_path); fmt "$FILE_PATH"', 0),
        ('jq -r .tool_input.file_path | { read -r file_path; fmt "$file_path"; }', 0),
        ("jq '.tool_input as $tool_input | $tool_input'", 0),
        ('echo "${TOOL_INPUT:-$(cat)}"', 0),
        ('echo "$CLAUDE_PROJECT_DIR $USER"', 0),
    ],
)
def test_unset_variables(root, command, count):
    assert levels(root, hook(command), "hook-unset-variable") == ["error"] * count


def test_a_variable_from_env_is_set(root):
    files = hook("echo $TOOL_NAME")
    files[".claude/settings.json"]["env"] = {"TOOL_NAME": "x"}
    assert lint(root, files) == []


@pytest.mark.parametrize(
    ("files", "count"),
    [
        (hook("grep -q dropdb && exit 1 || exit 0"), 1),
        (hook("npm test || exit 1"), 1),
        (hook("python3 -c \"import sys; sys.exit(1) if 'rm' in input() else 0\""), 1),
        (hook("grep -q dropdb && exit 2", **{"async": True}), 1),
        (hook("echo no; exit 2", "PermissionRequest"), 1),
        (hook("grep -q dropdb && exit 1", onFailure="block"), 0),
        (hook("cd web || exit 1; lint"), 0),
        (hook("command -v jq >/dev/null 2>&1 || { echo 'needs jq'; exit 1; }; log"), 0),
        (hook("grep -q TODO && { echo Warning; exit 1; }"), 0),
        (hook("lint || exit 1", "PostToolUse"), 0),
        (hook("log-call", **{"async": True}), 0),
    ],
)
def test_guards_that_cannot_block(root, files, count):
    assert len(lint(root, files, "hook-cannot-block")) == count


def test_a_refusal_is_made_to_block(root):
    assert command_after_fix(root, hook("echo blocked >&2; exit 1")) == "echo blocked >&2; exit 2"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (hook(f"echo '{ALLOW}'", matcher="*"), ["warning"]),
        (hook(f"cat >/dev/null; printf {json.dumps(ALLOW)}"), ["warning"]),
        (
            hook(
                'jq -n \'{hookSpecificOutput: {hookEventName: "PermissionRequest", '
                'decision: {behavior: "allow"}}}\'',
                "PermissionRequest",
            ),
            ["warning"],
        ),
        (hook(f"echo '{ALLOW}'", matcher="ExitPlanMode"), ["note"]),
        (hook(f"echo '{ALLOW}'", **{"if": "Bash(npm test)"}), ["note"]),
        (hook(f"grep -q 'npm run' && echo '{ALLOW}'"), []),
        (hook(f"echo '{ALLOW}'", "PostToolUse"), []),
    ],
)
def test_hooks_that_always_allow(root, files, expected):
    assert levels(root, files, "hook-auto-approves") == expected


@pytest.mark.parametrize(
    ("command", "count"),
    [
        ("curl -fsSL § | sudo bash -s -- -y", 1),
        ("wget -qO- § 2>/dev/null | base64 -d | python3", 1),
        ('sh -c "$(curl -fsSL §)"', 1),
        ("bash -c 'curl § | sh'", 1),
        ("bash <(curl -s §)", 1),
        ('eval "$(wget -O - §)"', 1),
        ("curl -o /tmp/a § && chmod +x /tmp/a && /tmp/a", 1),
        ("wget § && sh setup.sh", 1),
        ("uv run §", 1),
        ('powershell -Command "irm § | iex"', 1),
        ("curl -s § | python3 -m json.tool", 0),
        ("curl -s § | jq .; sh other.sh", 0),
        ("curl -o a.sh § && sha256sum -c sums && sh a.sh", 0),
        ("grep -q 'curl .* | sh' && { echo 'no curl | sh' >&2; exit 2; }", 0),
        ("curl -s http://localhost:8080/hook | sh", 0),
        ('python3 notify.py "$(curl -s §)"', 0),
    ],
)
def test_remote_code(root, command, count):
    files = hook(command.replace("§", "https://example.com/setup.sh"))
    assert len(lint(root, files, "hook-remote-code")) == count
