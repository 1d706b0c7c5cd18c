"""A stand-in for GitHub on the loopback interface: the comments API, and git behind a token."""

import base64
import json
import os
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

TOKEN = "token-of-the-test-run"
BOT = {"login": "github-actions[bot]", "type": "Bot"}
PERSON = {"login": "octocat", "type": "User"}


class GitHub(HTTPServer):
    def __init__(self, repositories):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repositories = repositories
        self.user = BOT  # whose token it is
        self.read_only = False
        self.comments = []
        self.writes = []

    def add_comment(self, body, user):
        self.comments.append({"id": len(self.comments), "body": body, "user": user})


class Handler(BaseHTTPRequestHandler):
    def respond(self):
        url = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        basic = base64.b64encode(f"x-access-token:{TOKEN}".encode()).decode()
        if self.headers.get_all("Authorization") not in ([f"Bearer {TOKEN}"], [f"basic {basic}"]):
            self.send(401, {})
        elif ".git/" in url.path:
            self.serve_git(url, body)
        else:
            self.send(*self.api(url, body))

    do_GET = do_POST = do_PATCH = respond

    def api(self, url, body):
        github = self.server
        if url.path == "/user":
            return (403, {}) if github.user is BOT else (200, github.user)
        if self.command == "GET" and url.path == "/repos/owner/app/issues/7/comments":
            size, page = (int(parse_qs(url.query)[name][0]) for name in ("per_page", "page"))
            return 200, github.comments[(page - 1) * size : page * size]
        if github.read_only:
            return 403, {}
        text = json.loads(body)["body"]
        if len(text) > 65_536:
            return 422, {}
        folder, _, last = url.path.rpartition("/")
        if (self.command, url.path) == ("POST", "/repos/owner/app/issues/7/comments"):
            github.add_comment(text, github.user)
        elif (self.command, folder) == ("PATCH", "/repos/owner/app/issues/comments"):
            github.comments[int(last)]["body"] = text
        else:
            return 404, {}
        github.writes.append(self.command)
        return 200, {}

    def serve_git(self, url, body):
        variables = {
            "GIT_PROJECT_ROOT": str(self.server.repositories),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
            "PATH_INFO": url.path,
            "QUERY_STRING": url.query,
            "REQUEST_METHOD": self.command,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", ""),
        }
        answer = subprocess.run(
            ["git", "http-backend"], input=body, env=os.environ | variables, capture_output=True
        )
        self.wfile.write(b"HTTP/1.0 200 OK\r\n" + answer.stdout)

    def send(self, status, value):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(value).encode())

    def log_message(self, *arguments):
        pass


@contextmanager
def serving(repositories):
    with GitHub(repositories) as github:
        threading.Thread(target=github.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield github
        finally:
            github.shutdown()
