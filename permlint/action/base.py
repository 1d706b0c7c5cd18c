"""Finds the commits that a run is compared with, and fetches those that the checkout lacks."""

import os
from typing import NamedTuple

from permlint.action.event import Trigger
from permlint.diff.git import is_shallow
from permlint.diff.objects import Store
from permlint.errors import PermlintError
from permlint.git import git

_HISTORY = 1000  # commits fetched to find where a branch began


class Base(NamedTuple):
    tip: str  # the accepted state, whose config counts
    fork_point: str  # what the change started from


def find_base(event: Trigger, named: str | None) -> Base | None:
    """None when the event has no earlier state, as on a schedule or a first commit."""
    if (wanted := named or event.base) is None:
        return None
    parents = _parents()
    is_merge = event.head is not None and parents[1:] == [event.head]
    if event.name == "pull_request_target" and not is_merge and _commit("HEAD") != event.head:
        raise PermlintError("the checkout does not hold the pull request; run on `pull_request` instead")
    # GitHub merges onto the base branch as it is now, which can be newer than the event says.
    tip = _obtain(named or (parents[0] if is_merge else wanted))
    return Base(tip, _fork_point(tip) if event.is_branch and not (named or is_merge) else tip)


def _parents() -> list[str]:
    """Read from the commit itself, since a shallow clone hides them from `HEAD^`."""
    headers = _git("cat-file", "commit", "HEAD").partition("\n\n")[0]
    return [line.split()[1] for line in headers.split("\n") if line.startswith("parent ")]


def _obtain(name: str) -> str:
    if commit := _commit(name):
        return commit
    try:
        _fetch(1, name.removeprefix("origin/"))
    except PermlintError as error:
        advice = "give the job `contents: read`, or check out with `fetch-depth: 0`"
        raise PermlintError(f"cannot fetch the base `{name}` ({error}); {advice}") from None
    return _git("rev-parse", "FETCH_HEAD^{commit}")


def _fork_point(tip: str) -> str:
    """Compared with the tip, a branch would seem to undo all that the base has gained since."""
    if is_shallow():
        _fetch(_HISTORY, tip, _git("rev-parse", "HEAD"))
    return _answer("merge-base", tip, "HEAD") or tip


def _fetch(depth: int, *names: str) -> None:
    """A partial clone keeps its filter: the few files that matter are fetched as they are read."""
    Store(os.curdir, online=True).fetch(depth, *names)


def _commit(name: str) -> str | None:
    return _answer("rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")


def _answer(*arguments: str) -> str | None:
    try:
        return _git(*arguments)
    except PermlintError:
        return None


def _git(*arguments: str) -> str:
    return os.fsdecode(git(os.curdir, *arguments)).strip()
