import pytest
from terminal_support import CTRL_C, DOWN, ENTER, in_terminal


def ask(call, *dialogue):
    script = f"from permlint.report.questions import *; print('answer:', {call})"
    return in_terminal([], *dialogue, program=("-c", script))


@pytest.mark.parametrize(("keys", "answer"), [(ENTER, True), ("n" + ENTER, False)])
def test_yes_or_no(keys, answer):
    assert f"answer: {answer}" in ask("confirm('Go on?')", ("Go on?", keys))[1]


def test_a_list_starts_with_the_recommended_ticks_and_shows_text_as_text():
    call = r"tick('Which?', {'a': 'one', 'b': 'two\x1b]0;x', 'c': 'three'}, ['a', 'c'])"
    _, shown = ask(call, ("three", f" {DOWN} {ENTER}"))
    assert "answer: ['b', 'c']" in shown
    assert r"two\x1b]0;x" in shown


def test_ctrl_c_is_no_answer():
    assert "KeyboardInterrupt" in ask("tick('Which?', {1: 'one'})", ("one", CTRL_C))[1]
