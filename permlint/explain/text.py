"""Answers as text for people."""

from collections import Counter
from collections.abc import Iterator

from permlint.explain.answer import Answer
from permlint.model.rule import KINDS
from permlint.phrases import OUTCOMES, count, quoted, shorten
from permlint.report.terminal import cells, columns, fit, paint, printable

_COLOURS = {"allow": "green", "prompt": "yellow", "ask": "yellow", "deny": "red"}
_LONGEST_CALL = 200
_MARGIN = " " * 13  # before a listed rule
_LABEL = 10


def answer_text(answer: Answer, colour: bool) -> str:
    verdict = answer["decision"]
    outcome = "goes to the classifier" if answer["cause"] == "classifier" else OUTCOMES[verdict]
    headline = f"`{shorten(answer['call'], _LONGEST_CALL)}` {outcome}"
    lines = _titled(f"{verdict}: ", verdict, headline, colour)
    parts = answer["parts"] if len(answer["parts"]) > 1 else []
    if parts or not (answer["rule"] and answer["reason"].endswith("` matches")):  # else the rule says it all
        lines += _field("because", answer["reason"], colour)
    lines += _rules(_whole_line(answer, parts), colour)
    for part in parts:
        lines += ["", *_part(part, answer["reason"], colour)]
    notes = [line for label, text in _notes(answer) for line in _field(label, text, colour)]
    return "\n".join(lines + [""] * bool(parts and notes) + notes) + "\n"


def overview_text(policy: Answer, colour: bool) -> str:
    lines = _field("settings", ", ".join(policy["files"]) or "none", colour, 0)
    lines += _field("mode", policy["mode"], colour, 0)
    lines += _field("sandbox", "on" if policy["sandbox"] else "off", colour, 0)
    lines += _field("folders", ", ".join(policy["directories"]), colour, 0)
    for file in policy["dropped"]:
        lines += _field("dropped", _dropped(file), colour, 0)
    room = (
        columns() - len(_MARGIN) - 2 - max((cells(printable(_where(r))) for r in policy["rules"]), default=0)
    )
    width = min(room, max((cells(printable(rule["text"])) for rule in policy["rules"]), default=0))
    for kind in KINDS:
        if rules := [rule for rule in policy["rules"] if rule["kind"] == kind]:
            lines += ["", paint(kind, _COLOURS[kind], colour)]
            lines += (line for rule in rules for line in _listed(rule, width, colour))
    states = ", ".join(
        f"{n:,} {state}" for state, n in Counter(r["state"] for r in policy["rules"]).most_common()
    )
    total = f"{count(len(policy['rules']), 'rule')}: {states}" if states else "No rules"
    return "\n".join([*lines, "", *fit(total, columns())]) + "\n"


def _field(label: str, text: str, colour: bool, margin: int = 2) -> list[str]:
    first, *rest = fit(text, columns(), " " * (margin + _LABEL))
    return [" " * margin + paint(label.ljust(_LABEL), "dim", colour) + first.lstrip(), *rest]


def _titled(label: str, verdict: str, text: str, colour: bool) -> list[str]:
    margin = " " * len(label)
    first, *rest = (paint(line[len(label) :], "bold", colour) for line in fit(text, columns(), margin))
    label = label.replace(verdict, paint(verdict, _COLOURS[verdict], colour))
    return [label + first, *(margin + line for line in rest)]


def _whole_line(answer: Answer, listed: list[Answer]) -> Answer:
    """The rules that bear on the call, less those that are shown with a part."""
    shown = [rule for part in listed for rule in (part["rule"], *part["lost"])]
    lost = [*answer["lost"], *(rule for part in answer["parts"] for rule in part["lost"])]
    others = {_where(rule) + rule["text"]: rule for rule in lost if rule not in [*shown, answer["rule"]]}
    return {"rule": None if answer["rule"] in shown else answer["rule"], "lost": list(others.values())}


def _rules(decision: Answer, colour: bool, margin: int = 2) -> Iterator[str]:
    if decision["rule"]:
        yield from _field("rule", _rule(decision["rule"]), colour, margin)
    for rule in decision["lost"]:
        is_same_kind = decision["rule"] and decision["rule"]["kind"] == rule["kind"]
        yield from _field("also" if is_same_kind else "lost", _rule(rule), colour, margin)


def _part(part: Answer, said: str, colour: bool) -> Iterator[str]:
    verdict = part["decision"]
    yield from _titled(f"  {verdict:{_LABEL}}", verdict, shorten(part["command"], _LONGEST_CALL), colour)
    if part["cause"] != "rule" and part["reason"] != said:
        yield from fit(part["reason"], columns(), " " * (2 + _LABEL))
    yield from _rules(part, colour, 2 + _LABEL)


def _notes(answer: Answer) -> Iterator[tuple[str, str]]:
    yield from (("near miss", f"{_rule(rule)}: {rule['reason']}") for rule in answer["near"])
    if answer["effects"] is not None:
        yield "effects", ", ".join(answer["effects"]) or "harmless"
    elif answer["sandboxed"] is not None or answer["parts"]:
        yield "effects", "unknown"
    for hook in answer["hooks"]:
        outcome = hook.get("summary", "runs first, and may decide")
        yield "hook", f"`{shorten(hook['command'], _LONGEST_CALL)}` ({_where(hook)}) {outcome}"
        if hook.get("message"):
            yield "says", shorten(" ".join(hook["message"].split()), _LONGEST_CALL)
    if answer["sandboxed"] is not None and answer["decision"] != "deny":
        yield "sandbox", f"the command runs {'inside' if answer['sandboxed'] else 'outside'} the sandbox"
    for file in answer["dropped"]:
        yield "dropped", _dropped(file)
        yield from (("missed", f"{_rule(rule)} would have matched") for rule in file["rules"])
    if remedy := answer["remedy"]:
        if remedy["rules"]:
            yield "to allow", f"add {quoted(remedy['rules'])} to the project's `permissions.allow`"
        else:
            why = ", for that reason" if remedy["obstacle"] == answer["reason"] else f": {remedy['obstacle']}"
            yield "to allow", f"no narrow rule can{why}"


def _listed(rule: Answer, width: int, colour: bool) -> Iterator[str]:
    text = printable(rule["text"])
    state = paint(f"{rule['state']:9}", "dim" if rule["live"] else "red", colour)
    origin, margin = printable(_where(rule)), _MARGIN
    if len(margin) + max(width, cells(text)) + 2 + cells(origin) <= columns():
        yield f"  {state}  {text}{' ' * (width - cells(text))}  {paint(origin, 'dim', colour)}"
    else:
        first, *rest = fit(text, columns(), margin)
        yield from (f"  {state}  {first[len(margin) :]}", *rest)
        yield from (paint(line, "dim", colour) for line in fit(origin, columns(), margin))
    if rule["reason"]:
        yield from fit(rule["reason"], columns(), margin)


def _dropped(file: Answer) -> str:
    return f"Claude Code ignores all of {file['path']}: {file['reason']} (line {file['line']})"


def _rule(rule: Answer) -> str:
    return f"{rule['kind']} `{rule['text']}` ({_where(rule)})"


def _where(item: Answer) -> str:
    return f"{item['path']}:{item['line']}"
