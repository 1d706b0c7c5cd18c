"""Turn logged prompts, or the transcripts of past sessions, into a few safe rules."""

import argparse
import os
import sys
import tempfile
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from datetime import datetime
from typing import Any, TextIO

lazy from rich import console, progress

from permlint.commands.options import add_context_options, new_parser
from permlint.errors import PermlintError
from permlint.lint.setup import CONFIG, Setup, Setups
from permlint.phrases import count, listed
from permlint.report.json import dump
from permlint.report.questions import can_ask
from permlint.report.terminal import say, wants_colour
from permlint.sources import layout
from permlint.sources.discover import background_files
from permlint.sources.document import Document
from permlint.sources.locate import shown_path
from permlint.sources.target import TARGETS, load_target, require_loaded, root_of
from permlint.suggest.apply import choose, rules_of, save
from permlint.suggest.projects import Projects, knowledge_for_all
from permlint.suggest.proposal import Proposal
from permlint.suggest.reader import Reader, merged, start_of
from permlint.suggest.record import default_log
from permlint.suggest.survey import Survey
from permlint.suggest.text import replay_text, report_text
from permlint.suggest.transcripts import TranscriptReader, default_folder, transcripts_in

_WORTH_A_BAR = 1 << 19  # bytes
_EXAMPLES = """examples:
  permlint suggest                          the log, or else the transcripts
  permlint suggest --transcripts --project .
  permlint suggest --since 2w
  permlint suggest --project . --apply local
  permlint suggest --project . --apply project --yes --policy"""


def main(argv: list[str]) -> int:
    arguments = _arguments(argv)
    since = start_of(arguments.since) if arguments.since else None
    target = _target(arguments)
    is_general = target.scope in ("user", "managed")
    folder = arguments.project or ("." if is_general else root_of(target))
    projects = Projects(folder, _context(arguments), only=arguments.project is not None)
    config = Setups().config_of(projects.main.root)
    # What one repository calls harmless must not become a rule for all of them.
    knowledge = knowledge_for_all() if is_general else Setup(config).applied_to(projects.main).knowledge
    log, transcripts = arguments.log or default_log(), arguments.transcripts
    if transcripts is None and arguments.log is None and not (os.path.exists(log) and os.path.getsize(log)):
        transcripts = default_folder()
    with tempfile.TemporaryFile("w+", encoding="utf-8") as spool:
        survey = Survey(projects, knowledge, spool, replays=transcripts is not None)
        reader = _read_log(log, since, survey) if transcripts is None else _replay(transcripts, since, survey)
        policy = config.path if config else os.path.join(projects.main.root, CONFIG)
        _conclude(arguments, Proposal(survey, target, arguments.min_count), reader, policy)
    return 0


def _arguments(argv: list[str]) -> argparse.Namespace:
    parser = new_parser("suggest", __doc__, _EXAMPLES)
    add = parser.add_argument
    add("log", nargs="?", metavar="LOG", help="default: the one that the hook writes")
    add(
        "--transcripts",
        nargs="?",
        const=default_folder(),
        metavar="DIR",
        help="replay the calls in Claude Code's transcripts (the default where there is no log)",
    )
    add("--since", metavar="WHEN", help="only prompts since a date, or an age such as 12h, 7d or 2w")
    add("--project", metavar="DIR", help="only the prompts of this project")
    add("--min-count", type=int, metavar="N", help="fewer prompts are rare (default: 2, or 1 in a short log)")
    add("--format", choices=("text", "json"), default="text", metavar="FORMAT", help="text or json")
    add("--apply", metavar="TARGET", help=f"write the rules that you accept to {TARGETS}")
    add("--yes", action="store_true", help="with --apply, accept the recommended rules")
    add("--policy", action="store_true", help=f"with --apply, add them to the project's {CONFIG} too")
    add_context_options(parser, "the user's")
    arguments = parser.parse_args(argv)
    if arguments.apply is None and (arguments.yes or arguments.policy):
        parser.error("--yes and --policy need --apply TARGET")
    if arguments.log is not None and arguments.transcripts is not None:
        parser.error("give a LOG or --transcripts, not both")
    if arguments.apply is not None and not (arguments.yes or (can_ask() and arguments.format == "text")):
        parser.error("--apply asks in a terminal; in a script or with JSON, add --yes")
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


def _read_log(path: str, since: datetime | None, survey: Survey) -> Reader:
    reader = Reader(since)
    with _opened(path) as log:
        survey.read(merged(reader.prompts(log)))
    if reader.skipped and not (survey.total or survey.elsewhere or reader.before):
        raise PermlintError(f"no line of {path} is a prompt: one JSON object with a `tool_name`, in UTF-8")
    return reader


def _replay(folder: str, since: datetime | None, survey: Survey) -> Reader:
    reader, files = TranscriptReader(since), transcripts_in(folder)

    def tracked(files: Sequence[str]) -> Iterable[str]:
        if not sys.stderr.isatty():
            return files
        return progress.track(files, "Reading", console=console.Console(stderr=True), transient=True)

    survey.read(merged(reader.prompts_in(files, tracked)))
    if not reader.calls:
        raise PermlintError(
            f"no transcript with a tool call is in {shown_path(os.path.abspath(folder))}; "
            "`permlint log install` starts a log of prompts"
        )
    return reader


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
    if arguments.apply is not None:
        report["applied"] = _apply(arguments, proposal, policy if arguments.policy else None)
    elif is_text and proposal.choices:
        say("To add the rules, run this again with --apply user, project or local.")
        if proposal.survey.replays and arguments.project is None:
            say("With --project DIR, all the scripts of that project are judged too.")
    if not is_text:
        print(dump(report, 2))


def _apply(arguments: argparse.Namespace, proposal: Proposal, policy: str | None) -> dict[str, list[str]]:
    chosen = proposal.recommended if arguments.yes else choose(proposal)
    rules = rules_of(chosen, proposal.target)
    files = list(map(shown_path, save(rules, proposal.target, policy))) if rules else []
    if arguments.format == "text":
        say(f"Added {count(len(rules), 'rule')} to {listed(files)}." if rules else "Nothing was written.")
        if rules and set(chosen) != set(proposal.recommended):
            say(replay_text(proposal.replay(chosen)))
        if arguments.yes and len(chosen) < len(proposal.choices):
            say("The rules marked ? are added only where you tick them, without --yes.")
    return {"files": files, "rules": [rule.text for rule in rules]}
