import re

from hypothesis import given
from hypothesis import strategies as st
from report_support import hostile, hostile_result, inline_tokens, report, result

from permlint.report.formats import render
from permlint.report.markup import code, fit, prose, table
from permlint.report.terminal import printable


def test_a_finding_is_a_row():
    assert render(report(result()), "markdown").splitlines() == [
        "1 error in 1 file.",
        "",
        "| Check | Where | Finding |",
        "| --- | --- | --- |",
        "| **error**<br>`dead-allow` | `.claude/settings.json:4` | `Bash(aws s3 ls)` never applies"
        "<br>**Witness:** `aws s3 ls` is denied<br>**See** line 7: deny is tried first"
        "<br>**Help:** narrow the deny rule |",
    ]


@given(hostile)
def test_code_in_a_table_shows_its_text(text):
    _, [token] = inline_tokens(table(["header"], [[code(text)]]))
    assert (token.type, token.content) == ("code_inline", printable(text))


@given(hostile.filter(str.strip))
def test_prose_is_only_text_and_code(text):
    for markdown in (prose(text), table(["header"], [[prose(text)]])):
        tokens = inline_tokens(markdown)[-1]
        assert {token.type for token in tokens} <= {"text", "code_inline"}
        shown = "".join(token.content for token in tokens)
        assert shown.replace("`", "") == printable(text).strip().replace("`", "")
        plain = " ".join(token.content for token in tokens if token.type == "text")
        assert not re.search(r"@|://|www\.|#1|:smile:", plain)


def test_prose_keeps_backticks_inside_a_quoted_rule():
    [tokens] = inline_tokens(prose("`Bash(echo `id`)` runs (`id`), always"))
    assert [token.content for token in tokens if token.type == "code_inline"] == ["Bash(echo `id`)", "id"]


@given(hostile)
def test_a_hostile_finding_keeps_to_its_row(text):
    pieces = inline_tokens(render(report(hostile_result(text)), "markdown"))
    assert len(pieces) == 1 + 3 + 3
    assert {token.content for tokens in pieces for token in tokens if token.type == "html_inline"} == {"<br>"}


@given(st.integers(0, 300), st.integers(100, 2000))
def test_fit_cuts_at_a_line_and_counts_the_rest(lines, limit):
    fitted = fit("| 日本語 |\n" * lines, limit)
    assert len(fitted.encode()) <= limit
    left_out = sum(map(int, re.findall(r"(\d+) more line", fitted)))
    assert fitted.count("| 日本語 |\n") + left_out == lines
