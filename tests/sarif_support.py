"""What GitHub code scanning requires of a SARIF log, which is more than the schema does."""

import json
import re


def accepted_run(text):
    """The one run of the log, once it has met every requirement."""
    log = json.loads(text)
    assert log["$schema"].endswith("sarif-schema-2.1.0.json")
    assert log["version"] == "2.1.0"
    [run] = log["runs"]
    assert run["tool"]["driver"]["name"]
    assert run["columnKind"] == "unicodeCodePoints"
    assert "automationDetails" not in run  # it would override the upload's category
    rules = run["tool"]["driver"]["rules"]
    for rule in rules:
        _check_rule(rule)
    for result in run["results"]:
        assert rules[result["ruleIndex"]]["id"] == result["ruleId"]
        _check_result(result)
    return run


def _check_rule(rule):
    assert 0 < len(rule["shortDescription"]["text"]) <= 1024
    assert 0 < len(rule["fullDescription"]["text"]) <= 1024
    assert rule["help"]["text"]
    assert rule["defaultConfiguration"]["level"] in ("error", "warning", "note")
    properties = rule["properties"]
    if "security" in properties["tags"]:
        assert isinstance(properties["security-severity"], str)
        assert 0 < float(properties["security-severity"]) <= 10
    else:
        assert properties["problem.severity"] in ("error", "warning", "recommendation")


def _check_result(result):
    assert result["level"] in ("error", "warning", "note")
    assert result["message"]["text"]
    assert list(result["partialFingerprints"]) == ["permlint/v1"]
    ids = [location["id"] for location in result["relatedLocations"]]
    assert len(set(ids)) == len(ids)
    assert all(f"]({id})" in result["message"]["text"] for id in ids)
    for location in result["locations"] + result["relatedLocations"]:
        assert re.fullmatch(r"(?!\.*/)[\w.~%/-]+", location["physicalLocation"]["artifactLocation"]["uri"])
        region = location["physicalLocation"]["region"]
        assert min(region.values()) >= 1
        assert (region["startLine"], region["startColumn"]) <= (region["endLine"], region["endColumn"])
