"""Finding, folding and refusing configs, and `permlint init`."""

import codecs
import json
import re

import pytest
from jsonschema import Draft7Validator
from support import REPOSITORY, lay_out, lint, permlint

SETTINGS = {".claude/settings.json": {"permissions": {"allow": ["Bash(ls*)"]}}}
CHECK = "missing-word-boundary"
BOMB = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12)
)


def levels(root, files):
    return {found["path"]: found["severity"] for found in lint(root, files, CHECK)}


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("version: 1\npolcy: []", 2, "did you mean `policy`?"),
        ("version: 2\nnews: 1", 1, "upgrade permlint"),
        ("checks:\n  dead-alow: off", 2, "did you mean `dead-allow`?"),
        ("checks:\n  dead-allow: warn", 2, "did you mean `warning`?"),
        ("checks:\n  # dead-allow: off", 1, "`checks` is empty"),
        ("checks: {}\nchecks: {}", 2, "given twice"),
        ("checks:\n\tdead-allow: off", 2, "not YAML"),
        ("- work-loss", 1, "must be a mapping"),
        ("extends: work-loss", 1, "must be a list"),
        ("extends: [workloss]", 1, "did you mean `work-loss`?"),
        ("extends: [org.yaml]", 1, "there is no file org.yaml"),
        ("extends: [https://example.com/org.yaml]", 1, "fetches nothing"),
        ("extends: [.permlint.yaml]", 1, "circle"),
        ("ignore:\n  - check: dead-allow", 2, "needs a `reason`"),
        ("ignore:\n  - {check: dead-allow, reason: ' '}", 2, "some words"),
        ("policy:\n  - id: a", 2, "demands nothing"),
        ("policy:\n  - never_allow: [Bash]", 2, "did you mean `never-allow`?"),
        ("policy:\n  - {id: dead-allow, never-allow: [Bash]}", 2, "already called"),
        ("policy:\n  - never-allow:\n    - operation: forcepush", 3, "did you mean `force-push`?"),
        ("policy:\n  - never-allow:\n    - Write(/infra/**)", 3, "`Edit(/infra/**)`"),
        ("policy:\n  - never-allow:\n    - terraform apply", 3, "`Bash(terraform apply"),
        ("policy:\n  - must-deny:\n    - Read(/etc/passwd)", 3, "`Read(//etc/passwd)`"),
        ("policy:\n  - must-deny:\n    - Read(!.env)", 3, "cannot exempt"),
        ("policy:\n  - settings:\n      requried: [sandbox]", 3, "did you mean `required`?"),
        ("policy:\n  - settings:\n      $ref: https://example.com/a", 3, "within this schema"),
        ("policy:\n  - settings:\n      pattern: '('", 3, "not a JavaScript regex"),
        ("knowledge:\n  commands:\n    runs-cod: [x]", 3, "did you mean `runs-code`?"),
        ("permissions:\n  deny: Bash(rm *)", 2, "must be a list"),
        ("version: 1\n# café".encode("cp1252"), 2, "save the file as UTF-8"),
        (BOMB, 1, "aliases"),
        ("[" * 5000, 1, "deep"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_bad_config_gets_one_line_with_its_place(root, text, line, words):
    lay_out(root, {**SETTINGS, ".permlint.yaml": text})
    run = permlint()
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)
    assert run.err.startswith(f"permlint: .permlint.yaml:{line}:")
    assert words in run.err


def test_a_circle_of_files_is_named(root):
    files = {
        ".permlint.yaml": "extends: [a.yaml]",
        "a.yaml": "extends: [b.yaml]",
        "b.yaml": "extends: [a.yaml]",
    }
    lay_out(root, {**SETTINGS, **files})
    assert "b.yaml:1:11: `extends` goes in a circle (a.yaml -> b.yaml -> a.yaml)" in permlint().err


def test_a_misnamed_config_is_not_passed_over(root):
    lay_out(root, {**SETTINGS, ".permlint.yml": ""})
    assert "rename it" in permlint().err


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: f"---\n{text}...\n".encode(),
    ],
)
def test_a_config_is_read_as_people_save_it(root, saved):
    text = f"# café\nchecks:\n  {CHECK}: error\n"
    assert list(levels(root, {**SETTINGS, ".permlint.yaml": saved(text)}).values()) == ["error"]


def test_the_extending_file_wins_and_a_shared_base_counts_once(root):
    files = {
        ".permlint.yaml": f"extends: [org/a.yaml, org/b.yaml]\nchecks: {{{CHECK}: note}}",
        "org/a.yaml": "extends: [base.yaml]",
        "org/b.yaml": "extends: [base.yaml]",
        "org/base.yaml": f"checks: {{{CHECK}: error}}\npolicy: [{{id: web, must-deny: [WebSearch]}}]",
    }
    found = lint(root, {**SETTINGS, **files})
    assert [(each["check"], each["severity"]) for each in found] == [("web", "error"), (CHECK, "note")]


def test_overrides_go_by_path(root):
    config = f"""
overrides:
  - {{paths: [apps], checks: {{{CHECK}: error}}}}
  - {{paths: ["apps/old*"], checks: {{{CHECK}: off}}}}
"""
    ((name, content),) = SETTINGS.items()
    files = {folder + name: content for folder in ("", "apps/new/", "apps/older/")}
    assert levels(root, {**files, ".permlint.yaml": config}) == {name: "warning", f"apps/new/{name}": "error"}


def test_the_search_stops_at_the_repository(root):
    files = {**SETTINGS, "../.permlint.yaml": f"checks: {{{CHECK}: off}}"}
    assert levels(root, files) == {}
    (root / ".git").mkdir()
    assert list(levels(root, files).values()) == ["warning"]


def test_a_named_config_stands_in_for_the_repositorys_own(root):
    org = {"../org.yaml": "policy: [{id: web, must-deny: [WebSearch]}]"}
    lay_out(root, {**SETTINGS, **org, ".permlint.yaml": "checks: {policy-violation: off}"})
    assert "error[web]" in permlint("--config", "../org.yaml").out


def test_a_team_adds_commands_and_operations(root):
    config = """
knowledge:
  programs: {shipit: {subcommands: 1}}
  commands: {runs-code: [shipit shell <job.sh>]}
  operations:
    deploy: {summary: a deploy, forms: ["shipit deploy|up --prod|-p <web>"]}
policy: [{id: deploys, never-allow: [{operation: deploy}]}]
"""
    lists = {"allow": ["Bash(shipit *)"], "deny": ["Bash(shipit deploy *)"]}
    found = lint(root, {".permlint.yaml": config, ".claude/settings.json": {"permissions": lists}})
    commands = {each["check"]: each["witness"]["tool_input"]["command"] for each in found}
    assert commands["deploys"] == "shipit up --prod web"
    assert commands["arbitrary-execution"] == "shipit shell job.sh"


@pytest.mark.parametrize("name", ["config", "baseline"])
def test_the_schemas_are_valid(name):
    Draft7Validator.check_schema(json.loads((REPOSITORY / f"schemas/{name}.schema.json").read_text()))


def test_init_writes_a_config_whose_comments_are_valid_too(root):
    lay_out(root, {".claude/settings.json": {}})
    run = permlint("init")
    assert ".pre-commit-config.yaml" in run.out
    assert ".github/workflows/permlint.yml" in run.out
    assert permlint().status == 0
    path = root / ".permlint.yaml"
    path.write_text(re.sub(r"(?m)^# (?=\w+:| )", "", path.read_text()))
    assert "error[secrets]" in permlint().out


def test_init_leaves_a_config_alone(root):
    lay_out(root, {".permlint.yaml": "# ours\n"})
    assert permlint("init", "--preset", "layered").status == 2
    assert (root / ".permlint.yaml").read_text() == "# ours\n"
