"""Each preset, synced into an empty project, is clean and keeps its promises."""

import json

import pytest
from ruamel.yaml import YAML
from support import REPOSITORY, lay_out, permlint

from permlint.config.loader import preset_names
from permlint.explain.calls import typed_call
from permlint.model.decide import decide
from permlint.sources.discover import project_at

PROMISES = YAML(typ="safe").load(REPOSITORY / "tests/policy/promises.yaml")
pytestmark = pytest.mark.parametrize("name", preset_names())


def adopt(name):
    permlint("init", "--preset", name)
    permlint("sync", ".permlint.yaml", ".")
    permlint("--fix", "--unsafe-fixes", "--select", "policy-violation")  # the settings beside the lists


def test_the_file_is_a_valid_config(root, name):
    assert permlint("rules", "--config", REPOSITORY / f"rules/presets/{name}.yaml").status == 0


@pytest.mark.parametrize(
    "target", [".claude/settings.json", "../.claude/settings.json", "managed-settings.json"]
)
def test_the_lists_alone_are_clean_in_any_scope(root, name, target):
    permlint("sync", name, target)
    run = permlint(target)
    assert run.status == 0, run.out


def test_it_holds_and_decides_as_observed(root, name):
    adopt(name)
    run = permlint()
    assert run.status == 0, run.out
    permissions = project_at(root).permissions
    expected = {call: verdict for verdict, calls in PROMISES[name].items() for call in calls}
    assert {call: decide(permissions, typed_call(call)).verdict for call in expected} == expected


def test_its_entries_notice_a_loosening(root, name):
    adopt(name)
    lay_out(root, {".claude/settings.local.json": {"permissions": {"allow": ["Bash(git -C *)"]}}})
    findings = json.loads(permlint("--format", "json").out)["findings"]
    assert any(found["check"].startswith(name) and found["rule"] == "Bash(git -C *)" for found in findings)
