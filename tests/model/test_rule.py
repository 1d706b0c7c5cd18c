import pytest
from hypothesis import given
from hypothesis import strategies as st

from permlint.model.rule import parse_rule, write_rule


@pytest.mark.parametrize(
    ("text", "tool", "content"),
    [
        ("Bash", "Bash", None),
        ("Bash(git status)", "Bash", "git status"),
        ('Bash(foo "f(x)")', "Bash", 'foo "f(x)"'),
        (r'Bash(foo "f\(x\)")', "Bash", 'foo "f(x)"'),
        (r"Bash(a\\)", "Bash", "a\\"),
        ("Bash(a)b)", "Bash", "a)b"),
        ("Task(Explore)", "Agent", "Explore"),
    ],
)
def test_tool_and_content(text, tool, content):
    rule = parse_rule(text, "deny")
    assert (rule.tool, rule.content, rule.fault) == (tool, content, None)


@pytest.mark.parametrize(
    ("text", "in_allow", "in_deny"),
    [
        (" ", "empty", "empty"),
        ("Bash(x) ", "brackets", "brackets"),
        ("Bash(x", "brackets", "brackets"),
        (r"Bash(x\)", "brackets", "brackets"),
        ("Bash()", "empty-brackets", "empty-brackets"),
        ("Bash(:*)", "empty-prefix", "empty-prefix"),
        ("bash(x)", "lower-case", "lower-case"),
        ("get_issue", None, None),
        ("*", "name-wildcard", None),
        ("mcp__*", "name-wildcard", None),
        ("mcp__s__get_*", None, None),
        ("mcp__s(*)", "mcp-brackets", "mcp-brackets"),
        ("mcp__s__t(mode:write)", "mcp-brackets", None),
        ("Read(x:*)", "prefix-on-path", "prefix-on-path"),
        ("WebSearch(*)", None, None),
        ("WebSearch(a*)", "search-wildcard", "search-wildcard"),
        ("WebFetch(example.com)", "not-a-domain", "not-a-domain"),
        ("WebFetch(domain:https://example.com)", "not-a-domain", "not-a-domain"),
    ],
)
def test_rules_that_claude_code_skips(text, in_allow, in_deny):
    assert (parse_rule(text, "allow").fault, parse_rule(text, "deny").fault) == (in_allow, in_deny)


@given(st.text("a \\()*", min_size=1, max_size=8))
def test_written_content_reads_back(content):
    assert parse_rule(write_rule("Bash", content), "deny").content == content
