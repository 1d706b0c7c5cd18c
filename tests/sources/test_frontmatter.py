import pytest

from permlint.sources import limits
from permlint.sources.document import Document


def skill(frontmatter):
    return Document("/SKILL.md", f"---\nname: demo\n{frontmatter}\n---\nhooks: no\n".encode(), kind="skill")


@pytest.mark.parametrize(
    "frontmatter",
    [
        "allowed-tools: Bash(git add:*), Read",
        "allowed-tools: Bash(git add:*) Read  # why",
        "allowed-tools: 'Bash(git add:*),Read'",
        "allowed-tools: [Bash(git add:*), Read]",
        'allowed-tools:\n- Bash(git add:*)\n\n- "Read"\nmodel: opus',
        "allowed-tools:\r\n\t- Bash(git add:*)\r\n\t- Read\r",
        "allowed-tools: >\n  Bash(git add:*)\n  Read",
        "argument-hint: [é] [b]\nallowed-tools: Bash(git add:*),\n  Read",
    ],
)
def test_each_granted_rule_has_its_own_span(frontmatter):
    document = skill(frontmatter)
    assert [rule.text for rule in document.rules] == ["Bash(git add:*)", "Read"]
    assert all(document.text[slice(*document.offsets(rule.place))] == rule.text for rule in document.rules)


def test_one_plain_line_may_hold_what_yaml_forbids():
    assert [rule.content for rule in skill("allowed-tools: Bash(echo a: b, c)").rules] == ["echo a: b, c"]


def test_hooks_keep_their_types():
    document = skill(
        "hooks:\n  Stop:\n    - hooks:\n        - {type: command, command: x, timeout: 5, once: true}"
    )
    handler = {"type": "command", "command": "x", "timeout": 5, "once": True}
    assert document.value == {"hooks": {"Stop": [{"hooks": [handler]}]}}


def test_a_broken_guard_hook_voids_the_grants_too():
    assert skill("allowed-tools: Read\nhooks:\n  PreToolUse: [{hooks: [{type: x}]}]").dropped
    assert not skill("allowed-tools: Read\nhooks:\n  Stop: [{hooks: [{type: x}]}]").dropped


@pytest.mark.parametrize(
    "frontmatter",
    ["allowed-tools: *", 'allowed-tools: "a", "b"', "hooks:\n  a: [\n", "hooks:\0", r'hooks: "\U99999999"'],
)
def test_bad_yaml_is_a_fault(frontmatter):
    assert "not valid YAML" in skill(frontmatter).fault.cause


def test_text_without_frontmatter_has_no_value():
    assert Document("/a.md", b"allowed-tools: Bash\n---\n", kind="command").value == {}


def test_a_tag_constructs_nothing():
    assert skill("hooks: !!python/name:os.system x").value == {"hooks": "x"}


def test_alias_bombs_are_refused():
    levels = "".join(f"\n  l{n}: &l{n} [{', '.join([f'*l{n - 1}'] * 9)}]" for n in range(1, 12))
    assert skill("hooks:\n  l0: &l0 x" + levels).refusal == limits.TOO_MANY_VALUES
    assert skill("hooks: &loop [*loop]").refusal == limits.TOO_DEEP


def test_a_reused_anchor_prints_no_warning(recwarn):
    assert skill("hooks:\n  Stop: &a []\n  Setup: &a []").fault is None
    assert not recwarn
