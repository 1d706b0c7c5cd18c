"""The hooks of .pre-commit-hooks.yaml, run by the real pre-commit."""

import json
import re
import subprocess
import sys

import pytest
from git_support import commit, git
from ruamel.yaml import YAML
from support import REPOSITORY, lay_out

HOOKS = {hook["id"]: hook for hook in YAML(typ="safe").load(REPOSITORY / ".pre-commit-hooks.yaml")}
SETTINGS = ".claude/settings.json"
CLEAN = {"permissions": {"allow": ["Bash(npm test)"]}}
DEAD = {"permissions": {"allow": ["Bash(aws s3 ls)"], "deny": ["Bash(aws *)"]}}


@pytest.fixture(scope="session")
def store(tmp_path_factory):
    """pre-commit's own folder, kept so that it installs the hooks only once."""
    return tmp_path_factory.mktemp("pre-commit")


@pytest.fixture
def run_hook(root, checkout, store, installer_variables):
    """Stage some files, and run one hook on them."""
    git(root, "init")

    def run(id, files, **options):
        hooks = [{"id": id, **options}]
        repository = {"repo": str(checkout), "rev": git(checkout, "rev-parse", "HEAD"), "hooks": hooks}
        lay_out(root, {".pre-commit-config.yaml": {"repos": [repository]}, **files})
        git(root, "add", ".")
        return subprocess.run(
            [sys.executable, "-m", "pre_commit", "run"],
            env=installer_variables | {"PRE_COMMIT_HOME": str(store)},
            capture_output=True,
            encoding="utf-8",
        )

    return run


def test_clean_settings_and_other_programs_files_pass(run_hook):
    others = {
        ".vscode/settings.json": "{,}",
        "build.sh": "make\n",
        ".github/workflows/test.yml": "on: push\n",
    }
    run = run_hook("permlint", {SETTINGS: CLEAN, ".claude/commands/plain.md": "No frontmatter.\n", **others})
    assert run.returncode == 0, run.stdout
    assert "Passed" in run.stdout


def test_a_finding_stops_the_commit_and_is_reported_once(run_hook):
    run = run_hook(
        "permlint", {SETTINGS: DEAD, ".claude/settings.local.json": CLEAN, ".permlint.yaml": "{}\n"}
    )
    assert run.returncode == 1
    assert run.stdout.count("error[dead-allow]") == 1


def test_a_policy_comes_as_an_additional_dependency(run_hook):
    files = {SETTINGS: {"permissions": {"allow": ["Bash(terraform apply *)"]}}}
    package = str(REPOSITORY / "examples/policy-package")
    run = run_hook("permlint", files, args=["--policy", "acme"], additional_dependencies=[package])
    assert "error[infra]" in run.stdout


def test_a_change_to_the_config_alone_lints_again(root, run_hook):
    commit(root, {f"app/{SETTINGS}": DEAD, ".permlint.yaml": "checks: {dead-allow: off}\n"})
    assert "Skipped" in run_hook("permlint", {"README.md": "Hello\n"}).stdout
    assert "error[dead-allow]" in run_hook("permlint", {".permlint.yaml": "checks: {}\n"}).stdout


def test_a_skill_is_linted(run_hook):
    run = run_hook("permlint", {".claude/skills/deploy/SKILL.md": "---\nallowed-tools: Bash(git*)\n---\n"})
    assert "missing-word-boundary" in run.stdout


def test_the_fix_hook_repairs_a_guard(root, run_hook):
    run = run_hook("permlint-fix", {SETTINGS: {"permissions": {"deny": ["Write(.env)"]}}})
    assert "files were modified by this hook" in run.stdout
    assert json.loads((root / SETTINGS).read_text()) == {"permissions": {"deny": ["Edit(.env)"]}}
    assert run_hook("permlint-fix", {}).returncode == 0


@pytest.mark.parametrize("id", HOOKS)
def test_which_files_set_a_hook_off(id):
    wanted = [
        ".claude/settings.json",
        "packages/web/.claude/settings.local.json",
        ".claude/skills/a/SKILL.md",
        ".claude/commands/git/push.md",
        ".claude/agents/reviewer.md",
        "plugin/hooks/hooks.json",
        "plugin/.claude-plugin/plugin.json",
        "dot_claude/private_settings.json",
        ".claude/hooks/guard.py",
        ".mcp.json",
        ".github/workflows/claude.yml",
        ".gitlab-ci.yml",
        "scripts/fix.sh",
        "Makefile",
        "managed-settings.json",
        "managed-settings.d/10-base.json",
        ".permlint.yaml",
        ".permlint-baseline.json",
    ]
    others = ["src/app.py", "tsconfig.json", ".claude/skills/a/notes.md", "CLAUDE.md"]
    assert [path for path in wanted + others if re.search(HOOKS[id]["files"], path)] == wanted
