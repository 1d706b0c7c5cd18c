"""Record permission prompts, for `permlint suggest` to learn from."""

from permlint.suggest.record import default_log, record
lazy from permlint.commands.own_hooks import OwnHook, change_hook
lazy from permlint.sources.locate import shown_path

_EXAMPLES = """actions:
  install    add the hook that records prompts
  uninstall  remove it; the log stays
  record     the hook itself: append the prompt on standard input to the log

examples:
  permlint log install
  permlint log uninstall .claude/settings.local.json"""


def main(argv: list[str]) -> int:
    if argv[:1] == ["record"] and not {"-h", "--help"} & set(argv):
        record()  # before argparse is imported: a prompt is waiting
        return 0
    outcome = f"Prompts will be logged to {shown_path(default_log())}."
    return change_hook(OwnHook("log", "record", ("PermissionRequest",), 5, outcome), argv, __doc__, _EXAMPLES)
