"""`--format json`, and the JSON writer of every machine format."""

import json
from typing import Any

from permlint.report.result import Report, Result
from permlint.sources.locate import Location


def dump(value: Any, indent: int | None = None) -> str:
    """JSON in plain ASCII. `##[` is spelled otherwise, since a GitHub runner obeys it anywhere in a log."""
    return json.dumps(value, indent=indent).replace("##[", "##\\u005b")


def render(report: Report) -> str:
    findings = ",".join(f"\n  {dump(_finding(result))}" for result in report.results)
    failures = f' "failures": {dump([each._asdict() for each in report.failures])},\n' * bool(report.failures)
    caveat = f' "caveat": {dump(report.caveat)},\n' * bool(report.caveat)
    return f'{{"findings": [{findings}],\n{failures}{caveat} "summary": {dump(report.summary)}}}\n'


def _finding(result: Result) -> dict[str, Any]:
    at = result.location
    return {
        "check": result.check,
        "severity": result.severity,
        "message": result.message,
        "help": result.help,
        "path": at.path,
        "line": at.line,
        "column": at.column,
        "end_line": at.end_line,
        "end_column": at.end_column,
        "rule": result.rule,
        "related": [_related(other) for other in result.related],
        "witness": result.witness,
        "fix": result.fix,
    }


def _related(at: Location) -> dict[str, Any]:
    return {"path": at.path, "line": at.line, "column": at.column, "message": at.message}
