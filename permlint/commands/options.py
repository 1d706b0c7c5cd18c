"""What the subcommands' command lines have in common."""

import argparse
from functools import partial

from permlint.report.terminal import wrap
from permlint.settings.discover import context_files
from permlint.settings.document import Document

_WIDTH = 78


def new_parser(name: str, description: str | None, epilog: str) -> argparse.ArgumentParser:
    return argparse.ArgumentParser(
        prog=f"permlint {name}".strip(),
        description="\n".join(wrap(" ".join((description or "").split()), _WIDTH)),
        epilog=epilog,
        formatter_class=partial(argparse.RawDescriptionHelpFormatter, width=_WIDTH),
        allow_abbrev=False,
    )


def add_context_options(parser: argparse.ArgumentParser, by_default: str = "none") -> None:
    group = parser.add_argument_group(f"settings outside the project ({by_default} are read by default)")
    group.add_argument("--user-settings", metavar="FILE", help="judge beside these user settings")
    group.add_argument("--managed-settings", metavar="FILE", help="judge beside these managed settings")
    group.add_argument("--machine", action="store_true", help="use this machine's user and managed settings")


def context_of(arguments: argparse.Namespace) -> list[Document]:
    return context_files(arguments.user_settings, arguments.managed_settings, arguments.machine)
