"""Results as an editor shows them."""

import os
import re
from collections.abc import Iterator

from lsprotocol import types

from permlint.report.result import Result
from permlint.report.terminal import printable
from permlint.report.wording import witness_text
from permlint.server.buffers import Buffers
from permlint.server.projects import Linted
from permlint.sources.locate import Location, unshown_path

_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "note": types.DiagnosticSeverity.Hint,
}


def diagnostics(linted: Linted, buffers: Buffers) -> Iterator[tuple[str, types.Diagnostic]]:
    """Each with the URI of its file."""
    for outcome in linted.outcomes:
        for result in outcome.results:
            yield buffers.uri(unshown_path(result.location.path)), diagnostic_of(result, buffers)
    for reason in linted.failures:
        yield from _of_failure(reason, linted, buffers)


def diagnostic_of(result: Result, buffers: Buffers) -> types.Diagnostic:
    witness = [witness_text(result.witness)] if result.witness else []
    related = [
        types.DiagnosticRelatedInformation(_located(each, buffers), printable(each.message))
        for each in result.related
    ]
    return types.Diagnostic(
        range=_located(result.location, buffers).range,
        message="\n".join(map(printable, [result.message, *witness, f"help: {result.help}"])),
        severity=_SEVERITIES[result.severity],
        code=result.check,
        source="permlint",
        related_information=related or None,
    )


def _located(location: Location, buffers: Buffers) -> types.Location:
    path = unshown_path(location.path)
    return types.Location(buffers.uri(path), buffers.lines(path).range_of(location))


def _of_failure(reason: str, linted: Linted, buffers: Buffers) -> Iterator[tuple[str, types.Diagnostic]]:
    """It is shown where it points, and atop each open file, which would otherwise look clean."""
    marks = dict.fromkeys(linted.opened, (0, f"not fully checked: {reason}"))
    if (found := re.match(r"(.+?):(\d+):(\d+): (.*)", reason)) and (
        os.path.realpath(path := unshown_path(found[1])) in linted.inputs
    ):
        marks[path] = buffers.lines(path).at(int(found[2]), int(found[3])), found[4]
    for path, (at, message) in marks.items():
        where = buffers.lines(path).range(at, at)
        diagnostic = types.Diagnostic(where, printable(message), _SEVERITIES["error"], source="permlint")
        yield buffers.uri(path), diagnostic
