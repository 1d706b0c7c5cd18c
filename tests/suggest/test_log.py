import io
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import lay_out, permlint

from permlint.suggest.record import _append

USER = "~/.claude/settings.json"
TOKEN = "ghp_" + "k3J9x2Lq8Zr4" * 3
OTHER = {"matcher": "Bash", "hooks": [{"type": "command", "command": "./notify.sh"}]}


@pytest.fixture
def log(home):
    return home / ".claude" / "permission-prompts.jsonl"


@pytest.fixture
def record(monkeypatch):
    def feed(data):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        assert permlint("log", "record") == (0, "", "")

    return feed


def payload(tool="Bash", **given):
    return json.dumps({"session_id": "s1", "cwd": "/app", "tool_name": tool, "tool_input": given}).encode()


def user_settings(home):
    return json.loads((home / ".claude" / "settings.json").read_text())


def test_one_line_for_each_prompt(record, log):
    record(payload(command="cargo check", description="Check"))
    entry = json.loads(log.read_text())
    assert entry.pop("timestamp").endswith("Z")
    assert entry == {"session_id": "s1", "tool_name": "Bash", "command": "cargo check", "cwd": "/app"}


@pytest.mark.parametrize(
    ("data", "stored"),
    [
        (payload("Write", file_path="/app/a", content="text"), "/app/a"),
        (payload("Edit", old_string="a", new_string="b", file_path="/app/a"), "/app/a"),
        (payload("WebFetch", url="https://example.com", prompt="text"), "https://example.com"),
        (payload("mcp__files__put", path="/a", command="text"), None),
        (payload(command=f"deploy {TOKEN}"), "deploy " + "•" * len(TOKEN)),
        (payload(command="cat > a <<'EOF'\ntext\nEOF\nmake"), "cat > a <<'EOF'\nEOF\nmake"),
        (payload(command='cat <<-A <<"B C"\ntext\n\tA\nmore\nB C'), 'cat <<-A <<"B C"\nA\nB C'),
        (payload(command="cat <<EOF\ntext with no end"), "cat <<EOF"),
        (payload(command="wc <<< a\nmake"), "wc <<< a\nmake"),
        (payload(command="x" * 5000), "x" * 4000 + "•••"),
        *(
            (payload(command=command), stored or command)
            for command, stored in [
                ('echo "a text; b" > a && make', "echo ••• > a && make"),
                ("printf '%s\\n' text>>a", "printf ••• •••>>a"),
                ("echo > a text", "echo > a •••"),
                ("echo 'a\ntext' | sudo tee a", "echo ••• | sudo tee a"),
                ("{ echo text; date; } > a", "{ echo •••; date; } > a"),
                ("cat > a <<< text", "cat > a <<< •••"),
                ("sh -c 'echo text > a'", "sh -c •••"),
                ("""python -c 'open("a", "w").write("text")'""", "python -c •••"),
                ("Set-Content a -Value 'text'", "Set-Content a -Value •••"),
                ('echo "a > b" && make 2>&1 >/dev/null', None),
            ]
        ),
    ],
    ids=range(20),
)
def test_neither_secrets_nor_contents_are_stored(record, log, data, stored):
    record(data)
    assert json.loads(log.read_text())["command"] == stored
    assert "text" not in log.read_text()


@pytest.mark.parametrize("data", [b"", b"{", b"[]", b"null", b"{}", b"\xff", b"[" * 9999], ids=range(7))
def test_bad_input_is_passed_over_in_silence(record, log, data):
    record(data)
    assert not log.exists()


def test_a_log_that_cannot_be_written_is_no_failure(record, log):
    log.mkdir(parents=True)
    record(payload(command="ls"))
    assert not any(log.iterdir())


@pytest.mark.skipif(os.name != "posix", reason="file modes")
def test_the_log_is_private_even_if_another_hook_began_it(record, log):
    record(payload(command="ls"))
    assert log.stat().st_mode & 0o777 == 0o600
    log.chmod(0o644)
    record(payload(command="ls"))
    assert log.stat().st_mode & 0o777 == 0o600


def test_a_torn_line_does_not_spoil_the_next(record, log):
    log.parent.mkdir()
    log.write_text('{"tool_name": "Ba')
    record(payload(command="ls"))
    assert json.loads(log.read_text().splitlines()[1])["command"] == "ls"


@pytest.mark.skipif(os.name != "posix", reason="Windows appends in two steps")
def test_many_writers_at_once(log):
    lines = [str(number).encode() * 3000 + b"\n" for number in range(300)]
    with ThreadPoolExecutor(16) as pool:
        list(pool.map(lambda line: _append(str(log), line), lines))
    assert sorted(log.read_bytes().split()) == sorted(line.strip() for line in lines)


def test_the_installed_hook_needs_no_path_and_imports_nothing_from_the_project(root, home, log):
    permlint("log", "install")
    lay_out(root, dict.fromkeys(("permlint/__init__.py", "json.py"), "raise SystemExit(9)"))
    (handler,) = user_settings(home)["hooks"]["PermissionRequest"][0]["hooks"]
    run = subprocess.run(
        [handler["command"], "-X", "importtime", *handler["args"]],
        input=payload(command="ls"),
        env={**os.environ, "PATH": "", "PYTHONPATH": "."},
        capture_output=True,
    )
    assert (run.returncode, run.stdout) == (0, b"")
    assert json.loads(log.read_text())["command"] == "ls"
    assert b"argparse" not in run.stderr
    assert b"permlint.model" not in run.stderr


@pytest.mark.parametrize(
    "before", [{"model": "opus"}, {"hooks": {"PermissionRequest": [OTHER]}}, {"hooks": {"Stop": [OTHER]}}]
)
def test_install_is_idempotent_and_uninstall_undoes_it(root, home, before):
    lay_out(root, {USER: before})
    path = home / ".claude" / "settings.json"
    original = path.read_bytes()
    assert permlint("log", "install").status == 0
    installed = path.read_bytes()
    assert "already" in permlint("log", "install").out
    assert path.read_bytes() == installed != original
    assert permlint("log", "uninstall").status == 0
    assert path.read_bytes() == original
    assert "not in" in permlint("log", "uninstall").out


def test_the_hook_lints_clean(root, home):
    permlint("log", "install")
    assert json.loads(permlint("--pedantic", "--format", "json", home / ".claude").out)["findings"] == []


def test_an_earlier_installation_is_updated_in_place(root, home):
    old = {"type": "command", "command": "/old/bin/permlint log record", "timeout": 9}
    own = {"type": "command", "command": "tee a | permlint log record"}
    lay_out(root, {USER: {"hooks": {"PermissionRequest": [{"hooks": [old, own]}]}}})
    permlint("log", "install")
    (group,) = user_settings(home)["hooks"]["PermissionRequest"]
    assert (group["hooks"][0]["command"], group["hooks"][0]["timeout"]) == (sys.executable, 9)
    permlint("log", "uninstall")
    assert user_settings(home)["hooks"]["PermissionRequest"] == [{"hooks": [own]}]


@pytest.mark.parametrize(
    ("target", "name"),
    [("local", ".claude/settings.local.json"), (".", ".claude/settings.json"), ("a.json", "a.json")],
)
def test_targets(root, target, name):
    assert permlint("log", "install", target).status == 0
    assert "PermissionRequest" in (root / name).read_text()


@pytest.mark.parametrize("content", ["{,}", '{"hooks": 3}', '{"model": 3}'])
def test_a_file_that_is_not_loaded_is_left_alone(root, home, content):
    lay_out(root, {USER: content})
    assert permlint("log", "install").status == 2
    assert (home / ".claude" / "settings.json").read_text() == content


def test_a_mistyped_target_makes_no_file(root):
    assert permlint("log", "install", "usr").status == 2
    assert not any(root.iterdir())
