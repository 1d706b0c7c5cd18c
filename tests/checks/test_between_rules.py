import json

import pytest
from support import lay_out, lint, permlint

from permlint.checks.api import rules


@pytest.mark.parametrize(
    ("lists", "verdict"),
    [
        ({"allow": ["Bash(git checkout * -b *)"], "ask": ["Bash(git checkout:*)"]}, "prompt"),
        ({"allow": ["Bash(helm *)"], "deny": ["Bash(helm)"], "ask": ["Bash(helm **)"]}, "deny"),
        ({"allow": ["Bash(sudo apt install *)"], "deny": ["Bash(apt *)"]}, "deny"),
        ({"allow": ["Bash(/usr/bin/curl *)"], "deny": ["Bash(curl *)"]}, "deny"),
        ({"allow": ["Bash(make && rm -rf dist)"], "deny": ["Bash(rm *)"]}, "deny"),
        ({"allow": ["Read(.env.example)"], "deny": ["Read(.env.*)"]}, "deny"),
        ({"allow": ["Edit(src/gen/**)"], "ask": ["Edit(src/**)"]}, "prompt"),
        ({"allow": ["WebFetch(domain:a.example.com)"], "deny": ["WebFetch"]}, "deny"),
        ({"allow": ["mcp__db__query"], "ask": ["mcp__*"]}, "prompt"),
    ],
)
def test_dead_allows(root, lists, verdict):
    (found,) = lint(root, rules(**lists), "dead-allow")
    guards = lists.get("deny", []) + lists.get("ask", [])
    assert (found["rule"], found["witness"]["decision"]) == (lists["allow"][0], verdict)
    assert len(found["related"]) == len(guards)
    assert all(guard in found["message"] for guard in guards)


@pytest.mark.parametrize(
    "lists",
    [
        {"allow": ["Bash(git *)"], "deny": ["Bash(git push *)"]},
        {"allow": ["Bash(gitk *)"], "deny": ["Bash(git *)"]},
        {"allow": ["Bash(make && rm -rf dist)"], "ask": ["Bash(rm *)"]},
        {"allow": ["Bash(docker exec app curl *)"], "deny": ["Bash(curl *)"]},
        {"allow": ["Edit(src/**)"], "deny": ["Edit"]},
        {"allow": ["Edit(src/**)"], "deny": ["Write(src/**)"]},
        {"allow": ["Read"], "deny": ["Read(**)"]},
    ],
)
def test_live_allows(root, lists):
    assert lint(root, rules(**lists), "dead-allow") == []


def test_a_named_file_is_judged_with_its_sibling(root):
    local = {"permissions": {"allow": ["Bash(aws s3 ls)"]}}
    lay_out(root, {**rules(deny=["Bash(aws *)"]), ".claude/settings.local.json": local})
    run = permlint("--format", "json", "--select", "dead-allow", ".claude/settings.local.json")
    (found,) = json.loads(run.out)["findings"]
    assert (found["path"], found["line"], found["column"]) == (".claude/settings.local.json", 4, 7)
    assert found["related"][0]["path"] == ".claude/settings.json"


def test_an_exact_ask_under_a_deny_is_not_dead(root):
    found = lint(root, rules(ask=["Bash(helm install:*)"], deny=["Bash(helm *)"]))
    assert [finding["check"] for finding in found if finding["rule"] == "Bash(helm install:*)"] == [
        "ask-overrides-deny"
    ]


def test_redundant_rules_are_grouped_under_their_cover(root):
    allow = ["Bash(git log -5)", "Bash(git log *)", "Bash(git log:*)", "Bash(make)", "Bash(git log -p *)"]
    (found,) = lint(root, rules(allow=allow), "redundant-rule")
    assert found["message"] == "`Bash(git log *)` already covers `Bash(git log -5)` and 2 more"


@pytest.mark.parametrize(
    "files",
    [
        {
            **rules(allow=["Bash(make test)"]),
            ".claude/settings.local.json": {"permissions": {"allow": ["Bash(make *)"]}},
        },
        rules(allow=["Bash(watch *)", "Bash(watch make)"]),
        rules(deny=["Bash(helm *)", "Bash(helm delete)"], ask=["Bash(helm delete)"]),
        rules(deny=["Read(.env)", "Edit(.env)"]),
        rules(deny=["Read(~/**/.env)", "Read(.env)"]),  # another clone need not lie in the home folder
    ],
)
def test_rules_that_only_look_redundant(root, files):
    assert lint(root, files, "redundant-rule") == []
