"""The shell reader: what it takes a line apart into, and where it gives up."""

import shlex
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from permlint.model.shell.line import PARSE_ERROR, UNSEEN, Redirect
from permlint.model.shell.syntax import parse
from permlint.model.shell.tree import read_line

HOME = "/home/dev"


def words_of(text):
    return [list(command.words) for command in parse(text, HOME).commands]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", []),
        ("# a remark", []),
        ("a && b x || c; d | e |& f\ng", [["a"], ["b", "x"], ["c"], ["d"], ["e"], ["f"], ["g"]]),
        ("a 'b && c' \"d; e\" f\\;", [["a", "b && c", "d; e", "f;"]]),
        ("g'i't \"p\"ush", [["git", "push"]]),
        ('a "b \\"c\\" \\n"', [["a", 'b "c" \\n']]),
        ("a \\\n  b", [["a", "b"]]),
        ("a b # c; d", [["a", "b"]]),
        ("A=1 B='x y' a", [["a"]]),
        ("if a; then b; else c; fi", [["a"], ["b"], ["c"]]),
        ("while a; do b; done", [["a"], ["b"]]),
        ("! [ -f a ]", [["[", "-f", "a", "]"]]),
        ('cat "$HOME/a"', [["cat", "/home/dev/a"]]),
        ('a "5 $ each"', [["a", "5 $ each"]]),
        ("a 'é' 日本", [["a", "é", "日本"]]),
        ("python3 - <<'EOF'\nrm -rf /\nEOF", [["python3", "-"]]),
        ("tar -xf - 2>&1", [["tar", "-xf", "-"]]),
        ("git commit -m \"$(cat <<'EOF'\nfix\nEOF\n)\"", [["git", "commit", "-m", "fix"]]),
        ("git commit -m \"$(cat <<'EOF'\nfix\n\n# why\nEOF\n)\"", [["git", "commit", "-m", UNSEEN]]),
    ],
)
def test_the_words_of_each_command(text, words):
    assert words_of(text) == words
    assert parse(text, HOME).obstacle is None


@pytest.mark.parametrize(
    ("text", "cause", "inner"),
    [
        ("a $(b x)", "substitution", ["b", "x"]),
        ("a `b x`", "substitution", ["b", "x"]),
        ("a <(b x)", "substitution", ["b", "x"]),
        ('a "${V:-$(b x)}"', "variable", ["b", "x"]),
        ("a <<EOF\n$(b x)\nEOF", "syntax", ["b", "x"]),
        ("a <<'EOF' | b x\ntext\nEOF", "syntax", ["b", "x"]),
        ("(a; b x)", "syntax", ["b", "x"]),
        ("{ a; b x; }", "syntax", ["b", "x"]),
        ("f() { b x; }", "syntax", ["b", "x"]),
        ("case a in a) b x;; esac", "syntax", ["b", "x"]),
        ("b $V", "variable", ["b", "$V"]),
        ("b {x,y}", "syntax", ["b", "{x,y}"]),
    ],
)
def test_what_stops_the_analysis_hides_no_command(text, cause, inner):
    assert parse(text, HOME).obstacle.cause == cause
    assert inner in words_of(text)


@pytest.mark.parametrize("text", ['a "b', "a &&", "a | | b", "a )", "a $(b", "if a; then b", "a >"])
def test_a_syntax_error(text):
    assert parse(text, HOME).obstacle == PARSE_ERROR


@pytest.mark.parametrize(
    ("text", "redirects"),
    [
        ("a > f", [[Redirect(True, "f")]]),
        ("a 2>> 'f g' < h", [[Redirect(True, "f g"), Redirect(False, "h")]]),
        ("> f a", [[Redirect(True, "f")]]),
        ("a 2>&1", [[]]),
        ("a <<< text", [[]]),
        ("a && b &> f", [[], [Redirect(True, "f")]]),
        ("a | b > f", [[], [Redirect(True, "f")]]),
    ],
)
def test_a_redirection_belongs_to_its_own_command(text, redirects):
    assert [list(command.redirects) for command in parse(text, HOME).commands] == redirects


@given(st.lists(st.text("ab /.-_*?'\"\\$;&|<>(){}#=\n", max_size=5), max_size=4))
def test_quoted_words_come_back_as_they_were(arguments):
    assert words_of(shlex.join(["run", *arguments])) == [["run", *arguments]]


@given(st.lists(st.from_regex(r"[a-c][a-c0-9./:@%+,=*?-]{0,4}|-{1,2}[a-c]", fullmatch=True), min_size=1))
def test_the_quick_path_agrees_with_the_grammar(words):
    text = " ".join(["run", *words])
    assert parse(text, HOME) == read_line(text, HOME)


def test_a_simple_command_does_not_load_the_grammar():
    script = (
        "import sys; from permlint.model.decide import *; from permlint.model.call import bash;"
        "from permlint.model.place import Site;"
        "decide(Permissions([], Site('/p', '/h')), bash('CI=1 timeout 5 rm -rf ../src/*.o'));"
        "print('tree_sitter' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"
