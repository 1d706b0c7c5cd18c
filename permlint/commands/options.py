"""What the subcommands' command lines have in common."""

import argparse
from functools import partial
from typing import Any, NoReturn

from permlint.report.terminal import printable, wrap
from permlint.sources.discover import background_files
from permlint.sources.document import Document
lazy from permlint.knowledge.secrets import mask, mask_as_in

_WIDTH = 78


class _Parser(argparse.ArgumentParser):
    """A usage error quotes arguments, which may hold secrets."""

    _typed = ""

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> tuple[Any, list[str]]:
        self._typed = self._typed or " ".join(args or ())
        return super().parse_known_args(args, namespace)

    def error(self, message: str) -> NoReturn:
        super().error(printable(mask(mask_as_in(self._typed, message))))


def new_parser(name: str, description: str | None, epilog: str) -> argparse.ArgumentParser:
    return _Parser(
        prog=f"permlint {name}".strip(),
        description="\n".join(wrap(" ".join((description or "").split()), _WIDTH)),
        epilog=epilog,
        formatter_class=partial(argparse.RawDescriptionHelpFormatter, width=_WIDTH),
        allow_abbrev=False,
    )


def add_config_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--config", metavar="FILE", help="use this config, and not the nearest .permlint.yaml"
    )
    parser.add_argument(
        "--policy",
        action="append",
        default=[],
        metavar="FILE|NAME",
        help="hold every project to this policy, beside its own config",
    )


def add_context_options(parser: argparse.ArgumentParser, by_default: str = "none") -> None:
    group = parser.add_argument_group(f"settings outside the project ({by_default} are read by default)")
    group.add_argument("--user-settings", metavar="FILE", help="judge beside these user settings")
    group.add_argument("--managed-settings", metavar="FILE", help="judge beside these managed settings")
    group.add_argument("--machine", action="store_true", help="use this machine's user and managed settings")


def context_of(arguments: argparse.Namespace) -> list[Document]:
    return background_files(arguments.user_settings, arguments.managed_settings, arguments.machine)
