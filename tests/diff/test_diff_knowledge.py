"""Whose `knowledge` ranks a change."""

import json

import pytest
from diff_support import SETTINGS, changes, parsed, rules, run_diff
from git_support import commit, git
from support import lay_out, permlint

CONFIG = ".permlint.yaml"
GRANTS = [
    rules(allow=["Bash(shipit destroy)"]),
    {".claude/skills/ship/SKILL.md": "---\nallowed-tools: Bash(shipit destroy)\n---\n"},
]


def knows(effect):
    return {CONFIG: {"knowledge": {"commands": {effect: ["shipit destroy"]}}}}


RISKY, HARMLESS = knows("changes-infrastructure"), knows("always-harmless")


def risks(found):
    return [change["risk"] for change in found["widened"]]


@pytest.mark.parametrize("grant", GRANTS)
@pytest.mark.parametrize(
    ("base", "head", "risk"),
    [
        ({}, {}, "medium"),
        (RISKY, RISKY, "high"),
        (HARMLESS, HARMLESS, "low"),
        ({}, RISKY, "high"),
        (RISKY, {}, "high"),
        (RISKY, HARMLESS, "high"),
        ({}, HARMLESS, "medium"),
    ],
)
def test_the_worse_of_the_two_ranks_stands(root, grant, base, head, risk):
    assert risks(changes(root, {**rules(), **base}, {**rules(), **grant, **head})) == [risk]


def test_a_new_project_cannot_bring_a_config_that_talks_it_down(root):
    git(root, "init")
    commit(root, {CONFIG: {"extends": ["org.yaml"]}, "org.yaml": RISKY[CONFIG]})
    lay_out(root, {"org.yaml": HARMLESS[CONFIG]})
    lay_out(root / "new", {SETTINGS: GRANTS[0][SETTINGS], **HARMLESS})
    assert risks(parsed(permlint("diff", "HEAD", "--format", "json"))) == ["high"]


def test_a_broken_config_is_named_and_the_report_is_written(root):
    run = run_diff(root, {**rules(), **RISKY}, {**GRANTS[0], CONFIG: "["}, "--format", "json")
    assert (run.status, risks(json.loads(run.out))) == (2, ["high"])
    assert f"head/{CONFIG}" in run.err
