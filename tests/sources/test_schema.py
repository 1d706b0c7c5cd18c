"""The schema against what Claude Code 2.1.358 did with the same files, as recorded in `loads.jsonl`."""

import base64
import json
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft7Validator
from support import in_effect

from permlint.sources import schema, validate
from permlint.sources.document import Document

RECORDED = [json.loads(line) for line in Path(__file__).with_name("loads.jsonl").read_text().splitlines()]
SCALARS = [None, True, False, 0, 1, -1, 1.0, 1.5, 10**7, "", "x", "https://example.com", [], {}]


def load(value, scope="project"):
    return Document("/settings.json", json.dumps(value).encode(), scope)


def test_the_schema_is_valid():
    Draft7Validator.check_schema(schema.root())


def test_a_file_is_dropped_exactly_when_claude_code_drops_it():
    def dropped(case):
        data = base64.b64decode(case["bytes"]) if "bytes" in case else json.dumps(case["settings"]).encode()
        return Document("/settings.json", data).dropped

    assert len(RECORDED) > 500
    assert [case for case in RECORDED if dropped(case) != case["dropped"]] == []


def nearly_valid(described, random):
    """A value that follows the schema, but for a few mistakes."""
    described = schema.resolve(described)
    if random.random() < 0.15:
        return random.choice(SCALARS)
    if "enum" in described:
        return random.choice(described["enum"])
    if "items" in described:
        return [nearly_valid(described["items"], random)]
    if "additionalProperties" in described:
        return {"name": nearly_valid(described["additionalProperties"], random)}
    if "properties" not in described:
        return "x" if described.get("type") == "string" else random.choice(SCALARS)
    variant = random.choice(described.get("allOf", [{"if": {}, "then": {}}]))
    known = {
        key: inner
        for part in (described, *variant.values())
        for key, inner in part.get("properties", {}).items()
    }
    keys = [*described.get("required", ()), *variant["then"].get("required", ()), random.choice(list(known))]
    return {key: nearly_valid(known[key], random) for key in keys}


@settings(max_examples=30)
@given(st.randoms(use_true_random=True))
def test_the_generated_code_agrees_with_jsonschema(random):
    for key, described in schema.root()["properties"].items():
        value = {key: nearly_valid(described, random)}
        assert validate.accepts(value) == (not list(validate.violations(value))), value


def test_a_valid_file_needs_no_slow_import():
    script = """
import sys
from permlint.sources.document import Document
assert not Document("/s.json", b'{"model": "opus"}').dropped
assert Document("/SKILL.md", b"---\\nallowed-tools: Read\\n---\\n", kind="skill").rules
assert not {"jsonschema", "fastjsonschema", "ruamel.yaml"} & set(sys.modules)
"""
    validate.generated_path()
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(
    ("scope", "value", "kept"),
    [
        ("project", {"effortLevel": "huge", "model": "opus"}, {"model": "opus"}),
        ("project", {"permissions": {"deny": [7, "Read"]}}, {"permissions": {"deny": ["Read"]}}),
        ("project", {"hooks": {"Stop": [{"hooks": [{"type": "x"}]}]}}, {"hooks": {"Stop": [{"hooks": []}]}}),
        ("project", {"verbose": "yes", "model": "opus"}, {}),
        ("managed", {"verbose": "yes", "model": "opus"}, {"model": "opus"}),
        ("managed", {"permissions": {"allow": "x", "deny": ["Read"]}}, {"permissions": {"deny": ["Read"]}}),
        ("managed", {"hooks": {"PreToolUse": [7], "Stop": []}, "model": "opus"}, {"model": "opus"}),
    ],
)
def test_what_is_kept(scope, value, kept):
    assert in_effect(load(value, scope)) == kept
