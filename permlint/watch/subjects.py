"""The settings that are in force for a session, in the parts that are linted and remembered apart."""

import os
from typing import NamedTuple

from permlint.folders import repository_of
from permlint.sources.disk import read_bytes
from permlint.sources.layout import LOCAL, SETTINGS, user_folder


class Subject(NamedTuple):
    path: str  # a `.claude` folder or one file, which need not exist
    watched: tuple[str, ...]  # the files whose change calls for another lint


def subjects_of(start: str) -> list[Subject]:
    """The user's own come first, so that they are shown once and not in each project."""
    user, own = os.path.join(user_folder(), SETTINGS), os.path.join(start, ".claude")
    settings = (user, os.path.join(own, SETTINGS), os.path.join(own, LOCAL))
    servers = os.path.join(start, ".mcp.json")
    subjects = [Subject(user_folder(), (user,)), Subject(servers, (servers,))]
    if own != user_folder():
        subjects.append(Subject(own, settings))
    if (checkout := _main_checkout(start)) not in (None, start):  # "don't ask again" saves there
        local = os.path.join(checkout or "", ".claude", LOCAL)
        subjects.append(Subject(local, (user, local)))
    return subjects


def _main_checkout(start: str) -> str | None:
    """The root of the repository; for a linked work tree, that of the checkout which it was made from."""
    root = repository_of(start)
    if root is None or not os.path.isfile(link := os.path.join(root, ".git")):
        return root
    named = os.fsdecode(read_bytes(link, 4096)).removeprefix("gitdir:").strip()
    checkout, is_linked, _ = os.path.normpath(os.path.join(root, named)).rpartition(
        os.path.join(os.sep, ".git", "worktrees", "")
    )
    return checkout if is_linked else root
