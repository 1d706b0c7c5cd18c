"""Phrases that several formats share. They hold untrusted text, so each format still escapes them."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from permlint.phrases import OUTCOMES, count
from permlint.report.result import Failure, Report


def call_text(tool: str, tool_input: Mapping[str, Any]) -> str:
    """A call as `permlint explain` takes it: a bare command, `Tool(subject)` or `Tool`."""
    if tool == "Bash" and "command" in tool_input:
        return str(tool_input["command"])
    subject = next((value for value in tool_input.values() if isinstance(value, str)), None)
    return tool if subject is None else f"{tool}({subject})"


def witness_text(witness: Mapping[str, Any]) -> str:
    return f"`{call_text(witness['tool_name'], witness['tool_input'])}` {OUTCOMES[witness['decision']]}"


def fix_text(fix: Mapping[str, Any]) -> str:
    return f"{fix['description']} ({'--fix' if fix['safe'] else '--fix --unsafe-fixes'})"


def failure_text(failure: Failure) -> str:
    return f"{failure.path} was not {failure.task}: {failure.reason}"


def summary_line(report: Report) -> str:
    """Such as `2 errors in 1 file; 1 fixable (--fix); 3 notes hidden (--pedantic)`."""
    listed = Counter(result.severity for result in report.results)
    fixes = Counter(result.fix["safe"] for result in report.results if result.fix)
    hidden = report.summary["note"] - listed["note"]
    found = ", ".join(count(listed[level], level) for level in ("error", "warning", "note") if listed[level])
    nothing = "Nothing found" if report.failures or report.summary.get("unexamined") else "No problems"
    clauses = [f"{found or nothing} in {count(report.summary['files'], 'file')}"]
    failed = Counter(failure.task for failure in report.failures)
    clauses += [f"{count(number, 'path')} not {task}" for task, number in failed.items()]
    if unexamined := report.summary.get("unexamined"):
        clauses.append(f"{count(unexamined, 'file')} not fully examined")
    if unknown := report.summary.get("unknown"):
        what = "an unknown command" if unknown == 1 else "unknown commands"
        clauses.append(f"{count(unknown, 'allow')} for {what}")
    clauses += [
        f"{report.summary[state]:,} {state}"
        for state in ("fixed", "suppressed", "baselined")
        if report.summary.get(state)
    ]
    if unbound := report.summary.get("unbound"):
        entries = "entry" if unbound == 1 else "entries"
        clauses.append(f"{unbound:,} baseline {entries} unbound (--write-baseline)")
    if fixes[True]:
        clauses.append(f"{fixes[True]:,} fixable (--fix)")
    elif fixes[False]:
        clauses.append(f"{fixes[False]:,} fixable (--fix --unsafe-fixes)")
    if hidden:
        clauses.append(f"{count(hidden, 'note')} hidden (--pedantic)")
    return "; ".join(clauses)
