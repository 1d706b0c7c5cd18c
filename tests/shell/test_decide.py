"""What must hold for every command line. Single verdicts are in `tests/observed/`."""

import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import lint

from permlint.model.call import ACCESS, bash
from permlint.model.decide import decide
from permlint.model.permissions import Permissions
from permlint.model.place import Site
from permlint.model.rule import parse_rule

PIECES = [
    *(
        "a",
        "b",
        "cat",
        "cd",
        "rm",
        "xargs",
        "timeout",
        "env",
        "git",
        "-",
        "-c",
        "..",
        "f",
        "V=1",
        "é",
        "\udc80",
    ),
    *("&&", "||", ";", "|", "&", "\n", ">", "<", "2>&1", "<<E", "<<'E'", "\nE\n", "#", "!", "*", "~", "\\"),
    *("(", ")", "{", "}", "$(", "${", "$((", "`", "'", '"', "$V", "$HOME", "[[", "]]", "\0"),
    *("if", "then", "fi", "for", "in", "do", "done", "case", "esac"),
]
SOUP = st.builds(str.join, st.sampled_from([" ", ""]), st.lists(st.sampled_from(PIECES), max_size=10))
PATTERNS = st.builds(
    "Bash({}{}{})".format,
    st.sampled_from(["", "", "timeout 5 ", "env ", "CI=1 ", "/bin/"]),
    st.sampled_from(["a", "a x", "a y", "b", "b x", "a && b"]),
    st.sampled_from(["", " *", ":*", "*", " * y"]),
)


def permissions_of(mode=None, **lists):
    rules = [parse_rule(text, kind) for kind, texts in lists.items() for text in texts]
    return Permissions(rules, Site("/home/dev/app", "/home/dev"), mode=mode)


@settings(max_examples=1000)
@given(SOUP)
def test_any_text_is_decided_and_a_deny_never_grants(text):
    allows = ["Bash(a *)", "Bash(cat *)", "Bash(rm *)"]
    open_ = decide(permissions_of(allow=allows), bash(text))
    guarded = decide(permissions_of(allow=allows, deny=["Bash(b *)", "Read(f)"]), bash(text))
    assert open_.verdict != "deny"
    assert ACCESS[guarded.verdict] <= ACCESS[open_.verdict]


@given(SOUP)
def test_dont_ask_denies_just_what_would_prompt(text):
    usual = decide(permissions_of(allow=["Bash(a *)"]), bash(text)).verdict
    silent = decide(permissions_of("dontAsk", allow=["Bash(a *)"]), bash(text)).verdict
    assert silent == {"allow": "allow", "prompt": "deny"}[usual]


@given(
    st.lists(
        st.sampled_from(["a && {}", "{} | a", "a; {}\n", "( {}\n)", "a $( {}\n)", "if a; then {}\nfi"]),
        max_size=4,
    ),
    st.sampled_from(["", "V=1 ", "sudo ", "timeout 5 env V=1 ", "xargs -n1 "]),
    st.sampled_from(["b x", "'b' x", "/usr/bin/b x", 'b  "x"']),
)
def test_a_deny_is_found_at_any_depth(frames, wrapper, command):
    text = wrapper + command
    for frame in frames:
        text = frame.format(text.rstrip("\n"))
    assert decide(permissions_of(allow=["Bash"], deny=["Bash(b x)"]), bash(text)).verdict == "deny"


@settings(max_examples=60)
@given(*[st.lists(PATTERNS, min_size=1, max_size=3, unique=True)] * 3)
def test_an_allow_that_is_reported_dead_allows_nothing(allow, ask, deny):
    text = json.dumps({"permissions": {"allow": allow, "ask": ask, "deny": deny}})
    with tempfile.TemporaryDirectory() as root:
        findings = lint(Path(root), {".claude/settings.json": text}, "dead-allow")
    for rule in (finding["rule"] for finding in findings):
        permissions = permissions_of(allow=[rule], ask=ask, deny=deny)
        for filler in ("", "x", "y", "z", "x y", "-f z"):
            command = rule[5:-1].replace(":*", " *").replace("*", filler)
            assert decide(permissions, bash(command)).verdict != "allow", command


@pytest.mark.parametrize("size", [9_000, 100_000])
@pytest.mark.parametrize(
    ("opening", "closing"),
    [("a $(", ")"), ("( ", " )"), ('a "$(', ')"'), ("${V:-", "}"), ("{ ", "; }"), ("(", ""), ("sh -c ", "")],
)
def test_deep_nesting_is_a_prompt(opening, closing, size):
    depth = size // len(opening + closing)
    text = opening * depth + "a" + closing * depth
    assert decide(permissions_of(allow=["Bash(a *)"]), bash(text)).verdict == "prompt"


def test_a_line_too_long_to_parse_is_still_denied():
    permissions = permissions_of(allow=["Bash(a *)"], deny=["Bash(b *)"])
    assert decide(permissions, bash("a " + "x" * 20_000)).verdict == "prompt"
    assert decide(permissions, bash("a " + "x" * 20_000 + " && b")).verdict == "deny"


def test_a_line_that_does_not_parse_says_so():
    decision = decide(permissions_of(allow=["Bash(a *)"]), bash('a "b'))
    assert (decision.verdict, decision.cause) == ("prompt", "syntax")
    assert "syntax error" in decision.reason


def test_plan_mode_hands_prompts_to_the_classifier_only_while_it_lasts():
    rules = permissions_of(allow=["Bash(node *)"])
    starting = Permissions(rules.rules, rules.site, {"permissions": {"defaultMode": "plan"}})
    assert decide(starting, bash("node a.js")).verdict == "allow"
    assert decide(starting.with_mode("plan"), bash("node a.js"))[:2] == ("prompt", "classifier")
