"""One bad input costs only itself: the rest is reported, it is named, and the status is 2."""

import errno
import json
import os

import pytest
from git_support import commit, git
from support import lay_out, permlint

from permlint.checks.api import rules
from permlint.report.formats import FORMATS

SETTINGS, SKILL = ".claude/settings.json", ".claude/skills/ship/SKILL.md"
FIXABLE = rules(deny=["Write(a/**)"])
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links")


@pytest.fixture
def close(monkeypatch):
    """Makes a folder one that cannot be entered. A mode would not stop root."""

    def close(folder):
        def guarded(real, is_listing):
            def call(path=".", *arguments, **options):
                whole = os.path.abspath(path) if isinstance(path, str) else ""
                if whole.startswith(f"{folder}{os.sep}") or (is_listing and whole == str(folder)):
                    raise PermissionError(errno.EACCES, "Permission denied", path)
                return real(path, *arguments, **options)

            return call

        for name in ("scandir", "listdir", "stat", "lstat"):
            monkeypatch.setattr(os, name, guarded(getattr(os, name), "dir" in name))

    return close


def judged(*arguments):
    run = permlint("--format", "json", *arguments)
    report = json.loads(run.out)
    paths = {found["path"] for found in report["findings"]}
    return run.status, paths, [failure["path"] for failure in report.get("failures", ())]


@pytest.mark.parametrize(
    "files",
    [
        {f"{SETTINGS}/inside": ""},
        {**FIXABLE, ".permlint.yaml": "nonsense: 1"},
        {".permlint.yaml": "nonsense: 1"},
        {**FIXABLE, ".permlint.yml": ""},
        {**FIXABLE, ".permlint-baseline.json": "{"},
    ],
    ids=["settings", "config", "config alone", "misnamed config", "baseline"],
)
def test_the_other_projects_are_reported_and_fixed(root, files):
    lay_out(root / "bad", files)
    lay_out(root / "good", FIXABLE)
    assert judged("--fail-on", "never") == (2, {f"good/{SETTINGS}"}, ["bad"])
    run = permlint("--fix")
    assert (run.status, "1 fixed" in run.out, "No problems" in run.out) == (2, True, False)


@pytest.mark.parametrize("style", FORMATS)
def test_every_format_names_what_was_not_judged(root, style):
    lay_out(root, FIXABLE)
    run = permlint("--format", style, ".", "absent")
    assert run.status == 2
    assert "cannot read absent" in run.out
    assert "cannot read absent" in run.err
    assert "Write(" in run.out


def test_a_path_without_settings_does_not_lose_the_next(root, home):
    lay_out(home, FIXABLE)
    assert judged(".", home / ".claude") == (2, {f"~/{SETTINGS}"}, ["."])


@pytest.mark.parametrize(
    ("folder", "named"),
    [
        ("bad", "bad"),
        ("bad/.claude", "bad"),
        ("bad/.claude/commands/deep", "bad"),
        ("bad/.claude/skills", "bad"),
        ("bad/.claude/skills/ship", f"bad/{SKILL}"),
    ],
)
def test_a_folder_that_cannot_be_listed_is_not_clean(root, close, folder, named):
    lay_out(root / "bad", {**rules(), SKILL: "", ".claude/commands/deep/go.md": ""})
    lay_out(root, rules())
    close(root / folder)
    assert judged() == (2, set(), [named])


def test_entries_for_what_was_not_judged_are_not_stale(root, close):
    ignore = "ignore: [{check: missing-word-boundary, reason: known}]"
    lay_out(root, {**rules(), ".permlint.yaml": ignore})
    lay_out(root / "bad", rules(allow=["Bash(ls*)"], deny=["Write(a/**)"]))
    permlint("--write-baseline")
    before = (root / ".permlint-baseline.json").read_text()
    close(root / "bad")
    assert judged() == judged("--write-baseline") == (2, set(), ["bad"])
    assert (root / ".permlint-baseline.json").read_text() == before


@posix_only
def test_a_hard_link_is_not_parted(root):
    for name in "ab":
        lay_out(root / name, FIXABLE)
    os.link(root / "a" / SETTINGS, root / "twin.json")
    assert judged("--fix") == (2, {f"a/{SETTINGS}"}, [f"a/{SETTINGS}"])
    assert "hard link" in permlint("--fix").err
    assert (root / "twin.json").samefile(root / "a" / SETTINGS)


@pytest.mark.parametrize("output", [SKILL, ".claude/commands/go.md", "org.yaml", "user.json", "guard.sh"])
def test_the_report_replaces_no_input(root, output):
    files = {SKILL: "a", ".claude/commands/go.md": "b", "org.yaml": "{}", "user.json": "{}", "guard.sh": "c"}
    lay_out(root, {**FIXABLE, **files, ".permlint.yaml": "extends: [org.yaml]"})
    run = permlint("--fix", "--user-settings", "user.json", "--output", output)
    assert (run.status, "would replace" in run.err) == (2, True)
    assert (root / output).read_text() == files[output]
    assert "Write(" in (root / SETTINGS).read_text()


@posix_only
def test_the_report_follows_no_committed_link_out_of_the_repository(root, home):
    lay_out(home, {"notes": "mine"})
    (root / "report.txt").symlink_to(home / "notes")
    git(root, "init")
    commit(root, FIXABLE)
    assert permlint("--output", "report.txt").status == 2
    assert (home / "notes").read_text() == "mine"
