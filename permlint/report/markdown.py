"""`--format markdown`: a table for step summaries and comments."""

from permlint.report.markup import code, prose, table
from permlint.report.result import Report, Result
from permlint.report.wording import failure_text, summary_line, witness_text
from permlint.sources.locate import Location

_MOST_RELATED = 3


def render(report: Report) -> str:
    summary = f"{summary_line(report)}.\n"
    if report.caveat:
        summary += f"\n{prose(report.caveat)}.\n"
    if report.failures:
        summary += "\n" + "".join(f"- {prose(failure_text(failure))}\n" for failure in report.failures)
    return f"{summary}\n{findings_table(report.results)}" if report.results else summary


def findings_table(results: list[Result]) -> str:
    return table(("Check", "Where", "Finding"), map(_row, results))


def _row(result: Result) -> tuple[str, str, str]:
    lines = [prose(result.message)]
    if result.witness:
        lines.append(f"**Witness:** {prose(witness_text(result.witness))}")
    lines += [
        f"**See** {_where(at) if at.path != result.location.path else f'line {at.line}'}: {prose(at.message)}"
        for at in result.related[:_MOST_RELATED]
    ]
    if result.help:
        lines.append(f"**Help:** {prose(result.help)}")
    return f"**{result.severity}**<br>{code(result.check)}", _where(result.location), "<br>".join(lines)


def _where(at: Location) -> str:
    return code(f"{at.path}:{at.line}")
