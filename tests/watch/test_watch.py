import io
import json
import re
import shlex
import subprocess
import sys

import pytest
from support import lay_out, lint, permlint

LOCAL = ".claude/settings.local.json"
SHARED = ".claude/settings.json"


def allowing(*rules):
    return {"permissions": {"allow": list(rules)}}


@pytest.fixture
def fire(root, monkeypatch):
    """Sends the hook an event, and returns what it prints."""
    for name in ("CLAUDE_PROJECT_DIR", "CLAUDE_CODE_ENTRYPOINT"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr("permlint.sources.discover._MANAGED_FOLDERS", {sys.platform: str(root / "managed")})

    def send(event, cwd=root, raw=None):
        payload = raw or json.dumps({"hook_event_name": event, "cwd": str(cwd)}).encode()
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(payload)))
        run = permlint("watch", "report")
        assert (run.status, run.err) == (0, "")
        return json.loads(run.out or "{}")

    return send


def test_install_and_uninstall_leave_the_rest_and_the_log_hook(root, home):
    lay_out(root, {"~/.claude/settings.json": {"model": "opus"}})
    file = home / ".claude/settings.json"
    permlint("log", "install")
    before = file.read_text()
    assert "Added" in permlint("watch", "install").out
    assert list(json.loads(file.read_text())["hooks"])[1:] == ["SessionStart", "FileChanged", "Stop"]
    assert "already" in permlint("watch", "install").out
    assert lint(root, {"~/.claude/settings.json": file.read_text()}) == []
    assert "Removed" in permlint("watch", "uninstall").out
    assert file.read_text() == before


def test_a_finding_is_shown_once_and_again_if_it_comes_back(root, fire):
    lay_out(root, {LOCAL: allowing("Bash(python3 *)")})
    first, second = fire("SessionStart")["systemMessage"].splitlines()
    assert first.startswith(f"permlint: {LOCAL}:4: `Bash(python3 *)` lets Claude run any code")
    assert "`permlint --machine" in second
    assert "systemMessage" not in fire("SessionStart")
    lay_out(root, {LOCAL: allowing("Bash(npm test)", "Bash(python3 *)")})
    assert fire("Stop") == {}
    lay_out(root, {LOCAL: allowing()})
    assert fire("Stop") == {}
    lay_out(root, {LOCAL: allowing("Bash(python3 *)")})
    assert "python3" in fire("Stop")["systemMessage"]


def test_a_saved_rule_gets_a_headline_at_once_and_a_message_that_stays(root, fire):
    start = fire("SessionStart")
    assert list(start) == ["hookSpecificOutput"]
    assert set(start["hookSpecificOutput"]) == {"hookEventName", "watchPaths"}
    assert str(root / LOCAL) in start["hookSpecificOutput"]["watchPaths"]
    lay_out(root, {LOCAL: allowing("Bash(node *)")})
    headline = "permlint: 1 new finding; run `permlint --machine .claude`"
    assert fire("FileChanged") == {"systemMessage": headline}
    assert fire("FileChanged") == {}
    assert list(fire("Stop")) == ["systemMessage"]
    assert fire("Stop") == {}


def test_the_command_that_is_shown_mends_the_finding(root, fire):
    lay_out(root, {SHARED: {"permissions": {"deny": ["Write(.env)"]}}})
    command = re.search(r"`permlint (.*?)`", fire("Stop")["systemMessage"])[1]
    permlint(*shlex.split(command))
    assert json.loads((root / SHARED).read_text())["permissions"]["deny"] == ["Edit(.env)"]


def test_the_users_settings_count_and_are_not_news_in_each_project(root, home, fire):
    user = {"permissions": {"allow": ["Bash(node *)"], "deny": ["Bash(aws *)"]}}
    lay_out(root, {"~/.claude/settings.json": user, LOCAL: allowing("Bash(aws s3 ls)")})
    shown = fire("SessionStart")["systemMessage"]
    assert "never applies" in shown
    assert "For 1 more: `permlint --machine ~/.claude .claude`" in shown
    assert "systemMessage" not in fire("SessionStart", home / "other")


@pytest.mark.parametrize("start", ["sub", "tree"])
def test_local_settings_are_found_in_the_main_checkout(root, fire, start):
    files = {".git/HEAD": "", "sub/a": "", "tree/.git": f"gitdir: {root}/.git/worktrees/tree\n"}
    lay_out(root, {**files, LOCAL: allowing("Bash(node *)"), SHARED: allowing("Bash(ruby *)")})
    shown = fire("Stop", root / start)["systemMessage"]
    assert "node" in shown
    assert "more" not in shown


def test_what_cannot_be_checked_is_said_once_and_makes_nothing_new(root, fire):
    lay_out(root, {LOCAL: allowing("Bash(node *)")})
    fire("SessionStart")
    lay_out(root, {".permlint.yaml": "ignore: ["})
    assert "was not fully checked" in fire("SessionStart")["systemMessage"]
    assert "systemMessage" not in fire("SessionStart")
    (root / ".permlint.yaml").unlink()
    assert "systemMessage" not in fire("SessionStart")


def test_an_unattended_run_uses_up_no_news(root, fire, monkeypatch):
    lay_out(root, {LOCAL: allowing("Bash(node *)")})
    monkeypatch.setenv("CLAUDE_CODE_ENTRYPOINT", "sdk-cli")
    assert fire("SessionStart") == {}
    monkeypatch.setenv("CLAUDE_CODE_ENTRYPOINT", "cli")
    assert "systemMessage" in fire("SessionStart")


def test_secrets_and_escapes_are_neither_shown_nor_stored(root, home, fire):
    token = "ghp_" + "a1B2" * 9
    lay_out(root, {SHARED: {"permissions": {"deny": [f"Write(\x1b[2J{token})"]}}})
    shown = fire("Stop")["systemMessage"]
    assert token not in shown
    assert "\x1b" not in shown
    [stored] = [file.read_text() for file in (home / ".claude/permlint-watch").iterdir()][-1:]
    assert re.fullmatch("[0-9a-f\n]+", stored)


@pytest.mark.parametrize("raw", [b" ", b"[]", b"\xff", b'{"cwd": 3}'])
def test_a_bad_event_is_passed_over(fire, raw):
    assert fire("", raw=raw) == {}


def test_a_turn_without_a_change_does_not_import_the_lint(root, home, fire):
    permlint("watch", "install")
    fire("SessionStart")
    handler = json.loads((home / ".claude/settings.json").read_text())["hooks"]["Stop"][0]["hooks"][0]
    run = subprocess.run(
        [handler["command"], "-X", "importtime", *handler["args"]],
        input=json.dumps({"hook_event_name": "Stop", "cwd": str(root)}),
        capture_output=True,
        text=True,
    )
    assert (run.returncode, run.stdout) == (0, "")
    assert "permlint.watch.memory" in run.stderr
    assert "permlint.lint" not in run.stderr
