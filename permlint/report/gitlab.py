"""`--format gitlab`: a GitLab Code Quality report."""

from hashlib import sha256

from permlint.report.identity import RepositoryPaths, fingerprints
from permlint.report.json import dump
from permlint.report.result import Report
from permlint.report.terminal import printable
from permlint.report.wording import failure_text

_SEVERITIES = {"error": "critical", "warning": "major", "note": "info"}


def render(report: Report) -> str:
    paths = RepositoryPaths()
    issues = [
        {
            "description": printable(f"{result.check}: {result.message}"),  # GitLab does not show check_name
            "check_name": result.check,
            "fingerprint": fingerprint,
            "severity": _SEVERITIES[result.severity],
            "location": {
                "path": paths[result.location.path],
                "lines": {"begin": result.location.line, "end": result.location.end_line},
            },
        }
        for result, fingerprint in zip(report.results, fingerprints(report.results, paths), strict=True)
    ]
    issues += (
        {
            "description": printable(failure_text(failure)),
            "check_name": f"not-{failure.task}",
            "fingerprint": sha256(dump(failure).encode()).hexdigest()[:32],
            "severity": "blocker",
            "location": {"path": paths[failure.path], "lines": {"begin": 1, "end": 1}},
        }
        for failure in report.failures
    )
    return dump(issues, indent=2) + "\n"
