"""Locked entries, `--policy`, and exceptions."""

import json

import pytest
from git_support import git
from support import lay_out, permlint

ORG = "policy:\n- {id: infra, locked: true, never-allow: [{effect: changes-infrastructure}]}\n"
EXTENDS = "extends: [../org.yaml]\n"
RISKY = {"permissions": {"allow": ["Bash(terraform apply *)"]}}
ATTEMPTS = [
    "checks: {infra: off}",
    "checks: {infra: note, policy-override: off}",
    "checks: {policy-violation: warning}",
    "overrides: [{paths: ['*'], checks: {infra: off}}]",
    "ignore: [{check: infra, reason: ours}]",
    "ignore: [{check: policy-violation, reason: ours}]",
    "knowledge: {commands: {always-harmless: ['terraform apply']}}",
    "policy: [{id: infra, never-allow: [WebSearch]}]",
]


def judge(root, files, *arguments):
    lay_out(root, {"org.yaml": ORG, "app/.claude/settings.json": RISKY, **files})
    run = permlint("app", "--format", "json", "--ignore", "destructive-allow", *arguments)
    return run.status, json.loads(run.out)["findings"]


def checks(*arguments):
    return sorted((found["check"], found["severity"]) for found in judge(*arguments)[1])


VIOLATION, ATTEMPT = ("infra", "error"), ("policy-override", "error")


@pytest.mark.parametrize("attempt", ATTEMPTS)
def test_an_attempt_on_a_lock_is_a_finding_and_changes_nothing(root, attempt):
    assert checks(root, {"app/.permlint.yaml": EXTENDS + attempt}) == [VIOLATION, ATTEMPT]


@pytest.mark.parametrize("attempt", ATTEMPTS)
def test_deleting_extends_is_no_way_out(root, attempt):
    assert checks(root, {"app/.permlint.yaml": attempt}, "--policy", "org.yaml") == [VIOLATION, ATTEMPT]


@pytest.mark.parametrize("order", ["../org.yaml, more.yaml", "more.yaml, ../org.yaml"])
def test_another_extended_file_has_no_more_right(root, order):
    files = {"app/.permlint.yaml": f"extends: [{order}]", "app/more.yaml": ATTEMPTS[4]}
    assert checks(root, files) == [VIOLATION, ATTEMPT]


def test_a_baseline_holds_no_locked_finding(root):
    unlocked = {"app/.permlint.yaml": EXTENDS, "org.yaml": ORG.replace("true", "false")}
    baseline = ("--baseline", "baseline.json")
    assert checks(root, unlocked, "--write-baseline", *baseline) == []
    assert checks(root, {}, *baseline) == [VIOLATION, ATTEMPT]
    assert checks(root, {}, "--write-baseline", *baseline) == [VIOLATION]
    assert "infra" not in (root / "baseline.json").read_text()


def test_an_unlocked_entry_is_the_projects_to_adjust(root):
    files = {"org.yaml": ORG.replace("true", "false"), "app/.permlint.yaml": ATTEMPTS[4]}
    assert checks(root, files, "--policy", "org.yaml") == []


def test_a_project_may_raise_a_level_and_teach_what_changes_nothing(root):
    config = EXTENDS + "checks: {infra: error}\nknowledge: {commands: {harmless: [frobnicate]}}"
    files = {"org.yaml": ORG.replace("locked", "level: warning, locked"), "app/.permlint.yaml": config}
    assert checks(root, files) == [VIOLATION]


def test_the_projects_own_config_counts_beside_the_policy(root):
    own = "policy: [{id: own, must-deny: [WebSearch]}]"
    assert checks(root, {"app/.permlint.yaml": own}, "--policy", "org.yaml") == [VIOLATION, ("own", "error")]


@pytest.mark.parametrize("path", ["../org.yaml", "copy.yaml"])
def test_a_policy_that_is_also_extended_counts_once(root, path):
    org = ORG + "ignore: [{check: infra, project: other, reason: its job}]"
    files = {"app/.permlint.yaml": f"extends: [{path}]", "org.yaml": org, "app/copy.yaml": org}
    assert checks(root, files, "--policy", "org.yaml") == [VIOLATION]


def test_a_broken_config_is_no_way_out(root):
    status, findings = judge(root, {"app/.permlint.yaml": "checks: ["}, "--policy", "org.yaml")
    assert (status, [found["check"] for found in findings]) == (2, ["infra"])


def test_a_preset_can_be_imposed_and_a_missing_policy_is_an_error(root):
    assert any(check.startswith("locked-down") for check, _ in checks(root, {}, "--policy", "locked-down"))
    assert "no such file" in permlint("app", "--policy", "absent.yaml").err
    assert "install the policy's package" in permlint("app", "--policy", "absent").err


def excepting(fields):
    return {"org.yaml": ORG + f"ignore: [{{check: infra, reason: its job, {fields}}}]"}


@pytest.mark.parametrize(
    ("project", "url", "is_excepted"),
    [
        ("app", None, True),
        ("ap", None, False),
        ("acme/bot", "https://user:secret@git.example/Acme/bot.git", True),
        ("acme/bot", "git@git.example:acme/bot.git", True),
        ("acme/*", "ssh://git@git.example:22/acme/bot", True),
        ("acme/bot", "git@git.example:other/acme/bot.git", False),
        ("acme/bot", "git@git.example:acme/bot-2.git", False),
    ],
)
def test_the_locking_file_excepts_a_project(root, project, url, is_excepted):
    if url:
        git(root, "init", "app")
        git(root / "app", "remote", "add", "origin", url)
    found = checks(root, excepting(f"project: '{project}'"), "--policy", "org.yaml")
    assert found == ([] if is_excepted else [VIOLATION])


def test_a_file_that_the_locking_file_extends_may_except(root):
    files = {"org.yaml": "extends: [granted.yaml]\n" + ORG, "granted.yaml": ATTEMPTS[4]}
    assert checks(root, files, "--policy", "org.yaml") == []


def test_an_exception_holds_through_its_last_day(root, monkeypatch):
    files = excepting("owner: platform, expires: 2027-06-30")
    monkeypatch.setattr("time.strftime", lambda _: "2027-06-30")
    assert checks(root, files, "--policy", "org.yaml") == []
    monkeypatch.setattr("time.strftime", lambda _: "2027-07-01")
    _, (found,) = judge(root, files, "--policy", "org.yaml")
    assert found["related"][-1]["message"] == "the exception, which platform owns, expired on 2027-06-30"


@pytest.mark.parametrize("day", ["2027-02-30", "soon", "20270630"])
def test_a_day_that_is_none_is_an_error(root, day):
    lay_out(root, {".permlint.yaml": f"ignore: [{{check: dead-allow, reason: x, expires: {day}}}]"})
    assert ".permlint.yaml:1:" in permlint().err


def test_an_exception_for_a_project_that_is_not_here_is_not_stale(root):
    config = (
        "ignore: [{check: dead-allow, project: other, reason: x}, {check: dead-ask, project: app, reason: x}]"
    )
    _, (found,) = judge(root, {".permlint.yaml": config})
    assert "`dead-ask`" in found["message"]


def test_a_lock_of_the_projects_own_does_not_displace_the_real_one(root):
    own = "policy: [{id: infra, locked: true, never-allow: [WebSearch]}]\n" + ATTEMPTS[0]
    files = {"app/.permlint.yaml": "extends: [own.yaml, ../org.yaml]", "app/own.yaml": own}
    assert set(checks(root, files)) == {VIOLATION, ATTEMPT}


def test_an_entry_keeps_an_id_that_a_later_check_took(root):
    config = "policy: [{id: not-examined, must-deny: [WebSearch]}]"
    assert checks(root, {"app/.permlint.yaml": config}) == [("not-examined", "error")]
