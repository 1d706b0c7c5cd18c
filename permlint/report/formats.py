"""The output formats of a lint."""

from permlint.report.result import Report
lazy from permlint.report import concise, github, gitlab, json, markdown, sarif, text

FORMATS = ("text", "concise", "json", "sarif", "github", "gitlab", "markdown")


def render(report: Report, format: str, colour: bool = False) -> str:
    """The whole output, with its last newline. Only the formats for terminals use colour."""
    match format:
        case "text":
            return text.render(report, colour)
        case "concise":
            return concise.render(report, colour)
        case "json":
            return json.render(report)
        case "sarif":
            return sarif.render(report)
        case "github":
            return github.render(report)
        case "gitlab":
            return gitlab.render(report)
        case "markdown":
            return markdown.render(report)
    raise ValueError(f"unknown format: {format}")
