"""Hostile and broken input ends in a finding or one clear line, never in a traceback or a hang."""

import json
import os
import signal
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import lay_out, lint, permlint

from permlint.checks.api import rules
from permlint.checks.hooks.common import hook
from permlint.report.formats import FORMATS

SETTINGS = ".claude/settings.json"
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs FIFOs, symlinks or signals")

HARD = {
    "wildcards": rules(allow=[f"Bash({'a* ' * 300}b)"], deny=[f"Bash({'*a' * 300})"]),
    "path wildcards": rules(allow=[f"Read({'**/a*/' * 100}b)"], deny=[f"Read({'*a' * 100})"]),
    "backtracking matcher": hook("true", matcher="(.*)*" * 6 + "x$"),
    "lone surrogates": rules(allow=["Bash(\ud800*)", "x\udc00"], deny=["Write(\udfff)"]),
    "control characters": rules(
        allow=["Bash(\0\x1b[31m *)"], deny=["Write(\x1b]0;x\a)", "Bash( )", "Bash(\t)"]
    ),
    "repeats": rules(allow=["Bash(git *)"] * 2000, deny=["Bash(git push --force *)"] * 2000),
    "long rules": rules(allow=[f"Bash(python {'a ' * 50_000}*)"], deny=[f"Bash(git push {'-a ' * 50_000}*)"]),
}


@pytest.mark.parametrize("name", HARD)
def test_hard_rules_are_linted(root, name):
    lay_out(root, HARD[name])
    run = permlint("--pedantic", root)
    assert (run.status < 2, run.err) == (True, "")
    assert all(line.isprintable() for line in run.out.splitlines())


@pytest.mark.parametrize(
    "content",
    [
        '{"a":' + "[" * 100_000 + "]" * 100_000 + "}",
        json.dumps({"a": "x" * 3_000_000}),
        json.dumps({"permissions": {"allow": [f"Bash(t{number})" for number in range(30_000)]}}),
        json.dumps({"permissions": {"deny": [f"Read(!a{number})" for number in range(300)]}}),
    ],
    ids=["nesting", "size", "rules", "exemptions"],
)
def test_a_file_past_a_limit_never_passes(root, content):
    lay_out(root, {SETTINGS: content})
    run = permlint("--select", "dead-allow", "--format", "json", root)
    assert (run.status, [found["check"] for found in json.loads(run.out)["findings"]]) == (
        1,
        ["oversized-file"],
    )


def test_ten_thousand_rules_work(root):
    allow = [f"Bash(tool{number} run *)" for number in range(10_000)]
    [found] = lint(root, rules(allow=allow, deny=["Bash(tool9999 *)"]), "dead-allow")
    assert found["rule"] == "Bash(tool9999 run *)"


@posix_only
@pytest.mark.parametrize(
    "make",
    [os.mkfifo, lambda path: path.symlink_to(path), lambda path: path.symlink_to("/dev/zero")],
    ids=["fifo", "symlink loop", "device"],
)
def test_what_is_no_regular_file_is_refused(root, make):
    (root / ".claude").mkdir()
    make(root / SETTINGS)
    run = permlint(root)
    assert run.status == 2
    assert run.err.startswith("permlint: cannot read")


@posix_only
def test_a_folder_that_links_to_itself_is_searched_once(root):
    (root / "again").symlink_to(root)
    assert len(lint(root, rules(allow=["Bash"]))) == 1


@posix_only
def test_ctrl_c_is_no_traceback(root):
    command = [sys.executable, "-m", "permlint", "explain", "--stdin", "--format", "json"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, text=True, **pipes) as process:
        process.stdin.write('{"tool_name": "Bash", "tool_input": {"command": "ls"}}\n')
        process.stdin.flush()
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert (process.wait(), process.stderr.read()) == (130, "")


PIECES = [*"*():/\\ '\"!.~$|&;=-[]{},\n\0", ":*", "git ", "push ", "rm ", "-rf ", "python ", "domain:", "**/"]
TOOLS = ["Bash", "PowerShell", "Read", "Edit", "Write", "WebFetch", "Skill", "mcp__a__b", "", "*"]
RULES = st.lists(
    st.builds(
        "{}({})".format, st.sampled_from(TOOLS), st.lists(st.sampled_from(PIECES), max_size=6).map("".join)
    ),
    max_size=8,
)


@settings(max_examples=150)
@given(RULES, RULES, RULES, st.sampled_from(list(FORMATS)))
def test_any_rules_are_linted_and_fixed(tmp_path_factory, allow, ask, deny, style):
    root = tmp_path_factory.mktemp("project")
    lay_out(root, rules(allow=allow, ask=ask, deny=deny))
    for options in (["--format", style], ["--fix", "--unsafe-fixes"]):
        run = permlint("--pedantic", *options, root)
        assert (run.status < 2, run.err) == (True, "")
