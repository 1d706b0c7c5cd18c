"""`--format concise`: one line for each finding, as editors and grep like it."""

from permlint.report.result import Report, Result
from permlint.report.terminal import paint, printable
from permlint.report.wording import failure_text, summary_line


def render(report: Report, colour: bool) -> str:
    lines = [_line(result, colour) for result in report.results]
    lines += (paint(printable(failure_text(failure)), "error", colour) for failure in report.failures)
    lines += [printable(report.caveat)] * bool(report.caveat)
    return "\n".join([*lines, summary_line(report), ""])


def _line(result: Result, colour: bool) -> str:
    place = paint(printable(result.location.position), "bold", colour)
    title = paint(printable(f"{result.severity}[{result.check}]"), result.severity, colour)
    return f"{place}: {title}: {printable(result.message)}"
