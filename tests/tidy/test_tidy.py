import json
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import lay_out, permlint
from terminal_support import CTRL_C, ENTER, in_terminal

from permlint.model.call import ACCESS, bash
from permlint.model.decide import decide
from permlint.sources.discover import project_at

SHARED, LOCAL = ".claude/settings.json", ".claude/settings.local.json"
TOKEN = "ghp_" + "k3J9x2Lq8Zr4" * 3
MESSY = ["Bash(done)", "Bash(git *)", "Bash(cargo test a)", "Bash(cargo test b)", "Bash(make release)"]


@pytest.fixture(autouse=True)
def state_in_home(monkeypatch):
    monkeypatch.delenv("XDG_STATE_HOME", raising=False)


def lists(root, name=LOCAL):
    return json.loads((root / name).read_text())["permissions"]


def tidied(root, **rules):
    lay_out(root, {LOCAL: {"permissions": rules}})
    run = permlint("tidy", "--yes")
    assert run.status == 0, run.err
    assert permlint("tidy", "--diff") == (0, "", "")
    return lists(root)


def verdicts(root, *commands):
    permissions = project_at(str(root)).permissions
    return [decide(permissions, bash(command)).verdict for command in commands]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (["Bash(done)", 'Bash(git commit -m "Fix it")', "WebSearch", "WebSearch"], ["WebSearch"]),
        (["Write(src/**)", "Bash(ls*)", "mcp__*"], ["Edit(src/**)", "Bash(ls *)"]),
        (["Write(~/**)", "Bash(python3 :*)"], []),
        (
            ["Bash(cargo test a)", "Bash(make)", "Bash(cargo test --lib)"],
            ["Bash(cargo test *)", "Bash(make)"],
        ),
        (["Bash(python3 a.py)", "Bash(python3 b.py)"], ["Bash(python3 a.py)", "Bash(python3 b.py)"]),
        (["Bash(curl -s http://localhost:3000/a)", "Bash(make release)"], ["Bash(make release)"]),
        (["Bash(git log *)", "Bash(git log --oneline *)"], ["Bash(git log *)"]),
    ],
)
def test_what_becomes_of_allows(root, before, after):
    assert tidied(root, allow=before) == {"allow": after}


def test_a_dangerous_allow_gives_way_to_its_everyday_uses(root):
    tidied(root, allow=["Bash(git *)", "Bash(uv run *)", "Bash(sudo *)"])
    assert set(verdicts(root, "git add .", "git checkout -b feature", "git stash", "uv run pytest -x")) == {
        "allow"
    }
    assert set(verdicts(root, "git reset --hard", "git push -f", "uv run x.py", "sudo ls")) == {"prompt"}
    assert permlint(root).status == 0


def test_a_runner_keeps_the_harmless_scripts_of_the_project(root):
    lay_out(root, {"package.json": {"scripts": {"verify": "tsc", "build": "tsc && npm publish"}}})
    tidied(root, allow=["Bash(npm *)"])
    assert verdicts(root, "npm run verify", "npm run build") == ["allow", "prompt"]


def test_an_allow_keeps_its_place_where_guards_serve_better(root):
    lay_out(root, {".permlint.yaml": "checks: {destructive-allow: warning}"})
    assert tidied(root, allow=["Bash(git reset *)"])["allow"] == ["Bash(git reset *)"]
    assert verdicts(root, "git reset HEAD a.py", "git reset -q --hard") == ["allow", "prompt"]


def test_a_way_round_a_guard_is_closed(root):
    tidied(
        root,
        allow=["Bash(git commit *)", "Bash(less *)"],
        deny=["Bash(git commit --no-verify *)", "Read(.env)"],
    )
    assert verdicts(root, "git commit -m x", "git commit -n", "less .env") == ["allow", "prompt", "prompt"]


def test_guards_are_repaired_and_never_dropped_on_a_guess(root):
    deny = ["Write(.env)", "Bash(rm *)", "Bash(rm -rf *)", "Bash(rm *)", "Bash(curl * | sh)", "nonsense("]
    assert tidied(root, deny=deny)["deny"] == ["Edit(.env)", *deny[1:3], *deny[4:]]


def test_a_personal_deny_takes_no_shared_rule_with_it(root):
    shared = {"allow": ["Bash(cargo doc *)"], "ask": ["Bash(cargo publish *)"]}
    lay_out(root, {SHARED: {"permissions": shared}})
    assert tidied(root, allow=["Bash(cargo fmt)"], deny=["Bash(cargo *)"])["allow"] == []
    assert lists(root, SHARED) == shared


def test_what_the_config_wants_stays(root):
    config = """
ignore: [{check: arbitrary-execution, rule: "Bash(node *)", reason: a container}]
permissions: {allow: ["Bash(python3:*)"]}
policy:
  - {id: builds, must-allow: ["Bash(ruby build.rb)"]}
  - {id: tests, never-allow: ["Bash(cargo test --all *)"]}
"""
    lay_out(root, {".permlint.yaml": config})
    kept = ["Bash(node *)", "Bash(python3 *)", "Bash(ruby *)"]
    assert tidied(root, allow=[*kept, "Bash(cargo test a)", "Bash(cargo test b)"])["allow"][:3] == kept
    assert verdicts(root, "cargo test a", "cargo test --all") == ["allow", "prompt"]


def test_a_secret_is_removed_and_never_shown(root):
    lay_out(root, {LOCAL: {"permissions": {"allow": [f"Bash(GH_TOKEN={TOKEN} gh pr list:*)"]}}})
    shown = permlint("tidy", "--diff").out + permlint("tidy", "--yes").out
    assert "Rotate" in shown
    assert TOKEN[4:12] not in shown + (root / LOCAL).read_text()


@pytest.mark.parametrize("options", [["--diff"], []])
def test_nothing_is_written_without_a_yes(root, home, options):
    lay_out(root, {LOCAL: {"permissions": {"allow": [*MESSY, f"Write({'long/' * 30})"]}}})
    before = (root / LOCAL).read_bytes()
    run = permlint("tidy", *options)
    assert (run.status, (root / LOCAL).read_bytes()) == (1, before)
    assert "Bash(cargo test *)" in run.out
    assert options or max(map(len, run.out.splitlines())) <= 80
    assert not (home / ".local").exists()


@pytest.mark.parametrize(
    ("is_staged", "is_edited", "copies"), [(False, False, 1), (True, False, 0), (True, True, 1)]
)
def test_what_git_does_not_hold_is_backed_up(root, home, is_staged, is_edited, copies):
    lay_out(root, {SHARED: {"permissions": {"allow": MESSY}}})
    subprocess.run(["git", "init", "-q"], check=True)
    if is_staged:
        subprocess.run(["git", "add", "-f", SHARED], check=True)
    before = (root / SHARED).read_bytes() + b"\n" * is_edited
    (root / SHARED).write_bytes(before)
    permlint("tidy", "--yes")
    found = [
        (path.read_bytes(), path.stat().st_mode & 0o77) for path in home.glob(".local/state/permlint/*.json")
    ]
    assert found == [(before, 0)] * copies


def test_only_the_named_file_changes_and_its_format_survives(root):
    text = '\ufeff{\r\n\t"model": "opus",\r\n\t"permissions": {"allow": ["Bash(done)", "WebSearch"]}\r\n}'
    lay_out(root, {LOCAL: text, SHARED: (shared := text.replace("WebSearch", "Skill"))})
    permlint("tidy", LOCAL, "--yes")
    assert (root / LOCAL).read_bytes().decode() == text.replace('"Bash(done)", ', "")
    assert (root / SHARED).read_bytes().decode() == shared


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({}, "no Claude Code settings"),
        ({LOCAL: '{"a": 1,}'}, "mend it"),
        ({"a/" + LOCAL: {}, "b/" + LOCAL: {}}, "several"),
    ],
)
def test_bad_input(root, files, said):
    lay_out(root, files)
    run = permlint("tidy", "--yes")
    assert (run.status, run.out) == (2, "")
    assert said in run.err


def test_a_declined_group_stays_as_it_was(root):
    lay_out(root, {LOCAL: {"permissions": {"allow": MESSY}}})
    dialogue = [
        ("debris?", ENTER),
        ("dangerous allows?", "n" + ENTER),
        ("safe rules?", ENTER),
        ("changes?", ENTER),
    ]
    status, shown = in_terminal(["tidy"], *dialogue)
    assert (status, lists(root)) == (
        0,
        {"allow": ["Bash(git *)", "Bash(cargo test *)", "Bash(make release)"]},
    )
    assert "Now runs unasked: `Bash(cargo test *)`" in shown


@pytest.mark.parametrize(("keys", "status"), [(CTRL_C, 130), ("n" + ENTER, 0)])
def test_stopping_at_the_end_writes_nothing(root, keys, status):
    lay_out(root, {LOCAL: {"permissions": {"allow": ["Bash(done)"]}}})
    assert in_terminal(["tidy"], ("debris?", ENTER), ("changes?", keys))[0] == status
    assert lists(root) == {"allow": ["Bash(done)"]}


COMMANDS = [
    "git",
    "git push",
    "git push -f",
    "git reset --hard",
    "git commit -n",
    "git commit -m x",
    "rm -rf a",
]
COMMANDS += ["go test a", "go test -exec x", "python3 x.py", "npm publish", "git checkout main", "less .env"]
RULES = st.lists(
    st.builds("Bash({}{})".format, st.sampled_from(COMMANDS), st.sampled_from(["", " *", ":*", "*"])),
    max_size=5,
)


@settings(max_examples=40)
@given(RULES, RULES, RULES)
def test_no_guard_is_weakened_and_nothing_risky_is_gained(root, allow, ask, deny):
    lay_out(root, {LOCAL: {"permissions": {"allow": allow, "ask": ask, "deny": deny}}})
    project = project_at(str(root))
    before = [decide(project.permissions, bash(command)) for command in COMMANDS]
    tidied(root, allow=allow, ask=ask, deny=deny)
    for command, old, new in zip(COMMANDS, before, verdicts(root, *COMMANDS), strict=True):
        if (old.rule and old.rule.is_guard) or project.knowledge.effects(command):
            assert ACCESS[new] <= ACCESS[old.verdict], command
