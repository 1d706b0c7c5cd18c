"""Turn a log of permission prompts into a few safe rules, and show what they would have done."""

import argparse
import os
import sys
import tempfile
from contextlib import AbstractContextManager
from typing import Any, TextIO

lazy from rich import console, progress

from permlint.commands.options import add_context_options, new_parser
from permlint.config.config import knowledge_of
from permlint.errors import PermlintError
from permlint.knowledge.base import builtin_knowledge
from permlint.lint.setup import CONFIG, Setups
from permlint.phrases import count
from permlint.report.json import dump
from permlint.report.terminal import printable, wants_colour
from permlint.sources import layout
from permlint.sources.discover import background_files
from permlint.sources.document import Document
from permlint.sources.locate import shown_path
from permlint.sources.target import TARGETS, load_target, require_loaded, root_of
from permlint.suggest.apply import choose, save
from permlint.suggest.projects import Projects
from permlint.suggest.proposal import Proposal
from permlint.suggest.reader import Reader, start_of
from permlint.suggest.record import default_log
from permlint.suggest.survey import Survey
from permlint.suggest.text import replay_text, report_text

_WORTH_A_BAR = 1 << 19  # bytes
_EXAMPLES = """examples:
  permlint log install                      start the log
  permlint suggest --since 2w
  permlint suggest --project . --apply local
  permlint suggest --project . --apply project --yes --policy"""


def main(argv: list[str]) -> int:
    arguments = _arguments(argv)
    reader = Reader(start_of(arguments.since) if arguments.since else None)
    target = _target(arguments)
    is_general = target.scope in ("user", "managed")
    folder = arguments.project or ("." if is_general else root_of(target))
    projects = Projects(folder, _context(arguments), only=arguments.project is not None)
    config = Setups().config_of(projects.main.root)
    # What one repository calls harmless must not become a rule for all of them.
    knowledge = knowledge_of(config) if config and not is_general else builtin_knowledge()
    with tempfile.TemporaryFile("w+", encoding="utf-8") as spool:
        survey = Survey(projects, knowledge, spool)
        with _opened(arguments.log) as log:
            survey.read(reader.prompts(log))
        if reader.skipped and not (survey.total or survey.elsewhere or reader.before):
            raise PermlintError(
                f"no line of {arguments.log} is a prompt: one JSON object with a `tool_name`, in UTF-8"
            )
        policy = config.path if config else os.path.join(projects.main.root, CONFIG)
        _conclude(arguments, Proposal(survey, target, arguments.min_count), reader, policy)
    return 0


def _arguments(argv: list[str]) -> argparse.Namespace:
    parser = new_parser("suggest", __doc__, _EXAMPLES)
    add = parser.add_argument
    add("log", nargs="?", default=default_log(), metavar="LOG", help="default: the one that the hook writes")
    add("--since", metavar="WHEN", help="only prompts since a date, or an age such as 12h, 7d or 2w")
    add("--project", metavar="DIR", help="only the prompts of this project")
    add("--min-count", type=int, metavar="N", help="fewer prompts are rare (default: 2, or 1 in a short log)")
    add("--format", choices=("text", "json"), default="text", metavar="FORMAT", help="text or json")
    add("--apply", metavar="TARGET", help=f"write the rules that you accept to {TARGETS}")
    add("--yes", action="store_true", help="with --apply, accept every proposed rule")
    add("--policy", action="store_true", help=f"with --apply, add them to the project's {CONFIG} too")
    add_context_options(parser, "the user's")
    arguments = parser.parse_args(argv)
    if arguments.apply is None and (arguments.yes or arguments.policy):
        parser.error("--yes and --policy need --apply TARGET")
    can_ask = sys.stdin.isatty() and arguments.format == "text"
    if arguments.apply is not None and not (arguments.yes or can_ask):
        parser.error("--apply asks about each rule in a terminal; in a script or with JSON, add --yes")
    return arguments


def _target(arguments: argparse.Namespace) -> Document:
    """Rules are vetted in the file that they are meant for, even when they are not written."""
    if arguments.apply is not None:
        target = load_target(arguments.apply, arguments.project or ".")
        require_loaded(target)
        return target
    target = load_target("local" if arguments.project else "user", arguments.project or ".")
    return Document(target.path, None, target.scope) if target.dropped else target


def _context(arguments: argparse.Namespace) -> list[Document]:
    own = os.path.join(layout.user_folder(), layout.SETTINGS)
    user = arguments.user_settings or (own if os.path.lexists(own) else None)
    return background_files(user, arguments.managed_settings, arguments.machine)


def _opened(path: str) -> AbstractContextManager[TextIO]:
    if not os.path.exists(path):
        raise PermlintError(f"there is no log {shown_path(path)}; start one with `permlint log install`")
    if os.path.getsize(path) < _WORTH_A_BAR or not sys.stderr.isatty():
        return open(path, encoding="utf-8-sig", errors="replace")
    bar = console.Console(stderr=True)
    return progress.open(path, "r", encoding="utf-8-sig", errors="replace", console=bar, transient=True)


def _conclude(arguments: argparse.Namespace, proposal: Proposal, reader: Reader, policy: str) -> None:
    report: dict[str, Any] = proposal.report(reader)
    is_text = arguments.format == "text"
    if is_text:
        print(report_text(report, wants_colour(sys.stdout)), end="", flush=True)
    rules = list(proposal.rules)
    if arguments.apply is None:
        if is_text and rules:
            print("To add the rules marked +, run this again with --apply user, project or local.")
    else:
        rules = rules if arguments.yes else choose(proposal.rules)
        files = save(rules, proposal.target, policy if arguments.policy else None) if rules else []
        report["applied"] = {"files": list(map(shown_path, files)), "rules": [rule.text for rule in rules]}
        if is_text:
            where = printable(" and ".join(report["applied"]["files"]))
            print(f"Added {count(len(rules), 'rule')} to {where}." if rules else "Nothing was written.")
        if is_text and 0 < len(rules) < len(proposal.rules):
            print(replay_text(proposal.replay(rules)))
    if not is_text:
        print(dump(report, 2))
