"""`permlint access`."""

import csv
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import lay_out, permlint

from permlint.access.audit import Ability, Audit, ProjectAccess
from permlint.access.tables import as_csv
from permlint.access.text import render
from permlint.model.call import Call
from permlint.model.decide import decide
from permlint.report.terminal import cells
from permlint.sources.discover import project_at

SETTINGS = ".claude/settings.json"
FORMATS = ("text", "json", "csv", "markdown", "html")
APPROVAL = """echo '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"allow"}}'"""


def allowing(*rules, folder=".", **more):
    return {f"{folder}/{SETTINGS}": {"permissions": {"allow": rules, **more}}}


FLEET = {
    **allowing("Bash(terraform *)", "Bash(git push *)", folder="infra"),
    **allowing("Bash(git push *)", "Bash(frobnicate *)", folder="shop"),
    **allowing("Bash(terraform *)", folder="careful", ask=["Bash(terraform *)"]),
}


def audited(root, files, *arguments):
    lay_out(root, files)
    run = permlint("access", "--format", "json", *arguments)
    assert run.status == 0, run.err
    return {project["path"]: project for project in json.loads(run.out)["projects"]}


def test_each_ability_has_a_witness_that_runs_and_its_place(root):
    project = audited(root, allowing("Bash(ls *)", "Bash(git reset *)", "Bash(frobnicate *)", "mcp__db"))["."]
    (ability,) = project["can"]["loses-work"]
    assert (ability["rule"], ability["path"], ability["line"]) == ("Bash(git reset *)", SETTINGS, 5)
    call = Call(ability["witness"]["tool_name"], ability["witness"]["tool_input"])
    assert decide(project_at(root).permissions, call).verdict == "allow"
    assert project["unknown"] == ["Bash(frobnicate *)", "mcp__db"]
    assert "changes-infrastructure" in project["guarded"]


def test_everyday_allows_have_no_effect(root):
    rules = ("Bash(npm run build *)", "Bash(python -m pytest *)", "Bash(git add *)", "Bash(npm test)")
    project = audited(root, allowing(*rules))["."]
    assert (project["can"], project["undecided"], project["unknown"]) == ({}, [], [])


@pytest.mark.parametrize(
    ("files", "context"),
    [
        ({".claude/skills/ship/SKILL.md": "---\nallowed-tools: Bash(terraform *)\n---\n"}, "skill ship"),
        ({SETTINGS: {"sandbox": {"enabled": True, "autoAllowBashIfSandboxed": True}}}, "main conversation"),
        (
            {SETTINGS: {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": APPROVAL}]}]}}},
            "main conversation",
        ),
        (
            {**allowing("Bash(npm run up)"), "package.json": {"scripts": {"up": "terraform apply"}}},
            "main conversation",
        ),
    ],
)
def test_every_kind_of_grant_counts(root, files, context):
    (ability,) = audited(root, files)["."]["can"]["changes-infrastructure"]
    assert ability["context"] == context and ability["line"]
    assert list(audited(root, {}, "--can", ability["call"])) == ["."]
    last = permlint().out.splitlines()[-1]
    assert last.startswith(("Runs unasked: changes-infrastructure", "Runs unasked: any command"))


@pytest.mark.parametrize(
    ("question", "names"),
    [
        ("changes-infrastructure", ["infra"]),
        ("force-push", ["infra", "shop"]),
        ("frobnicate now", ["shop"]),
        ("Bash(terraform destroy *)", ["infra"]),
        ("Read(README.md)", ["careful", "infra", "shop"]),
        ("wipes-disk", []),
    ],
)
def test_can_lists_the_projects_that_can(root, question, names):
    assert list(audited(root, FLEET, "--can", question)) == names


def test_a_slip_in_can_is_no_empty_answer(root):
    lay_out(root, FLEET)
    run = permlint("access", "--can", "loses-wrk")
    assert run.status == 2 and "did you mean `loses-work`" in run.err


def test_a_fleet_has_the_rules_that_recur(root):
    lay_out(root, FLEET)
    assert "2  Bash(git push *): loses-work" in permlint("access").out


def test_policy_results_and_the_exceptions_in_force(root):
    policy = """
policy: [{id: history, locked: true, never-allow: [{operation: force-push}]}]
ignore:
  - {check: history, project: infra, reason: a mirror, owner: platform, expires: 2999-01-01}
  - {check: history, project: shop, reason: long ago, expires: 2001-01-01}
"""
    own = {"org.yaml": policy, "shop/.permlint.yaml": "ignore: [{check: history, reason: refused}]"}
    projects = audited(root, {**FLEET, **own}, "--policy", "org.yaml")
    statuses = {name: project["policies"][0]["status"] for name, project in projects.items()}
    assert statuses == {"careful": "holds", "infra": "excepted", "shop": "broken"}
    assert [one["reason"] for project in projects.values() for one in project["exceptions"]] == ["a mirror"]


@pytest.mark.parametrize("format", FORMATS)
def test_what_was_not_judged_is_named_and_the_rest_is_reported(root, format):
    lay_out(root, {**FLEET, "shop/.permlint.yaml": "checks: [", f"dropped/{SETTINGS}": "{,}"})
    run = permlint("access", "--format", format)
    assert run.status == 2
    assert all(text in run.out for text in ("infra", "shop/.permlint.yaml", f"dropped/{SETTINGS}"))


@pytest.mark.parametrize("format", FORMATS)
def test_secrets_are_masked_and_text_stays_text(root, format):
    token = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    rule = f"Bash(curl -H 'Authorization: Bearer {token}' *)"
    lay_out(root, allowing(rule, "Bash(frob\x1b[2J </script> ##[error] *)", folder="=app"))
    out = permlint("access", "--format", format).out
    assert "curl" in out and not any(text in out for text in (token, "\x1b", "##["))
    assert format != "html" or out.count("</script>") == 2


def test_the_report_replaces_no_input(root):
    lay_out(root, FLEET)
    assert permlint("access", "--output", f"shop/{SETTINGS}").status == 2


TEXTS = st.text(st.sampled_from('=+-@ \t\r\n",;`a\u4e2d'), min_size=1, max_size=120)


@settings(max_examples=60)
@given(TEXTS, TEXTS, st.integers(1, 2))
def test_no_text_becomes_a_formula_or_widens_the_screen(name, text, projects):
    ability = Ability(text, {}, text, text, name, 1, text)
    audit = Audit([ProjectAccess(name, {"loses-work": [ability]}, unknown=[text])] * projects)
    rows = list(csv.reader(as_csv(audit).splitlines()))
    assert {len(row) for row in rows} == {7}
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for row in rows for cell in row)
    assert max(map(cells, render(audit, colour=False).splitlines())) <= 80


def test_a_lint_of_one_project_ends_with_one_line(root):
    lay_out(root, FLEET)
    assert permlint("shop").out.splitlines()[-1].startswith("Runs unasked: loses-work, publishes")
    assert permlint("careful").out.endswith("no risky command was found (permlint access)\n")
    assert "Runs unasked" not in permlint().out


def test_a_command_that_prints_a_key_reads_secrets(root):
    assert "reads-secrets" in audited(root, allowing("Bash(less *)"))["."]["can"]


def test_a_call_has_its_operands(root):
    lay_out(root, allowing("Bash(mv *)"))
    assert "`mv notes.txt copy.txt`" in permlint("access").out
    assert "`mv notes.txt copy.txt`" in permlint("--pedantic").out
