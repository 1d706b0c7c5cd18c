"""Show how Claude Code decides a call, without running it. With no CALL, show the rules in force."""

import argparse
import sys

from permlint.commands.options import add_context_options, context_of, new_parser
from permlint.errors import PermlintError
from permlint.explain.answer import Answer, Explainer
from permlint.explain.calls import hook_call, typed_call
from permlint.explain.text import answer_text, overview_text
from permlint.model.permissions import MODES
from permlint.report.json import dump
from permlint.report.terminal import wants_colour
from permlint.settings.discover import project_at
lazy from permlint.explain.overview import overview

_EXAMPLES = """examples:
  permlint explain 'npm test && git push -f'
  permlint explain 'Read(.env)'
  permlint explain --machine mcp__github__create_issue
  permlint explain --stdin --format json < calls.jsonl

exit status: 0 whatever the decision, 2 bad usage or unreadable settings"""


def main(argv: list[str]) -> int:
    arguments = _arguments(argv)
    explainer = Explainer(project_at(arguments.project, context_of(arguments)), arguments.mode)
    as_json = arguments.format == "json"
    if arguments.stdin:
        _answer_lines(explainer, as_json)
    elif arguments.call is not None:
        _show(explainer.answer(typed_call(arguments.call)), as_json)
        if arguments.call.endswith("*)") and not as_json:
            print(
                "permlint: this was read as a call; to try a rule, give a call that it matches",
                file=sys.stderr,
            )
    else:
        policy = overview(explainer)
        sys.stdout.write(
            dump(policy, 2) + "\n" if as_json else overview_text(policy, wants_colour(sys.stdout))
        )
    if not explainer.files and not as_json:
        print("permlint: this folder has no settings; see --project and --machine", file=sys.stderr)
    return 0


def _arguments(argv: list[str]) -> argparse.Namespace:
    parser = new_parser("explain", __doc__, _EXAMPLES)
    add = parser.add_argument
    add("call", nargs="?", metavar="CALL", help="a shell command, Tool(subject), or a tool's name")
    add("--stdin", action="store_true", help="read one call a line, as JSON with tool_name and tool_input")
    add("--format", choices=("text", "json"), default="text", metavar="FORMAT", help="text or json")
    add("--project", default=".", metavar="DIR", help="where the session starts (default: .)")
    modes = (*MODES, "manual")
    add("--mode", choices=modes, metavar="MODE", help=f"{', '.join(MODES)} (default: as in the settings)")
    add_context_options(parser)
    arguments, others = parser.parse_known_args(argv)
    if others:
        parser.error(f"unknown argument {others[0]!r}; put a whole command in quotes, as in 'git push -f'")
    if arguments.stdin and arguments.call is not None:
        parser.error("give a CALL or --stdin, not both")
    return arguments


def _answer_lines(explainer: Explainer, as_json: bool) -> None:
    for number, line in enumerate(sys.stdin.buffer, start=1):
        if not line.strip():
            continue
        try:
            _show(explainer.answer(hook_call(line)), as_json)
        except PermlintError as error:
            message = f"line {number}: {error}"
            print(dump({"error": message, "line": number}) if as_json else f"error: {message}")
        sys.stdout.flush()  # the caller may wait for this answer before it asks again


def _show(answer: Answer, as_json: bool) -> None:
    sys.stdout.write(dump(answer) + "\n" if as_json else answer_text(answer, wants_colour(sys.stdout)))
