import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import in_effect

from permlint.errors import PermlintError
from permlint.model.place import Place
from permlint.sources import limits, values
from permlint.sources.document import Document

DENY = '{"permissions": {"deny": ["Read(.env)"]}}'
JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-9, 9)
    | st.text(max_size=4)
    | st.sampled_from(['":', "//", "\\"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=12,
)


def read(content, **options):
    return Document("/settings.json", content.encode() if isinstance(content, str) else content, **options)


def shown(document, *keys, on_key=False):
    return document.text[slice(*document.offsets(Place(document.path, keys, on_key)))]


def paths(value, keys=()):
    for key, member in values.members(value):
        yield (*keys, key)
        yield from paths(member, (*keys, key))


@given(st.dictionaries(st.text(max_size=3), JSON), st.sampled_from([None, 0, 2, "\t"]), st.booleans())
def test_every_key_and_value_has_its_exact_span(value, indent, ascii_only):
    document = read(json.dumps(value, indent=indent, ensure_ascii=ascii_only))
    assert document.tree.value() == document.value == value
    for keys in paths(value):
        assert json.loads(shown(document, *keys)) == values.at(value, keys)
        if isinstance(keys[-1], str):
            assert json.loads(shown(document, *keys, on_key=True)) == keys[-1]


def test_a_missing_key_is_shown_at_its_parent():
    assert shown(read(DENY), "permissions", "allow", 0) == '"permissions"'


@pytest.mark.parametrize(
    ("text", "cause", "culprit"),
    [
        ('{"a": 1 // why\n}', "a comment", "// why"),
        ('{"a": [1,\n]}', "a trailing comma", ","),
        ('{"a": 1,}', "a trailing comma", ","),
        ('{"a": [1,,2]}', "a stray comma", ","),
        ('{"a": \u201cb\u201d}', "a smart quote", "\u201c"),
        ("{'a': 1}", "single quotes", "'a'"),
        (r'{"a": "C:\Users"}', "a bad escape", "\\"),
        ('{"a": "b\n}', "a line break", "\n"),
        ('{"a": "b', "never closed", '"'),
        ("{}\n{}", "a second document", "{"),
        ('{\n<<<<<<< HEAD\n"a": 1}', "a merge conflict marker", "<<<<<<< HEAD"),
        ("```json\n{}\n```", "a Markdown code fence", "```json"),
        ('{\xa0"a": 1}', "an invisible character", "\xa0"),
        ('{"a": 1 "b": 2}', "a missing comma", '"'),
        ('{"a": {"b": 1}\n', "a missing closing bracket", "}"),
        ("{a: 1}", "not in double quotes", "a"),
        ('{"a": True}', "a value that JSON does not have", "T"),
        ('{"NaN": NaN}', "not a JSON number", "NaN"),
        (" []", "not an object", "["),
    ],
)
def test_broken_json_names_its_cause(text, cause, culprit):
    document = read(text)
    assert cause in document.fault.cause
    assert text[slice(*document.fault.span)] == culprit
    assert document.dropped
    assert in_effect(document) == {}


@pytest.mark.parametrize(
    "text",
    [
        '{ // "allow": [\n "permissions": {"deny": ["Read(.env)", /* "x" */ "Bash(rm *)",]}}',
        "{'permissions': {deny: ['Read(.env)' \u201cBash(rm *)\u201d]}}",
        '{"permissions": {"allow": ["Read", "deny": ["Read(.env)", "Bash(rm *)"',
    ],
)
def test_the_rules_of_a_broken_file_are_recovered(text):
    assert read(text).get("permissions", "deny") == ["Read(.env)", "Bash(rm *)"]


@given(
    st.binary(max_size=30) | st.text('{}[]",:\\/*\n tN1-', max_size=30),
    st.sampled_from(["settings", "skill"]),
)
def test_no_content_raises(content, kind):
    document = read(content, kind=kind)
    assert isinstance(in_effect(document), dict)


@pytest.mark.parametrize(
    ("text", "refusal"),
    [
        (DENY + " " * limits.MAX_BYTES, limits.TOO_LARGE),
        ('{"a":' * 65 + "1" + "}" * 65, limits.TOO_DEEP),
        ("[" * 100_000, limits.TOO_DEEP),
        ("// broken\n" + "[" * 100, limits.TOO_DEEP),
        (json.dumps({"a": [0] * limits.MAX_VALUES}), limits.TOO_MANY_VALUES),
        (json.dumps({"permissions": {"allow": ["Read"] * (limits.MAX_RULES + 1)}}), limits.TOO_MANY_RULES),
        (json.dumps({"claudeMdExcludes": [0] * (limits.MAX_PROBLEMS + 1)}), limits.TOO_MANY_PROBLEMS),
    ],
    ids=["size", "depth", "recursion", "broken", "values", "rules", "problems"],
)
def test_a_file_past_a_limit_is_refused(text, refusal):
    document = read(text)
    assert (document.refusal, document.rules) == (refusal, [])
    with pytest.raises(PermlintError, match="cannot examine"):
        document.or_refuse()


def test_ten_thousand_rules_are_read():
    document = read(json.dumps({"permissions": {"allow": [f"Bash(run {n})" for n in range(10_000)]}}))
    assert not document.dropped
    assert shown(document, *document.rules[-1].place.keys) == '"Bash(run 9999)"'
