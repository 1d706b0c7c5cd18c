"""Have Claude Code show new findings when it starts, and when its settings change."""

from permlint.watch.hook import EVENTS, answer
lazy from permlint.commands.own_hooks import OwnHook, change_hook

_EXAMPLES = """actions:
  install    add the hook that shows new errors and warnings
  uninstall  remove it
  report     the hook itself: answer the event on standard input

examples:
  permlint watch install
  permlint watch uninstall"""


def main(argv: list[str]) -> int:
    if argv[:1] == ["report"] and not {"-h", "--help"} & set(argv):
        answer()
        return 0
    outcome = "From its next start, Claude Code will show each new error and warning once."
    return change_hook(OwnHook("watch", "report", EVENTS, 10, outcome), argv, __doc__, _EXAMPLES)
