"""Finds the commits that a run is compared with, and fetches those that the checkout lacks."""

import os
from base64 import b64encode
from typing import NamedTuple

from permlint.action.event import Event
from permlint.diff.git import git, is_shallow
from permlint.errors import PermlintError

_HISTORY = 1000  # commits fetched to find where a branch began


class Base(NamedTuple):
    tip: str  # the accepted state, whose config counts
    fork_point: str  # what the change started from


def find_base(event: Event, named: str | None, token: str) -> Base | None:
    """None when the event has no earlier state, as on a schedule or a first commit."""
    _authorise(token)
    parents = _parents()
    is_merge = event.head is not None and parents[1:] == [event.head]
    if event.name == "pull_request_target" and not is_merge and _commit("HEAD") != event.head:
        raise PermlintError("the checkout does not hold the pull request; run on `pull_request` instead")
    # GitHub merges onto the base branch as it is now, which can be newer than the event says.
    wanted = named or (parents[0] if is_merge else event.base)
    if wanted is None:
        return None
    tip = _obtain(wanted)
    return Base(tip, _fork_point(tip) if event.is_branch and not (named or is_merge) else tip)


def _authorise(token: str) -> None:
    """Hand git the token, for GitHub's host only. Through the environment it reaches no file or log."""
    key = f"http.{os.environ['GITHUB_SERVER_URL']}/.extraheader"
    header = "Authorization: basic " + b64encode(f"x-access-token:{token}".encode()).decode()
    start = int(os.environ.get("GIT_CONFIG_COUNT", 0))
    # The empty value drops the header that the checkout may have left.
    for index, value in enumerate(("", header) if token else (), start):
        os.environ[f"GIT_CONFIG_KEY_{index}"] = key
        os.environ[f"GIT_CONFIG_VALUE_{index}"] = value
        os.environ["GIT_CONFIG_COUNT"] = str(index + 1)
    os.environ["GIT_TERMINAL_PROMPT"] = "0"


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
    limit = [f"--depth={depth}"] if is_shallow() else []  # a depth would cut a full clone short
    _git(
        "fetch",
        "--quiet",
        "--no-tags",
        "--no-filter",
        "--no-recurse-submodules",
        *limit,
        "--",
        "origin",
        *names,
    )


def _commit(name: str) -> str | None:
    return _answer("rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")


def _answer(*arguments: str) -> str | None:
    try:
        return _git(*arguments)
    except PermlintError:
        return None


def _git(*arguments: str) -> str:
    return os.fsdecode(git(os.curdir, *arguments)).strip()
