"""What set off the workflow, as far as it says what to compare."""

import json
import os
from typing import NamedTuple


class Trigger(NamedTuple):
    name: str
    base: str | None = None  # a commit or a branch
    is_branch: bool = False  # whether the base may have moved on since the change began
    head: str | None = None  # the last commit of a pull request
    number: int | None = None  # of a pull request

    @property
    def is_proposal(self) -> bool:
        """Whether the checkout is a change that has yet to be accepted."""
        return self.number is not None or self.name == "merge_group"


def read_event() -> Trigger:
    name = os.environ["GITHUB_EVENT_NAME"]
    with open(os.environ["GITHUB_EVENT_PATH"], "rb") as file:
        payload = json.load(file)
    if request := payload.get("pull_request"):
        return Trigger(name, request["base"]["sha"], True, request["head"]["sha"], request["number"])
    if name == "merge_group":
        return Trigger(name, payload["merge_group"]["base_sha"])
    if name != "push":
        return Trigger(name)
    if payload["before"].strip("0"):
        return Trigger(name, payload["before"])
    # A new branch or tag has no commit before it, and is compared with the default branch.
    default = f"refs/heads/{payload['repository']['default_branch']}"
    return Trigger(name, None if payload["ref"] == default else default, True)
