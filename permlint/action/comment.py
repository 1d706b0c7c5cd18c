"""One comment on a pull request, updated in place."""

import json
import os
from collections.abc import Iterator
from http.client import HTTPException
from itertools import count
from typing import Any
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import Request, urlopen

from permlint import __version__

LIMIT = 65_000  # GitHub takes 65,536 characters, marker included
_PAGE = 100
_TIMEOUT = 30


class CommentError(Exception):
    """The comment was not written, which never fails the job."""


class Thread:
    """The comments of one pull request."""

    def __init__(self, number: int, token: str) -> None:
        self._api = os.environ["GITHUB_API_URL"]
        self._issues = f"/repos/{os.environ['GITHUB_REPOSITORY']}/issues"
        self._comments = f"{self._issues}/{number}/comments"
        self._token = token

    def publish(self, category: str, markdown: str, worth_starting: bool) -> None:
        """Bring our comment up to date. If there is none, add one only when it is `worth_starting`."""
        marker = f"<!-- permlint: {quote(category)} -->\n"
        body = marker + markdown
        try:
            ours = self._find(marker)
            if ours is None and worth_starting:
                self._request("POST", self._comments, {"body": body})
            elif ours is not None and ours["body"].strip() != body.strip():
                self._request("PATCH", f"{self._issues}/comments/{ours['id']}", {"body": body})
        except HTTPError as error:
            hint = "; it needs `pull-requests: write`, which a fork's token never has"
            raise CommentError(f"GitHub answered {error.code}{hint if error.code == 403 else ''}") from error
        except (OSError, HTTPException, ValueError) as error:
            raise CommentError(str(error)) from error

    def _find(self, marker: str) -> Any:
        """Anyone can post the marker, and could rewrite the report later, so the author counts too."""
        login = self._login()
        for comment in self._all():
            author = comment["user"] or {}
            is_ours = author.get("login") == login if login else author.get("type") == "Bot"
            if is_ours and comment["body"].startswith(marker):
                return comment
        return None

    def _login(self) -> str | None:
        """Whose token it is. That of a workflow or an app belongs to no user, and writes as a bot."""
        try:
            return str(self._request("GET", "/user")["login"])
        except HTTPError as error:
            if error.code != 403:
                raise
            return None

    def _all(self) -> Iterator[Any]:
        for page in count(1):
            comments = self._request("GET", f"{self._comments}?per_page={_PAGE}&page={page}")
            yield from comments
            if len(comments) < _PAGE:
                return

    def _request(self, method: str, path: str, payload: dict[str, str] | None = None) -> Any:
        headers = {
            "Accept": "application/vnd.github+json",
            "Content-Type": "application/json",
            "User-Agent": f"permlint/{__version__}",
        }
        request = Request(
            self._api + path, json.dumps(payload).encode() if payload else None, headers, method=method
        )
        request.add_unredirected_header("Authorization", f"Bearer {self._token}")
        with urlopen(request, timeout=_TIMEOUT) as response:
            return json.load(response)
