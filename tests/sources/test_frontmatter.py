import json
import random

import pytest
from support import REPOSITORY, lint

from permlint.model.call import bash
from permlint.model.decide import decide
from permlint.sources import limits
from permlint.sources.document import Document
from permlint.sources.project import Project

SKILL = ".claude/skills/s/SKILL.md"
OBSERVED = [
    json.loads(line) for line in (REPOSITORY / "tests/sources/headers.jsonl").read_text().splitlines()
]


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
        "argument-hint: [é] [b]\nallowed-tools: Bash(git add:*), Read",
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
    ['allowed-tools: "a", "b"', "hooks:\n  a: [\n", r'hooks: "\U99999999"'],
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


@pytest.mark.parametrize("case", OBSERVED, ids=lambda case: case["id"])
def test_a_header_grants_what_claude_code_granted(case):
    contexts = Project("/p", [Document(f"/p/{SKILL}", case["text"].encode(), kind="skill")]).contexts
    assert {line: decide(contexts[-1].permissions, bash(line)).verdict for line in case["calls"]} == case[
        "calls"
    ]


@pytest.mark.parametrize(
    ("text", "check", "words"),
    [
        ("\n---\nallowed-tools: Read\n---\n", "invalid-setting", "first line"),
        ("---\nallowed-tools: Read\n", "invalid-setting", "never closed"),
        ("---\ndescription: a --- b\nallowed-tools: Read\n---\n", "invalid-setting", "ends the frontmatter"),
        ("---\nfoo bar\nallowed-tools: Read\n---\n", "invalid-setting", "not valid YAML"),
        ("---\nallowed-tools:\n  - Bash(echo a: b)\n---\n", "invalid-setting", "only text"),
        ("---\nallowed-tools: |\n  Grep\n  Glob\n---\n", "split-rule", "one rule"),
        ('---\nallowed-tools: Bash(echo "f(x) y z")\n---\n', "split-rule", "first `)`"),
        ("---\nallowed-tools: Grep (a)\n---\n", "split-rule", "all of `Grep`"),
        ("---\nallowed-tools: Bash(pwd, Bash(ls)\n---\n", "split-rule", "never closed"),
        ("---\n  allowed-tools: Bash\n---\n", "unrestricted-bash", "while this skill runs"),
        ("---\ndisallowedTools: Bash\n---\n", "misplaced-key", "not read in a skill"),
    ],
)
def test_one_finding_says_why_rules_are_lost(root, text, check, words):
    (found,) = (found for found in lint(root, {SKILL: text}) if found["severity"] != "note")
    assert (found["check"], words in found["message"]) == (check, True)


def test_a_broken_header_that_grants_nothing_is_left_alone(root):
    assert lint(root, {SKILL: "---\nabout tools\nname: s\n---\n"}) == []


def test_any_header_is_read_and_plain_lines_mean_what_yaml_says():
    pieces = [
        *"a \t\n:#-,[]{}()'\"*&|>!\\\r\0é",
        "allowed-tools: ",
        "\nhooks: ",
        "Bash",
        "true",
        "<<: ",
        "? ",
    ]
    generator = random.Random(1)
    for _ in range(1500):
        header = "allowed-tools: " + "".join(generator.choices(pieces, k=generator.randint(1, 7)))
        # A comment takes the header off the quick way.
        one, other = skill(header), skill("# why\n" + header)
        assert (one.value, bool(one.fault)) == (other.value, bool(other.fault)), header
