import json
import os
import subprocess
import sys

import pytest
from support import REPOSITORY, lay_out, permlint

from permlint.checks.api import rules
from permlint.cli import COMMANDS
from permlint.report.formats import FORMATS

WARNING = rules(allow=["Write(src/**)"])


@pytest.mark.parametrize("style", FORMATS)
def test_the_format_never_changes_the_exit_status(style):
    assert permlint("--format", style, REPOSITORY / "examples/mistakes").status == 1
    assert permlint("--format", style, REPOSITORY / "examples/clean").status == 0


@pytest.mark.parametrize(("level", "status"), [("error", 0), ("warning", 1), ("note", 1), ("never", 0)])
def test_fail_on(root, level, status):
    lay_out(root, WARNING)
    assert permlint("--fail-on", level).status == status


def test_notes_are_counted_but_not_listed(root):
    lay_out(root, rules(allow=["Bash(done)"]))
    report = json.loads(permlint("--format", "json").out)
    assert (report["findings"], report["summary"]) == ([], {"files": 1, "error": 0, "warning": 0, "note": 1})


def test_select_and_ignore(root):
    lay_out(root, WARNING)
    assert permlint("--select", "dead-allow,unchecked-path-rule").status == 1
    assert permlint("--select", "dead-allow").status == 0
    assert permlint("--ignore", "unchecked-path-rule").status == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nowhere"], "nowhere"),
        (["."], "no Claude Code settings"),
        (["--select", "dead-alow", REPOSITORY / "examples"], "did you mean `dead-allow`"),
        (["--output", "no/folder/report.txt", REPOSITORY / "examples"], "no/folder/report.txt"),
    ],
)
def test_bad_usage_gets_one_line_and_status_2(root, arguments, cause):
    run = permlint(*arguments)
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)
    assert cause in run.err


def test_a_broken_file_does_not_stop_the_others(root):
    lay_out(
        root, {"a/.claude/settings.json": "{", "b/.claude/settings.json": WARNING[".claude/settings.json"]}
    )
    found = json.loads(permlint("--format", "json").out)["findings"]
    assert [finding["check"] for finding in found] == ["invalid-json", "unchecked-path-rule"]


def test_a_large_tree_gives_every_project_its_findings(root):
    lay_out(
        root,
        {f"{number:03}/.claude/settings.json": WARNING[".claude/settings.json"] for number in range(130)},
    )
    run = subprocess.run([sys.executable, "-m", "permlint", "--format", "json"], capture_output=True)
    assert [finding["path"][:3] for finding in json.loads(run.stdout)["findings"]] == [
        f"{n:03}" for n in range(130)
    ]


def test_a_closed_pipe_is_no_traceback():
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "permlint", REPOSITORY / "examples/mistakes"]
    assert subprocess.run(command, stdout=writer, stderr=subprocess.PIPE).stderr == b""
    os.close(writer)


def test_a_plain_lint_imports_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "permlint", REPOSITORY / "examples/mistakes"]
    imported = {
        line.split()[-1]
        for line in subprocess.run(command, capture_output=True, text=True).stderr.splitlines()
    }
    assert "permlint.model.decide" in imported
    assert imported.isdisjoint({"jsonschema", "rich", "tree_sitter", "importlib.metadata", "dataclasses"})


@pytest.mark.parametrize("command", [[], *([name] for name in COMMANDS)])
def test_every_help_has_an_example_and_fits_a_terminal(command, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    run = permlint(*command, "--help")
    assert run.status == 0
    assert "example" in run.out
    assert max(map(len, run.out.splitlines())) <= 80


def test_the_version_names_the_release_modelled():
    assert "Claude Code 2.1." in permlint("--version").out


def test_a_report_never_replaces_the_settings(root):
    lay_out(root, WARNING)
    before = (root / ".claude/settings.json").read_bytes()
    assert permlint("--output", ".claude/settings.json").status == 2
    assert (root / ".claude/settings.json").read_bytes() == before


@pytest.mark.parametrize(("typed", "hint"), [("explian", "`explain`"), ("lint", "`permlint PATH`")])
def test_a_mistyped_command_gets_a_hint(root, typed, hint):
    assert hint in permlint(typed, ".").err


@pytest.mark.parametrize(
    "arguments",
    [
        "--token §",
        "--format API_KEY=§",
        "explain mysql -p§",
        "explain curl --token=§",
        "sync a b --api-key §",
    ],
)
def test_a_usage_error_shows_no_secret(root, arguments):
    secret = "Zq81" + "vKw03xTb7"
    run = permlint(*arguments.replace("§", secret).split())
    assert run.status == 2
    assert "usage:" in run.err
    assert secret not in run.err
