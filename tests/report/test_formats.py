import json
import subprocess
import sys

import pytest
from hypothesis import given, settings
from report_support import at, hostile, hostile_result, report, result

from permlint.report.formats import FORMATS, render


def test_json_has_the_documented_shape():
    fix = {"safe": True, "description": "remove it"}
    assert json.loads(render(report(result(fix=fix)), "json")) == {
        "findings": [
            {
                "check": "dead-allow",
                "severity": "error",
                "message": "`Bash(aws s3 ls)` never applies",
                "help": "narrow the deny rule",
                "path": ".claude/settings.json",
                "line": 4,
                "column": 7,
                "end_line": 4,
                "end_column": 24,
                "rule": "Bash(aws s3 ls)",
                "related": [
                    {
                        "path": ".claude/settings.json",
                        "line": 7,
                        "column": 7,
                        "message": "deny is tried first",
                    }
                ],
                "witness": {"tool_name": "Bash", "tool_input": {"command": "aws s3 ls"}, "decision": "deny"},
                "fix": fix,
            }
        ],
        "summary": {"files": 1, "error": 1, "warning": 0, "note": 0},
    }


def test_a_clean_run_still_gives_a_document():
    assert json.loads(render(report(), "json"))["findings"] == []
    assert json.loads(render(report(), "gitlab")) == []


@given(hostile)
def test_json_keeps_text_exactly(text):
    assert json.loads(render(report(hostile_result(text)), "json"))["findings"][0]["rule"] == text


def test_concise_is_one_line_a_finding():
    assert render(report(result()), "concise").splitlines() == [
        ".claude/settings.json:4:7: error[dead-allow]: `Bash(aws s3 ls)` never applies",
        "1 error in 1 file",
    ]


def test_an_annotation_has_its_span_witness_and_help():
    assert render(report(result()), "github").splitlines()[0] == (
        "::error file=.claude/settings.json,line=4,endLine=4,col=7,endColumn=24,title=permlint (dead-allow)::"
        "`Bash(aws s3 ls)` never applies%0Awitness: `aws s3 ls` is denied"
        "%0A.claude/settings.json:7: deny is tried first%0Ahelp: narrow the deny rule"
    )


def test_an_annotation_escapes_its_properties_and_drops_columns_across_lines():
    place = at(path="a,b::c%/settings.json")._replace(end_line=6)
    line = render(report(result(severity="note", location=place, message="100%0A")), "github")
    assert line.startswith("::notice file=a%2Cb%3A%3Ac%25/settings.json,line=4,endLine=6,title=")
    assert "::100%250A%0A" in line


def test_a_long_annotation_keeps_its_help():
    line = render(report(hostile_result("x" * 9000)._replace(help="the help")), "github").splitlines()[0]
    assert len(line) < 4096
    assert line.endswith("help: the help")


def test_gitlab_tells_equal_findings_apart():
    first, second = json.loads(render(report(result(), result(location=at(5))), "gitlab"))
    assert first.pop("fingerprint") != second["fingerprint"]
    assert first == {
        "description": "dead-allow: `Bash(aws s3 ls)` never applies",
        "check_name": "dead-allow",
        "severity": "critical",
        "location": {"path": ".claude/settings.json", "lines": {"begin": 4, "end": 4}},
    }


@pytest.mark.parametrize("format", FORMATS)
@settings(max_examples=40)
@given(text=hostile)
def test_settings_text_cannot_act_on_a_terminal_or_a_runner(format, text):
    output = render(report(*[hostile_result(text)] * 4), format)
    lines = output.split("\n")
    assert all(line.isprintable() for line in lines)
    assert "##[" not in output
    assert sum(line.lstrip().startswith("::") for line in lines) == (4 if format == "github" else 0)


@pytest.mark.parametrize("format", ["text", "concise"])
def test_a_file_name_cannot_start_a_command(format):
    output = render(report(result(location=at(path="::error::x\n::error::y"))), format)
    assert not any(line.lstrip().startswith("::") for line in output.splitlines())


@pytest.mark.parametrize("format", FORMATS)
def test_only_terminal_formats_take_colour(format):
    assert ("\x1b[" in render(report(result()), format, colour=True)) == (format in ("text", "concise"))


def test_text_imports_nothing_slow():
    script = (
        "import sys; before = set(sys.modules)\n"
        "from permlint.report import formats, result\n"
        "formats.render(result.Report([], {'files': 1, 'note': 0}, {}), 'text')\n"
        "print(*set(sys.modules) - before)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "permlint.report.text" in loaded
    assert not {"rich", "hashlib", "shutil", "permlint.report.sarif"} & set(loaded)
