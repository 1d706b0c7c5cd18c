"""Show what a change to the settings grants and revokes."""

import argparse
import os
import sys
from collections.abc import Sequence
from contextlib import ExitStack

from permlint.commands.options import add_context_options, context_of, new_parser
from permlint.diff.compare import compare, open_gaps
from permlint.diff.render import FORMATS, render
from permlint.diff.sides import Side, folder_side, tree_side
from permlint.errors import PermlintError
from permlint.folders import are_nested
from permlint.report.terminal import wants_colour
lazy from permlint.diff.git import is_revision, merge_base
lazy from permlint.diff.trees import Revision, WorkTree

_EXAMPLES = """examples:
  permlint diff HEAD                  uncommitted changes
  permlint diff origin/main...        a branch, since it left main
  permlint diff v1.0 v2.0 --path packages/api
  permlint diff old.json new.json

exit status: 0 no widening, 1 widened or undecided, 2 bad usage or input"""


def main(argv: list[str]) -> int:
    arguments = _parser().parse_intermixed_args(argv)
    with ExitStack() as trees:
        base, head = _sides(arguments, trees)
        _require_settings([*base.projects, *base.gaps, *head.projects, *head.gaps], arguments.path or ())
        comparison = compare(base, head)
    sys.stdout.write(render(comparison, arguments.format, wants_colour(sys.stdout)))
    problems = [f"cannot examine {name}" for name, (gap, _) in open_gaps(base, head).items() if gap.is_error]
    for version, side in (("base", base), ("head", head)):
        errors = sorted(side.configs.errors) if side.configs else []
        problems += (f"ranked without the {version}'s config: {error}" for error in errors)
    if problems:
        raise PermlintError("; ".join(problems))
    return int(comparison.fails)


def _require_settings(names: Sequence[str], paths: Sequence[str]) -> None:
    if not names:
        raise PermlintError("no Claude Code settings on either side, in or below this folder; see --path")
    for path in paths:
        if not any(are_nested(path, name) for name in names):
            raise PermlintError(f"no Claude Code settings in {path} on either side")


def _parser() -> argparse.ArgumentParser:
    parser = new_parser("diff", __doc__, _EXAMPLES)
    add = parser.add_argument
    add("base", metavar="BASE", help="a git revision or range, a folder or a settings file")
    add("head", metavar="HEAD", nargs="?", help="the same (default: the work tree)")
    add("--format", choices=FORMATS, default="text", metavar="FORMAT", help=", ".join(FORMATS))
    add("--path", action="append", metavar="PATH", help="compare only the projects here (default: .)")
    add(
        "--scope",
        choices=("project", "local", "user", "managed"),
        metavar="SCOPE",
        help="read the files as project, local, user or managed settings",
    )
    add_context_options(parser)
    return parser


def _sides(arguments: argparse.Namespace, trees: ExitStack) -> tuple[Side, Side]:
    base, head, scope, background = arguments.base, arguments.head, arguments.scope, context_of(arguments)
    paths: list[str] = arguments.path or ["."]
    if _is_path(base):
        head = "." if head is None else head
    elif head is None and ".." in base.lstrip("./\\"):
        base, head = _ends_of(base)
    elif head is not None and _is_path(head) and not os.path.relpath(head).startswith(".."):
        paths, head = [os.path.normpath(os.path.join(head, path)) for path in paths], None

    def side(name: str | None) -> Side:
        if name is not None and _is_path(name):
            return folder_side(name, paths, background, scope)
        if name is not None and _is_spelled_as_path(name):
            raise PermlintError(f"cannot read {name}: no such file or directory")
        tree = WorkTree() if name is None else Revision(name)
        return tree_side(trees.enter_context(tree), paths, background, scope)

    return side(base), side(head)


def _ends_of(span: str) -> tuple[str, str | None]:
    """`A..B` is A and B; `A...B` starts where B left A. Without B, the end is the work tree."""
    start, dots, end = span.partition("..." if "..." in span else "..")
    return merge_base(start, end or "HEAD") if dots == "..." else start, end or None


def _is_path(name: str) -> bool:
    """A name that is both is refused, or a change could add a folder `main` and be compared with that."""
    if not os.path.exists(name):
        return False
    if not _is_spelled_as_path(name) and is_revision(name):
        raise PermlintError(f"`{name}` is both a path and a revision: write `./{name}` or `{name}~0`")
    return True


def _is_spelled_as_path(name: str) -> bool:
    """No revision's name has these forms."""
    return os.path.isabs(name) or name.startswith(".") or name.endswith(("/", os.sep))
