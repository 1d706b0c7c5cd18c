import json

import pytest
from report_support import at, report, result
from sarif_support import accepted_run

from permlint.report.formats import render
from permlint.report.result import CheckDoc


def run(findings):
    return accepted_run(render(findings, "sarif"))


def uri(path):
    [found] = json.loads(render(report(result(location=at(path=str(path)))), "sarif"))["runs"][0]["results"]
    return found["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]


def fingerprints(*results):
    return [found["partialFingerprints"] for found in run(report(*results))["results"]]


def test_a_clean_run_has_empty_results():
    assert run(report())["results"] == []


def test_a_result_has_its_region_and_links_its_related_places():
    [found] = run(report(result()))["results"]
    region = found["locations"][0]["physicalLocation"]["region"]
    assert region == {"startLine": 4, "startColumn": 7, "endLine": 4, "endColumn": 24}
    assert found["message"]["text"].splitlines() == [
        "`Bash(aws s3 ls)` never applies.",
        "Witness: `aws s3 ls` is denied.",
        "See [deny is tried first](1).",
        "Help: narrow the deny rule",
    ]


def test_rule_text_is_no_link_and_no_placeholder():
    [found] = run(report(result(message=r"{0} [a](1) \[b](2)", related=(at(message="c\\"),))))["results"]
    assert found["message"]["text"].startswith(r"{{0}} \[a\](1) \\\[b\](2).")
    assert r"[c\\](1)" in found["message"]["text"]


def test_rules_carry_a_severity_of_their_kind():
    checks = [CheckDoc("a", "error", "A.", "A.\n\n" + "why " * 500, 8), CheckDoc("b", "note", "", "", None)]
    rules = run(report()._replace(checks={check.id: check for check in checks}))["tool"]["driver"]["rules"]
    assert rules[0]["properties"] == {
        "precision": "very-high",
        "tags": ["security"],
        "security-severity": "8.0",
    }
    assert rules[1]["properties"]["problem.severity"] == "recommendation"


def test_related_places_are_capped():
    [found] = run(report(result(related=(at(),) * 1500)))["results"]
    assert len(found["relatedLocations"]) == 100


def test_fingerprints_ignore_lines_wording_and_other_findings():
    moved = result(location=at(40), message="reworded")
    assert fingerprints(result()) == fingerprints(result(subject="Bash(ls)"), moved)[1:]


def test_fingerprints_tell_findings_apart():
    found = fingerprints(result(), result(), result(check="other"), result(location=at(path="b.json")))
    assert len({entry["permlint/v1"] for entry in found}) == 4


def test_uris_start_at_the_repository_wherever_the_run_does(root, home, monkeypatch):
    (root / ".git").mkdir()
    (root / "my app").mkdir()
    monkeypatch.chdir(root / "my app")
    assert uri("é#.json") == uri(root / "my app/é#.json") == "my%20app/%C3%A9%23.json"
    monkeypatch.chdir(home)
    assert uri("project/my app/a.json") == "my%20app/a.json"


def test_a_submodule_is_part_of_the_repository_around_it(root):
    (root / ".git").mkdir()
    (root / "module").mkdir()
    (root / "module/.git").touch()
    assert uri("module/a.json") == "module/a.json"


def test_a_file_outside_the_repository_has_a_file_uri(home):
    assert uri("~/.claude/settings.json") == (home.resolve() / ".claude/settings.json").as_uri()


def test_symlinks_are_resolved(root):
    try:
        (root / "link.json").symlink_to("shared/real.json")
    except OSError:
        pytest.skip("symlinks are not available")
    assert uri("link.json") == "shared/real.json"
