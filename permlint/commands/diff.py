"""Show what a change to the settings grants and revokes."""

import argparse
import os
import sys
from collections.abc import Sequence

from permlint.commands.options import add_context_options, context_of, new_parser
from permlint.diff.compare import compare
from permlint.diff.render import FORMATS, render
from permlint.diff.sides import Side, folder_side, revision_side, work_tree_side
from permlint.errors import PermlintError
from permlint.folders import is_within
from permlint.model.place import Scope
from permlint.report.terminal import wants_colour
from permlint.settings.document import Document
lazy from permlint.diff.git import Revision, is_revision, merge_base

_EXAMPLES = """examples:
  permlint diff HEAD                  uncommitted changes
  permlint diff origin/main...        a branch, since it left main
  permlint diff v1.0 v2.0 --path packages/api
  permlint diff old.json new.json

exit status: 0 no widening, 1 widened or undecided, 2 bad usage or input"""


def main(argv: list[str]) -> int:
    arguments = _parser().parse_intermixed_args(argv)
    base, head = _sides(arguments, context_of(arguments))
    if not base and not head:
        raise PermlintError("no Claude Code settings on either side, in or below this folder; see --path")
    for path in arguments.path or ():
        if not any(_are_nested(path, name) for name in (*base, *head)):
            raise PermlintError(f"no Claude Code settings in {path} on either side")
    comparison = compare(base, head)
    sys.stdout.write(render(comparison, arguments.format, wants_colour(sys.stdout)))
    return int(comparison.fails)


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


def _sides(arguments: argparse.Namespace, context: Sequence[Document]) -> tuple[Side, Side]:
    base, head, scope = arguments.base, arguments.head, arguments.scope
    paths: list[str] = arguments.path or ["."]
    if _is_path(base):
        head = "." if head is None else head
        return folder_side(base, paths, context, scope), _side(head, paths, context, scope)
    if head is None and ".." in base.lstrip("./\\"):
        base, head = _ends_of(base)
    elif head is not None and _is_path(head) and not os.path.relpath(head).startswith(".."):
        paths, head = [os.path.normpath(os.path.join(head, path)) for path in paths], None
    before = _revision(base, paths, context, scope)
    after = work_tree_side(paths, context, scope) if head is None else _side(head, paths, context, scope)
    return before, after


def _side(name: str, paths: list[str], context: Sequence[Document], scope: Scope | None) -> Side:
    return (folder_side if _is_path(name) else _revision)(name, paths, context, scope)


def _revision(name: str, paths: Sequence[str], context: Sequence[Document], scope: Scope | None) -> Side:
    if _is_spelled_as_path(name):
        raise PermlintError(f"cannot read {name}: no such file or directory")
    with Revision(name) as revision:
        return revision_side(revision, paths, context, scope)


def _ends_of(span: str) -> tuple[str, str | None]:
    """`A..B` is A and B; `A...B` starts where B left A. Without B, the end is the work tree."""
    start, dots, end = span.partition("..." if "..." in span else "..")
    return merge_base(start, end or "HEAD") if dots == "..." else start, end or None


def _are_nested(*paths: str) -> bool:
    shorter, longer = sorted(map(os.path.abspath, paths), key=len)
    return is_within(longer, shorter)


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
