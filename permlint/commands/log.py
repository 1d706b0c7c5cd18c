"""Record permission prompts, for `permlint suggest` to learn from."""

from permlint.suggest.record import default_log, record
lazy from permlint.commands.options import new_parser
lazy from permlint.report.terminal import printable
lazy from permlint.sources.locate import shown_path
lazy from permlint.sources.target import TARGETS, load_target, require_loaded
lazy from permlint.sources.writer import write
lazy from permlint.suggest.install import with_recorder, without_recorder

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
    return _change_hook(argv)


def _change_hook(argv: list[str]) -> int:
    parser = new_parser("log", __doc__, _EXAMPLES)
    parser.add_argument("action", choices=("install", "uninstall", "record"), metavar="ACTION")
    parser.add_argument(
        "target", nargs="?", default="user", metavar="TARGET", help=f"{TARGETS} (default: user)"
    )
    arguments = parser.parse_args(argv)
    target = load_target(arguments.target)
    installs = arguments.action == "install"
    if installs or target.fault:
        require_loaded(target)
    text = (with_recorder if installs else without_recorder)(target).text
    name = printable(shown_path(target.path))
    if text == target.text:
        print(f"The hook is {'already' if installs else 'not'} in {name}.")
        return 0
    write(target, text)
    if not installs:
        print(f"Removed the hook from {name}.")
        return 0
    print(f"Added the hook to {name}. Prompts will be logged to {printable(shown_path(default_log()))}.")
    if target.scope == "project":
        print("It names this machine's Python, so it will not work for others who share the file.")
    return 0
