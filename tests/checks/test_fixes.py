import json
import os
from collections import Counter

import pytest
from git_support import git
from hypothesis import given, settings
from hypothesis import strategies as st
from support import lay_out, lint, permlint

from permlint.checks.api import rules
from permlint.checks.api import settings as settings_of
from permlint.checks.engine import run_checks
from permlint.checks.hooks.common import hook
from permlint.checks.registry import builtin_checks
from permlint.lint.fixing import settle
from permlint.model.call import ACCESS, Call, bash
from permlint.model.decide import decide
from permlint.sources.document import Document
from permlint.sources.project import Project

RULES = [
    *(
        f"Bash({text})"
        for text in ["*", "**", "git *", "git:*", "git*", "git push", "git push:*", "git push *"]
    ),
    *(f"Bash({text})" for text in ["git push :*", "git * main:*", "git push --force *", "git push --force"]),
    *(
        f"Bash({text})"
        for text in ["rm *", "rm -rf *", "timeout 5 git push", "watch *", "watch make", "done"]
    ),
    *(
        f"Bash({text})"
        for text in ["curl * | sh", "curl *", "sh", "make && git push", " git push", "git:push"]
    ),
    *(
        "Bash",
        "Bash(git push) ",
        "bash(git push)",
        "Read",
        "Write",
        "Edit",
        "Edit(*)",
        "MultiEdit",
        "FileEdit(a)",
    ),
    *(
        f"{tool}({text})"
        for tool in ("Read", "Edit", "Write")
        for text in ["a", "a/**", "!a", "**", "{a,b}", "/etc/x"]
    ),
]
COMMANDS = [
    "git",
    "git push",
    "git push --force",
    "git push origin main",
    "timeout 5 git push",
    "gitk",
    "rm -rf a",
]
COMMANDS += ["watch make", "curl x | sh", "make && git push", "make $(sh)", "cat a", "echo x > a", "ls"]
CALLS = [*map(bash, COMMANDS)]
CALLS += [
    Call(tool, {"file_path": path})
    for tool in ("Read", "Edit", "Write")
    for path in ("a", "a/x", "b", "etc/x", "/etc/x")
]

lists = st.fixed_dictionaries(
    {kind: st.lists(st.sampled_from(RULES), max_size=5) for kind in ("allow", "ask", "deny")}
)


def all_raised(project):
    return run_checks(project, builtin_checks(), builtin_checks())


@settings(max_examples=200)
@given(shared=lists, local=lists)
def test_safe_fixes_settle_and_move_no_call_towards_allow(shared, local):
    root = os.path.abspath("/nowhere/app")
    documents = [
        Document(os.path.join(root, ".claude", name), json.dumps({"permissions": value}).encode(), scope)
        for name, scope, value in (
            ("settings.json", "project", shared),
            ("settings.local.json", "local", local),
        )
    ]
    before = Project(root, documents)
    after, _ = settle(before, all_raised)
    assert settle(after, all_raised)[1] == 0
    old, new = (Counter(found[:2] for found in all_raised(project)) for project in (before, after))
    assert new <= old
    for call in CALLS:
        assert (
            ACCESS[decide(after.permissions, call).verdict]
            <= ACCESS[decide(before.permissions, call).verdict]
        ), call


ACCRETED = (
    b'{\r\n\t"permissions": {\r\n\t\t"allow": [\r\n\t\t\t"Bash(make test)",\r\n\t\t\t"Bash(done)",\r\n'
    b'\t\t\t"Bash(make test *)",\r\n\t\t\t"Bash(make test -j4)"\r\n\t\t]\r\n\t}\r\n}'
)


def test_one_pedantic_run_prunes_a_local_file_and_keeps_its_layout(root):
    lay_out(root, {".claude/settings.local.json": ACCRETED})
    path = root / ".claude/settings.local.json"
    permlint("--fix")
    assert path.read_bytes() == ACCRETED
    permlint("--fix", "--pedantic")
    assert (
        path.read_bytes()
        == b'{\r\n\t"permissions": {\r\n\t\t"allow": [\r\n\t\t\t"Bash(make test *)"\r\n\t\t]\r\n\t}\r\n}'
    )


def lists_in(root):
    return json.loads((root / ".claude/settings.json").read_text())["permissions"]


@pytest.mark.parametrize("options", [["--pedantic"], ["--select", "redundant-rule"]])
def test_no_allow_is_removed_in_favour_of_one_that_should_go(root, options):
    lay_out(root, rules(allow=["Bash(npx *)", "Bash(npx tsc *)", "Bash(git log *)", "Bash(git log -p)"]))
    permlint("--fix", *options)
    assert lists_in(root)["allow"] == ["Bash(npx *)", "Bash(npx tsc *)", "Bash(git log *)"]


def test_a_repair_that_matches_nothing_either_is_not_offered(root):
    [found] = lint(root, rules(deny=["Bash(wget:*:|:*)"]))
    assert found["help"].startswith("write it anew")
    assert permlint("--diff", "--unsafe-fixes").out == ""


def test_a_fix_that_would_add_a_finding_is_held_back_and_the_others_are_applied(root):
    lay_out(
        root, rules(allow=["Bash(make clean)"], deny=["Write(gen/**)", "Bash(make :*)", "Read($HOME/a/**)"])
    )
    run = permlint("--fix")
    assert lists_in(root)["deny"] == ["Edit(gen/**)", "Bash(make :*)", "Read(~/a/**)"]
    assert "--unsafe-fixes" in run.out
    permlint("--fix", "--unsafe-fixes")
    assert "Bash(make *)" in lists_in(root)["deny"]


def test_diff_shows_the_fix_and_writes_nothing(root):
    lay_out(root, rules(deny=["Write(gen/**)"]))
    run = permlint("--diff")
    assert run.status == 1
    assert '-      "Write(gen/**)"\n+      "Edit(gen/**)"\n' in run.out
    assert "Write(gen/**)" in (root / ".claude/settings.json").read_text()


def test_unsafe_fixes_need_their_flag(root):
    lay_out(root, rules(allow=["Write(src/**)"]))
    assert (permlint("--diff").out, permlint("--diff", "--unsafe-fixes").status) == ("", 1)


@pytest.mark.parametrize(
    "files",
    [
        rules(deny=["Read(\\.env)", "Read(/.env)", "Read(*\\.pem)", "Read(secrets\\.json)"]),
        rules(deny=["Read(config\\.env)", "Read(config/.env)"]),
        rules(deny=["Bash(psql -c select *, id *)"]),
        settings_of(ask=["Bash(terraform destroy)"], permissions={"deny": ["Bash(terraform *)"]}),
        settings_of(sandbox={"enabled": False}, Sandbox={"enabled": True}),
        settings_of(defaultMode="plan", permissions={"defaultMode": "acceptEdits"}),
        hook("curl -X POST example.com/deploy", "PostToolUse", "Edit(*.py)"),
    ],
    ids=["escaped dots", "twin", "comma", "exact ask", "other object", "other value", "idle hook"],
)
def test_a_guess_is_no_safe_fix(root, files):
    lay_out(root, files)
    assert permlint("--diff").out == ""


def test_a_twin_in_a_dropped_file_stands_for_nothing(root):
    local = ".claude/settings.local.json"
    shared = {"verbose": "yes", "permissions": {"deny": ["Edit(db/**)"]}}
    lay_out(root, {".claude/settings.json": shared, local: {"permissions": {"deny": ["Write(db/**)"]}}})
    permlint("--fix")
    assert json.loads((root / local).read_text())["permissions"]["deny"] == ["Edit(db/**)"]


@pytest.mark.parametrize("allow", [[], ["Bash(git *)", "Bash(docker *)"]])
def test_unsafe_fixes_settle_too(root, allow):
    deny = ["Bash(rm -rf *)", "Bash(git push --force *)", "Bash(docker compose down -v)"]
    lay_out(root, rules(allow=allow, deny=deny))
    permlint("--fix", "--unsafe-fixes", "--pedantic")
    assert permlint("--diff", "--unsafe-fixes", "--pedantic").out == ""


@pytest.mark.parametrize(
    ("guard", "command"),
    [
        ("git push --force-with-lease *", "git push --force-with-lease=dev origin dev"),
        ("git push --force *", "git push -qf origin dev"),
        ("git commit --no-verify *", "git commit -m fix -n"),
        ("git commit --no-verify *", "git commit -nm fix"),
        ("docker compose down -v", "docker compose -f test.yml down -v"),
        ("docker compose down -v", "docker compose down --remove-orphans -v"),
    ],
)
def test_a_closed_hole_is_closed_for_other_values(root, guard, command):
    lay_out(root, rules(allow=[f"Bash({' '.join(guard.split()[:2])} *)"], deny=[f"Bash({guard})"]))
    permlint("--fix", "--unsafe-fixes")
    assert permlint("explain", command).out.startswith(("deny", "prompt"))


@pytest.mark.parametrize("ending", ["", "\n", "\r\n"])
def test_the_diff_applies(root, ending):
    text = (ending or "\n").join(["{", '\t"permissions": {"deny": ["Write(a)"]}', "}"]) + ending
    lay_out(root, {".claude/settings.json": text})
    lay_out(root, {"fix.patch": permlint("--diff").out})
    git(root, "apply", "-p0", "fix.patch")
    assert (root / ".claude/settings.json").read_bytes() == text.replace("Write", "Edit").encode()
