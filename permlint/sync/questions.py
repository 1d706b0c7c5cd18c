"""Asks a person what to do with the extra rules: in three lists at most, however many there are."""

from collections.abc import Sequence

from permlint.knowledge.secrets import mask
from permlint.model.rule import Rule
from permlint.phrases import count
from permlint.report.questions import tick
from permlint.report.terminal import columns, fit, say
from permlint.sync.extras import Recommendation
from permlint.sync.plan import Choice

Question = tuple[Rule, Recommendation, tuple[Choice, ...]]


def ask_about(questions: Sequence[Question]) -> dict[Rule, Choice]:
    """The recommendations start ticked, but never that of removing a guard."""
    say(f"The file has {count(len(questions), 'rule')} that the policy lacks.")
    by_advice: dict[Recommendation, list[Rule]] = {}
    for rule, advice, options in questions:
        by_advice.setdefault(
            advice if advice.choice in options else advice._replace(choice="keep"), []
        ).append(rule)
    for advice, rules in by_advice.items():
        print(
            "", *fit(mask(f"recommended: {advice.choice} ({advice.reason})"), columns(), "", "  "), sep="\n"
        )
        print(*(line for rule in rules for line in fit(_label(rule), columns(), "  ", "    ")), sep="\n")
    print()
    choices: dict[Rule, Choice] = {rule: "keep" for rule, _, _ in questions}
    advised = {rule: advice.choice for advice, rules in by_advice.items() for rule in rules}

    def ask(question: str, choice: Choice, rules: Sequence[Rule], recommends: bool = True) -> None:
        labels = {rule: _label(rule) for rule in rules if choices[rule] == "keep"}
        ticked = {rule for rule in labels if recommends and advised[rule] == choice}
        choices.update(dict.fromkeys(tick(question, labels, ticked), choice))

    ask("Which allow rules shall be removed?", "remove", [rule for rule in choices if not rule.is_guard])
    ask(
        "Which rules shall the policy adopt?", "adopt", [rule for rule, _, own in questions if "adopt" in own]
    )
    guards = [rule for rule in choices if rule.is_guard]
    ask("Which deny and ask rules shall be removed?", "remove", guards, recommends=False)
    return choices


def _label(rule: Rule) -> str:
    return mask(f"{rule.kind:5} {rule.text}")
