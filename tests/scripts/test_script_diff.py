"""A changed script can make an allowed command do more."""

import json

import pytest
from git_support import commit, git
from support import lay_out, permlint


def side(scripts, allow="Bash(npm test)"):
    return {
        ".claude/settings.json": {"permissions": {"allow": [allow]}},
        "package.json": {"scripts": scripts},
    }


def changes(*arguments):
    run = permlint("diff", "--format", "json", *arguments)
    assert run.status < 2, run.err
    return [(way, one["risk"], one["effect"]) for way, own in json.loads(run.out).items() for one in own]


def compared(root, before, after):
    lay_out(root / "a", before)
    lay_out(root / "b", after)
    return changes(root / "a", root / "b")


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ({"test": "jest"}, {"test": "jest && npm publish"}, ["widened"]),
        ({"test": "jest"}, {"test": "jest", "pretest": "git reset --hard"}, ["widened"]),
        ({"test": "jest", "out": "git push"}, {"test": "npm run out", "out": "git push"}, ["widened"]),
        ({"test": "jest && npm publish"}, {"test": "jest"}, ["narrowed"]),
        ({"test": "jest"}, {"test": "node other.js"}, ["undecided"]),
        ({"test": "node run.js"}, {"test": "node run.js --fast"}, []),
        ({"test": "jest"}, {"test": "rm -rf coverage && vitest"}, []),
        ({"test": "jest"}, {"test": "jest", "ship": "npm publish"}, []),
    ],
)
def test_only_what_an_allowed_command_gains_or_loses_counts(root, before, after, expected):
    assert [change[0] for change in compared(root, side(before), side(after))] == expected


def test_a_respelled_rule_hides_no_change(root):
    before, after = side({"test": "jest"}, "Bash(npm test:*)"), side({"test": "git push"}, "Bash(npm test *)")
    assert [change[0] for change in compared(root, before, after)] == ["widened"]


def test_a_file_that_stops_being_readable_is_undecided(root):
    after = {**side({}), "package.json": "{"}
    assert [change[0] for change in compared(root, side({"test": "jest"}), after)] == ["undecided"]


def test_a_new_allow_is_ranked_by_its_script(root):
    scripts = {"up": "terraform apply"}
    found = compared(root, side(scripts, "Bash(ls)"), side(scripts, "Bash(npm run up)"))
    assert [change[:2] for change in found] == [("widened", "high")]


def test_revisions_are_read_from_git(root):
    settings = {"permissions": {"allow": ["Bash(mise run *)"]}}
    git(root, "init")
    commit(root, {"app/.claude/settings.json": settings, "app/mise-tasks/db/check": "#!/bin/sh\necho\n"})
    assert changes("HEAD") == []
    lay_out(root, {"app/mise-tasks/db/check": "#!/bin/sh\ndropdb app\n"})
    effect = "`mise run db:check` needs no approval, and now runs `dropdb`: it can destroy work"
    assert changes("HEAD") == [("widened", "high", effect)]
