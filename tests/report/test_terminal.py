from types import SimpleNamespace

import pytest
from hypothesis import given
from report_support import hostile

from permlint.report.terminal import columns, printable, wants_colour, wrap


@pytest.mark.parametrize(
    ("variables", "tty", "wanted"),
    [
        ({}, True, True),
        ({}, False, False),
        ({"TERM": "dumb"}, True, False),
        ({"NO_COLOR": "0"}, True, False),
        ({"NO_COLOR": ""}, True, True),
        ({"FORCE_COLOR": "1"}, False, True),
        ({"FORCE_COLOR": "1", "NO_COLOR": "1"}, True, False),
    ],
)
def test_colour(monkeypatch, variables, tty, wanted):
    for name, value in {"TERM": "xterm", **variables}.items():
        monkeypatch.setenv(name, value)
    assert wants_colour(SimpleNamespace(isatty=lambda: tty)) is wanted


@pytest.mark.parametrize(("value", "width"), [("100", 100), ("500", 120), ("3", 40), ("0", 80), ("wide", 80)])
def test_columns(monkeypatch, value, width):
    monkeypatch.setenv("COLUMNS", value)
    assert columns() == width


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Bash(échô 日本 a::b)", "Bash(échô 日本 a::b)"),
        ("a\nb\x1b[0m", r"a\nb\x1b[0m"),
        ("\u202e\ud800\xa0", r"\u202e\ud800\xa0"),
        (" ::error::x", r" \::error::x"),
        ("a ##[error]", r"a ##\[error]"),
    ],
)
def test_printable(text, shown):
    assert printable(text) == shown


@given(hostile)
def test_printable_can_be_applied_twice(text):
    assert printable(printable(text)) == printable(text)


def test_wrap_keeps_a_quoted_command_whole():
    assert wrap("then run `git  push -f` again", 24, "help: ") == [
        "help: then run",
        "      `git  push -f`",
        "      again",
    ]


def test_wrap_breaks_a_quotation_that_is_too_long_but_never_a_word():
    assert wrap("`aaa bbb ccc` ddddddddddddd", 9) == ["`aaa bbb", "ccc`", "ddddddddddddd"]


def test_wrap_starts_no_line_with_a_command():
    assert wrap("aaaaaaaa ::error::x", 10) == ["aaaaaaaa", r"\::error::x"]
