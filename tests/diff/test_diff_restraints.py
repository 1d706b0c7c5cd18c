"""Flags, variables and keys that hold Claude Code back without being rules."""

import pytest
from diff_support import NO_CHANGE, SETTINGS, changes
from run_support import script, workflow


def told(found):
    return [(way, change["edit"]) for way in ("widened", "narrowed", "undecided") for change in found[way]]


def directions(found):
    return [way for way, _ in told(found)]


@pytest.mark.parametrize("run", [workflow, lambda flags: script(f"claude -p x {flags}")])
@pytest.mark.parametrize(
    ("base", "head", "expected"),
    [
        ("--strict-mcp-config", "", ["widened"]),
        ("", "--strict-mcp-config", ["narrowed"]),
        ("--strict-mcp-config", "--max-turns 3 --strict-mcp-config", []),
    ],
)
def test_strict_mcp_config(root, run, base, head, expected):
    assert directions(changes(root, run(base), run(head))) == expected


def scrubbing(value):
    return {SETTINGS: {"env": {"CLAUDE_CODE_SUBPROCESS_ENV_SCRUB": value} if value else {}}}


@pytest.mark.parametrize(
    ("base", "head", "expected"),
    [
        ("1", None, ["widened"]),
        ("true", "0", ["widened"]),
        (None, "1", ["narrowed"]),
        ("1", "true", []),
        ("0", None, []),
    ],
)
def test_a_variable_that_guards(root, base, head, expected):
    assert directions(changes(root, scrubbing(base), scrubbing(head))) == expected


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        ({SETTINGS: {}}, ("undecided", "removed `a@b: false` from `enabledPlugins`")),
        ({SETTINGS: {"enabledPlugins": {"a@b": True}}}, ("widened", "added `a@b` to `enabledPlugins`")),
    ],
)
def test_a_plugin_that_is_no_longer_turned_off(root, head, expected):
    assert told(changes(root, {SETTINGS: {"enabledPlugins": {"a@b": False}}}, head)) == [expected]


def skill(header, name="skills/ship/SKILL.md"):
    return {f".claude/{name}": f"---\ndescription: Ships.\n{header}\n---\nShip it.\n"}


MANUAL = "disable-model-invocation: true"


@pytest.mark.parametrize(
    ("base", "head", "expected"),
    [
        (skill(MANUAL), skill(""), ["widened"]),
        (skill(MANUAL), skill(f"# {MANUAL}"), ["widened"]),
        (skill(MANUAL), skill("disable-model-invocation: false"), ["widened"]),
        (skill(MANUAL), skill("", "skills/send/SKILL.md"), ["widened"]),
        (skill(MANUAL, "commands/a.md"), skill("", "commands/a.md"), ["widened"]),
        (skill(""), skill(MANUAL), ["narrowed"]),
        (skill(MANUAL), skill('disable-model-invocation: "true"'), []),
        (skill(MANUAL), {SETTINGS: {}}, []),
    ],
)
def test_a_skill_that_only_a_person_could_start(root, base, head, expected):
    assert directions(changes(root, base, head)) == expected


def agent(header):
    return {".claude/agents/a.md": f"---\nname: a\ndescription: Reads.\n{header}\n---\n"}


def test_memory_gives_a_subagent_tools(root):
    found = changes(root, agent("tools: Read"), agent("tools: Read\nmemory: project"))
    assert told(found) == [("widened", "gave more tools to the subagent `a`")]


@pytest.mark.parametrize("tools", ["", "tools: Read, Write, Edit"])
def test_memory_is_no_change_for_a_subagent_that_had_its_tools(root, tools):
    assert changes(root, agent(tools), agent(f"{tools}\nmemory: user")) == NO_CHANGE
