"""The real steps of action.yml, on repositories that are checked out as actions/checkout does it."""

import json
import os
import secrets
import sys
from base64 import b64encode
from pathlib import Path
from unittest import mock

import pytest
from git_support import add_submodule, commit, git, move_submodule
from github_support import PERSON, TOKEN
from report_support import inline_tokens
from runner_support import Runner
from sarif_support import accepted_run
from support import REPOSITORY, lay_out

SETTINGS = ".claude/settings.json"


def rules(**lists):
    return {SETTINGS: {"permissions": lists}}


GUARDED = rules(allow=["Bash(npm test)"], deny=["Read(.env)"])
UNGUARDED = rules(allow=["Bash(npm test)"])
DEAD = rules(allow=["Bash(aws s3 ls)"], deny=["Bash(aws *)"])
SILENCER = {".permlint.yaml": "checks: {dead-allow: off}\n"}
# A pull request's files must never be imported.
TRAPS = {f"{name}.py": "raise SystemExit('imported')\n" for name in ("pip", "venv", "permlint", "json")}


@pytest.fixture(scope="session")
def runner(checkout, tmp_path_factory, installer_variables):
    runner = Runner(checkout, tmp_path_factory.mktemp("runner"))
    workspace = tmp_path_factory.mktemp("workspace")
    lay_out(workspace, TRAPS)
    with mock.patch.dict(os.environ, installer_variables):
        runner.install(workspace, f"{REPOSITORY / 'examples/policy-package'}\n\n")
    return runner


class Repository:
    """A private repository on the stand-in, and the jobs that run on it."""

    def __init__(self, github, runner, workspace):
        self.github, self.runner, self.workspace = github, runner, workspace
        self.origin = github.repositories / "app.git"
        self.origin.mkdir()
        git(self.origin, "init")
        git(self.origin, "config", "uploadpack.allowAnySHA1InWant", "true")
        git(self.origin, "config", "uploadpack.allowFilter", "true")
        self.event, self.payload = "schedule", {}

    def push(self, files, before=None, ref="refs/heads/main"):
        after = commit(self.origin, files)
        self.event = "push"
        self.payload = {"before": before or "0" * 40, "ref": ref, "repository": {"default_branch": "main"}}
        self.check_out(after)
        return after

    def propose(self, base, head, meanwhile=None):
        """A pull request. `meanwhile` reaches the base branch after the event has named its commit."""
        base = commit(self.origin, base)
        git(self.origin, "switch", "--detach")
        head = commit(self.origin, head)
        git(self.origin, "switch", "main")
        if meanwhile:
            commit(self.origin, meanwhile)
        git(self.origin, "switch", "--detach")
        git(self.origin, "merge", "--no-ff", "--message", "Merge", head)
        git(self.origin, "update-ref", "refs/pull/7/merge", "HEAD")
        git(self.origin, "switch", "main")
        self.event = "pull_request"
        self.request = {"number": 7, "base": {"sha": base}, "head": {"sha": head}}
        self.payload = {"pull_request": self.request}
        self.check_out("refs/pull/7/merge")

    def check_out(self, revision, depth=("--depth=1",), filter=None, sparse=()):
        """Like `persist-credentials: false`, this leaves no token behind."""
        self.workspace = self.workspace.with_name(self.workspace.name + "+")
        git(self.origin, "init", self.workspace)
        git(self.workspace, "remote", "add", "origin", self.origin.as_uri())
        filters = [f"--filter={filter}"] if filter else []
        git(self.workspace, "fetch", "--refmap=", *depth, *filters, "origin", revision)
        fetched = git(self.workspace, "rev-parse", "FETCH_HEAD")
        if sparse:
            git(self.workspace, "sparse-checkout", "set", *sparse)
        git(self.workspace, "switch", "--detach", fetched)
        git(self.workspace, "remote", "set-url", "origin", f"{self.github.url}/app.git")

    def run(self, upload_outcome="success", **inputs):
        inputs = {name.replace("_", "-"): value for name, value in inputs.items()}
        return self.runner.run(self.workspace, self.event, self.payload, inputs, upload_outcome)


@pytest.fixture
def repository(github, runner, tmp_path):
    return Repository(github, runner, tmp_path / "workspace")


def test_a_tidy_up_is_clean(repository, github):
    repository.propose(GUARDED, {**rules(deny=["Read(./.env)"], allow=["Bash(npm test)"]), **TRAPS})
    job = repository.run(fail_on_widening="true", comment="true")
    assert job.passed, job.log
    assert (job.annotations, job.uploads, github.comments) == ([], [], [])
    assert "no change in access" in job.summary.lower()
    assert (job.outputs["failed"], job.outputs["widened"], job.outputs["errors"]) == ("false", "0", "0")
    assert git(repository.workspace, "status", "--porcelain") == ""
    assert "extraheader" not in (repository.workspace / ".git/config").read_text()


def test_a_removed_deny_leads_the_summary_and_fails_on_request(repository):
    repository.propose(GUARDED, UNGUARDED)
    job = repository.run()
    assert job.passed, job.log
    assert job.annotations[0].startswith(f"::warning file={SETTINGS},title=permlint (access widened)::")
    assert job.summary.index("Read(.env)") < job.summary.index("findings")
    assert (
        len(json.loads(Path(job.outputs["diff-file"]).read_text())["widened"])
        == int(job.outputs["widened"])
        > 0
    )
    strict = repository.run(fail_on_widening="true")
    assert not strict.passed
    assert strict.annotations[0].startswith("::error ")


@pytest.mark.parametrize("paths", [".", ".claude", SETTINGS])
def test_deleting_the_last_settings_file_is_a_widening(repository, paths):
    repository.propose(GUARDED, {SETTINGS: None})
    job = repository.run(paths=paths)
    assert job.passed, job.log
    assert job.outputs["widened"] == "1"


def test_deleting_the_settings_does_not_escape_the_policy(repository):
    policy = {".permlint.yaml": "policy: [{id: secrets, must-deny: ['Read(.env)']}]\n"}
    repository.propose({**GUARDED, **policy}, {SETTINGS: None})
    job = repository.run(paths=".claude")
    assert (job.passed, job.outputs["new-findings"]) == (False, "1"), job.log


def test_a_path_that_neither_side_has_is_an_error(repository):
    repository.propose(GUARDED, UNGUARDED)
    job = repository.run(paths=".claude\n.cluade")
    assert not job.passed
    assert ".cluade" in job.annotations[0]


def test_new_findings_come_first(repository):
    old = [f"Bash(aws s3 ls {number})" for number in range(12)]
    repository.propose(
        rules(allow=old, deny=["Bash(aws *)"]), rules(allow=[*old, "Bash(aws ec2)"], deny=["Bash(aws *)"])
    )
    job = repository.run()
    assert not job.passed
    assert "Bash(aws ec2)" in job.annotations[0]
    assert (job.outputs["errors"], job.outputs["new-findings"]) == ("13", "1")
    assert repository.run(fail_on="never").passed


def test_sarif_is_uploaded_before_the_job_fails(repository):
    repository.propose(GUARDED, DEAD)
    job = repository.run(upload_sarif="true", category="web", working_directory=".claude")
    [upload] = job.uploads
    assert not job.passed
    assert (upload["category"], upload["checkout_path"]) == ("web", str(repository.workspace))
    results = accepted_run(Path(upload["sarif_file"]).read_text())["results"]
    assert results[0]["ruleId"] == "dead-allow"
    assert results[0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == SETTINGS


def test_a_repository_without_code_scanning_gets_a_warning(repository):
    repository.propose(GUARDED, {})
    job = repository.run(upload_outcome="failure", upload_sarif="true")
    assert job.passed
    assert "upload failed" in job.annotations[-1]


def test_one_comment_follows_the_pull_request(repository, github):
    for _ in range(120):
        github.add_comment("looks good", PERSON)
    repository.propose(GUARDED, UNGUARDED)
    summary = repository.run(comment="true").summary
    assert github.comments[120]["body"].endswith(summary)
    repository.propose(GUARDED, {})
    repository.run(comment="true")
    assert github.writes == ["POST", "PATCH"]
    assert "no change in access" in github.comments[120]["body"].lower()


def test_a_fork_loses_only_the_comment(repository, github):
    github.read_only = True
    repository.propose(GUARDED, UNGUARDED)
    job = repository.run(comment="true")
    assert job.passed
    assert "Read(.env)" in job.summary
    assert job.annotations[-1].startswith("::notice title=permlint::the comment was not written")


@pytest.mark.parametrize("side", ["merge", "head"])
def test_what_the_base_gained_meanwhile_is_not_the_pull_requests(repository, side):
    repository.propose(
        UNGUARDED, {"README.md": "Hello\n"}, meanwhile=rules(allow=["Bash(make)"], deny=["Read(.env)"])
    )
    if side == "head":
        repository.request["base"]["sha"] = git(repository.origin, "rev-parse", "main")
        repository.check_out(repository.request["head"]["sha"])
    job = repository.run()
    assert (job.outputs["widened"], job.outputs["narrowed"]) == ("0", "0"), job.log


def test_the_credentials_of_a_default_checkout_are_not_sent_twice(repository, github):
    repository.propose(GUARDED, {})
    header = "AUTHORIZATION: basic " + b64encode(f"x-access-token:{TOKEN}".encode()).decode()
    git(repository.workspace, "config", f"http.{github.url}/.extraheader", header)
    assert repository.run().passed


def test_a_full_clone_stays_whole(repository):
    first = commit(repository.origin, GUARDED)
    commit(repository.origin, {})
    repository.check_out(first, depth=())
    assert repository.run(base="origin/main").outputs["widened"] == "0"
    assert git(repository.workspace, "rev-parse", "--is-shallow-repository") == "false"


@pytest.mark.parametrize("depth", [("--depth=1",), ()])
@pytest.mark.parametrize(
    ("filter", "sparse"),
    [
        ("blob:none", ()),
        ("tree:0", ()),
        ("blob:none", (".claude",)),
        ("blob:none", ("--no-cone", "/README.md")),
    ],
)
def test_a_partial_or_sparse_checkout_gives_the_same_result(repository, depth, filter, sparse):
    hook = {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "tools/guard.sh"}]}]}}
    base = {**GUARDED, f"api/{SETTINGS}": hook, "api/tools/guard.sh": "#!/bin/sh\n", "README.md": "Hello\n"}
    base |= {".permlint.yaml": "checks: {dead-allow: warning}\n", "big": "Not needed\n"}
    repository.propose(base, {**UNGUARDED, f"web/{SETTINGS}": DEAD[SETTINGS], "big": None})
    whole = repository.run()
    assert (whole.outputs["warnings"], whole.outputs["widened"]) == ("1", "1")
    repository.check_out("refs/pull/7/merge", depth, filter, sparse)
    job = repository.run()
    assert (job.summary, job.annotations) == (whole.summary, whole.annotations), job.log
    objects = git(repository.workspace, "cat-file", "--batch-all-objects", "--batch-check")
    assert git(repository.origin, "rev-parse", "main:big") not in objects


def test_a_sparse_checkout_is_linted_whole_with_its_config(repository):
    head = commit(repository.origin, {**DEAD, ".permlint.yaml": "checks: {dead-allow: warning}\n"})
    repository.check_out(head, filter="blob:none", sparse=("--no-cone", "/src"))
    assert repository.run().outputs["warnings"] == "1"


def test_content_that_cannot_be_fetched_fails_the_step(repository):
    repository.propose(GUARDED, UNGUARDED)
    repository.check_out("refs/pull/7/merge", depth=(), filter="blob:none")
    job = repository.run(token="expired")
    assert not job.passed
    assert job.annotations[0].startswith("::error title=permlint::cannot examine "), job.log


@pytest.mark.skipif(os.name == "nt" or os.geteuid() != 0, reason="only root can give files away")
def test_a_checkout_that_another_user_owns(repository, home):
    repository.propose(GUARDED, UNGUARDED)
    for path in (repository.workspace, *repository.workspace.rglob("*")):
        os.lchown(path, 1001, 1001)
    job = repository.run()
    assert (job.passed, job.outputs["widened"]) == (True, "1"), job.log
    assert not any(home.iterdir())


def test_the_users_git_config_still_counts(repository, github, home):
    repository.propose(GUARDED, UNGUARDED)
    git(repository.workspace, "remote", "set-url", "origin", "/mirror/app.git")
    git(home, "config", "--global", f"url.{github.url}/.insteadOf", "/mirror/")
    assert repository.run().outputs["widened"] == "1"


@pytest.mark.skipif(sys.platform != "linux", reason="only there is the library looked up so")
def test_python_is_told_where_its_library_is(checkout, tmp_path, monkeypatch):
    """The stand-in for Python copies itself as a virtual environment, and starts only with its library."""
    monkeypatch.delenv("LD_LIBRARY_PATH", raising=False)
    script = f"""#!/bin/sh
    [ "$LD_LIBRARY_PATH" = "{tmp_path}/x64/lib" ] || exit 127
    if [ "$3" = venv ]; then mkdir -p "$4/bin" && cp "$0" "$4/bin/python"; fi
    """
    lay_out(tmp_path, {"x64/bin/python.sh": script})
    runner = Runner(checkout, tmp_path)
    runner.installed["steps.python.outputs.python-path"] = str(tmp_path / "x64/bin/python.sh")
    runner.install(tmp_path)
    assert runner.run(tmp_path, "schedule", {}, {}).passed


def test_a_moved_submodule_is_compared_if_it_is_checked_out(repository, github):
    library = github.repositories / "library.git"
    git(github.repositories, "init", library)
    git(library, "config", "uploadpack.allowAnySHA1InWant", "true")
    commit(library, GUARDED)
    commit(repository.origin, GUARDED)
    before = add_submodule(repository.origin, library, "lib")
    move_submodule(repository.origin, "lib", commit(library, UNGUARDED))
    repository.push({}, before)
    job = repository.run(fail_on_widening="true")
    assert (job.passed, job.outputs["undecided"]) == (False, "1"), job.log
    git(repository.workspace, "submodule", "update", "--init", "--depth=1")
    git(repository.workspace / "lib", "remote", "set-url", "origin", f"{github.url}/library.git")
    job = repository.run()
    assert (job.outputs["widened"], job.outputs["undecided"]) == ("1", "0"), job.log


def test_a_pull_request_cannot_talk_its_risk_down(repository):
    base, head = (
        {".permlint.yaml": {"knowledge": {"commands": {effect: ["shipit destroy"]}}}}
        for effect in ("changes-infrastructure", "always-harmless")
    )
    repository.propose({**rules(), **base}, {**rules(allow=["Bash(shipit destroy)"]), **head})
    for side in ("base", "head"):
        assert "**widened**<br>high" in repository.run(config_from=side).summary


def test_a_base_that_cannot_be_fetched_says_what_to_do(repository):
    repository.propose(GUARDED, UNGUARDED)
    job = repository.run(token="expired")
    [error] = job.annotations
    assert not job.passed
    assert "fetch-depth: 0" in error


def test_the_wrong_checkout_does_not_pass_as_no_change(repository):
    repository.propose(GUARDED, UNGUARDED)
    repository.event = "pull_request_target"
    repository.check_out("main")
    assert "does not hold the pull request" in repository.run().annotations[0]


def test_a_first_commit_is_compared_with_no_settings(repository):
    repository.push(GUARDED)
    job = repository.run()
    assert job.passed, job.log
    assert "npm test" in job.summary
    assert int(job.outputs["narrowed"]) > 0


def test_a_push_is_compared_with_the_commit_before_and_uses_its_own_config(repository):
    before = repository.push(GUARDED)
    commit(repository.origin, {})
    repository.push({**DEAD, **SILENCER}, before)
    job = repository.run()
    assert job.passed, job.log
    assert "Read(.env)" in job.summary


def test_a_new_branch_is_compared_with_the_default_branch(repository):
    commit(repository.origin, GUARDED)
    git(repository.origin, "switch", "--create", "topic")
    repository.push({"README.md": "Hello\n"}, ref="refs/heads/topic")
    assert "no change in access" in repository.run().summary.lower()


def test_a_merge_queue_is_held_to_the_base(repository):
    base = commit(repository.origin, GUARDED)
    repository.check_out(commit(repository.origin, {**DEAD, **SILENCER}))
    repository.event, repository.payload = "merge_group", {"merge_group": {"base_sha": base}}
    assert repository.run().outputs["errors"] == "1"


def test_a_scheduled_run_only_lints(repository):
    repository.check_out(commit(repository.origin, DEAD))
    job = repository.run()
    assert (job.passed, job.outputs["errors"], job.outputs["diff-file"]) == (False, "1", "")
    assert job.summary.startswith("## permlint: findings")


ACCEPTED = {"file": SETTINGS, "check": "dead-allow", "rule": "Bash(aws s3 ls)", "count": 1}


@pytest.mark.parametrize(
    ("base", "head", "inputs"),
    [
        ({}, SILENCER, {}),
        ({".permlint.yaml": "checks: {}\n"}, SILENCER, {}),
        (
            {".permlint.yaml": "extends: [org.yaml]\n", "org.yaml": "{}\n"},
            {"org.yaml": SILENCER[".permlint.yaml"]},
            {},
        ),
        ({}, {".permlint-baseline.json": {"version": 1, "findings": [ACCEPTED]}}, {}),
        ({}, {"ci.yaml": SILENCER[".permlint.yaml"]}, {"config": "ci.yaml"}),
    ],
)
def test_a_pull_request_cannot_switch_off_its_own_check(repository, base, head, inputs):
    repository.propose({**GUARDED, **base}, {**DEAD, **head})
    job = repository.run(**inputs)
    [changed] = head
    assert (job.passed, job.outputs["errors"]) == (False, "1"), job.log
    assert f"> `{changed}`" in job.summary
    assert job.annotations[0].startswith(f"::notice title=permlint::`{changed}`")
    assert repository.run(config_from="head", **inputs).passed


def test_the_config_of_the_base_applies(repository):
    repository.propose({**GUARDED, **SILENCER}, DEAD)
    job = repository.run()
    assert job.passed, job.log
    assert "IMPORTANT" not in job.summary


def test_hostile_rules_stay_text_and_secrets_stay_masked(repository, github):
    secret = "ghp_" + secrets.token_hex(18)
    tricks = [
        "\n::error::forged",
        "##[error]forged",
        "@octocat <img src=x> [a](https://example.com) | `x`",
        secret,
    ]
    grants = [f"Bash({program} '{trick}')" for trick in tricks for program in ("aws", "deploy")]
    repository.propose(GUARDED, rules(allow=grants, deny=["Bash(aws *)"]))
    job = repository.run(comment="true", pedantic="true")
    assert all("title=permlint" in line for line in job.commands), job.log
    files = [Path(job.outputs[name]).read_text() for name in ("json-file", "sarif-file", "diff-file")]
    for output in (job.log, job.summary, github.comments[0]["body"], *files):
        assert "octocat" in output
        assert secret[4:] not in output
        assert TOKEN not in output
    tokens = [token for piece in inline_tokens(job.summary) for token in piece]
    assert {token.content for token in tokens if token.type == "html_inline"} <= {"<br>"}
    assert not any(token.type in ("link_open", "image") for token in tokens)
    assert not any("@octocat" in token.content for token in tokens if token.type == "text")


def test_a_huge_report_is_cut_to_fit(repository, github):
    allows = [f"Bash(aws s3 ls {number} {'語' * 80})" for number in range(2000)]
    repository.propose(GUARDED, rules(allow=allows, deny=["Bash(aws *)"]))
    job = repository.run(comment="true", pedantic="true")
    assert 900_000 < len(job.summary.encode()) < 1024 * 1024
    for markdown in (job.summary, github.comments[0]["body"]):
        assert "Read(.env)" in markdown
        assert "did not fit" in markdown


@pytest.mark.parametrize("name", ["fail_on", "comment", "upload_sarif", "config_from", "base", "paths"])
def test_a_bad_input_is_one_error_and_no_shell_code(repository, name):
    repository.propose(GUARDED, {})
    job = repository.run(**{name: "--x=$(touch ran); touch ran"})
    assert not job.passed
    assert job.log.startswith("::error title=permlint::")
    assert job.log.count("\n") == 1
    assert not (repository.workspace / "ran").exists()


def test_a_large_baseline_is_read_whole_from_the_base(repository):
    entry = {
        "file": ".claude/settings.json",
        "check": "missing-word-boundary",
        "rule": "Bash(ls*)",
        "count": 1,
    }
    baseline = json.dumps({"version": 1, "findings": [entry]}).replace("[", "[" + " " * 3_000_000)
    files = {".claude/settings.json": {"permissions": {"allow": ["Bash(ls*)"]}}}
    repository.propose({**files, ".permlint-baseline.json": baseline}, {"README.md": "more"})
    assert repository.run().passed


def test_an_installed_policy_holds_without_a_config(repository):
    repository.propose(GUARDED, rules(allow=["Bash(terraform apply *)"], deny=["Read(.env)"]))
    job = repository.run(policy="acme", fail_on="error")
    assert not job.passed and "`infra`" in job.summary


def test_a_pull_request_cannot_edit_the_policy_that_is_imposed(repository):
    policy = {"org.yaml": "policy: [{id: secrets, must-deny: ['Read(.env)']}]\n"}
    repository.propose({**GUARDED, **policy}, {**UNGUARDED, "org.yaml": "{}\n"})
    job = repository.run(policy="org.yaml")
    assert not job.passed and "`secrets`" in job.summary


def test_the_summary_ends_with_the_effects_that_a_change_adds(repository):
    pushing = ["Bash(git push *)"]
    repository.propose(rules(allow=pushing), rules(allow=[*pushing, "Bash(terraform apply *)"]))
    *_, now, added = filter(None, repository.run().summary.splitlines())
    assert now.startswith("Runs unasked: changes-infrastructure, loses-work")
    assert added.startswith("This change adds changes-infrastructure: `terraform apply")


def test_an_imposed_policy_that_the_base_lacks_still_holds(repository):
    repository.propose(GUARDED, UNGUARDED)
    policy = "policy: [{id: secrets, must-deny: ['Read(.env)']}]\n"
    lay_out(repository.workspace, {"org/policy.yaml": "extends: [more.yaml]\n", "org/more.yaml": policy})
    job = repository.run(policy="org/policy.yaml")
    assert not job.passed and "`secrets`" in job.summary
