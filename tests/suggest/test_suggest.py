import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import lay_out, permlint
from terminal_support import CTRL_C, DOWN, ENTER, in_terminal

from permlint.suggest import reader, survey

SHARED, LOCAL = ".claude/settings.json", ".claude/settings.local.json"
TOKEN = "ghp_" + "k3J9x2Lq8Zr4" * 3
MIXED = ["cargo check", "gh pr view 12", "node x.js", "rm -rf build", "git reset --hard"]


def entry(command, **fields):
    return json.dumps({"tool_name": "Bash", "command": command, **fields})


def write_log(root, *lines):
    """A line that is not JSON stands for a command."""
    lay_out(root, {"log": "".join((line if line[:1] in "{[" else entry(line)) + "\n" for line in lines)})


def permit(root, **lists):
    lay_out(root, {SHARED: {"permissions": lists}})


def suggest(*arguments):
    run = permlint("suggest", "log", "--format", "json", *arguments)
    assert run.status == 0, run.err
    return json.loads(run.out)


def allowed(report):
    return [rule for row in report["expected"] if row["recommendation"] == "allow" for rule in row["rules"]]


def decision(call):
    return json.loads(permlint("explain", call, "--format", "json").out)["decision"]


def test_only_the_safe_commands_become_allowed(root):
    write_log(root, *MIXED * 3)
    run = permlint("suggest", "log", "--apply", SHARED, "--yes")
    assert "2 rules would have removed 6 of 15 prompts." in run.out
    assert json.loads((root / SHARED).read_text())["permissions"] == {
        "allow": ["Bash(cargo check *)", "Bash(gh pr view *)"],
        "ask": ["Bash(git reset --hard *)", "Bash(node x.js *)", "Bash(rm -rf *)"],
    }
    others = ["gh pr merge 12", "cargo publish"]
    assert [call for call in MIXED + others if decision(call) == "allow"] == MIXED[:2]
    assert permlint(root).status == 0
    assert suggest("--apply", SHARED, "--yes")["applied"] == {"files": [], "rules": []}


def test_nothing_is_written_without_apply(root, home):
    write_log(root, *MIXED)
    assert len(allowed(suggest())) == 2
    assert [path.name for path in home.rglob("*") if path.is_file()] == ["log"]


@pytest.mark.parametrize(
    ("commands", "rules"),
    [
        (["timeout 60 cargo test", "CI=1 cargo test -q"], ["Bash(cargo test *)"]),
        (["git status && cargo check | head"], ["Bash(cargo check *)"]),
        (["uv run pytest -x"], ["Bash(uv run pytest *)"]),
        (["node --test", "node x.js"], ["Bash(node --test *)"]),
        (["git checkout main"], ["Bash(git checkout main)"]),
        (["go test ./... 2>&1 | tail -5"], ["Bash(go test *)"]),
        (["less notes.txt", "less README.md", "less a", "less b"], []),
        (["ssh host ls /srv", "ssh host ls /tmp"], []),
        (["git push origin main", "gh pr create --fill"], []),
        (["echo hunter2abc | docker login --password-stdin"], []),
        (["git push origin *"], []),
        (["frobnicate"], []),
        (["npm run deploy"], []),
        (["sort -o a b"], []),
        (["sudo cargo check"], []),
        (["LD_PRELOAD=x.so cargo check"], []),
        (["cat /etc/hosts"], []),
        (["cargo check $(cat flags)"], []),
        ([f"git push https://{TOKEN}@example.com/a"], []),
    ],
)
def test_how_far_a_rule_is_widened(root, commands, rules):
    write_log(root, *commands)
    assert allowed(suggest()) == rules


@pytest.mark.parametrize("command", ["find . -delete", "rm -r /tmp/build", "node x.js > out", "rm $(ls)"])
def test_a_risky_command_gets_no_ask_rule_if_it_came_once(root, command):
    write_log(root, command)
    assert [row["rules"] for row in suggest()["expected"] if row["rules"]] == []


@pytest.mark.parametrize("command", ["rm -r /tmp/build", "node x.js > out"])
def test_a_risky_command_is_to_be_asked_about_whatever_else_stopped_it(root, command):
    write_log(root, command, command)
    assert "ask" in [row["recommendation"] for row in suggest()["expected"]]


def test_a_rule_comes_with_its_guards(root):
    write_log(root, "go test ./...")
    suggest("--apply", "project", "--yes")
    assert (decision("go test ./a"), decision("go test -exec ./x.sh")) == ("allow", "prompt")


def test_a_rule_that_frees_no_whole_line_is_not_proposed(root):
    write_log(root, *["cargo check && frobnicate"] * 3, *["git add . && git commit -m x"] * 2)
    assert allowed(suggest()) == ["Bash(git add *)", "Bash(git commit *)"]


def test_project_scripts_are_judged_by_what_they_run(root):
    scripts = {"verify": "eslint . && tsc", "lint": "eslint . && npm publish"}
    lay_out(root, {"package.json": {"scripts": scripts}})
    write_log(root, "npm run verify", "npm run lint")
    assert allowed(suggest("--project", ".")) == ["Bash(npm run verify *)"]
    assert allowed(suggest()) == []  # a user's rule would count in projects with other scripts


def test_a_conventional_script_suits_the_users_settings(root):
    write_log(root, "mise run fmt && mise run lint")
    assert allowed(suggest()) == ["Bash(mise run fmt *)", "Bash(mise run lint *)"]


def test_nothing_contradicts_the_preset(root):
    lay_out(root, {".permlint.yaml": "permissions: {allow: ['Bash(node *)'], ask: ['Bash(cargo check *)']}"})
    write_log(root, *["cargo check", "node x.js"] * 3)
    assert suggest("--apply", "project", "--yes")["applied"]["rules"] == []


def test_an_ask_does_not_overrule_an_allow(root):
    write_log(root, "node --test", "node x.js", "node y.js")
    suggest("--apply", "project", "--yes")
    assert (decision("node --test"), decision("node x.js")) == ("allow", "prompt")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("git push", "ask-rule"),
        ("npm test && frobnicate", "other-part"),
        ("npm test > out.txt", "redirect"),
        ("npm test $(cat flags)", "substitution"),
        ("npm test $FLAGS", "variable"),
        ("cat /etc/hosts", "outside"),
        ("npm test &", "syntax"),
        ("npm test", "unexplained"),
    ],
)
def test_why_an_allowed_call_prompted(root, command, cause):
    permit(root, allow=["Bash(npm test *)", "Bash(git *)", "Bash(cat *)"], ask=["Bash(git push *)"])
    write_log(root, command, command)
    report = suggest()
    assert [(row["cause"], row["count"], row["example"]) for row in report["unexpected"]] == [
        (cause, 2, command)
    ]
    assert report["replay"]["removed"] == 0


def test_a_rule_in_a_dropped_file(root):
    lay_out(root, {SHARED: {"model": 3, "permissions": {"allow": ["Bash(make *)"]}}})
    write_log(root, "make")
    assert suggest()["unexpected"][0]["cause"] == "dropped"
    assert permlint("suggest", "log", "--apply", SHARED, "--yes").status == 2


def test_the_replay_counts_whole_lines(root):
    write_log(
        root, "cargo check", "cargo check && cargo test", "cargo check && frobnicate", "cargo check > a"
    )
    assert suggest()["replay"] == {"rules": 2, "removed": 2, "prompts": 4}


def test_a_single_prompt_in_a_long_log_is_rare(root):
    write_log(root, *["cargo check"] * 30, "cargo test")
    assert allowed(suggest()) == ["Bash(cargo check *)"]
    assert len(allowed(suggest("--min-count", "1"))) == 2


@pytest.mark.parametrize(
    ("guard", "commands", "kept_out"),
    [
        ("Bash(git commit --no-verify *)", ["git commit -m a", "git commit -m b"], "git commit -n"),
        ("Bash(git push *)", ["git -C . push origin main"], "git -C . push origin main"),
    ],
)
def test_no_way_round_a_guard_is_opened(root, guard, commands, kept_out):
    permit(root, deny=[guard])
    write_log(root, *commands)
    suggest("--apply", "local", "--yes")
    assert decision(kept_out) == "prompt"


def test_no_policy_is_broken(root):
    lay_out(root, {".permlint.yaml": 'policy: [{id: no-gh, never-allow: ["Bash(gh pr *)"]}]'})
    write_log(root, "gh pr view 1", "cargo check")
    report = suggest("--apply", "project", "--yes")
    assert report["applied"]["rules"] == ["Bash(cargo check *)"]
    assert "no-gh" in report["expected"][1]["reason"]


def test_the_policy_file_gets_the_rules_too(root):
    lay_out(root, {".permlint.yaml": "# ours\n"})
    write_log(root, "cargo check")
    suggest("--apply", "project", "--yes", "--policy")
    text = (root / ".permlint.yaml").read_text()
    assert text.startswith("# ours\n")
    assert "Bash(cargo check *)" in text
    assert permlint(root).status == 0


def test_each_prompt_is_judged_in_its_own_project(root, home):
    other = home / "other"
    permit(other, allow=["Bash(cargo check *)"], deny=["Bash(git commit --no-verify *)"])
    (other / "src").mkdir()
    here = {"cwd": str(root)}
    write_log(root, entry("cargo check", cwd=str(other / "src")), entry("git commit", **here))
    report = suggest()
    assert report["unexpected"][0]["cause"] == "unexplained"
    assert report["expected"][0]["guards"]  # a user's rule would count in the other project too
    report = suggest("--project", ".")
    assert (report["expected"][0]["guards"], report["left_out"]["other_projects"]) == ([], 1)


def test_the_users_settings_count(root):
    lay_out(root, {"~/" + SHARED: {"permissions": {"ask": ["Bash(cargo *)"]}}})
    write_log(root, "cargo check")
    assert [row["recommendation"] for row in suggest()["expected"]] == ["leave"]


def test_the_formats_that_people_have(root):
    raw = {
        "hook_event_name": "PermissionRequest",
        "tool_name": "Bash",
        "tool_input": {"command": "cargo check"},
    }
    write_log(
        root,
        json.dumps(raw),
        entry("cargo check", cwd=None, timestamp=1.5e9),
        entry(None, tool_name="Edit"),
        entry(None, tool_name="mcp__github__get_issue"),
        entry(str(root / "src/a/b.py"), tool_name="Edit"),
        entry("https://example.com/a", tool_name="WebFetch"),
        json.dumps(raw | {"hook_event_name": "PostToolUse"}),
        '{"tool_name": "Ba',
        "[1]",
        '{"tool_name": 3}',
    )
    (root / "log").write_bytes(
        b"\xef\xbb\xbf" + (root / "log").read_bytes().replace(b"\n", b"\r\n\n") + b"\xff\0"
    )
    report = suggest()
    assert {row["group"]: row["count"] for row in report["expected"]} == {
        "cargo check": 2,
        "Edit": 1,
        "Edit(src/)": 1,
        "WebFetch(example.com)": 1,
        "mcp__github__get_issue": 1,
    }
    assert report["left_out"]["skipped_lines"] == 5


@pytest.mark.parametrize(("since", "prompts"), [("2020-06-01", 2), ("2019-01-01T00:00Z", 3), ("7d", 1)])
def test_since(root, since, prompts):
    times = ("2020-01-01T00:00:00Z", 1.6e9, None)
    write_log(root, *(entry("make", timestamp=time) for time in times))
    assert suggest("--since", since)["replay"]["prompts"] == prompts


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ([], "permlint log install"),
        (["log", "--since", "lately"], "7d"),
        (["log", "--yes"], "--apply"),
        (["log", "--apply", "local"], "--yes"),
        (["log", "--project", "nowhere"], "not a folder"),
        (["notes"], "no line of"),
    ],
)
def test_bad_usage(root, arguments, said):
    write_log(root, "cargo check")
    lay_out(root, {"notes": "words\n"})
    run = permlint("suggest", *arguments)
    assert (run.status, run.out) == (2, "")
    assert said in run.err


def test_one_list_to_tick(root):
    write_log(root, "cargo build", "cargo check", entry("https://a.example/x", tool_name="WebFetch"))
    keys = f" {DOWN}{DOWN} {ENTER}"
    _, shown = in_terminal(["suggest", "log", "--apply", "local"], ("be added?", keys))
    allows = json.loads((root / LOCAL).read_text())["permissions"]["allow"]
    assert allows == ["Bash(cargo check *)", "WebFetch(domain:a.example)"]
    assert shown.endswith("2 rules would have removed 2 of 3 prompts.\n")


def test_ctrl_c_writes_nothing(root):
    write_log(root, "cargo check")
    assert in_terminal(["suggest", "log", "--apply", "local"], ("be added?", CTRL_C))[0] == 130
    assert not (root / LOCAL).exists()


def test_hosts_and_mcp_tools_need_a_person(root):
    tools = ["mcp__gh__get_issue", "mcp__gh__getAndDelete", "mcp__gh__create_issue", "mcp__vault__get_secret"]
    write_log(
        root, entry("https://a.example", tool_name="WebFetch"), *(entry(None, tool_name=t) for t in tools)
    )
    report = suggest("--apply", "local", "--yes")
    offered = [
        rule for row in report["expected"] if row["recommendation"] == "offer" for rule in row["rules"]
    ]
    assert (offered, report["applied"]["rules"]) == (["WebFetch(domain:a.example)", tools[0]], [])


@pytest.mark.parametrize("format", ["text", "json"])
def test_secrets_and_control_characters_are_not_printed(root, format):
    write_log(root, f"deploy {'x' * 280} {TOKEN}", f"deploy{TOKEN}\x1b[2J", "echo\ud800 \0")
    out = permlint("suggest", "log", "--format", format).out
    assert "deploy" in out
    assert TOKEN[4:12] not in out
    assert "\x1b" not in out


def test_bounds_on_memory_keep_the_common_groups(root, monkeypatch):
    monkeypatch.setattr(survey, "_MOST_GROUPS", 10)
    monkeypatch.setattr(reader, "_BATCH_PROMPTS", 5)
    monkeypatch.setattr(reader, "_LONGEST_LINE", 100)
    write_log(root, "x" * 250, *(line for n in range(50) for line in (f"gh pr view {n}", f"tool{n}")))
    report = suggest()
    assert report["replay"] == {"rules": 1, "removed": 50, "prompts": 100}
    assert len(report["expected"]) + report["left_out"]["rare_groups"] == 51
    assert report["left_out"]["skipped_lines"] == 1


WORDS = [
    "git",
    "gh",
    "pr",
    "cargo",
    "node",
    "rm",
    "push",
    "reset",
    "view",
    "check",
    "-f",
    "--hard",
    "x.js",
    "&&",
    "|",
    ">",
    "*",
    "$(id)",
    "'a'",
    "env",
    "sudo",
]
RISKY = ["git push -f", "git reset --hard", "gh pr merge 1", "cargo publish", "node x.js", "rm x", "env rm x"]


@settings(max_examples=25)
@given(
    st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=4).map(" ".join), min_size=8, max_size=16)
)
def test_no_log_leads_to_a_risky_allow_or_a_finding(root, commands):
    permit(root)
    write_log(root, *commands)
    suggest("--apply", "project", "--yes")
    assert {decision(command) for command in RISKY} == {"prompt"}
    assert permlint(root).status == 0
