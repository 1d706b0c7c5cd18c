"""Each preset, synced into an empty project, is clean and keeps its promises."""

import json
from pathlib import Path

import pytest
from ruamel.yaml import YAML
from support import REPOSITORY, lay_out, permlint

from permlint.config.presets import preset_names
from permlint.explain.calls import typed_call
from permlint.model.decide import decide
from permlint.sources.discover import project_at

PROMISES = YAML(typ="safe").load(REPOSITORY / "tests/policy/promises.yaml")
every_preset = pytest.mark.parametrize("name", preset_names())
whole_presets = pytest.mark.parametrize("name", PROMISES)


def adopt(name):
    lay_out(Path(), {".permlint.yaml": f"extends: [{name}]\n"})
    permlint("sync", ".permlint.yaml", ".")
    permlint("--fix", "--unsafe-fixes", "--select", "policy-violation")  # the settings beside the lists


@every_preset
def test_the_file_is_a_valid_config(root, name):
    assert permlint("rules", "--config", REPOSITORY / f"rules/presets/{name}.yaml").status == 0


@whole_presets
@pytest.mark.parametrize(
    "target", [".claude/settings.json", "../.claude/settings.json", "managed-settings.json"]
)
def test_the_lists_alone_are_clean_in_any_scope(root, name, target):
    permlint("sync", name, target)
    run = permlint(target)
    assert run.status == 0, run.out


@whole_presets
def test_it_holds_and_decides_as_observed(root, name):
    adopt(name)
    run = permlint()
    assert run.status == 0, run.out
    permissions = project_at(root).permissions
    expected = {call: verdict for verdict, calls in PROMISES[name].items() for call in calls}
    assert {call: decide(permissions, typed_call(call)).verdict for call in expected} == expected


@whole_presets
def test_its_entries_notice_a_loosening(root, name):
    adopt(name)
    lay_out(root, {".claude/settings.local.json": {"permissions": {"allow": ["Bash(git -C *)"]}}})
    findings = json.loads(permlint("--format", "json").out)["findings"]
    assert any(found["check"].startswith(name) and found["rule"] == "Bash(git -C *)" for found in findings)


@pytest.mark.parametrize(
    "names",
    [
        "work-loss, layered",
        "layered, work-loss",
        "locked-down, python, node",
        "node, python, go, rust, ruby, php, java, dotnet",
    ],
)
def test_presets_add_up(root, names):
    adopt(names)
    run = permlint()
    assert run.status == 0, run.out
    assert permlint("sync", "--check", ".permlint.yaml", ".").status == 0


def test_locked_down_locks_managed_settings(root):
    lay_out(root, {".permlint.yaml": "extends: [locked-down]\n"})
    permlint("sync", ".permlint.yaml", "managed-settings.json")
    permlint("--fix", "--unsafe-fixes", "managed-settings.json")
    run = permlint("managed-settings.json")
    assert run.status == 0, run.out
    settings = json.loads((root / "managed-settings.json").read_text())
    assert settings["allowManagedPermissionRulesOnly"] is settings["allowManagedHooksOnly"] is True
