import os

import pytest
from git_support import git
from support import lay_out

from permlint.errors import PermlintError
from permlint.sources.discover import background_files, find_targets, load_project, project_at

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs symlinks and FIFOs")
SHARED, LOCAL = ".claude/settings.json", ".claude/settings.local.json"
SKILL = ".claude/skills/ship/SKILL.md"


def make(root, *names):
    lay_out(root, dict.fromkeys(names, "{}"))


def found(*paths, scope=None):
    return [
        [(os.path.relpath(path).replace(os.sep, "/"), scope, kind) for path, scope, kind, _ in target.files]
        for target in find_targets(map(str, paths), scope)
    ]


def names(*paths):
    return [[name for name, _, _ in files] for files in found(*paths)]


def test_a_tree_is_searched_but_not_what_was_installed_into_it(root):
    skipped = ["node_modules/x", ".git/x", "env", ".claude/worktrees/x"]
    make(root, SHARED, f"apps/web/{LOCAL}", "env/pyvenv.cfg", *(f"{folder}/{SHARED}" for folder in skipped))
    assert names(".") == [[SHARED], [f"apps/web/{LOCAL}"]]


@pytest.mark.parametrize("paths", [[SHARED], [LOCAL], [".claude"], [SHARED, LOCAL, "."]])
def test_siblings_are_judged_together_and_once(root, paths):
    make(root, SHARED, LOCAL)
    assert found(*paths) == [[(SHARED, "project", "settings"), (LOCAL, "local", "settings")]]


def test_any_other_name_is_a_project_of_its_own(root):
    make(root, SHARED, ".claude/strict.json")
    assert found(".claude/strict.json") == [[(".claude/strict.json", "project", "settings")]]
    assert found(".claude/strict.json", scope="user")[0][0][1] == "user"
    assert find_targets([".claude/strict.json"])[0].root == str(root)


def test_the_home_folder_has_user_scope(root, home):
    make(home, SHARED, LOCAL)
    assert [file[1:] for file in found(home / ".claude")[0]] == [("user", "settings"), ("local", "unread")]


def test_managed_files_are_in_merge_order(root):
    files = ["managed-settings.json", "managed-settings.d/10.json", "managed-settings.d/20.json"]
    make(root, *reversed(files), "managed-settings.d/.hidden.json", "managed-settings.d/notes.txt")
    for path in (".", "managed-settings.d", *files):
        assert found(path) == [[(name, "managed", "settings") for name in files]]
    assert [document.path for document in background_files(managed=files[0])] == [
        str(root / name) for name in files
    ]


def test_skills_commands_agents_and_plugins(root):
    kinds = {SKILL: "skill", ".claude/commands/git/pr.md": "command", ".claude/agents/critic.md": "agent"}
    plugin = {
        "kit/hooks/hooks.json": "plugin-hooks",
        "kit/commands/go.md": "command",
        "kit/.claude-plugin/plugin.json": "plugin",
    }
    make(root, *kinds, *plugin, "kit/.claude-plugin/plugin.json", "other/hooks/hooks.json")
    assert [{name: kind for name, _, kind in files} for files in found(".")] == [kinds, plugin]
    for name, kind in (kinds | plugin).items():
        assert found(name) == ([[(name, "project", kind)]] if kind != "plugin" else found("kit"))


def test_a_named_skill_is_judged_beside_the_settings(root):
    make(root, SHARED, SKILL)
    project = load_project(*find_targets([SKILL]))
    assert [document.path for document in project.background] == [str(root / SHARED)]
    assert load_project(*find_targets([SKILL, SHARED])).background == []


@pytest.mark.parametrize("name", [".claude/settings.jsonc", ".claude/hooks/hooks.json", ".claudeignore"])
def test_a_file_that_is_never_read_is_still_a_target(root, name):
    make(root, name)
    assert found(".") == found(name) == [[(name, "project", "unread")]]


def test_the_config_stands_for_its_folder(root):
    make(root, ".permlint.yaml")
    assert names(".permlint.yaml") == []
    make(root, SHARED)
    assert names(".permlint.yaml") == [[SHARED]]


def test_context_is_read_only_when_asked_for(root, home):
    make(home, SHARED)
    assert background_files() == []
    assert [document.scope for document in background_files(user=str(home / ".claude"))] == ["user"]
    assert project_at(str(root)).permissions.rules == []


@pytest.mark.parametrize(("path", "cause"), [("gone", "no such file"), (".", "no Claude Code settings")])
def test_nothing_to_lint_is_an_error(root, path, cause):
    with pytest.raises(PermlintError, match=cause):
        find_targets([path])


@posix_only
def test_symlinks_count_and_loops_end(root, home):
    make(home, "dotfiles/settings.json")
    (root / ".claude").symlink_to(home / "dotfiles")
    (root / "loop").symlink_to(root)
    assert names(".") == [[SHARED]]


@posix_only
@pytest.mark.parametrize(
    ("create", "cause"),
    [
        (lambda path: os.mkfifo(path), "not a regular file"),
        (lambda path: os.symlink(os.devnull, path), "not a regular file"),
        (os.mkdir, "not a regular file"),
        (lambda path: os.symlink("settings.json", path), "symbolic links"),
        (lambda path: os.symlink("gone", path), "no such file"),
    ],
)
def test_what_is_no_file_is_an_error(root, create, cause):
    (root / ".claude").mkdir()
    create(SHARED)
    with pytest.raises(PermlintError, match=cause):
        load_project(*find_targets(["."]))


@pytest.mark.parametrize("committed", ["pkg/pyvenv.cfg", f"pkg/{SHARED}"])
def test_nothing_committed_hides_behind_an_environment(root, committed):
    git(root, "init")
    lay_out(root, {SHARED: {}, "pkg/pyvenv.cfg": "", f"pkg/{SHARED}": {}})
    assert len(find_targets(["."])) == 1
    git(root, "add", committed)
    assert len(find_targets(["."])) == 2
