"""The sides that `permlint diff` takes, and what it prints."""

import secrets

import pytest
from diff_support import LOCAL, NO_CHANGE, SETTINGS, parsed, rules, run_diff
from git_support import commit, git
from report_support import inline_tokens
from support import lay_out, permlint

GUARDED, OPEN = rules(deny=["Read(.env)"]), rules()


def diff(*arguments):
    return parsed(permlint("diff", "--format", "json", *arguments))


def refusal(*arguments):
    run = permlint("diff", *arguments)
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)
    return run.err


@pytest.fixture
def repository(root):
    git(root, "init")
    commit(root, GUARDED)
    return root


def test_the_head_is_the_work_tree_which_stays_as_it_is(repository):
    lay_out(repository, OPEN)
    [change] = diff("HEAD")["widened"]
    assert (change["path"], change["line"], change["side"]) == (SETTINGS, 4, "base")
    assert git(repository, "status", "--porcelain") == f"M {SETTINGS}"


def test_two_revisions_ignore_the_work_tree(repository):
    commit(repository, OPEN)
    lay_out(repository, GUARDED)
    assert diff("HEAD~1", "HEAD")["widened"] == diff("HEAD~1..HEAD")["widened"] != []
    assert diff("HEAD~1") == NO_CHANGE


def test_three_dots_start_where_the_branch_did(repository):
    git(repository, "branch", "topic")
    commit(repository, rules(deny=["Read(.env)", "Bash(make)"]))
    git(repository, "switch", "topic")
    assert diff("main")["widened"]
    assert diff("main...") == NO_CHANGE


def test_personal_settings_count_unless_git_ignores_them(repository):
    lay_out(repository, {LOCAL: {"permissions": {"allow": ["Bash(make)"]}}})
    assert diff("HEAD")["widened"]
    lay_out(repository, {".gitignore": "settings.local.json\n"})
    assert diff("HEAD") == NO_CHANGE


def test_a_tracked_file_counts_though_git_would_ignore_it(repository):
    commit(repository, {LOCAL: {}})
    lay_out(repository, {".gitignore": ".claude\n", LOCAL: {"permissions": {"allow": ["Bash(make)"]}}})
    assert diff("HEAD")["widened"]


def test_the_working_directory_or_a_path_picks_the_projects(repository, monkeypatch):
    commit(repository, {f"äpi x/{SETTINGS}": GUARDED[SETTINGS]})
    lay_out(repository, OPEN)
    assert diff("HEAD", "--path", "äpi x") == NO_CHANGE
    monkeypatch.chdir("äpi x")
    assert diff("HEAD") == NO_CHANGE
    lay_out(repository / "äpi x", OPEN)
    assert [change["path"] for change in diff("HEAD")["widened"]] == [SETTINGS]


@pytest.mark.parametrize(("link", "target"), [(SETTINGS, "../shared/settings.json"), (".claude", "shared")])
def test_links_are_followed_inside_the_revision(root, link, target):
    git(root, "init")
    (root / link).parent.mkdir(exist_ok=True)
    (root / link).symlink_to(target)
    commit(root, {"shared/settings.json": GUARDED[SETTINGS]})
    assert diff("HEAD") == NO_CHANGE
    commit(root, {"shared/settings.json": {}})
    assert diff("HEAD~1", "HEAD")["widened"] == diff("HEAD~1")["widened"] != []


def test_two_files_of_any_name(root):
    lay_out(root, {"old.json": GUARDED[SETTINGS], "new.json": {}})
    assert [change["path"] for change in diff("old.json", "new.json")["widened"]] == ["old.json"]


def test_an_unknown_revision_says_what_to_fetch(repository):
    assert "git fetch origin main:refs/remotes/origin/main" in refusal("origin/main")


def test_a_shallow_clone_says_what_to_fetch(repository, home, monkeypatch):
    first = git(repository, "rev-parse", "HEAD")
    commit(repository, OPEN)
    git(home, "clone", "--depth=1", repository.as_uri(), "clone")
    monkeypatch.chdir(home / "clone")
    assert "git fetch --unshallow" in refusal("HEAD~1")
    assert f"git fetch --depth=1 origin {first}" in refusal(first)


def test_a_name_that_is_a_folder_and_a_branch_is_refused(repository):
    (repository / "main").mkdir()
    assert "both a path and a revision" in refusal("main")
    assert diff("main~0") == NO_CHANGE


def test_a_mistyped_path_does_not_pass_as_no_change(repository):
    assert "cannot read ./old" in refusal("./old")
    assert "no Claude Code settings in ap " in refusal("HEAD", "--path", ".claude", "--path", "ap")


def test_without_a_repository_or_settings(root):
    assert "cannot be a revision" in refusal("HEAD")
    assert "no Claude Code settings" in refusal(".", ".")


def test_text(root):
    assert run_diff(root, GUARDED, OPEN) == (
        1,
        "widened[high]: removed the deny rule `Read(.env)`\n"
        f"  --> base/{SETTINGS}:4 (in the base)\n"
        "  deny -> allow: Read(.env)\n"
        "  such a file holds secrets\n"
        "\n"
        "1 change widens access\n",
        "",
    )
    assert run_diff(root, GUARDED, GUARDED) == (0, "No change in access\n", "")


@pytest.mark.parametrize("format", ["text", "markdown", "json"])
def test_secrets_are_masked_on_both_sides(root, format):
    old, new = ("ghp_" + secrets.token_hex(18) for _ in range(2))
    base, head = (rules(allow=[f"Bash(deploy --token {secret} *)"]) for secret in (old, new))
    out = run_diff(root, base, head, "--format", format).out
    assert "deploy --token" in out
    assert old[4:] not in out
    assert new[4:] not in out


TRICKS = ["@octocat", "<img src=x>", "[a](https://a.com)", "a | b", "` **b** `", "\n::error::x", "\x1b[2J"]


@pytest.mark.parametrize("trick", TRICKS)
def test_rule_text_stays_text(root, trick):
    head = {SETTINGS: {"permissions": {"allow": [f"Bash(deploy '{trick}')"]}, "apiKeyHelper": trick}}
    text = run_diff(root, OPEN, head).out
    assert "\x1b" not in text
    assert not any(line.lstrip().startswith("::") for line in text.splitlines())
    tokens = [
        token
        for cell in inline_tokens(run_diff(root, OPEN, head, "--format", "markdown").out)
        for token in cell
    ]
    assert {token.content for token in tokens if token.type == "html_inline"} == {"<br>"}
    assert not any(token.type in ("link_open", "image") for token in tokens)
    assert not any("@" in token.content for token in tokens if token.type == "text")
