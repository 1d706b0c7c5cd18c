"""The lint step of `action.yml`. Findings set the output `failed`; only bad input fails this step."""

import os
import sys
import tempfile
from pathlib import Path

from permlint.action import comment, log
from permlint.action.event import read_event
from permlint.action.inputs import Inputs, read_inputs
from permlint.action.review import Review, review
from permlint.action.summary import summary
from permlint.diff import render as diff
from permlint.errors import PermlintError
from permlint.folders import repository_of
from permlint.knowledge.secrets import mask
from permlint.lint.run import fails
from permlint.phrases import count
from permlint.report import formats
from permlint.report.github import annotation
from permlint.report.wording import summary_line

_SUMMARY_LIMIT = 1_000_000  # GitHub drops the whole summary past 1 MiB


def main() -> int:
    try:
        inputs, event = read_inputs(), read_event()
        found = review(inputs, event)
    except (PermlintError, OSError) as error:
        print(annotation("error", mask(str(error)), title="permlint"))
        return 2
    print(*log.annotations(found, inputs.fail_on_widening), log.full_report(found), sep="\n")
    _append("GITHUB_STEP_SUMMARY", summary(found, _SUMMARY_LIMIT))
    outputs = _verdict(found, inputs) | _counts(found) | _files(found)
    _append("GITHUB_OUTPUT", "".join(f"{name}={value}\n" for name, value in outputs.items()))
    if inputs.comment and event.number is not None:
        _comment(found, inputs, event.number)
    return 0


def _verdict(found: Review, inputs: Inputs) -> dict[str, object]:
    reasons = [f"{count(len(found.unread), 'path')} could not be read"] if found.unread else []
    if fails(found.report, inputs.fail_on):
        reasons.append(summary_line(found.report))
    if inputs.fail_on_widening and found.comparison is not None and found.comparison.fails:
        reasons.append(diff.summary_line(found.comparison))
    return {"failed": "true" if reasons else "false", "reason": ". ".join(reasons)}


def _counts(found: Review) -> dict[str, object]:
    changes = found.comparison
    return {
        **{f"{level}s": found.report.summary[level] for level in ("error", "warning", "note")},
        "new-findings": len(found.new),
        "widened": 0 if changes is None else len(changes.widened),
        "narrowed": 0 if changes is None else len(changes.narrowed),
        "undecided": 0 if changes is None else len(changes.undecided),
    }


def _files(found: Review) -> dict[str, object]:
    """Write the reports outside the checkout, and name them."""
    folder = Path(tempfile.mkdtemp(prefix="permlint-", dir=os.environ["RUNNER_TEMP"]))
    reports = {
        ("json-file", "findings.json"): formats.render(found.report, "json"),
        ("sarif-file", "findings.sarif"): formats.render(found.report, "sarif"),
    }
    if found.comparison is not None:
        reports["diff-file", "diff.json"] = diff.render(found.comparison, "json")
    outputs: dict[str, object] = {"checkout": repository_of(os.getcwd()) or os.getcwd()}
    for (output, name), text in reports.items():
        (folder / name).write_text(text, encoding="utf-8")
        outputs[output] = folder / name
    return outputs


def _comment(found: Review, inputs: Inputs, number: int) -> None:
    changes = found.comparison
    is_news = found.new or found.remarks or (changes is not None and (changes.fails or changes.narrowed))
    try:
        thread = comment.Thread(number, inputs.token)
        thread.publish(inputs.category, summary(found, comment.LIMIT), worth_starting=bool(is_news))
    except comment.CommentError as error:
        print(annotation("note", f"the comment was not written: {error}", title="permlint"))


def _append(variable: str, text: str) -> None:
    with open(os.environ[variable], "a", encoding="utf-8", newline="\n") as file:
        file.write(text)


if __name__ == "__main__":
    sys.exit(main())
