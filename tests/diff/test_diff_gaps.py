"""Submodules, sparse and partial clones, and what cannot be read: none passes as no change."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from diff_support import NO_CHANGE, SETTINGS, parsed, rules
from git_support import add_submodule, commit, git, move_submodule
from support import lay_out, lint, permlint

GUARDED, OPEN = rules(deny=["Read(.env)"]), rules(allow=["Bash(*)"], deny=["Read(.env)"])
SKILL = "---\nallowed-tools: Bash(make)\n---\n"


def diff(*arguments):
    return parsed(permlint("diff", "--format", "json", *arguments))


def places(found):
    return {name: sorted({each["path"] for each in changes}) for name, changes in found.items() if changes}


def under(folder, files):
    return {f"{folder}/{name}": content for name, content in files.items()}


def new_repository(folder, files):
    folder.mkdir(exist_ok=True)
    git(folder, "init")
    commit(folder, files)
    return folder


@pytest.fixture
def library(root, home):
    """The origin of the submodule `lib`."""
    origin = new_repository(home / "library", GUARDED)
    add_submodule(new_repository(root, GUARDED), origin, "lib")
    return origin


@pytest.fixture
def clone(root, home, monkeypatch):
    def clone(*options):
        git(root, "config", "uploadpack.allowFilter", "true")
        git(home, "clone", *options, root.as_uri(), "clone")
        monkeypatch.chdir(home / "clone")
        return home / "clone"

    return clone


@pytest.mark.parametrize("sides", [["HEAD~1"], ["HEAD~1", "HEAD"]])
@pytest.mark.parametrize("is_checked_out", [True, False])
def test_a_moved_submodule_is_compared(root, library, sides, is_checked_out):
    move_submodule(root, "lib", commit(library, OPEN))
    if not is_checked_out:
        git(root, "submodule", "deinit", "lib")
    assert places(diff(*sides)) == {"widened": [f"lib/{SETTINGS}"]}
    assert diff("HEAD") == diff(*sides, "--path", ".claude") == NO_CHANGE


def test_an_uncommitted_edit_in_a_submodule_counts(root, library):
    lay_out(root / "lib", OPEN)
    assert places(diff("HEAD")) == {"widened": [f"lib/{SETTINGS}"]}


def test_a_removed_submodule_is_compared(root, library):
    git(root, "rm", "lib")
    assert places(diff("HEAD")) == {"widened": [f"lib/{SETTINGS}"]}


def test_a_submodule_in_a_submodule(root, home, library):
    inner = new_repository(home / "inner", GUARDED)
    add_submodule(library, inner, "inner")
    move_submodule(root, "lib", git(library, "rev-parse", "HEAD"))
    move_submodule(library, "inner", commit(inner, OPEN))
    move_submodule(root, "lib", git(library, "rev-parse", "HEAD"))
    assert places(diff("HEAD~1")) == {"undecided": ["lib/inner"]}
    git(root, "submodule", "update", "--init", "--recursive")
    assert places(diff("HEAD~1")) == {"widened": [f"lib/inner/{SETTINGS}"]}


@pytest.mark.parametrize("sides", [["HEAD~1"], ["HEAD~1", "HEAD"]])
@pytest.mark.parametrize("options", [[], ["--recurse-submodules", "--shallow-submodules"]])
def test_a_moved_submodule_without_its_objects_is_undecided(root, library, clone, sides, options):
    move_submodule(root, "lib", commit(library, OPEN))
    clone(*options)
    assert places(diff(*sides)) == places(diff(*sides, "--path", "lib/.claude")) == {"undecided": ["lib"]}
    assert diff("HEAD") == diff(*sides, "--path", ".claude") == NO_CHANGE


def test_settings_that_link_into_a_submodule(root, library, clone):
    (root / SETTINGS).unlink()
    (root / SETTINGS).symlink_to(f"../lib/{SETTINGS}")
    commit(root, {})
    move_submodule(root, "lib", commit(library, OPEN))
    assert places(diff("HEAD~1", "--path", ".claude")) == {"widened": [SETTINGS]}
    clone()
    assert places(diff("HEAD~1", "--path", ".claude")) == {"undecided": [SETTINGS]}


@pytest.mark.parametrize("options", [[], ["--sparse-index"], ["--no-cone"]])
def test_a_sparse_checkout_has_deleted_nothing(root, options):
    new_repository(root, {**under("api", GUARDED), **under("web", GUARDED)})
    commit(root, under("api", OPEN))
    git(root, "sparse-checkout", "set", *options, "web")
    assert not (root / "api").exists()
    assert diff("HEAD") == NO_CHANGE
    assert places(diff("HEAD~1")) == {"widened": [f"api/{SETTINGS}"]}
    shutil.rmtree(root / "web")
    assert places(diff("HEAD")) == {"widened": [f"web/{SETTINGS}"]}


def test_a_hook_script_that_a_sparse_checkout_leaves_out_is_not_missing(root):
    def hooks(script):
        return {SETTINGS: {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": script}]}]}}}

    new_repository(root, {**hooks("tools/done.sh"), "tools/done.sh": "#!/bin/sh\n"})
    git(root, "sparse-checkout", "set", ".claude")
    assert not lint(root, hooks("tools/done.sh"), "hook-cannot-start")
    assert lint(root, hooks("tools/gone.sh"), "hook-cannot-start")


def test_a_file_that_git_is_told_to_skip_is_read_from_the_disk(root):
    git(new_repository(root, GUARDED), "update-index", "--skip-worktree", SETTINGS)
    lay_out(root, OPEN)
    assert places(diff("HEAD")) == {"widened": [SETTINGS]}


def test_a_partial_clone_needs_only_the_content_that_changed(root, clone):
    new_repository(root, {**under("api", rules(deny=["Bash(make)"])), **under("web", GUARDED)})
    commit(root, under("api", rules()))
    folder = clone("--filter=blob:none", "--sparse")
    git(folder, "sparse-checkout", "set", "web")
    assert diff("HEAD") == NO_CHANGE
    lay_out(folder / "web", OPEN)
    run = permlint("diff", "HEAD~1", "--format", "json")
    assert places(json.loads(run.out)) == {"widened": [f"web/{SETTINGS}"], "undecided": [f"api/{SETTINGS}"]}
    assert run.status == 2
    assert "git fetch --refetch" in run.out


def test_a_link_out_of_the_repository_is_not_read(root, home):
    lay_out(home, {"private.json": {"permissions": {"allow": ["Bash(private)"]}}})
    new_repository(root, GUARDED)
    (root / SETTINGS).unlink()
    (root / SETTINGS).symlink_to("../../private.json")
    assert places(diff("HEAD")) == {"undecided": [SETTINGS]}
    commit(root, {})
    assert diff("HEAD") == NO_CHANGE
    lay_out(root, {".claude/skills/build/SKILL.md": SKILL})
    assert places(diff("HEAD")) == {"undecided": [SETTINGS]}


@pytest.mark.parametrize("target", [".", "{root}", "../project"])
def test_any_link_that_stays_inside_is_followed(root, target):
    (root / ".claude").symlink_to(target.format(root=root))
    new_repository(root, {"settings.json": GUARDED[SETTINGS]})
    lay_out(root, {"settings.json": OPEN[SETTINGS]})
    assert places(diff("HEAD")) == {"widened": [SETTINGS]}


def diff_with_locked(path, *arguments):
    """In a process that file modes bind, as they do not bind root."""
    bound = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
    if bound and not shutil.which("setpriv"):
        pytest.skip("root can read everything")
    path.chmod(0)
    try:
        command = [*bound, sys.executable, "-m", "permlint", "diff", "--format", "json", *arguments]
        return subprocess.run(command, capture_output=True, text=True)
    finally:
        path.chmod(0o700)


LOCKED = ["api", "api/.claude", f"api/{SETTINGS}", "api/.claude/commands", "new"]
BOTH = {**GUARDED, **under("api", GUARDED), "api/.claude/commands/build.md": SKILL}


@pytest.mark.parametrize("name", LOCKED)
@pytest.mark.parametrize("base", ["HEAD", "../before"])
def test_what_cannot_be_read_is_named_and_the_rest_is_compared(root, home, name, base):
    lay_out(home / "before", BOTH)
    lay_out(new_repository(root, BOTH), {**OPEN, "new/file": ""})
    run = diff_with_locked(root / name, base)
    found = places(json.loads(run.stdout))
    [unread] = found.pop("undecided")
    assert found == {"widened": [SETTINGS]}
    assert name.startswith(unread)
    assert run.returncode == 2
    assert name in run.stdout
    assert unread in run.stderr


@pytest.mark.parametrize("base", ["HEAD", "../before"])
def test_a_path_behind_a_locked_folder_is_not_deleted(root, home, base):
    lay_out(home / "before", BOTH)
    run = diff_with_locked(new_repository(root, BOTH) / "api", base, "--path", "api/.claude")
    assert (run.returncode, list(places(json.loads(run.stdout)))) == (2, ["undecided"])


def test_an_ignored_folder_need_not_be_listed(root):
    new_repository(root, {**GUARDED, ".gitignore": "volume\n", "volume/file": ""})
    assert diff_with_locked(root / "volume", "HEAD").returncode == 0
