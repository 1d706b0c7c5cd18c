"""Lint and policies see through project scripts."""

import pytest
from support import lay_out, lint, permlint

from permlint.analysis.search import Proved, find
from permlint.analysis.sets import having, matching
from permlint.knowledge.programs import EFFECTS
from permlint.model.rule import parse_rule
from permlint.sources.discover import project_at
from permlint.sources.scripts.source import ProjectDisk

SCRIPTS = {
    "test": "jest",
    "docs": "tsc",
    "ship": "npm run up",
    "up": "terraform apply",
    "clean": "sh -c 'rm -rf dist' && find . -name '*.pyc' | xargs rm -rf",
}
FILES = {
    "package.json": {"scripts": SCRIPTS},
    "Makefile": "test:\n\tpytest\nforce:\n\tgit push origin main -f\nshow:\n\tcat .env\n",
}
NO_FORCE = "policy:\n  - never-allow: [{operation: force-push}, {operation: recursive-delete}]\n"


def with_rules(**lists):
    return {**FILES, ".claude/settings.json": {"permissions": lists}}


def commands(findings):
    return [found["witness"]["tool_input"]["command"] for found in findings]


@pytest.mark.parametrize(
    ("allow", "ask", "expected"),
    [
        ("npm run *", [], ["npm run up"]),
        ("npm run *", ["Bash(npm run *up*)"], ["npm run ship"]),
        ("npm run ship:*", [], ["npm run ship"]),
        ("npm run ship", [], ["npm run ship"]),
        ("pnpm sh*", [], ["pnpm ship"]),
        ("make:*", [], ["make force"]),
        ("uv run make *", [], ["uv run make force"]),
        ("npm run *", ["Bash(npm run *up*)", "Bash(npm run *ship*)"], []),
        ("npm run clean *", [], []),
        ("make test *", [], []),
        ("make -n *", [], []),
    ],
)
def test_destructive_allow_names_the_script(root, allow, ask, expected):
    found = lint(root, with_rules(allow=[f"Bash({allow})"], ask=ask), "destructive-allow")
    assert commands(found) == expected
    assert all(one["severity"] == "warning" and " has it run `" in one["message"] for one in found)


@pytest.mark.parametrize(
    ("allow", "expected"),
    [("make *", ["make force"]), ("make test *", ["make test force"]), ("make test", []), ("npm run *", [])],
)
def test_a_policy_holds_through_scripts(root, allow, expected):
    files = {**with_rules(allow=[f"Bash({allow})"]), ".permlint.yaml": NO_FORCE}
    assert commands(lint(root, files, "policy-violation")) == expected


def test_a_policy_on_a_path_holds_through_scripts(root):
    files = with_rules(allow=["Bash(make show)"], deny=["Read(.env)"])
    files[".permlint.yaml"] = "policy:\n  - must-deny: ['Read(.env)']\n"
    assert commands(lint(root, files, "policy-violation")) == ["make show"]


def test_the_remedy_closes_the_script(root):
    lay_out(root, {**with_rules(allow=["Bash(make *)"]), ".permlint.yaml": NO_FORCE})
    permlint("--fix", "--unsafe-fixes", "--select", "policy-violation")
    assert permlint("--select", "policy-violation").status == 0
    assert permlint("explain", "Bash(make test)").out.startswith("allow")


def test_a_pass_names_only_scripts_that_cannot_be_followed(root):
    lay_out(root, {**with_rules(allow=["Bash(npm run *)"]), ".permlint.yaml": NO_FORCE})
    assert "project scripts" not in permlint("--select", "policy-violation").out
    lay_out(root, {"package.json": {"scripts": {**SCRIPTS, "seed": "node seed.js"}}})
    assert "`npm run seed`" in " ".join(permlint("--select", "policy-violation").out.split())


def test_a_harmless_script_is_proved_to_have_no_effect(root):
    lay_out(root, with_rules())
    project = project_at(root)

    def answer(rule):
        return find(
            matching(project.permissions, parse_rule(rule, "ask")) & having(project.knowledge, *EFFECTS)
        )

    assert answer("Bash(npm run docs)") == Proved()
    assert answer("Bash(npm run ship)").call.input["command"] == "npm run ship"
    assert answer("Bash(npm run other)").call.input["command"] == "npm run other"


def test_no_file_is_read_unless_a_rule_names_its_runner(root, monkeypatch):
    read, original = [], ProjectDisk.read
    monkeypatch.setattr(ProjectDisk, "read", lambda self, path: read.append(path) or original(self, path))
    lint(root, {**with_rules(allow=["Bash(git *)"], deny=["Bash(git push *)"]), ".permlint.yaml": NO_FORCE})
    assert not read
    lint(root, with_rules(allow=["Bash(make test)"]))
    assert set(read) == {"Makefile"}


def test_a_file_that_a_rule_needs_and_that_is_not_understood_is_named(root):
    files = {**with_rules(allow=["Bash(npm test)", "Bash(npm run *)"]), "package.json": "{"}
    (found,) = lint(root, files, "not-examined")
    assert found["message"].startswith("package.json was not examined: it does not parse")


def test_a_named_file_of_scripts_stands_for_the_settings_beside_it(root):
    lay_out(root, {**with_rules(allow=["Bash(npm run *)"]), "mise.toml": ""})
    run = permlint("--format", "concise", "package.json", "mise.toml", ".claude/settings.json")
    assert run.out.count("destructive-allow") == 1, run.err
    assert "destructive-allow" in permlint("package.json").out
