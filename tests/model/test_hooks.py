import pytest
from hypothesis import given
from hypothesis import strategies as st

from permlint import data
from permlint.model import hook_matcher
from permlint.model.call import Call, bash
from permlint.model.hook_matcher import alternatives, is_broken, selects_tool
from permlint.model.hooks import EVENTS, firing, groups_in
from permlint.model.permissions import Permissions
from permlint.model.place import Place, Site

SITE = Site("/home/alice/project", "/home/alice")


def fired(call, *handlers, **settings):
    hooks = {"PreToolUse": [{"hooks": [{"type": "command", "command": "x", **own} for own in handlers]}]}
    return firing(Permissions([], SITE, {"hooks": hooks, **settings}), call)


def write(path):
    return Call("Write", {"file_path": path})


@pytest.mark.parametrize(
    "matcher",
    [
        "",
        "*",
        "Bash",
        " Bash ",
        "Edit, Bash",
        "Bash|",
        "Bash*",
        "Bash(.*)",
        "Bash()",
        "a.h",
        "(?i:bash)",
        "x.*|",
    ],
)
def test_matchers_that_select_bash(matcher):
    assert selects_tool(matcher, "Bash") is True


@pytest.mark.parametrize(
    "matcher",
    ["bash", "Bas", " ", "|", "**", "Edit Bash", "Bash(*)", "Bash(rm *)", "(?i)bash", "Bash|*", "/Bash/"],
)
def test_matchers_that_do_not(matcher):
    assert selects_tool(matcher, "Bash") is False


@pytest.mark.parametrize("matcher", ["Task", "^Task$", "Task.*"])
def test_a_former_name_selects_the_tool(matcher):
    assert selects_tool(matcher, "Agent")


def test_a_repeated_group_is_still_settled(monkeypatch):
    monkeypatch.setattr(hook_matcher, "_seconds_left", 4.0)
    assert selects_tool("^(Edit|Write)+$", "Write") is True


def test_endless_backtracking_is_given_up_and_not_called_broken(monkeypatch):
    monkeypatch.setattr(hook_matcher, "_seconds_left", 0.1)
    assert selects_tool("^((.*)*)*!", "mcp__github__list_pull_request_files") is None
    assert not is_broken("^((.*)*)*!")


def test_alternatives_respect_groups_classes_and_escapes():
    assert alternatives(r"a(b|c)|[|(]|\||d") == ["a(b|c)", "[|(]", r"\|", "d"]


@pytest.mark.parametrize(
    ("condition", "call", "fires"),
    [
        ("Bash(rm *)", bash("foo && rm x"), True),
        ("Bash(rm *)", bash("sudo rm x"), True),
        ("Bash(sudo *)", bash("sudo rm x"), True),
        ("Bash(rm *)", bash("/bin/rm x"), False),
        ("Bash(rm *)", bash("echo $(rm x)"), True),
        ("Bash(rm *)", bash("echo $(date)"), False),
        ("Bash(rm *)", bash("$X a"), True),
        ("Bash(git push)", bash('A=1 git "push" > log'), True),
        ("Bash(git push *)", bash("echo $(date)"), True),
        ("Bash(git push *)", bash("echo $X"), True),
        ("Bash(git push *)", bash("git status"), False),
        ("Bash(* | sh)", bash("foo | sh"), False),
        ("Bash()", bash("foo"), True),
        ("Bash(rm *) ", bash("rm x"), False),
        ("*", bash("rm x"), False),
        ("Write(*.ts)", write("src/a.TS"), True),
        ("Write(*.ts)", write("/home/alice/a.ts"), True),
        ("Edit(*.ts)", write("src/a.ts"), False),
        ("Write(src/**)", write("src/a.ts"), True),
        ("Write(src/**)", write("lib/src/a.ts"), False),
        ("Write(src)", write("/home/alice/src/a.ts"), False),
        ("Task", Call("Agent", {}), True),
        ("Agent(Explore)", Call("Agent", {"subagent_type": "Explore"}), False),
        ("Grep(todo)", Call("Grep", {"pattern": "todo"}), True),
        ("WebFetch(domain:example.com)", Call("WebFetch", {"url": "https://example.com"}), False),
        ("mcp__github", Call("mcp__github__get_issue", {}), False),
        ("mcp__github__get_issue", Call("mcp__github__get_issue", {}), True),
    ],
)
def test_conditions_hold_as_observed(condition, call, fires):
    assert bool(fired(call, {"if": condition})) == fires


def test_identical_handlers_run_once():
    assert len(fired(bash("rm x"), {}, {"timeout": 5}, {"if": "Bash(rm *)"})) == 2


def test_all_hooks_can_be_disabled():
    assert fired(bash("ls"), {}, disableAllHooks=True) == []


def test_the_schema_has_the_same_events():
    assert set(data.load("schemas/settings.schema.json")["properties"]["hooks"]["properties"]) == set(EVENTS)


KEYS = st.sampled_from(["PreToolUse", "hooks", "matcher", "command"])
VALUES = st.recursive(
    st.none() | st.integers() | KEYS, lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner)
)


@given(VALUES)
def test_every_place_leads_to_its_handler_whatever_the_shape(value):
    hooks = {"PreToolUse": [value, {"hooks": [value]}], "Stop": value}
    for group in groups_in(hooks, Place("")):
        for handler in group.handlers:
            event, group_number, _, number = handler.place.keys
            assert hooks[event][group_number]["hooks"][number] is handler.fields


@pytest.mark.parametrize(
    ("matcher", "fires"),
    [
        *((matcher, False) for matcher in (r"\b*Bash", r"\B*Bash", r"\b+Bash", r"\b?Bash", r"\b{1}Bash")),
        *((matcher, False) for matcher in (r"Bash\b*", r"^*Bash", r"\u{42}ash")),
        *((matcher, True) for matcher in (r"[\b]*Bash", r"\\b*|Bash", r"(\b)*Bash", r"Bash|\b{,2}")),
    ],
)
def test_a_matcher_compiles_as_in_claude_code(matcher, fires):
    assert selects_tool(matcher, "Bash") is fires
