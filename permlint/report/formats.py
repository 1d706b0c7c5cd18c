"""The output formats of a lint."""

from permlint.report.result import Report

FORMATS = ("text", "concise", "json", "sarif", "github", "gitlab", "markdown")


def render(report: Report, format: str, colour: bool = False) -> str:
    """The whole output, with its last newline. Only the formats for terminals use colour."""
    match format:
        case "text":
            from permlint.report import text

            return text.render(report, colour)
        case "concise":
            from permlint.report import concise

            return concise.render(report, colour)
        case "json":
            from permlint.report import json

            return json.render(report)
        case "sarif":
            from permlint.report import sarif

            return sarif.render(report)
        case "github":
            from permlint.report import github

            return github.render(report)
        case "gitlab":
            from permlint.report import gitlab

            return gitlab.render(report)
        case "markdown":
            from permlint.report import markdown

            return markdown.render(report)
    raise ValueError(f"unknown format: {format}")
