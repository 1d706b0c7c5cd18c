"""Find the silent mistakes in Claude Code's permission settings."""

import argparse
import os
import sys

from permlint import __version__
from permlint.cli import COMMANDS, complain
from permlint.commands.options import add_config_options, add_context_options, context_of, new_parser
from permlint.commands.output import emit, vet_output
from permlint.errors import PermlintError
from permlint.levels import LEVELS
from permlint.lint.jobs import jobs_at
from permlint.lint.run import Options, fails, failures_of, lint_paths, report_of
from permlint.lint.setup import Setups
from permlint.model.tools import RELEASE
from permlint.phrases import nearest
from permlint.report.formats import FORMATS, render
from permlint.report.terminal import printable, wants_colour
from permlint.sources.layout import Target
from permlint.sources.locate import shown_path

_EXAMPLES = """examples:
  permlint .claude/
  permlint --fix --pedantic .claude/settings.local.json
  permlint --format sarif --output permlint.sarif .

exit status: 0 clean, 1 findings, 2 bad usage or unreadable input"""


def main(argv: list[str]) -> int:
    arguments = _parser().parse_intermixed_args(argv)
    _refuse_slips(arguments.paths)
    if arguments.output:
        vet_output(arguments.output, arguments.paths)
    if arguments.list_files:
        return _list_files(arguments)
    outcomes = lint_paths(
        arguments.paths or ["."], _options(arguments), context_of(arguments), arguments.scope
    )
    for path in outcomes[-1].baselines:
        print(f"Wrote {printable(shown_path(path))}", file=sys.stderr)
    failures = failures_of(outcomes)
    # A terminal shows them in the report. A pipe or a file may never be looked at.
    if arguments.diff or arguments.output or not sys.stdout.isatty():
        for reason in dict.fromkeys(failure.reason for failure in failures):
            complain(reason)
    if arguments.diff:
        patch = "".join(outcome.patch for outcome in outcomes)
        emit(patch, arguments.output)
        return 2 if failures else int(bool(patch))
    report = report_of(outcomes, documented=arguments.format == "sarif")
    emit(
        render(report, arguments.format, not arguments.output and wants_colour(sys.stdout)), arguments.output
    )
    return 2 if failures else int(fails(report, arguments.fail_on))


def _list_files(arguments: argparse.Namespace) -> int:
    setups = Setups(arguments.config, policies=arguments.policy)
    jobs, failures = jobs_at(arguments.paths or ["."], setups, arguments.scope, (), arguments.output)
    sources = {file.path: file for target, _ in jobs if isinstance(target, Target) for file in target.files}
    rows = (
        f"{printable(shown_path(path))}\t{file.kind}\t{'plugin' if file.plugin else file.scope}\n"
        for path, file in sorted(sources.items())
    )
    emit("".join(rows), arguments.output)
    for reason in dict.fromkeys(failure.reason for failure in failures):
        complain(reason)
    return 2 if failures else 0


def _parser() -> argparse.ArgumentParser:
    others = "".join(f"  {name:9}{summary}\n" for name, summary in COMMANDS.items())
    parser = new_parser("", __doc__, f"other commands (each takes --help):\n{others}\n{_EXAMPLES}")
    parser.usage = "permlint [OPTION ...] [PATH ...]\n       permlint COMMAND ..."
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="a file, a .claude folder or a tree (default: .)")
    add("--version", action="version", version=f"permlint {__version__} (models Claude Code {RELEASE})")
    add("--format", choices=FORMATS, default="text", metavar="FORMAT", help=", ".join(FORMATS))
    add("--output", metavar="FILE", help="write the report here")
    add(
        "--select", action="append", default=[], metavar="IDS", help="run only these checks (comma-separated)"
    )
    add("--ignore", action="append", default=[], metavar="IDS", help="skip these checks")
    add("--pedantic", action="store_true", help="list notes too, and with --fix, fix them")
    add(
        "--fail-on",
        choices=(*LEVELS, "never"),
        default="warning",
        metavar="LEVEL",
        help="exit 1 from this level up: error, warning (default), note, never",
    )
    add(
        "--scope",
        choices=("project", "local", "user", "managed"),
        metavar="SCOPE",
        help="lint the files as project, local, user or managed settings",
    )
    add(
        "--list-files",
        action="store_true",
        help="print each file that would be linted, its kind and its scope",
    )
    add("--fix", action="store_true", help="apply the fixes that can grant nothing new")
    add(
        "--unsafe-fixes", action="store_true", help="with --fix or --diff, also those that guess or may grant"
    )
    add("--diff", action="store_true", help="print the fixes as a diff, and write nothing")
    add_config_options(parser)
    add("--baseline", metavar="FILE", help="use this baseline, and not the nearest .permlint-baseline.json")
    add("--write-baseline", action="store_true", help="accept today's findings, so that only new ones fail")
    add_context_options(parser)
    return parser


def _refuse_slips(paths: list[str]) -> None:
    if paths and not os.path.lexists(paths[0]):
        if paths[0] in ("lint", "check"):
            raise PermlintError(f"there is no command `{paths[0]}`: to lint, run `permlint PATH`")
        if command := nearest(paths[0], COMMANDS):
            raise PermlintError(f"there is no path or command `{paths[0]}`; did you mean `{command}`?")


def _options(arguments: argparse.Namespace) -> Options:
    def ids(lists: list[str]) -> tuple[str, ...]:
        return tuple(",".join(lists).replace(",", " ").split())

    if arguments.diff and arguments.write_baseline:
        raise PermlintError("--diff writes nothing, so it cannot go with --write-baseline")
    return Options(
        select=ids(arguments.select),
        ignore=ids(arguments.ignore),
        pedantic=arguments.pedantic or arguments.fail_on == "note",
        fixes=("unsafe" if arguments.unsafe_fixes else "safe") if arguments.fix or arguments.diff else None,
        write=arguments.fix and not arguments.diff,
        config=arguments.config,
        policies=tuple(arguments.policy),
        baseline=arguments.baseline,
        write_baseline=arguments.write_baseline,
        output=arguments.output,
        closes=arguments.format == "text" and not arguments.select and not arguments.diff,
    )
