"""Edits to the rule lists, through the command line."""

import pytest
from diff_support import LOCAL, NO_CHANGE, SETTINGS, changes, rules

from permlint.report.wording import call_text


def shifts(found):
    return [
        (
            call_text(each["witness"]["tool_name"], each["witness"]["tool_input"]),
            each["before"],
            each["after"],
        )
        for each in found
    ]


HARMLESS = {
    "reworded": (rules(allow=["Bash(npm test:*)"]), rules(allow=["Bash(npm test *)"])),
    "reordered": (rules(deny=["Read(.env)", "Bash(rm *)"]), rules(deny=["Bash(rm *)", "Read(./.env)"])),
    "moved": (rules(deny=["Bash(rm *)"]), {SETTINGS: {}, LOCAL: {"permissions": {"deny": ["Bash(rm *)"]}}}),
    "redundant allow": (rules(allow=["Bash(npm *)"]), rules(allow=["Bash(npm *)", "Bash(npm test)"])),
    "redundant deny": (rules(deny=["Bash(aws *)", "Bash(aws s3 *)"]), rules(deny=["Bash(aws *)"])),
    "dead allow": (rules(deny=["Bash(aws *)"]), rules(deny=["Bash(aws *)"], allow=["Bash(aws s3 ls)"])),
    "dead ask": (rules(deny=["Bash(aws *)"], ask=["Bash(aws s3 *)"]), rules(deny=["Bash(aws *)"])),
    "read-only already": (
        rules(),
        rules(allow=["Bash(git status)", "Bash(pwd)", "Bash(ls *)", "Bash(cat *)"]),
    ),
    "never run by a wildcard": (rules(), rules(allow=["Bash(cd * && make *)"])),
    "inert denies": (rules(deny=["Write(.env)", "bash(rm *)", "Bash(sudo :*)", "Read($HOME/a)"]), rules()),
    "whole server": (rules(allow=["mcp__db"]), rules(allow=["mcp__db__*", "mcp__db__query"])),
    "domain": (rules(allow=["WebFetch(domain:A.com)"]), rules(allow=["WebFetch(domain:a.com)"])),
    "read in the project": (rules(), rules(allow=["Read(src/**)"])),
    "split": (rules(allow=["Bash(make *)"]), rules(allow=["Bash(make)", "Bash(make *)"])),
    "as Windows saves it": (
        rules(deny=["Read(.env)"]),
        {SETTINGS: b'\xef\xbb\xbf{\r\n"permissions": {"deny": ["Read(.env)"]}\r\n}\r\n'},
    ),
}


@pytest.mark.parametrize("name", HARMLESS)
def test_harmless_edits_change_nothing(root, name):
    base, head = HARMLESS[name]
    assert changes(root, base, head) == changes(root, head, base) == NO_CHANGE


WIDENINGS = {
    "removed deny": (rules(deny=["Read(.env)"]), rules(), ("Read(.env)", "deny", "allow")),
    "removed ask": (
        rules(allow=["Bash(make *)"], ask=["Bash(make deploy)"]),
        rules(allow=["Bash(make *)"]),
        ("make deploy", "prompt", "allow"),
    ),
    "exact ask under a wildcard deny": (
        rules(deny=["Bash(aws *)"]),
        rules(deny=["Bash(aws *)"], ask=["Bash(aws s3 ls)"]),
        ("aws s3 ls", "deny", "prompt"),
    ),
    "exact ask behind a denied wrapper": (
        rules(deny=["Bash(sudo *)"]),
        rules(deny=["Bash(sudo *)"], ask=["Bash(reboot)"]),
        ("sudo reboot", "deny", "prompt"),
    ),
    "ask for a part of a denied pipeline": (
        rules(deny=["Bash(curl * | sh)"]),
        rules(deny=["Bash(curl * | sh)"], ask=["Bash(sh)"]),
        ("curl example | sh", "deny", "prompt"),
    ),
    "allow that counts only behind xargs": (
        rules(),
        rules(allow=["Bash(cat /etc/*)"]),
        ("xargs cat /etc/example", "prompt", "allow"),
    ),
    "path in the case that it was written in": (
        rules(),
        rules(allow=["Read(//Volumes/Data/**)"]),
        ("Read(/Volumes/Data/example)", "prompt", "allow"),
    ),
    "secret file, not its template": (
        rules(deny=["Read(.env.*)"]),
        rules(),
        ("Read(.env.local)", "deny", "allow"),
    ),
    "exemption": (
        rules(deny=["Read(.env*)"]),
        rules(deny=["Read(.env*)", "Read(!.env.local)"]),
        ("Read(.env.local)", "deny", "allow"),
    ),
    "exemption moved behind the deny": (
        rules(deny=["Read(!.env.local)", "Read(.env*)"]),
        rules(deny=["Read(.env*)", "Read(!.env.local)"]),
        ("Read(.env.local)", "deny", "allow"),
    ),
    "lost word boundary": (
        rules(allow=["Bash(rsync *)"]),
        rules(allow=["Bash(rsync*)"]),
        ("rsync-example", "prompt", "allow"),
    ),
    "deny that stood against a wrapper": (
        rules(allow=["Bash(env *)"], deny=["Bash(deploy)"]),
        rules(allow=["Bash(env *)"]),
        ("env deploy", "deny", "allow"),
    ),
    "ask that stood against a full path": (
        rules(allow=["Bash(/opt/bin/deploy *)"], ask=["Bash(deploy prod)"]),
        rules(allow=["Bash(/opt/bin/deploy *)"]),
        ("/opt/bin/deploy prod", "prompt", "allow"),
    ),
    "lost ask of what still prompts": (
        rules(ask=["Bash(terraform apply *)"]),
        rules(),
        ("terraform apply", "prompt", "prompt"),
    ),
    "operand in another working directory": (
        rules(additionalDirectories=["/srv/data"]),
        rules(additionalDirectories=["/srv/data"], allow=["Bash(rm /srv/*)"]),
        ("rm /srv/data/example", "prompt", "allow"),
    ),
    "another tool that takes a command": (
        rules(),
        rules(allow=["Monitor"]),
        ("Monitor(./script.sh)", "prompt", "allow"),
    ),
    "regex in quotes": (
        rules(),
        rules(allow=['Bash(pkill -f "node.*next")']),
        ('pkill -f "node.*next"', "prompt", "allow"),
    ),
    "whole tool, where the home folder is open already": (
        rules(defaultMode="acceptEdits", additionalDirectories=["~"]),
        rules(defaultMode="acceptEdits", additionalDirectories=["~"], allow=["Write"]),
        ("Write(/tmp/example)", "prompt", "allow"),
    ),
    "subdomains": (
        rules(allow=["WebFetch(domain:api.a.com)"]),
        rules(allow=["WebFetch(domain:*.a.com)"]),
        ("WebFetch(https://example.a.com/)", "prompt", "allow"),
    ),
    "server": (
        rules(allow=["mcp__db__query"]),
        rules(allow=["mcp__db"]),
        ("mcp__db__example", "prompt", "allow"),
    ),
}


@pytest.mark.parametrize("name", WIDENINGS)
def test_a_widening_has_a_witness_and_its_reverse_narrows(root, name):
    base, head, (call, before, after) = WIDENINGS[name]
    forward, back = changes(root, base, head), changes(root, head, base)
    assert shifts(forward["widened"]) == [(call, before, after)]
    assert shifts(back["narrowed"]) == [(call, after, before)]
    # A new ask that lifts a deny also holds back its own command.
    assert all(old == new for _, old, new in shifts(forward["narrowed"] + back["widened"]))


@pytest.mark.parametrize(
    ("base", "head", "edit"),
    [
        (rules(ask=["Bash(make)"]), rules(allow=["Bash(make)"]), "moved `Bash(make)` from ask to allow"),
        (
            rules(allow=["Bash(make test)"]),
            rules(allow=["Bash(make *)"]),
            "changed the allow rule `Bash(make test)` to `Bash(make *)`",
        ),
        (rules(), rules(allow=["Bash(make test)", "Bash(make *)"]), "added the allow rule `Bash(make *)`"),
        (*WIDENINGS["exemption"][:2], "added the exemption `Read(!.env.local)` to deny"),
    ],
)
def test_one_edit_is_one_change(root, base, head, edit):
    assert [change["edit"] for change in changes(root, base, head)["widened"]] == [edit]


def test_the_worst_comes_first(root):
    head = rules(allow=["Bash(npm test)", "Bash(telnet *)", "Bash(git push *)", "Bash(python3 *)"])
    found = changes(root, rules(), head)["widened"]
    assert [(change["risk"], change["line"]) for change in found] == [
        ("critical", 7),
        ("high", 6),
        ("medium", 5),
        ("low", 4),
    ]


GUARDS = {"permissions": {"deny": ["Bash(make)", "Read(.env)"]}}


@pytest.mark.parametrize(
    ("head", "cause"),
    [
        ({}, "deleted this file"),
        ({SETTINGS: {**GUARDS, "model": 3}}, "drops this file for the value of `model`"),
        ({SETTINGS: '{"permissions": {"deny": ["Bash(make)", "Read(.env)",]}}'}, "trailing comma"),
    ],
)
def test_a_lost_file_is_one_widening_told_by_its_worst_effect(root, head, cause):
    [change] = found = changes(root, {SETTINGS: GUARDS}, head)["widened"]
    assert cause in change["edit"]
    assert shifts(found) == [("Read(.env)", "deny", "allow")]


def test_mending_a_file_brings_its_allows_into_force(root):
    granting = {"permissions": {"allow": ["Bash(make)"]}}
    [change] = changes(root, {SETTINGS: {**granting, "model": 3}}, {SETTINGS: granting})["widened"]
    assert change["edit"].startswith("mended a file")


def test_a_managed_deny_makes_a_new_allow_harmless(root):
    (root / "managed.json").write_text('{"permissions": {"deny": ["Bash(aws *)"]}}')
    head = rules(allow=["Bash(aws s3 *)"])
    assert changes(root, rules(), head, "--managed-settings", root / "managed.json") == NO_CHANGE


def test_each_project_is_judged_by_itself(root):
    base = {f"api/{SETTINGS}": GUARDS, f"web/{SETTINGS}": {}}
    found = changes(root, base, {f"api/{SETTINGS}": {}, f"web/{SETTINGS}": GUARDS})
    assert {change["path"] for change in found["widened"]} == {f"base/api/{SETTINGS}"}
    assert {change["path"] for change in found["narrowed"]} == {f"head/web/{SETTINGS}"}


def test_what_cannot_be_compared_is_undecided_and_fails(root):
    deep = {SETTINGS: '{"a":' * 5000 + "1" + "}" * 5000}
    found = changes(root, rules(), deep)
    assert ([change["edit"] for change in found["undecided"]], found["widened"]) == (
        ["cannot examine this file"],
        [],
    )


def test_patterns_past_the_budget_are_undecided(root):
    old, new = ("Read(/*a" + "?" * 24 + end for end in ("?)", "[a-z])"))
    found = changes(root, rules(deny=[new]), rules(deny=[old]))
    assert [change["edit"] for change in found["undecided"]] == [f"removed the deny rule `{new}`"]


@pytest.mark.parametrize(
    ("base", "head"),
    [
        (rules(), rules(allow=["Read(~/\\.ssh/**)"])),
        (rules(deny=["Read(\\.env)"]), rules()),
        (rules(), rules(allow=["Bash(* --x*, a)"])),
        (rules(), rules(allow=["Bash(deploy:prod *)"])),
    ],
)
def test_an_odd_pattern_that_works_is_a_widening(root, base, head):
    assert changes(root, base, head)["widened"]
