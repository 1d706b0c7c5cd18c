"""Show how Claude Code decides a call, without running it. With no CALL, show the rules in force."""

import argparse
import os
import sys
from collections.abc import Iterator

from permlint.commands.options import add_context_options, context_of, new_parser
from permlint.errors import PermlintError
from permlint.explain.answer import Answer, Explainer
from permlint.explain.calls import hook_call, typed_call
from permlint.explain.text import answer_text, overview_text
from permlint.model.permissions import MODES
from permlint.report.json import dump
from permlint.report.terminal import printable, wants_colour
from permlint.sources import layout
from permlint.sources.discover import project_at
from permlint.sources.locate import shown_path
from permlint.sources.project import Project
lazy from permlint.explain.overview import overview
lazy from permlint.explain.within import context_named

_LONGEST_LINE = 2 << 20
_EXAMPLES = """examples:
  permlint explain 'npm test && git push -f'
  permlint explain 'Read(.env)'
  permlint explain --machine mcp__github__create_issue
  permlint explain --stdin --format json < calls.jsonl

exit status: 0 whatever the decision, 2 bad usage or unreadable settings"""


def main(argv: list[str]) -> int:
    arguments = _arguments(argv)
    if arguments.within is None:
        project, context = project_at(arguments.project, context_of(arguments)), None
    else:
        project, context = context_named(arguments.within, context_of(arguments))
    explainer = Explainer(project, arguments.mode, context, arguments.run_hooks)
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
    if unread := _unread_user_settings(project):
        print(printable(f"permlint: {unread} was not read; add --machine to count it"), file=sys.stderr)
    elif not explainer.files and not as_json:
        print("permlint: this folder has no settings; see --project and --machine", file=sys.stderr)
    return 0


def _unread_user_settings(project: Project) -> str | None:
    path = os.path.join(layout.user_folder(), layout.SETTINGS)
    files = (*project.settings_files, *project.background)
    is_read = any(file.scope == "user" or file.path == path for file in files)
    return shown_path(path) if not is_read and os.path.isfile(path) else None


def _arguments(argv: list[str]) -> argparse.Namespace:
    parser = new_parser("explain", __doc__, _EXAMPLES)
    add = parser.add_argument
    add("call", nargs="?", metavar="CALL", help="a shell command, Tool(subject), or a tool's name")
    add("--stdin", action="store_true", help="read one call a line, as JSON with tool_name and tool_input")
    add("--run-hooks", action="store_true", help="run the hooks that fire, which is the project's own code")
    add("--format", choices=("text", "json"), default="text", metavar="FORMAT", help="text or json")
    add("--project", default=".", metavar="DIR", help="where the session starts (default: .)")
    add(
        "--in",
        dest="within",
        metavar="FILE[:LINE]",
        help="decide in this skill, subagent, workflow or script",
    )
    modes = (*MODES, "manual")
    add("--mode", choices=modes, metavar="MODE", help=f"{', '.join(MODES)} (default: as in the settings)")
    add_context_options(parser)
    arguments, others = parser.parse_known_args(argv)
    if others:
        parser.error(f"unknown argument {others[0]!r}; put a whole command in quotes, as in 'git push -f'")
    if arguments.run_hooks and not arguments.stdin and arguments.call is None:
        parser.error("--run-hooks needs a CALL or --stdin")
    if arguments.stdin and arguments.call is not None:
        parser.error("give a CALL or --stdin, not both")
    return arguments


def _answer_lines(explainer: Explainer, as_json: bool) -> None:
    for number, line in enumerate(_lines(), start=1):
        if line is not None and not line.strip():
            continue
        try:
            if line is None:
                raise PermlintError(f"it is longer than {_LONGEST_LINE >> 20} MB")
            _show(explainer.answer(hook_call(line)), as_json)
        except PermlintError as error:
            message = f"line {number}: {error}"
            print(dump({"error": message, "line": number}) if as_json else f"error: {message}")
        sys.stdout.flush()  # the caller may wait for this answer before it asks again


def _lines() -> Iterator[bytes | None]:
    """The lines of standard input, with None for one that is too long. That one is never held whole."""
    while line := sys.stdin.buffer.readline(_LONGEST_LINE + 1):
        yield line if len(line.removesuffix(b"\n")) <= _LONGEST_LINE else None
        while len(line) > _LONGEST_LINE and not line.endswith(b"\n"):
            line = sys.stdin.buffer.readline(_LONGEST_LINE + 1)


def _show(answer: Answer, as_json: bool) -> None:
    sys.stdout.write(dump(answer) + "\n" if as_json else answer_text(answer, wants_colour(sys.stdout)))
