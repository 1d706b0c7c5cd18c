import io
import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import lay_out, permlint

from permlint.explain.allowance import allowance_for
from permlint.model.call import bash
from permlint.model.decide import decide
from permlint.model.permissions import Permissions
from permlint.model.place import Site
from permlint.model.rule import parse_rule

SHARED, LOCAL = ".claude/settings.json", ".claude/settings.local.json"
TOKEN = "ghp_" + "k3J9x2Lq8Zr4" * 3


def permit(root, **lists):
    lay_out(root, {SHARED: {"permissions": lists}})


def explain(*arguments):
    run = permlint("explain", "--format", "json", *arguments)
    assert run.status == 0, run.err
    return json.loads(run.out)


def texts(rules):
    return [rule["text"] for rule in rules]


@pytest.mark.parametrize(
    ("call", "decision"),
    [
        ("git push -f", "deny"),
        ("Bash(git push -f)", "deny"),
        ("Read(.env)", "deny"),
        ("Read(README.md)", "allow"),
        ("WebFetch(https://example.com/a)", "allow"),
        ("WebFetch(domain:example.com)", "allow"),
        ("WebFetch(https://example.org)", "prompt"),
        ("mcp__github__get_issue", "allow"),
        ("mcp__github__get_issue(repo:secret)", "deny"),
        ("Task(Explore)", "deny"),
        ("WebSearch", "prompt"),
        ("ls", "allow"),
    ],
)
def test_each_way_to_write_a_call(root, call, decision):
    permit(
        root,
        allow=["WebFetch(domain:example.com)", "mcp__github"],
        deny=["Bash(git push *)", "Read(.env)", "Agent(Explore)", "mcp__github__get_issue(repo:secret)"],
    )
    assert explain(call)["decision"] == decision
    assert permlint("explain", call).out.startswith(f"{decision}: ")


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["read(.env)"], "did you mean `Read`"),
        (["Edit"], "Edit(src/main.py)"),
        ([" "], "empty"),
        (["git", "push", "-f"], "in quotes"),
        (["ls", "--stdin"], "not both"),
        (["ls", "--project", "nowhere"], "not a folder"),
    ],
)
def test_bad_usage(root, arguments, said):
    run = permlint("explain", *arguments)
    assert (run.status, run.out) == (2, "")
    assert said in run.err


def test_each_part_has_its_rule_and_those_that_lost(root):
    permit(root, allow=["Bash(npm test)", "Bash(git *)"], ask=["Bash(git push *)"])
    first, second = explain("npm test && git push")["parts"]
    assert (first["decision"], first["rule"]["path"], first["rule"]["line"]) == ("allow", SHARED, 4)
    assert (second["rule"]["text"], texts(second["lost"])) == ("Bash(git push *)", ["Bash(git *)"])
    text = permlint("explain", "npm test && git push").out
    assert f"lost      allow `Bash(git *)` ({SHARED}:5)" in text


def test_hooks_that_fire(root):
    def group(matcher):
        return {"matcher": matcher, "hooks": [{"type": "command", "command": f"./{matcher}.sh"}]}

    lay_out(root, {SHARED: {"hooks": {"PreToolUse": [group("Edit"), group("Bash")]}}})
    assert [(hook["command"], hook["line"]) for hook in explain("ls")["hooks"]] == [("./Bash.sh", 16)]


def test_sandbox(root):
    assert explain("make")["sandboxed"] is False
    lay_out(root, {SHARED: {"sandbox": {"enabled": True, "excludedCommands": ["docker *"]}}})
    assert [explain(call)["sandboxed"] for call in ("make", "docker ps", "Read(a)")] == [True, False, None]


@pytest.mark.parametrize("flaw", ['"model": 3', '"model": "opus",'])
def test_a_dropped_file_is_named_with_the_rule_that_would_have_matched(root, flaw):
    lay_out(root, {LOCAL: '{"permissions": {"deny": ["Bash(rm *)", "Bash(dd *)"]},\n' + flaw + "}"})
    answer = explain("rm x")
    (dropped,) = answer["dropped"]
    assert answer["decision"] == "prompt"
    assert (dropped["path"], dropped["line"], texts(dropped["rules"])) == (LOCAL, 2, ["Bash(rm *)"])


def test_modes(root):
    assert explain("make", "--mode", "dontAsk")["decision"] == "deny"
    assert "classifier" in permlint("explain", "make", "--mode", "auto").out.splitlines()[0]


def test_user_settings_count_only_when_asked_for(root, home):
    lay_out(root, {"~/" + SHARED: {"permissions": {"deny": ["Bash(make *)"]}}})
    assert explain("make")["decision"] == "prompt"
    assert explain("make", "--user-settings", home / SHARED)["rule"]["scope"] == "user"


@pytest.mark.parametrize(
    ("call", "rules"),
    [
        ("cargo check", ["Bash(cargo check)"]),
        ("timeout 60 cargo check | head", ["Bash(cargo check)"]),
        ("make > out.txt && make test", ["Bash(make)", "Edit(/out.txt)", "Bash(make test)"]),
        ("cd ./web && echo a > b", ["Edit(/web/b)"]),
        ("cat /etc/hosts", ["Read(//etc/hosts)"]),
        ("pytest tests/*", ["Bash(pytest tests/*:*)"]),
        ("echo $(date)", ["Bash(echo $(date))"]),
        ("Write(app/[id].tsx)", [r"Edit(/app/\[id\].tsx)"]),
        ("Read(~/notes.txt)", ["Read(~/notes.txt)"]),
        ("WebFetch(https://example.com:8080/a)", ["WebFetch(domain:example.com)"]),
        ("mcp__github__get_issue", ["mcp__github__get_issue"]),
    ],
)
def test_the_narrowest_rules_do_allow_the_call(root, call, rules):
    assert explain(call)["remedy"] == {"rules": rules, "obstacle": None}
    permit(root, allow=rules)
    assert explain(call)["decision"] == "allow"


@pytest.mark.parametrize(
    ("call", "why"),
    [
        ("make && git push", "ask rule `Bash(git push *)`"),
        ("Edit(.git/config)", "protected"),
        ("make &", "background"),
        (f"deploy --token {TOKEN}", "secret"),
    ],
)
def test_why_no_rule_can(root, call, why):
    permit(root, ask=["Bash(git push *)"])
    remedy = explain(call)["remedy"]
    assert not remedy["rules"]
    assert why in remedy["obstacle"]


@given(
    st.lists(st.sampled_from(["make", "cat", "/etc/x", "*", "&&", "|", ">", "$(id)", "'a b'", "\\", "A=1"]))
)
def test_a_remedy_works_and_allows_no_other_program(words):
    permissions, call = Permissions([], Site("/p", "/h")), bash(" ".join(words))
    decision = decide(permissions, call)
    if decision.verdict == "prompt" and (rules := allowance_for(permissions, call, decision).rules):
        widened = permissions.with_rules(parse_rule(text, "allow") for text in rules)
        assert decide(widened, call).verdict == "allow"
        assert {decide(widened, bash(other)).verdict for other in ("rm x", "make install")} == {"prompt"}


@pytest.mark.parametrize("format", ["text", "json"])
def test_secrets_and_control_characters_are_not_printed(root, format):
    permit(root, allow=[f"Bash(deploy {TOKEN} *)"], ask=["Bash(echo \x1b[2J)"])
    for call in ([f"deploy {TOKEN} && echo \x1b[2J"], []):
        out = permlint("explain", "--format", format, *call).out
        assert "deploy" in out
        assert TOKEN not in out
        assert "\x1b" not in out


def test_a_bad_line_gets_an_error_in_its_place(root, monkeypatch):
    good = b'{"tool_name": "Bash", "tool_input": {"command": "ls"}}'
    bad = [
        b"{",
        b"[]",
        b"\xff",
        b'{"tool_name": "Bash"}',
        b'{"tool_name": "Read", "tool_input": 1}',
        b"[" * 9999,
    ]
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"\r\n".join([good, *bad, b"", good]))))
    first, *errors, last = map(
        json.loads, permlint("explain", "--stdin", "--format", "json").out.splitlines()
    )
    assert first["decision"] == last["decision"] == "allow"
    assert [error["line"] for error in errors if error["error"]] == [2, 3, 4, 5, 6, 7]


def test_each_answer_comes_before_the_input_ends(root):
    command = [sys.executable, "-m", "permlint", "explain", "--stdin", "--format", "json"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        print('{"tool_name": "WebSearch"}', file=process.stdin, flush=True)
        assert json.loads(process.stdout.readline())["decision"] == "prompt"


def test_the_policy_in_force(root):
    permit(
        root,
        allow=["Bash(aws s3 ls)", "Bash(make *)", "Bash(make a)", "Bash(make b)", "Write(src/**)"],
        deny=["Bash(aws *)", "bash(rm)"],
    )
    lay_out(root, {LOCAL: {"model": 3, "permissions": {"ask": ["Bash(rm *)"]}}})
    assert [(rule["text"], rule["state"], rule["live"]) for rule in explain()["rules"]] == [
        ("Bash(aws *)", "live", True),
        ("bash(rm)", "inert", False),
        ("Bash(rm *)", "dropped", False),
        ("Bash(aws s3 ls)", "dead", False),
        ("Bash(make *)", "live", True),
        ("Bash(make a)", "redundant", True),
        ("Bash(make b)", "redundant", True),
        ("Write(src/**)", "inert", False),
    ]
    assert "8 rules: 2 live" in permlint("explain").out


def test_rules_that_managed_settings_switch_off(root):
    permit(root, allow=["Bash(make *)"])
    lay_out(root, {"managed.json": {"allowManagedPermissionRulesOnly": True}})
    assert explain("--managed-settings", "managed.json")["rules"][0]["state"] == "ignored"
    assert "managed" in explain("make", "--managed-settings", "managed.json")["remedy"]["obstacle"]


@pytest.mark.parametrize("style", ["text", "json"])
def test_a_secret_is_masked_in_the_part_that_does_not_mark_it(root, style):
    run = permlint("explain", "--format", style, "echo hunter2abc | docker login --password-stdin")
    assert "docker login" in run.out
    assert "hunter2abc" not in run.out


def test_user_settings_that_were_not_read_are_named(root, home):
    permit(root, allow=["Bash(make)"])
    assert permlint("explain", "make").err == ""
    lay_out(root, {"~/.claude/settings.json": {"permissions": {"deny": ["Bash(make)"]}}})
    note = "permlint: ~/.claude/settings.json was not read; add --machine to count it\n"
    assert permlint("explain", "make").err == permlint("explain", "--format", "json", "make").err == note
    assert permlint("explain", "--user-settings", home / ".claude/settings.json", "make").err == ""
    assert permlint("explain", "--project", home, "make").err == ""


def test_a_line_that_is_too_long_is_refused_and_the_next_is_answered(root, monkeypatch):
    lines = b"x" * (5 << 20) + b'\n{"tool_name": "Bash", "tool_input": {"command": "ls"}}\n'
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(lines)))
    refused, answered = map(json.loads, permlint("explain", "--stdin", "--format", "json").out.splitlines())
    assert refused == {"error": "line 1: it is longer than 2 MB", "line": 1}
    assert answered["decision"] == "allow"
