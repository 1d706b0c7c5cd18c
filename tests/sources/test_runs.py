"""Reading the workflow steps and command lines that start Claude Code."""

import json
import shlex
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from run_support import WORKFLOW, script, workflow

from permlint.analysis.calls import listed
from permlint.analysis.decisions import available
from permlint.model.call import Call
from permlint.model.decide import decide
from permlint.sources.document import Document
from permlint.sources.kinds import RUN_KINDS, kind_of
from permlint.sources.project import Project

ROOT = "/home/alice/project"
SKIP = "--dangerously-skip-permissions"


def recorded(name):
    return [json.loads(line) for line in Path(__file__).with_name(name).read_text().splitlines()]


def read(files):
    ((name, text),) = files.items()
    path, content = f"{ROOT}/{name}", text.encode()
    return Document(path, content, kind=kind_of(path, content))


def only_run(files):
    (run,) = read(files).get("runs").values()
    return run


@pytest.mark.parametrize(
    "case", [case for case in recorded("flags.jsonl") if "mode" in case], ids=lambda case: case["id"]
)
def test_flags_decide_as_in_claude_code(case):
    layers = [
        Document(f"/{scope}.json", json.dumps(value).encode(), scope)
        for scope, value in case.get("settings", {}).items()
    ]
    context = Project(ROOT, [*layers, read(script(shlex.join(["claude", *case["args"]])))]).contexts[-1]
    assert context.permissions.mode == case["mode"]
    for observed in case["calls"]:
        call = Call(observed["tool"], observed["input"])
        has_tool = available(context, listed([call])).has(call)
        assert (decide(context.permissions, call).verdict if has_tool else "deny") == observed["decision"]


@pytest.mark.parametrize("case", recorded("action-args.jsonl"), ids=lambda case: case["claude_args"])
def test_claude_args_come_to_what_the_action_passes_on(case):
    if case["argv"][0] == "THROWS":
        assert "fails" in read(workflow(case["claude_args"])).splits[0].message
        return
    usual = {"sources": "user,project,local", "headless": True}
    passed = usual | only_run(script(shlex.join(["claude", *case["argv"]])))
    assert usual | only_run(workflow(case["claude_args"])) == passed


@pytest.mark.parametrize(
    "files",
    [
        script(f"cat prompt.md | claude -p {SKIP} | tee log"),
        script(f"claude -p < prompt.md {SKIP}"),
        script(f'out=$(timeout "$LIMIT" env A=1 /usr/bin/claude -p "$1" \\\n  {SKIP})'),
        script(f"f() {{ while :; do npx -y @anthropic-ai/claude-code@latest {SKIP}; done; }}"),
        script(f'FLAGS="-p {SKIP}"\nclaude $FLAGS'),
        script(f'command=(claude -p {SKIP})\n"${{command[@]}}"'),
        script(f'BIN="${{BIN:-claude}}"\n"$BIN" {SKIP}'),
        script(f"bash -c 'claude {SKIP}'"),
        script(f"alias c='claude {SKIP}'"),
        script(f"echo é\r\nclaude \\\r\n {SKIP}\r"),
        {"Makefile": f'FLAGS = {SKIP}\nfix:\n\t@claude -p "$$TASK" \\\n\t  $(FLAGS)\n'},
        {"justfile": f'flags := "{SKIP}"\nfix:\n    claude {{{{flags}}}}\n'},
        {"package.json": json.dumps({"scripts": {"fix": f'claude -p "Fix it" {SKIP}'}})},
        {".gitlab-ci.yml": f"fix:\n  script:\n    - >\n      claude -p x\n      {SKIP}\n"},
        {
            WORKFLOW: "on: push\njobs:\n  a:\n    steps:\n      - run: |\n"
            f'          claude -p "${{{{ inputs.x }}}} y" {SKIP}\n'
        },
        {"action.yml": f"runs:\n  steps:\n    - run: claude {SKIP}\n"},
        workflow(f"--model ${{{{ inputs.model }}}}\n{SKIP}"),
        workflow("${{ env.FLAGS }}", job=f"env: {{FLAGS: {SKIP}}}"),
    ],
)
def test_a_flag_is_found_and_placed(files):
    document = read(files)
    context = Project(ROOT, [document]).contexts[-1]
    assert context.permissions.mode == "bypassPermissions"
    assert document.text[slice(*document.offsets(context.mode_place))] == SKIP
    assert not document.unexamined


@pytest.mark.parametrize(
    "text",
    [
        f'echo "run claude {SKIP}"',
        f"cat <<EOF\nclaude {SKIP}\nEOF",
        f"true # claude {SKIP}",
        f'case "$1" in {SKIP}) echo claude;; esac',
        "claude --version; claude mcp add $SERVER",
        f"claude -p 'Never use {SKIP}' --append-system-prompt {SKIP}",
    ],
)
def test_prose_is_no_command(text):
    document = read(script(text))
    assert len(Project(ROOT, [document]).contexts) == 1
    assert not document.unexamined


@pytest.mark.parametrize("name", ["a.sh", "Makefile", "package.json", WORKFLOW])
def test_a_file_that_does_not_name_claude_is_passed_over(name):
    assert kind_of(f"{ROOT}/{name}", b"# claude -p\nrm -r .claude/cache CLAUDE.md claude-notes\n") is None


@pytest.mark.parametrize(
    "files",
    [
        script('claude -p "Fix" "$@"'),
        script('claude -p "Fix" --allowedTools "$TOOLS"'),
        script(f'F=""\n[ -n "$CI" ] && F={SKIP}\nclaude $F'),
        script(f"docker run image claude {SKIP}"),
        script("claude --settings ci.json"),
        script("claude --allowedTools Bash(git push:*)"),
        workflow("${{ inputs.arguments }}"),
        workflow("--max-turns 3 ${{ inputs.more }}"),
        workflow('--allowedTools "Read,${{ inputs.tools }}"'),
        workflow("--permission-mode ${{ vars.MODE }}"),
        workflow(settings='{"permissions": {"allow": ${{ inputs.rules }}}}'),
        workflow(settings='{"permissions": {"allow": ["${{ inputs.rule }}"]}}'),
        workflow("--max-turns 3", uses="other@v1"),
        workflow(allowed_bots="${{ vars.BOTS }}"),
        workflow(plugins="${{ inputs.plugins }}"),
        {WORKFLOW: "jobs: [\nuses: anthropics/claude-code-action@v1"},
    ],
)
def test_what_only_a_run_would_tell_is_named(files):
    assert read(files).unexamined


@pytest.mark.parametrize(
    "files",
    [
        script("claude -p x\n" * 501),
        script("claude " + "$(a " * 600 + ")" * 600),
        workflow("x" * 300_000),
        {"Makefile": f"A={'x' * 30_000}\na:\n\tclaude {'$(A)' * 99}"},
    ],
)
def test_a_file_past_a_limit_is_refused(files):
    assert read(files).refusal


def test_a_harmless_expression_is_filled_in():
    files = workflow(
        '--allowedTools "Bash(gh pr view ${{ github.event.number }})"',
        settings='{"env": {"TOKEN": "${{ secrets.TOKEN }}"}}',
    )
    assert [rule.text for rule in read(files).rules] == ["Bash(gh pr view 1)"]
    assert not read(files).unexamined


def test_a_mention_is_answered_with_edits_and_commits():
    permissions = Project(ROOT, [read(workflow(prompt=None))]).contexts[-1].permissions
    commands = ("git commit -m x", "make")
    assert permissions.mode == "acceptEdits"
    assert [decide(permissions, Call("Bash", {"command": one})).verdict for one in commands] == [
        "allow",
        "deny",
    ]


PIECES = [
    *(
        "claude",
        " ",
        "\n",
        "\t",
        "'",
        '"',
        "\\",
        "$",
        "${",
        "}",
        "${{ a }}",
        "#",
        "(",
        ")",
        ",",
        "=",
        "é",
        ":",
        "{",
    ),
    *("--allowedTools", "--settings", "--tools", "--mcp-config", "--add-dir", "Bash", "A=", "$A", "-", SKIP),
]


@settings(max_examples=150)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_any_text_is_read(text):
    ((_, inside),) = workflow(text, settings=text, plugins=text).items()
    for kind, content in [("workflow", inside), *((kind, f"\tclaude {text}") for kind in RUN_KINDS)]:
        document = Document(f"{ROOT}/file", content.encode(), kind=kind)
        assert Project(ROOT, [document]).contexts
        for rule in document.rules:
            start, end = document.offsets(rule.place)
            assert 0 <= start < end <= len(content)
