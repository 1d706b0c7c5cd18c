import re
from textwrap import dedent

import pytest
from hypothesis import given
from hypothesis import strategies as st
from report_support import at, hostile, report, result

from permlint.report.formats import render
from permlint.report.terminal import cells


def text(*results, **summary):
    return render(report(*results, **summary), "text")


def underlined(place):
    """The source line as shown, and the columns of its underline."""
    source, marks = text(result(location=place, related=())).splitlines()[2:4]
    return source, marks.index("^"), marks.rindex("^") + 1


def test_a_finding_shows_both_rules():
    assert text(result(fix={"safe": True, "description": "remove the allow"})) == dedent("""\
        error[dead-allow]: `Bash(aws s3 ls)` never applies
           --> .claude/settings.json:4:7
           4 | "Bash(aws s3 ls)",
             | ^^^^^^^^^^^^^^^^^ never applies
           7 | "Bash(aws *)"
             | ------------- deny is tried first
           witness: `aws s3 ls` is denied
           help: narrow the deny rule
           fix: remove the allow (--fix)

        1 error in 1 file; 1 fixable (--fix)
        """)


def test_a_place_in_another_file_is_named():
    other = at(2, '"Bash(aws *)"', "here", path=".claude/settings.local.json")
    assert '   --> .claude/settings.local.json:2:7\n   2 | "Bash(aws *)",\n' in text(result(related=(other,)))


def test_two_spans_on_one_line_share_it():
    first, second = at(1, "aa", before="[", after=", bb]"), at(1, "bb", before="[aa, ", after="]")
    assert "   1 | [aa, bb]\n     |  ^^\n     |      --\n" in text(result(location=first, related=(second,)))


@pytest.mark.parametrize(
    ("before", "span", "start", "width"),
    [
        ("\t\t", '"x"', 0, 3),
        ('"a":\t', '"x"', 8, 3),
        ('"日本": ', '"語"', 8, 4),
        ('"e\u0301": ', '"🙂"', 5, 4),
        ('"\x1b": ', '"\u202e"', 8, 8),
        ("{", "", 1, 1),
    ],
)
def test_the_underline_lines_up(before, span, start, width):
    assert underlined(at(span=span, before=before))[1:] == (7 + start, 7 + start + width)


def test_a_long_line_is_cut_around_the_span():
    source, start, end = underlined(at(span='"here"', before="x" * 200, after="y" * 200))
    assert source[start:end] == '"here"'
    assert len(source) == 80


@given(hostile, hostile, hostile)
def test_an_excerpt_fits_the_terminal(before, span, after):
    source, _, end = underlined(at(span=span, before=before, after=after + "x"))
    assert cells(source) <= 80
    assert end <= 81


def test_prose_is_wrapped():
    long = "several plain words and a `quoted command line` " * 8
    found = result(message=long, help=long, location=at(message=long))
    assert max(map(len, text(found).splitlines())) <= 80


@given(st.sets(st.integers(100, 2000), min_size=1, max_size=200))
def test_folding_hides_no_line_number(lines):
    output = text(*(result(location=at(line)) for line in sorted(lines)))
    assert lines <= set(map(int, re.findall(r"\d+", output)))
    assert output.count("\n") < 60


def test_a_repeat_says_what_sets_it_apart():
    repeats = [
        result(location=at(line), related=(), message="debris", rule=f"Bash(x{line})", help=help)
        for line, help in enumerate(["remove it", "remove it", "split it", "split it"], 1)
    ]
    assert text(*repeats).splitlines()[6:11] == [
        "   also: 3 more in this file",
        "   2 | `Bash(x2)`: the same",
        "   3 | `Bash(x3)`: the same",
        "     | help: split it",
        "   4 | `Bash(x4)`: the same",
    ]


def test_many_related_places_are_folded_too():
    output = text(result(related=tuple(at(line) for line in range(10, 17))))
    assert " ... | and lines 14, 15, 16\n" in output


def test_repeats_are_grouped_by_check_and_file_worst_first():
    errors = [result(check=check, location=at(line)) for line in range(1, 6) for check in ("a", "b")]
    elsewhere = result(check="a", location=at(path="other.json"))
    output = text(*errors, elsewhere, result(check="a", severity="warning"))
    assert re.findall(r"^\w+\[\w]", output, re.MULTILINE) == [
        "error[a]",
        "error[b]",
        "error[a]",
        "warning[a]",
    ]
    assert "   5 | `Bash(aws s3 ls)` never applies (see line 7)\n" in output


@pytest.mark.parametrize(
    ("results", "summary", "line"),
    [
        ([], {"files": 2}, "No problems in 2 files"),
        ([], {"note": 3}, "No problems in 1 file; 3 notes hidden (--pedantic)"),
        ([result(), result(severity="note")], {}, "1 error, 1 note in 1 file"),
        ([], {"fixed": 2, "suppressed": 0, "baselined": 1}, "No problems in 1 file; 2 fixed; 1 baselined"),
        (
            [result(fix={"safe": False, "description": "guess"})],
            {},
            "1 error in 1 file; 1 fixable (--fix --unsafe-fixes)",
        ),
    ],
)
def test_the_summary_line(results, summary, line):
    assert text(*results, **summary).splitlines()[-1] == line


def test_colour_changes_nothing_else():
    findings = report(*[result()] * 20)
    assert re.sub(r"\x1b\[[\d;]*m", "", render(findings, "text", colour=True)) == render(findings, "text")
