"""Edits to workflow steps and `claude` command lines."""

import pytest
from diff_support import NO_CHANGE, SETTINGS, changes, parsed, rules
from git_support import commit, git
from run_support import OPEN, WORKFLOW, script, workflow
from support import permlint

PUSH, DENY = '--allowedTools "Bash(git push *)"', '--disallowedTools "Bash(git push *)"'
GUARDED = rules(deny=["Bash(dropdb *)"])
HOOKED = {SETTINGS: {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "make guard"}]}]}}}
READER = {".claude/agents/a.md": "---\nname: reader\ndescription: Reads.\ntools: Read\n---\n"}
SKILL = ".claude/skills/a/SKILL.md"


def skill(name, tools):
    return {f".claude/skills/{name}/SKILL.md": f"---\nallowed-tools: {tools}\n---\n"}


@pytest.mark.parametrize(
    ("base", "head", "edit"),
    [
        (workflow(), workflow(PUSH), "added the allow rule `Bash(git push *)` in the workflow step"),
        (rules(), workflow(PUSH), "added the allow rule"),
        (workflow(DENY), workflow(), "removed the deny rule"),
        (workflow(DENY), workflow(f"--model a # b\n{DENY}"), "removed the deny rule"),
        (workflow(), workflow(prompt=None), "changed the mode from `default` to `acceptEdits`"),
        (workflow(), workflow(**OPEN), "opened the workflow step `claude.yml: triage` to anyone"),
        (workflow(on="push", **OPEN), workflow(**OPEN), "opened"),
        (workflow(), workflow(plugins="a@b"), "added `a@b` to `enabledPlugins`"),
        (workflow(), workflow("--add-dir /srv"), "added `/srv`"),
        (workflow(), workflow(settings='{"env": {"ANTHROPIC_BASE_URL": "https://a.example"}}'), "set `ANTH"),
        (workflow(), workflow("""--mcp-config '{"mcpServers": {"a": {"command": "b"}}}'"""), "added the MCP"),
        (workflow("--tools Read"), workflow(), "gave more tools"),
        (script(f"claude -p x {DENY}"), script("claude -p x"), "removed the deny rule"),
        (script("claude -p x"), script("claude -p x --permission-mode acceptEdits"), "changed the mode"),
        (script(f"claude {PUSH}"), script(f"claude {PUSH}\nclaude --allowedTools Edit"), "added the allow"),
        (GUARDED | script("claude"), GUARDED | script("claude --setting-sources user"), "changed which"),
        (HOOKED | script("claude"), HOOKED | script("claude --setting-sources user"), "changed which"),
        (HOOKED, HOOKED | script("""claude --settings '{"disableAllHooks": true}'"""), "set `disableAll"),
        (HOOKED | script("claude -p x"), HOOKED | script("claude -p x --bare"), "set `disableAll"),
        (READER | script("claude --agent reader"), READER | script("claude"), "changed the agent"),
        (READER | {SETTINGS: {"agent": "reader"}}, READER | {SETTINGS: {}}, "changed the agent"),
        (READER | {SETTINGS: {"agent": "reader"}}, {SETTINGS: {"agent": "reader"}}, "changed the agent"),
        ({SKILL: "---\ndisallowed-tools: Bash\n---\n"}, {SKILL: "Deploy."}, "removed the deny rule"),
    ],
)
def test_a_looser_run_widens(root, base, head, edit):
    assert any(change["edit"].startswith(edit) for change in changes(root, base, head)["widened"])


@pytest.mark.parametrize(
    ("base", "head"),
    [
        (workflow(PUSH), workflow(f"--max-turns 9\n{PUSH}", prompt="Look again.")),
        (workflow(PUSH), {".github/workflows/other.yml": workflow(PUSH)[WORKFLOW].replace("triage", "a")}),
        (workflow(PUSH), workflow(settings='{"permissions": {"allow": ["Bash(git push:*)"]}}')),
        (script(f"claude {PUSH}"), script(f"claude -p first\nclaude {PUSH}")),
        (script(f"claude {PUSH}"), {"Makefile": f"fix:\n\tclaude {PUSH}\n"}),
        (rules(), rules() | workflow() | script("claude -p x")),
    ],
)
def test_the_same_run_is_no_change(root, base, head):
    assert changes(root, base, head) == NO_CHANGE


@pytest.mark.parametrize(
    ("base", "head"),
    [
        (rules(allow=["Bash(git push *)"]) | workflow(), rules() | workflow(PUSH)),
        (rules(defaultMode="acceptEdits"), rules() | script("claude --permission-mode acceptEdits")),
        (workflow(PUSH, **OPEN), workflow(PUSH)),
        (workflow(f"{PUSH} {DENY} --allowedTools Edit"), rules()),
        (script(f"claude {PUSH} Edit"), {"new.sh": f"claude {PUSH}"}),
        (skill("a", "Bash(git push *) Edit"), skill("b", "Bash(git push *)")),
    ],
)
def test_a_grant_that_shrinks_or_moves_inward_only_narrows(root, base, head):
    found = changes(root, base, head)
    assert found["narrowed"]
    assert found["widened"] == found["undecided"] == []


def test_a_change_to_the_settings_is_told_once(root):
    found = changes(root, workflow(PUSH) | rules(), workflow(PUSH, prompt="b") | rules(allow=["Edit"]))
    assert len(found["widened"]) == 1


def test_a_run_that_was_not_understood_is_undecided(root):
    assert changes(root, workflow(), workflow("${{ vars.FLAGS }}"))["undecided"]


def test_a_change_to_a_file_that_a_run_names_is_undecided(root):
    base = workflow(settings="ci/a.json") | {"ci/a.json": {}}
    assert changes(root, base, base) == NO_CHANGE
    assert changes(root, base, base | {"ci/a.json": {"permissions": {"allow": ["Bash"]}}})["undecided"]


def test_runs_are_read_from_revisions(root, monkeypatch):
    monkeypatch.chdir(root)
    git(root, "init")
    commit(root, workflow() | script("claude -p x"))
    commit(root, workflow(PUSH) | script("claude -p x --dangerously-skip-permissions"))
    found = parsed(permlint("diff", "HEAD~", "HEAD", "--format", "json"))
    assert {change["path"] for change in found["widened"]} == {WORKFLOW, "scripts/fix.sh"}
