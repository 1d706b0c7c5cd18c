"""`permlint init` writes settings that fit the project, and that lint clean."""

import json

import pytest
from support import lay_out, permlint
from terminal_support import CTRL_C, DOWN, ENTER, in_terminal

from permlint.explain.calls import typed_call
from permlint.model.decide import decide
from permlint.sources.discover import project_at

SETTINGS = ".claude/settings.json"
SCRIPTS = {
    "test": "vitest run",
    "build": "node build.js",
    "lint": "eslint .",
    "ship": "npm publish",
    "dev": "x",
}
NODE = {"package.json": {"scripts": SCRIPTS}}


def verdicts(root, calls):
    permissions = project_at(root).permissions
    return {call: decide(permissions, typed_call(call)).verdict for call in calls}


def started(root, files, *options):
    lay_out(root, files)
    run = permlint("init", "--yes", *options)
    assert run.status == 0, run.err
    return run


@pytest.mark.parametrize(
    ("files", "free", "asking"),
    [
        (
            NODE,
            "npm test -- a|npm run build|npm run lint|npx vitest run",
            "npm run ship|npm run dev|pnpm test",
        ),
        ({**NODE, "pnpm-lock.yaml": ""}, "pnpm test|pnpm run lint", "pnpm ship|npm test"),
        ({"package.json": {"scripts": {"test": "jest", "pretest": "git push"}}}, "npm ci", "npm test"),
        ({"pyproject.toml": "[tool.ruff]", "uv.lock": ""}, "uv run pytest -x|ruff check .", "uv run x.py"),
        ({"api/requirements.txt": "mypy"}, "python3 -m pytest|mypy src", "pip install x|python3 x.py"),
        ({"go.mod": ""}, "go test ./...|go vet ./...", "go test -exec ./x|go run ."),
        ({"Cargo.toml": ""}, "cargo test|cargo clippy", "cargo publish|cargo test --config x"),
        ({"Gemfile": "gem 'rspec'"}, "bundle exec rspec", "bundle exec ruby x.rb"),
        ({"composer.json": '{"require-dev": {"phpunit/phpunit": "1"}}'}, "vendor/bin/phpunit", "php x.php"),
        ({"pom.xml": ""}, "mvn test", "mvn test deploy|./gradlew test"),
        ({"App.csproj": ""}, "dotnet test|dotnet build", "dotnet nuget push a"),
        ({"Makefile": "test:\n\tpytest\nwipe:\n\trm -r data\n"}, "make test", "make test wipe|make wipe"),
        ({"justfile": "test *args:\n  pytest {{args}}\nout:\n  git push\n"}, "just test -x", "just out"),
        (
            {"mise.toml": "[tasks]\nlint = 'ruff check'\nup = 'git push'"},
            "mise run lint",
            "mise run lint ::: up",
        ),
        ({"Taskfile.yml": "tasks: {build: go build, up: git push}"}, "task build", "task build up"),
    ],
    ids=lambda value: value.partition("|")[0] if isinstance(value, str) else "",
)
def test_the_loop_runs_free_and_the_rest_asks(root, files, free, asking):
    started(root, files)
    expected = dict.fromkeys(free.split("|"), "allow") | dict.fromkeys(asking.split("|"), "prompt")
    assert verdicts(root, expected) == expected
    run = permlint()
    assert run.status == 0, run.out


def test_secret_files_are_denied_and_templates_are_not(root):
    started(root, {"certs/server.key": "", ".env.sample": ""})
    denied, free = ["Read(.env)", "Read(.env.local)", "Read(certs/server.key)"], ["Read(.env.sample)"]
    assert verdicts(root, denied + free) == dict.fromkeys(denied, "deny") | dict.fromkeys(free, "allow")


def test_existing_settings_are_added_to_and_no_guard_is_weakened(root):
    lists = {"allow": ["Bash(npm run *)"], "deny": ["Read(.env.example)", "Bash(npm test *)"]}
    started(root, {**NODE, SETTINGS: {"model": "opus", "permissions": lists}})
    written = json.loads((root / SETTINGS).read_text())
    assert written["model"] == "opus"
    assert all(written["permissions"][kind][: len(own)] == own for kind, own in lists.items())
    expected = {"Read(.env.example)": "deny", "npm test": "deny", "npm run --silent ship": "prompt"}
    assert verdicts(root, expected) == expected


def test_no_ask_is_added_that_would_kill_an_allow(root):
    files = {**NODE, ".claude/settings.local.json": {"permissions": {"allow": ["Bash(npm run ship)"]}}}
    assert "Left out: `Bash(npm run ship *)`" in started(root, files).out
    assert "dead-allow" not in permlint().out


@pytest.mark.parametrize("options", [[], ["--preset", "layered"], ["--preset", "locked-down"]])
def test_it_lints_clean_and_a_second_run_changes_nothing(root, options):
    started(root, NODE, *options)
    run = permlint()
    assert run.status == 0, run.out
    before = (root / SETTINGS).read_text()
    assert "Added" not in started(root, {}).out
    assert (root / SETTINGS).read_text() == before


def test_without_a_terminal_or_yes_only_the_config_is_written(root):
    lay_out(root, NODE)
    assert permlint("init").status == 0
    assert not (root / ".claude").exists()


def test_broken_settings_are_left_alone(root):
    lay_out(root, {SETTINGS: "{,}"})
    assert permlint("init", "--yes").status == 2
    assert [path.name for path in root.rglob("*") if path.is_file()] == ["settings.json"]


def test_a_terminal_offers_the_workflow_too(root):
    lay_out(root, NODE)
    steps = ("enter confirms", DOWN * 5 + " " + ENTER), ("OWNER/NAME@COMMIT", "acme/permlint@abc123" + ENTER)
    status, screen = in_terminal(["init"], *steps)
    assert status == 0, screen
    assert "uses: acme/permlint@abc123" in (root / ".github/workflows/permlint.yml").read_text()
    assert not (root / ".pre-commit-config.yaml").exists()
    assert verdicts(root, ["npm test"]) == {"npm test": "allow"}


def test_ctrl_c_writes_nothing(root):
    lay_out(root, NODE)
    assert in_terminal(["init"], ("enter confirms", CTRL_C))[0] == 130
    assert [path.name for path in root.rglob("*") if path.is_file()] == ["package.json"]
