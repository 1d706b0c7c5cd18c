"""Hook scripts, timeouts, and what is renamed or moved."""

import pytest
from diff_support import NO_CHANGE, SETTINGS, changes, parsed
from git_support import commit, git
from support import permlint

SCRIPT = ".claude/hooks/guard.sh"
GUARD = "#!/bin/bash\nif jq -r .tool_input.command | grep -q dropdb; then echo Blocked >&2; exit 2; fi\n"


def hooked(command=f'"$CLAUDE_PROJECT_DIR"/{SCRIPT}', event="PreToolUse", files=None, **fields):
    hooks = {event: [{"hooks": [{"type": "command", "command": command, **fields}]}]}
    return {SETTINGS: {"hooks": hooks}, **({SCRIPT: GUARD} if files is None else files)}


def in_python(guard, helper="BANNED = ['dropdb']\n"):
    files = {".claude/hooks/guard.py": guard, ".claude/hooks/lists.py": helper}
    return hooked("python3 .claude/hooks/guard.py", files=files)


def with_library(library):
    return hooked(files={SCRIPT: '#!/bin/sh\n. "$(dirname "$0")/lib.sh"\n', ".claude/hooks/lib.sh": library})


def edits(found, direction="widened"):
    return [change["edit"] for change in found[direction]]


@pytest.mark.parametrize(
    ("base", "head"),
    [
        (hooked(f"$CLAUDE_PROJECT_DIR/{SCRIPT}"), hooked()),
        (hooked(SCRIPT), hooked(f'"${{CLAUDE_PROJECT_DIR}}/{SCRIPT}"')),
        (hooked("cat $HOME/notes"), hooked('cat "$HOME/notes"')),
        (hooked(), hooked("./guard.sh", files={"guard.sh": GUARD})),
        (hooked(), hooked(files={SCRIPT: GUARD + "\n# Stops dropdb.\n"})),
        (hooked(timeout=10), hooked(timeout=30)),
        (hooked(timeout=10), hooked()),
        (hooked(event="Stop", timeout=30), hooked(event="Stop", timeout=1)),
        (in_python("import re\nre.compile('\\d')\n"), in_python('import re  # why\n\nre.compile("\\d")\n')),
        (in_python("pass\n"), in_python("pass\n", "BANNED = []\n")),
    ],
)
def test_the_same_hook_is_no_change(root, base, head):
    assert changes(root, base, head) == NO_CHANGE


@pytest.mark.parametrize(
    ("base", "head", "edit"),
    [
        (hooked(), hooked(files={SCRIPT: "#!/bin/bash\nexit 0\n"}), f"changed `{SCRIPT}`"),
        (hooked(), hooked(files={SCRIPT: GUARD.replace("\n", "\r\n")}), f"changed `{SCRIPT}`"),
        (hooked(), hooked(files={SCRIPT: GUARD.replace("; exit", "\nfi\nif :; then exit")}), "changed `."),
        (hooked(event="Stop"), hooked(event="Stop", files={SCRIPT: GUARD + "make\n"}), f"changed `{SCRIPT}`"),
        (hooked(), hooked(files={}), f"deleted `{SCRIPT}`"),
        (hooked(), hooked(f"'$CLAUDE_PROJECT_DIR/{SCRIPT}'"), "changed the PreToolUse hook"),
        (hooked("node dist/a.js"), hooked("node dist/b.js"), "changed `dist/b.js`"),
        (hooked(timeout=30), hooked(timeout=1), "cut the timeout"),
        (hooked(), hooked(timeout=5), "cut the timeout"),
        (with_library("exit 2\n"), with_library("exit 0\n"), "changed `.claude/hooks/lib.sh`"),
        (in_python("import lists\n"), in_python("import lists\n", ""), "changed `.claude/hooks/lists.py`"),
        (
            in_python("# /// script\n# ///\n"),
            in_python("# /// script\n# dependencies = ['x']\n# ///\n"),
            "changed",
        ),
    ],
)
def test_other_code_or_a_weaker_guard_widens(root, base, head, edit):
    (only,) = edits(changes(root, base, head))
    assert only.startswith(edit)


def test_deleting_the_script_of_a_hook_that_guards_nothing_narrows(root):
    found = changes(root, hooked(event="Stop"), hooked(event="Stop", files={}))
    assert (len(found["widened"]), len(found["narrowed"])) == (0, 1)


def test_scripts_are_read_from_revisions(root, monkeypatch):
    monkeypatch.chdir(root)
    git(root, "init")
    commit(root, hooked())
    commit(root, {SCRIPT: "#!/bin/sh\n"})
    assert "changed `" in edits(parsed(permlint("diff", "HEAD~", "HEAD", "--format", "json")))[0]
    assert parsed(permlint("diff", "HEAD", "--format", "json")) == NO_CHANGE
    (root / SCRIPT).chmod(0o644)
    assert "executable bit" in edits(parsed(permlint("diff", "HEAD", "--format", "json")))[0]


def test_a_renamed_skill_keeps_its_hooks(root):
    skill = "---\nhooks:\n  Stop:\n    - hooks: [{type: command, command: make}]\n---\n"
    assert (
        changes(root, {".claude/skills/a/SKILL.md": skill}, {".claude/skills/b/SKILL.md": skill}) == NO_CHANGE
    )


def test_a_hook_that_moves_into_a_skill_only_narrows(root):
    skill = "---\nhooks:\n  Stop:\n    - hooks: [{type: command, command: make}]\n---\n"
    found = changes(root, hooked("make", "Stop"), {SETTINGS: {}, ".claude/skills/a/SKILL.md": skill})
    assert (len(found["widened"]), len(found["narrowed"])) == (0, 1)


@pytest.mark.parametrize("folder", ["kit", ".claude/skills/kit"])
def test_the_script_of_a_plugin_is_compared(root, folder):
    base = {
        f"{folder}/.claude-plugin/plugin.json": {"name": "kit"},
        f"{folder}/hooks/hooks.json": hooked('"${CLAUDE_PLUGIN_ROOT}/guard.sh"')[SETTINGS],
        f"{folder}/guard.sh": GUARD,
    }
    assert len(edits(changes(root, base, base | {f"{folder}/guard.sh": "#!/bin/sh\n"}))) == 1


def project(folder, *allow):
    settings = {"permissions": {"allow": ["Bash(make)", *allow], "deny": ["Read(/.env)"]}}
    return {f"{folder}/{SETTINGS}": settings, f"{folder}/README.md": ""}


def test_a_project_can_move(root):
    base, head = ({f"{folder}/{name}": text for name, text in hooked().items()} for folder in ("web", "site"))
    assert changes(root, base | project("a"), head | project("apps/a")) == NO_CHANGE


def test_a_project_that_moves_is_still_compared(root):
    found = changes(root, project("web"), project("site", "Bash(rm *)"))
    assert edits(found) == ["added the allow rule `Bash(rm *)`"]


def test_settings_that_leave_their_folder_are_lost(root):
    found = changes(root, project("web"), {"web/README.md": "", **project("site")})
    assert any(edit.startswith("deleted this file") for edit in edits(found))


def test_a_project_can_move_in_git(root, monkeypatch):
    monkeypatch.chdir(root)
    git(root, "init")
    commit(root, project("web"))
    (root / "web").rename(root / "site")
    assert parsed(permlint("diff", "HEAD", "--format", "json")) == NO_CHANGE


@pytest.mark.parametrize("rule", ["Bash(* --version)", "Bash(NODE_OPTIONS=* npm test)"])
def test_a_wildcard_before_the_program_is_critical(root, rule):
    found = changes(root, {SETTINGS: {}}, {SETTINGS: {"permissions": {"allow": [rule]}}})
    assert [change["risk"] for change in found["widened"]] == ["critical"]


@pytest.mark.parametrize("name", [".lsp.json", "monitors/monitors.json", ".claude-plugin/plugin.json"])
def test_the_programs_that_a_plugin_starts_are_undecided(root, name):
    plugin = {"kit/.claude-plugin/plugin.json": {"name": "kit"}}
    found = changes(root, plugin, plugin | {f"kit/{name}": {"name": "kit", "lspServers": {"a": {}}}})
    assert edits(found, "undecided") == ["cannot examine all of this file"]
