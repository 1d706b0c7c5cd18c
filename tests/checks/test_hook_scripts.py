import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import lay_out, lint, permlint

from permlint.checks.hooks.common import hook
from permlint.sources.document import Document
from permlint.sources.project import Project

FOLDER = ".claude/hooks"
STARTS = {
    "sh": "input=$(cat)\ncmd=$(echo \"$input\" | jq -r '.tool_input.command // empty')\n",
    "py": "import json, re, sys\ndata = json.load(sys.stdin)\ncmd = data['tool_input'].get('command', '')\n",
    "js": 'const data = JSON.parse(require("fs").readFileSync(0));\n'
    'const cmd = data.tool_input?.command || "";\n',
}
RUNNERS = {"sh": "bash", "py": "uv run --with x", "js": "node", "ts": "npx -y tsx"}
LIBRARIES = {
    f"{FOLDER}/lib.sh": 'refuse() { echo "$1" >&2; exit 1; }\n',
    f"{FOLDER}/lib.py": "import sys\ndef refuse(why):\n    sys.exit(why)\n",
    f"{FOLDER}/lib.js": "module.exports = { refuse(why) { console.error(why); process.exit(1); } };\n",
}
CASES = re.findall(
    r"(?ms)^== (.*?)\n(.*?)(?=^== |\Z)", Path(__file__).with_name("hook_scripts.txt").read_text()
)
EXIT_1 = 'if [[ $cmd == *dropdb* ]]; then\n  echo "→ no" >&2; exit 1\nfi\n'


def project_with(kind, body, event="PreToolUse", matcher="Bash"):
    suffix, start = kind.removeprefix("bare."), STARTS.get(kind, "")
    for word in ("allow", "deny"):
        answer = {"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": word}}
        body = body.replace(word.upper(), json.dumps(answer))
    command = f'{RUNNERS[suffix]} "$CLAUDE_PROJECT_DIR"/{FOLDER}/guard.{suffix}'
    return {**LIBRARIES, **hook(command, event, matcher), f"{FOLDER}/guard.{suffix}": start + body}


@pytest.mark.parametrize(("heading", "body"), CASES, ids=[f"{n} {case[0]}" for n, case in enumerate(CASES)])
def test_scripts(root, heading, body):
    kind, check, *where = heading.split()
    found = lint(root, project_with(kind, body, *where))
    shown = [one for one in found if one["severity"] != "note" or one["check"] == "not-examined"]
    assert [one["check"] for one in shown] == ([] if check == "-" else [f"hook-{check}"])


def test_a_finding_points_at_the_script_and_names_the_hook(root):
    [found] = lint(root, project_with("sh", EXIT_1))
    assert (found["path"], found["line"], found["severity"]) == (f"{FOLDER}/guard.sh", 4, "error")
    assert [related["path"] for related in found["related"]] == [".claude/settings.json"]


@pytest.mark.parametrize(
    ("kind", "body", "old", "new"),
    [
        ("sh", EXIT_1, "exit 1", "exit 2"),
        ("py", "if 'é' in cmd:\r\n    sys.exit(1)\r\n", "exit(1)", "exit(2)"),
        ("js", "if (/a/.test(cmd)) console.log(JSON.stringify({decision: 'deny'}))", "'deny'", "'block'"),
        ("bare.sh", "jq -r .command | grep -q a && exit 2", ".command", ".tool_input.command"),
    ],
)
def test_a_script_is_edited_only_by_an_unsafe_fix(root, kind, body, old, new):
    lay_out(root, project_with(kind, body))
    [script] = root.glob(f"{FOLDER}/guard.*")
    before = script.read_bytes()
    permlint("--fix")
    assert script.read_bytes() == before
    assert permlint("--fix", "--unsafe-fixes").status == 0
    assert script.read_bytes() == before.replace(old.encode(), new.encode())


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        ("sh", "if then fi ("),
        ("py", "def ("),
        ("js", "if ("),
        ("sh", "\0\1"),
        ("sh", "#" * 600_000),
        ("js", "[" * 3000 + "]" * 3000),
    ],
    ids=range(6),
)
def test_a_script_that_cannot_be_read_is_named(root, kind, body):
    assert [found["check"] for found in lint(root, project_with(kind, body))] == ["not-examined"]
    assert "1 file not fully examined" in permlint().out


@pytest.mark.skipif(os.name == "nt", reason="needs links")
def test_a_link_out_of_the_repository_is_not_read(root, tmp_path):
    lay_out(root, project_with("sh", ""))
    (outside := tmp_path / "outside.sh").write_text(STARTS["sh"] + EXIT_1)
    (root / FOLDER / "guard.sh").unlink()
    (root / FOLDER / "guard.sh").symlink_to(outside)
    assert [found["check"] for found in lint(root, {".git/HEAD": ""})] == ["not-examined"]


def test_a_secret_in_a_script_is_reported_and_masked(root):
    token = "ghp_" + "Zq81vKw03xB7nLp2Rt6YcD9fGh4JmS5aE0uW"
    [found] = lint(root, project_with("sh", f"TOKEN={token}\n"))
    assert (found["check"], found["line"]) == ("secret-in-settings", 3)
    assert token not in permlint().out


def test_a_guard_with_many_refusals_is_sound(root):
    checks = "".join(f"if [[ $cmd == *x{n}* ]]; then echo no >&2; exit 2; fi\n" for n in range(100))
    assert lint(root, project_with("sh", checks)) == []


def test_a_pattern_for_secrets_is_no_secret(root):
    scan = "grep -qE '(mysql|redis)(\\+[a-z]+)?://[^:[:space:]]+:[^@[:space:]]+@' <<< $cmd && exit 2\n"
    assert lint(root, project_with("sh", scan)) == []


def test_hooks_without_scripts_load_no_parser(root):
    lay_out(root, hook("npm run lint"))
    run = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "permlint"], capture_output=True, text=True
    )
    assert run.returncode == 0
    assert "tree_sitter" not in run.stderr


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.sampled_from(CASES), st.data())
def test_a_damaged_script_never_breaks_the_reader(case, data):
    files = project_with(case[0].split()[0], case[1])
    name = list(files)[-1]
    tokens = re.findall(r"\w+|\W", files[name])
    for _ in range(2):
        tokens[data.draw(st.integers(0, len(tokens) - 1))] = data.draw(st.sampled_from(["", *tokens]))
    project = Project(
        "/p", [Document("/p/.claude/settings.json", json.dumps(files[".claude/settings.json"]).encode())]
    )
    project.hook_scripts[f"/p/{name}"] = Document(f"/p/{name}", "".join(tokens).encode(), kind="hook-script")
    assert f"/p/{name}" in project.conduct(project.hooks[0]).scripts
