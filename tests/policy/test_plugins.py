"""Plug-ins, each in a process of its own that has them on its path."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from support import REPOSITORY, Run, lay_out

SETTINGS = {".claude/settings.json": {"permissions": {"allow": ["mcp__tracker"]}}}
ENTRY_POINTS = {"ours-1.dist-info/entry_points.txt": "[permlint.checks]\nteam = ours\n"}
HEAD = 'from permlint.api import *\n@check("{}", "error", bad={{}}, good={{}})\ndef ours(project):\n    '


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The example package, built and installed by pip."""
    folder = tmp_path_factory.mktemp("plugin")
    source = shutil.copytree(REPOSITORY / "examples/plugin", folder / "source")
    options = ["--quiet", "--no-deps", "--no-index", "--no-build-isolation", "--target", folder / "site"]
    subprocess.run([sys.executable, "-m", "pip", "install", *options, source], check=True)
    return folder / "site"


def permlint_with(site, *arguments):
    environment = {**os.environ, "PYTHONPATH": str(site)}
    done = subprocess.run(
        [sys.executable, "-m", "permlint", *arguments], env=environment, capture_output=True, text=True
    )
    return Run(done.returncode, done.stdout, done.stderr)


def test_the_example_reports_and_fixes(root, installed):
    lay_out(root, SETTINGS)
    (found,) = json.loads(permlint_with(installed, "--format", "json").out)["findings"]
    assert (found["check"], found["line"], found["rule"]) == ("mcp-delete", 4, "mcp__tracker")
    assert found["witness"]["tool_name"].startswith("mcp__tracker__delete")
    assert permlint_with(installed, "--fix", "--unsafe-fixes").status == 0
    assert "tracker" not in (root / ".claude/settings.json").read_text()


def test_the_examples_good_case_passes(root, installed):
    lists = {"allow": ["mcp__tracker"], "ask": ["mcp__tracker__delete*"]}
    lay_out(root, {".claude/settings.json": {"permissions": lists}})
    assert permlint_with(installed).status == 0


def test_it_is_documented_and_configured_like_a_built_in_check(root, installed):
    lay_out(root, {**SETTINGS, ".permlint.yaml": "checks: {mcp-delete: error}"})
    assert "A server can gain such a tool" in permlint_with(installed, "rules", "mcp-delete").out
    assert "error[mcp-delete]" in permlint_with(installed).out


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("import absent", "ModuleNotFoundError"),
        ("x = 1", "must name a check"),
        (HEAD.format("ours") + "yield 1 / 0", "ZeroDivisionError"),
        (HEAD.format("ours") + "raise SystemExit(0)", "SystemExit"),
        (HEAD.format("ours") + "yield 'text'", "must yield Findings"),
        (HEAD.format("ours") + "yield Finding(Place('/x'), 'a', 'b')", "not a file of the project"),
        (
            HEAD.format("ours")
            + "yield Finding(project.rules[0], 'a', 'b', fix=Fix('c', True, (Remove(Place('/x')),)))",
            "not a file of the project",
        ),
        (HEAD.format("dead-allow") + "return ()", "another check has that id"),
    ],
)
def test_a_plug_in_that_fails_is_named(root, tmp_path, source, words):
    lay_out(tmp_path / "site", {**ENTRY_POINTS, "ours.py": source})
    lay_out(root, SETTINGS)
    run = permlint_with(tmp_path / "site")
    assert (run.status, run.err.count("\n")) == (2, 1)
    assert "`team` (ours)" in run.err
    assert words in run.err


def test_the_linted_repository_cannot_bring_a_plug_in(root, tmp_path):
    lay_out(root, {**SETTINGS, **ENTRY_POINTS, "ours.py": "open('ran', 'w')"})
    assert permlint_with(tmp_path / "site").status == 0
    assert not (root / "ran").exists()
