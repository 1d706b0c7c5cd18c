"""`--format sarif`: SARIF 2.1.0, within the rules and limits of GitHub code scanning."""

import os
import re
from typing import Any
from urllib.parse import quote
lazy from pathlib import Path

from permlint import __version__
from permlint.phrases import shorten
from permlint.report.identity import RepositoryPaths, fingerprints
from permlint.report.json import dump
from permlint.report.result import CheckDoc, Failure, Report, Result
from permlint.report.terminal import printable
from permlint.report.wording import failure_text, witness_text
from permlint.sources.locate import Location

SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_MOST_RESULTS = 25_000
_MOST_RELATED = 100
_LONGEST_TEXT = 1024


def render(report: Report) -> str:
    results = report.results[:_MOST_RESULTS]
    paths = RepositoryPaths()
    indexes = {id: index for index, id in enumerate(report.checks)}
    rules = [_rule(check) for check in report.checks.values()]
    run: dict[str, Any] = {
        "tool": {"driver": {"name": "permlint", "semanticVersion": __version__, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": [
            _result(result, indexes[result.check], fingerprint, paths)
            for result, fingerprint in zip(results, fingerprints(results, paths), strict=True)
        ],
    }
    if report.failures:
        notifications = [_notification(failure, paths) for failure in report.failures]
        run["invocations"] = [{"executionSuccessful": False, "toolExecutionNotifications": notifications}]
    return dump({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _notification(failure: Failure, paths: RepositoryPaths) -> dict[str, Any]:
    location = {"physicalLocation": {"artifactLocation": {"uri": _uri(paths[failure.path])}}}
    return {"level": "error", "message": {"text": _literal(failure_text(failure))}, "locations": [location]}


def _rule(check: CheckDoc) -> dict[str, Any]:
    summary = check.summary or check.id
    markdown = check.markdown or summary
    prose = " ".join(" ".join(markdown.split("\n\n")[:2]).split())
    properties: dict[str, Any] = {"precision": "very-high" if check.level == "error" else "high"}
    if check.security:
        properties |= {"tags": ["security"], "security-severity": f"{check.security:.1f}"}
    else:
        severity = "recommendation" if check.level == "note" else check.level
        properties |= {"tags": ["correctness"], "problem.severity": severity}
    return {
        "id": check.id,
        "name": shorten(check.id, 255),
        "shortDescription": {"text": shorten(summary, _LONGEST_TEXT)},
        "fullDescription": {"text": shorten(prose, _LONGEST_TEXT)},
        "help": {"text": markdown, "markdown": markdown},
        "defaultConfiguration": {"level": check.level},
        "properties": properties,
    }


def _result(result: Result, index: int, fingerprint: str, paths: RepositoryPaths) -> dict[str, Any]:
    related = dict(enumerate(result.related[:_MOST_RELATED], 1))
    return {
        "ruleId": result.check,
        "ruleIndex": index,
        "level": result.severity,
        "message": {"text": _message(result, related)},
        "locations": [_location(result.location, paths)],
        "relatedLocations": [{"id": id, **_location(at, paths)} for id, at in related.items()],
        # upload-sarif adds `primaryLocationLineHash` itself, and warns about any value but its own.
        "partialFingerprints": {"permlint/v1": fingerprint},
    }


def _message(result: Result, related: dict[int, Location]) -> str:
    """The first sentence becomes the title, and a related place shows only if it is linked."""
    lines = [_literal(result.message).rstrip(".") + "."]
    if result.witness:
        lines.append(f"Witness: {_literal(witness_text(result.witness))}.")
    lines += [f"See [{_literal(at.message or at.position)}]({id})." for id, at in related.items()]
    if result.help:
        lines.append(f"Help: {_literal(result.help)}")
    return "\n".join(lines)


def _literal(text: str) -> str:
    """Text in which nothing reads as a link or a placeholder."""
    text = printable(shorten(text, _LONGEST_TEXT))
    text = re.sub(r"(\\*)([\[\]]|$)", lambda found: found[1] * 2 + (found[2] and "\\" + found[2]), text)
    return text.replace("{", "{{").replace("}", "}}")


def _uri(path: str) -> str:
    if not os.path.isabs(path):
        return quote(path, errors="surrogateescape")
    return Path(path).as_uri()


def _location(at: Location, paths: RepositoryPaths) -> dict[str, Any]:
    uri = _uri(paths[at.path])
    region = {
        "startLine": at.line,
        "startColumn": at.column,
        "endLine": at.end_line,
        "endColumn": at.end_column,
    }
    location: dict[str, Any] = {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}
    if at.message:
        location["message"] = {"text": _literal(at.message)}
    return location
