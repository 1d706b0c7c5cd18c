"""`--format github`: workflow commands, which GitHub shows as annotations."""

from permlint.phrases import shorten
from permlint.report.identity import RepositoryPaths
from permlint.report.result import Report, Result
from permlint.report.terminal import printable
from permlint.report.wording import failure_text, summary_line, witness_text

_COMMANDS = {"error": "error", "warning": "warning", "note": "notice"}
_LONGEST_LINE = 600  # GitHub cuts a message at 4,096 characters, and the help comes last
_MOST_RELATED = 3


def render(report: Report) -> str:
    paths = RepositoryPaths()
    lines = [finding_annotation(result, paths) for result in report.results]
    lines += (annotation("error", failure_text(failure), title="permlint") for failure in report.failures)
    return "\n".join([*lines, summary_line(report), ""])


def annotation(level: str, *lines: str, **properties: str | int) -> str:
    """One workflow command, whatever its lines and properties hold."""
    fields = ",".join(f"{name}={_property(str(value))}" for name, value in properties.items())
    message = "%0A".join(_data(shorten(line, _LONGEST_LINE)) for line in lines)
    return f"::{_COMMANDS[level]} {fields}::{message}"


def finding_annotation(result: Result, paths: RepositoryPaths) -> str:
    at = result.location
    lines = [result.message]
    if result.witness:
        lines.append(f"witness: {witness_text(result.witness)}")
    lines += [
        f"{paths[other.path]}:{other.line}: {other.message}" for other in result.related[:_MOST_RELATED]
    ]
    if result.help:
        lines.append(f"help: {result.help}")
    span = {"line": at.line, "endLine": at.end_line}
    if at.line == at.end_line:
        span |= {"col": at.column, "endColumn": at.end_column}
    return annotation(
        result.severity, *lines, file=paths[at.path], **span, title=f"permlint ({result.check})"
    )


def _data(text: str) -> str:
    return printable(text).replace("%", "%25")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
