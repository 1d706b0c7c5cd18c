"""Hand-made reports, and hostile text to put in them."""

from collections import Counter

from hypothesis import strategies as st
from markdown_it import MarkdownIt

from permlint.report.result import CheckDoc, Report, Result
from permlint.sources.locate import Location

SETTINGS = ".claude/settings.json"
TRICKS = [
    *("\x1b[2J", "\x9b31m", "\r", "\n", "\t", "\x00", "\x7f", "\x85", "\u2028", "\u202e", "\u200b", "\ud800"),
    *("::error::x", "::", "##[error]x", "##", "%0A", "{0}", "[x](1)", "![x](https://example.com/x.png)"),
    *("`", "``", "|", "\\", "\\|", "**", "_", "~~", "$", "#", "- ", "1. ", "<img src=x>", "<!--", "&amp;"),
    *("@octocat", "#1", ":smile:", "www.example.com", " ", "(", ")", "[", "]", ".", "x", "日本", "e\u0301"),
]
hostile = st.lists(st.sampled_from(TRICKS), min_size=1, max_size=30).map("".join)


def at(line=4, span='"Bash(aws s3 ls)"', message="", path=SETTINGS, before="      ", after=","):
    start, end = len(before), len(before) + len(span)
    return Location(path, line, start + 1, line, end + 1, message, before + span + after, (start, end))


def result(**changes):
    return Result(
        check="dead-allow",
        severity="error",
        message="`Bash(aws s3 ls)` never applies",
        help="narrow the deny rule",
        location=at(message="never applies"),
        rule="Bash(aws s3 ls)",
        subject="Bash(aws s3 ls)",
        related=(at(7, '"Bash(aws *)"', "deny is tried first", after=""),),
        witness={"tool_name": "Bash", "tool_input": {"command": "aws s3 ls"}, "decision": "deny"},
        fix=None,
    )._replace(**changes)


def hostile_result(text):
    place = at(span=text, message=text, before=text, after=text)
    return result(
        message=text,
        help=f"write `{text}` instead",
        location=place,
        rule=text,
        subject=text,
        related=(place._replace(line=9, end_line=9),),
        witness={"tool_name": "Bash", "tool_input": {"command": text}, "decision": "allow"},
        fix={"safe": True, "description": text},
    )


def report(*results, **summary):
    levels = Counter(found.severity for found in results)
    return Report(
        list(results),
        {"files": 1, **{level: levels[level] for level in ("error", "warning", "note")}, **summary},
        {
            found.check: CheckDoc(found.check, found.severity, "A summary.", "A summary.\n\nWhy.", None)
            for found in results
        },
    )


def inline_tokens(markdown):
    """The pieces of each paragraph, heading or cell, as a CommonMark parser with tables sees them."""
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    return [token.children for token in parser.parse(markdown) if token.type == "inline"]
