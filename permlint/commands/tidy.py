"""Turn grown rule lists into short, clean ones. No deny or ask rule is weakened."""

import argparse
import os
import sys

from permlint.commands.options import add_context_options, context_of, new_parser
from permlint.errors import PermlintError
from permlint.lint.setup import Setup, Setups
from permlint.phrases import count
from permlint.report.patch import unified_diff
from permlint.report.questions import can_ask, confirm
from permlint.report.terminal import say, wants_colour
from permlint.sources.discover import find_targets, load_project
from permlint.sources.locate import shown_path
from permlint.sources.project import Project
from permlint.sources.target import require_loaded
from permlint.sources.writer import write_all
from permlint.tidy.plan import SECRETS, Groups, Plan, Step, plan_for
lazy from permlint.lint.run import Options, lint_projects, report_of
lazy from permlint.tidy.backup import back_up
lazy from permlint.tidy.text import access_text, group_text

_EPILOG = """examples:
  permlint tidy                              show each group of changes, and ask
  permlint tidy .claude/settings.local.json --yes
  permlint tidy ~/.claude --diff

exit status: 0 done, 1 there are changes that were only shown, 2 bad usage or
input"""


def main(argv: list[str]) -> int:
    arguments = _arguments(argv)
    project = _project(arguments)
    setup = Setup(Setups().config_of(project.root))
    plan = plan_for(setup.applied_to(project), setup)
    if arguments.diff:
        sys.stdout.writelines(unified_diff(old.path, old.text, text) for old, text in plan.changes)
        return int(bool(plan.changes))
    if not plan.changes:
        say("There is nothing to tidy.")
        _name_what_is_left(plan.after)
        return 0
    asks = not arguments.yes and can_ask()
    plan = _reviewed(plan, setup, asks)
    if plan.changes:
        print(access_text(plan, wants_colour(sys.stdout)))
    if not (arguments.yes or asks):
        say("Nothing was written. Run this in a terminal to choose, or add --yes.")
        return 1
    if plan.changes and (arguments.yes or confirm("Write these changes?")):
        _save(plan)
    else:
        say("Nothing was written.")
    return 0


def _arguments(argv: list[str]) -> argparse.Namespace:
    parser = new_parser("tidy", __doc__, _EPILOG)
    add = parser.add_argument
    add("path", nargs="?", default=".", metavar="PATH", help="a project, or one settings file (default: .)")
    add("--yes", action="store_true", help="make every change, without a question")
    add("--diff", action="store_true", help="print the change as a diff, and write nothing")
    add_context_options(parser)
    return parser.parse_args(argv)


def _project(arguments: argparse.Namespace) -> Project:
    """A folder stands for its own settings, and not for those of the projects below it."""
    own = os.path.join(arguments.path, ".claude")
    target, *others = find_targets([own if os.path.isdir(own) else arguments.path])
    if others:
        raise PermlintError(
            f"{arguments.path} holds several projects; name one, such as {shown_path(target.root)}"
        )
    project = load_project(target, context_of(arguments))
    if os.path.isfile(arguments.path):  # the lint takes a local file together with the shared one
        named = [file for file in project.documents if file.path == os.path.abspath(arguments.path)]
        project = Project(project.root, named, [*project.background, *project.documents])
    for document in project.settings_files:
        require_loaded(document.or_refuse())
    if not project.settings_files:
        raise PermlintError(f"there is no settings file in {arguments.path}")
    return project


def _reviewed(plan: Plan, setup: Setup, asks: bool) -> Plan:
    """Show each group. After a no, the rest is planned anew, so that nothing rests on what was declined."""
    colour = wants_colour(sys.stdout)
    declined: Groups = {}
    answered: set[Step] = set()
    while step := next((step for step in plan.groups if step not in answered), None):
        answered.add(step)
        print(group_text(step, plan.groups[step], colour))
        if asks and not confirm(f"{step.title}?"):
            declined[step] = plan.groups[step]
            plan = plan_for(plan.before, setup, declined)
        if asks:
            print()
    return plan


def _save(plan: Plan) -> None:
    backups = [path for document, _ in plan.changes if (path := back_up(document, plan.before.root))]
    write_all(plan.changes)
    for document, _ in plan.changes:
        say(f"Wrote {shown_path(document.path)}")
    for path in backups:
        say(f"The old file is kept as {shown_path(path)}")
    if SECRETS in plan.groups:
        say(f"Rotate the secrets that were removed. {'The copy' if backups else 'Git'} holds them still.")
    _name_what_is_left(plan.after)


def _name_what_is_left(project: Project) -> None:
    if left := len(report_of(lint_projects([project], Options())).results):
        say(f"Left for you to settle: {count(left, 'finding')}, which `permlint` lists.")
