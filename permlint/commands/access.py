"""Show what runs unasked, by effect: one screen for a project, and a matrix for many."""

import argparse
import sys

from permlint.access.abilities import Question
from permlint.access.audit import Audit
from permlint.access.run import audit
from permlint.cli import complain
from permlint.commands.options import add_config_options, add_context_options, context_of, new_parser
from permlint.commands.output import emit, vet_output
from permlint.knowledge.programs import EFFECTS
from permlint.lint.setup import Setups
from permlint.report.terminal import wants_colour, wrap
lazy from permlint.access import page, tables, text
lazy from permlint.explain.calls import typed_call

_FORMATS = ("text", "json", "csv", "markdown", "html")
_EPILOG = """examples:
  permlint access
  permlint access clones/ --can changes-infrastructure
  permlint access clones/ --can 'git push --force'
  permlint access clones/ --policy org/policy.yaml --format html --output a.html

effects, the worst first:
{}

exit status: 0, or 2 for bad usage or unreadable input"""


def main(argv: list[str]) -> int:
    arguments = _parser().parse_intermixed_args(argv)
    if arguments.output:
        vet_output(arguments.output, arguments.paths)
    question = None if arguments.can is None else Question(arguments.can.strip(), typed_call(arguments.can))
    setups = Setups(arguments.config, policies=arguments.policy)
    found = audit(arguments.paths or ["."], setups, context_of(arguments), question, arguments.output)
    if arguments.output or not sys.stdout.isatty():  # a pipe or a file may never be looked at
        for reason in dict.fromkeys(failure.reason for failure in found.failures):
            complain(reason)
    emit(
        _rendered(found, arguments.format, not arguments.output and wants_colour(sys.stdout)),
        arguments.output,
    )
    return 2 if found.failures else 0


def _rendered(found: Audit, format: str, colour: bool) -> str:
    match format:
        case "json":
            return tables.as_json(found)
        case "csv":
            return tables.as_csv(found)
        case "markdown":
            return tables.as_markdown(found)
        case "html":
            return page.render(found)
    return text.render(found, colour)


def _parser() -> argparse.ArgumentParser:
    parser = new_parser("access", __doc__, _EPILOG.format("\n".join(wrap(", ".join(EFFECTS), 78, "  "))))
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="a project, or a tree of them (default: .)")
    add(
        "--can",
        metavar="WHAT",
        help="list the projects where this call, pattern, operation or effect runs unasked",
    )
    add("--format", choices=_FORMATS, default="text", metavar="FORMAT", help=", ".join(_FORMATS))
    add("--output", metavar="FILE", help="write the report here")
    add_config_options(parser)
    add_context_options(parser)
    return parser
