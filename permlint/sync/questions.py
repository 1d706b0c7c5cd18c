"""Asks a person what to do with each extra rule."""

import sys
from collections.abc import Iterator, Sequence

from permlint.errors import PermlintError
from permlint.knowledge.secrets import mask
from permlint.model.rule import Rule
from permlint.phrases import count
from permlint.report.terminal import columns, paint, printable, wants_colour, wrap
from permlint.sync.extras import Recommendation
from permlint.sync.plan import Choice, unasked_choice

Question = tuple[Rule, Recommendation, tuple[Choice, ...]]


def ask_about(questions: Sequence[Question]) -> Iterator[tuple[Rule, Choice]]:
    """Where the input ends, the remaining rules are kept."""
    colour = wants_colour(sys.stdout)
    print(f"The file has {count(len(questions), 'rule')} that the policy lacks.")
    print("Enter takes the recommendation. A capital letter answers for all that are left,")
    print("but each deny or ask rule is removed only by an answer of its own.")
    for_all: Choice | None = None
    for number, (rule, advice, options) in enumerate(questions, 1):
        choice = for_all and unasked_choice(rule, for_all, options)
        if choice is None:
            recommended = advice.choice if advice.choice in options else "keep"
            title = printable(mask(f"{rule.kind} {rule.text}"))
            print(f"\n{number}/{len(questions)} {paint(title, 'bold', colour)}")
            print("\n".join(wrap(mask(f"recommended: {recommended} ({advice.reason})"), columns(), "  ")))
            choice, is_for_all = _answer(options, recommended)
            for_all = choice if is_for_all else for_all
        yield rule, choice
    print()


def _answer(options: Sequence[Choice], recommended: Choice) -> tuple[Choice, bool]:
    """The choice, and whether it is for the remaining rules too."""
    menu = ", ".join(f"({word[0]}){word[1:]}" for word in (*options, "quit"))
    while True:
        print(f"  {menu} [{recommended}]: ", end="", flush=True)
        line = sys.stdin.readline()
        typed = line.strip()
        if not typed:
            return (recommended, False) if line else ("keep", True)
        if "quit".startswith(typed.lower()):
            raise PermlintError("stopped; nothing was written")
        for option in options:
            if option.startswith(typed.lower()):
                return option, len(typed) == 1 and typed.isupper()
