"""`ignore`, the baseline, and the entries that have gone stale."""

import json

import pytest
from git_support import git
from support import lay_out, lint, permlint

SETTINGS, BASELINE = ".claude/settings.json", ".permlint-baseline.json"
CHECK = "missing-word-boundary"
DIGEST = "3b8814293e3e67f9"  # stored in users' baselines, so it must not change
TOKEN = "ghp_" + "k3Jd8sLq0ZxV7bNw2RtY5uHm9cPa4eGf6iOl"


def allowing(*rules, folder=""):
    return {folder + SETTINGS: {"permissions": {"allow": list(rules)}}}


def ignoring(**entry):
    return {".permlint.yaml": json.dumps({"ignore": [{"check": CHECK, "reason": "known", **entry}]})}


def reported(*arguments):
    findings = json.loads(permlint("--format", "json", *arguments).out)["findings"]
    return [(found["check"], found["rule"]) for found in findings]


def test_an_entry_ignores_only_its_rule(root):
    lay_out(root, {**allowing("Bash(ls*)", "Bash(cat*)"), **ignoring(rule="Bash(ls*)")})
    assert reported() == [(CHECK, "Bash(cat*)")]
    assert "1 suppressed" in permlint().out


def test_an_entry_ignores_only_its_file(root):
    files = {**allowing("Bash(ls*)", folder="old/"), **allowing("Bash(ls*)"), **ignoring(file="old")}
    assert [found["path"] for found in lint(root, files, CHECK)] == [SETTINGS]


def test_an_ignored_finding_is_not_fixed(root):
    lay_out(root, {**allowing("Bash(ls*)"), **ignoring()})
    permlint("--fix", "--unsafe-fixes")
    assert "Bash(ls*)" in (root / SETTINGS).read_text()


def test_a_missing_guard_is_ignored_by_the_policys_pattern(root):
    config = """
policy: [{id: web, must-deny: [WebSearch, WebFetch]}]
ignore: [{check: web, rule: WebSearch, reason: agreed}]
"""
    (found,) = lint(root, {**allowing(), ".permlint.yaml": config})
    assert found["witness"]["tool_name"] == "WebFetch"


def test_a_stale_entry_is_reported(root):
    (found,) = lint(root, {**allowing("Bash(ls *)"), **ignoring(rule="Bash(ls*)")})
    assert (found["check"], found["severity"], found["path"]) == (
        "unused-suppression",
        "warning",
        ".permlint.yaml",
    )


def test_a_partial_run_calls_no_entry_stale(root):
    lay_out(root, {**allowing("Bash(ls*)", folder="a/"), **allowing(folder="b/"), **ignoring()})
    assert reported("b") == reported("--select", "unused-suppression") == []


def test_an_extended_files_entry_is_never_stale(root):
    org = {"org.yaml": ignoring()[".permlint.yaml"], ".permlint.yaml": "extends: [org.yaml]"}
    assert lint(root, {**allowing(), **org}) == []


def test_a_baseline_accepts_the_old_wherever_it_moves(root):
    lay_out(root, allowing("Bash(ls*)"))
    assert permlint("--write-baseline").status == 0
    assert json.loads((root / BASELINE).read_text()) == {
        "version": 2,
        "findings": [{"file": SETTINGS, "check": CHECK, "rule": "Bash(ls*)", "value": DIGEST, "count": 1}],
    }
    lay_out(root, allowing("Bash(cat*)", "Bash(pwd)", "Bash(ls*)"))
    assert reported() == [(CHECK, "Bash(cat*)")]


def test_a_repair_fails_no_build_and_the_entry_can_be_dropped(root):
    lay_out(root, allowing("Bash(ls*)"))
    permlint("--write-baseline")
    lay_out(root, allowing("Bash(ls *)"))
    assert (permlint().status, reported()) == (0, [("unused-suppression", None)])
    permlint("--write-baseline")
    assert json.loads((root / BASELINE).read_text())["findings"] == []


@pytest.mark.parametrize(
    "config", ["policy: [{must-deny: [WebSearch, WebFetch]}]", "permissions: {deny: [WebSearch, WebFetch]}"]
)
def test_one_missing_guard_does_not_cover_for_another(root, config):
    lay_out(root, {".permlint.yaml": config, SETTINGS: {"permissions": {"deny": ["WebFetch"]}}})
    assert permlint("--write-baseline").status == permlint().status == 0
    lay_out(root, {SETTINGS: {"permissions": {"deny": ["WebSearch"]}}})
    assert permlint().status == 1


@pytest.mark.parametrize("narrowing", [["a"], ["--select", "dead-allow"]])
def test_a_partial_rewrite_keeps_the_other_entries(root, narrowing):
    lay_out(root, {**allowing("Bash(ls*)", folder="a/"), **allowing("Bash(ls*)", folder="b/")})
    permlint("--write-baseline")
    before = (root / BASELINE).read_text()
    permlint("--write-baseline", *narrowing)
    assert (root / BASELINE).read_text() == before


def test_a_baseline_works_from_any_folder(root, monkeypatch):
    lay_out(root, {**allowing("Bash(ls*)", folder="a/"), ".git/HEAD": ""})
    monkeypatch.chdir(root / "a")
    permlint("--write-baseline")
    monkeypatch.chdir(root)
    assert (root / BASELINE).exists()
    assert reported() == []


def test_a_baseline_stores_no_secret(root):
    lay_out(root, allowing(f"Bash(GH_TOKEN={TOKEN} gh pr list)"))
    permlint("--write-baseline")
    text = (root / BASELINE).read_text()
    assert "secret-in-settings" in text
    assert TOKEN[4:12] not in text
    assert permlint().status == 0


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{"version": 3}', "upgrade permlint"),
        ('{"version": 1}', "needs a `findings`"),
        ('<<<<<<< HEAD\n{"version": 1}', "merge"),
        (
            '{"version": 1, "findings": [{"check": "a", "file": "b", "rule": "", "count": "1"}]}',
            "whole number",
        ),
    ],
)
def test_a_bad_baseline_is_refused_and_not_overwritten(root, text, words):
    lay_out(root, {**allowing(), BASELINE: text})
    run = permlint("--write-baseline")
    assert run.status == 2
    assert run.err.startswith(f"permlint: {BASELINE}:1:")
    assert words in run.err
    assert (root / BASELINE).read_text() == text


def test_personal_settings_stay_out_of_the_repositorys_baseline(root):
    git(root, "init")
    lay_out(root, {**allowing("Bash(ls*)"), ".claude/settings.local.json": allowing("Bash(git*)")[SETTINGS]})
    permlint("--write-baseline")
    assert {entry["file"] for entry in json.loads((root / BASELINE).read_text())["findings"]} == {SETTINGS}


def test_a_secret_in_a_policys_message_is_masked(root):
    lay_out(root, {".permlint.yaml": f"policy: [{{id: a, message: {TOKEN}, never-allow: [Bash]}}]"})
    run = permlint("rules", "a")
    assert (run.status, TOKEN[4:] in run.out) == (0, False)
