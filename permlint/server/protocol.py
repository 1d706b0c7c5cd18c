"""The server: keeps the lint of each open project fresh, and answers an editor's requests from it."""

import asyncio
import os
from collections.abc import Iterator
from contextlib import contextmanager

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from permlint import __version__
from permlint.server.actions import ASK_REASON, actions_at
from permlint.server.buffers import Buffer, Buffers
from permlint.server.completion import completions
from permlint.server.diagnostics import diagnostics
from permlint.server.hover import hover_text
from permlint.server.projects import Background, Linted, by_root, lint
from permlint.sources.document import Document
from permlint.sources.project import Project

_PAUSE = 0.005  # seconds; edits that queued up behind a lint share the next one
_WATCHED = ("**/.claude/**", "**/.permlint*", "**/.mcp.json", "**/package.json")


class Server(LanguageServer):
    def __init__(self, background: Background) -> None:
        super().__init__("permlint", __version__, types.TextDocumentSyncKind.Full)
        self._background = background
        self._linted: dict[str, Linted] = {}  # by root
        self._published: dict[str, list[types.Diagnostic]] = {}  # by URI
        self._edited: set[str] = set()
        self._timer: asyncio.TimerHandle | None = None
        self.buffers: Buffers

    def schedule(self, edited: str | None = None) -> None:
        """Lint soon: the projects that read the file at this URI, or else all of them."""
        if edited is None:
            self._linted.clear()
        else:
            self._edited.add(edited)
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(_PAUSE, self.refresh)

    def refresh(self) -> None:
        if self._timer is None:
            return
        self._timer.cancel()
        self._timer = None
        self.buffers = buffers = Buffers(list(self._open()), self.workspace.position_codec)
        edited = {path for path, buffer in buffers.open.items() if buffer.uri in self._edited}
        fresh = {root: each for root, each in self._linted.items() if edited.isdisjoint(each.inputs)}
        self._linted = {
            root: fresh.get(root) or lint(root, opened, buffers, self._background)
            for root, opened in by_root(buffer.path for buffer in buffers.open.values()).items()
        }
        self._publish()
        self._edited.clear()

    def lints(self) -> list[Linted]:
        self.refresh()
        return list(self._linted.values())

    @contextmanager
    def document_at(self, uri: str) -> Iterator[tuple[Project, Document] | None]:
        """A project reads some files only when it is asked, so the work on it is done under the overlay."""
        for linted in self.lints():
            for project in filter(None, (outcome.project for outcome in linted.outcomes)):
                for document in project.documents:
                    if self.buffers.uri(document.path) == uri:
                        with self.buffers.overlay(linted.inputs):
                            yield project, document
                        return
        yield None

    def _open(self) -> Iterator[Buffer]:
        for document in self.workspace.text_documents.values():
            if path := to_fs_path(document.uri):
                yield Buffer(document.uri, os.path.abspath(path), document.source, document.version or 0)

    def _publish(self) -> None:
        """An edited file always gets an answer; another only if its diagnostics have changed."""
        found: dict[str, list[types.Diagnostic]] = {}
        for linted in self._linted.values():
            for uri, diagnostic in diagnostics(linted, self.buffers):
                found.setdefault(uri, []).append(diagnostic)
        versions = {buffer.uri: buffer.version for buffer in self.buffers.open.values()}
        for uri in {*found, *self._published, *self._edited}:
            if uri in self._edited or found.get(uri) != self._published.get(uri):
                params = types.PublishDiagnosticsParams(uri, found.get(uri, []), versions.get(uri))
                self.text_document_publish_diagnostics(params)
        self._published = found


def serve(background: Background) -> None:
    server = Server(background)
    server.feature(types.INITIALIZED)(_watch_files)
    server.feature(types.TEXT_DOCUMENT_DID_OPEN)(_opened)
    server.feature(types.TEXT_DOCUMENT_DID_CHANGE)(_edited)
    for method in (
        types.TEXT_DOCUMENT_DID_SAVE,
        types.TEXT_DOCUMENT_DID_CLOSE,
        types.WORKSPACE_DID_CHANGE_WATCHED_FILES,
    ):
        server.feature(method)(lambda ls, _: ls.schedule())
    kinds = types.CodeActionOptions([types.CodeActionKind.QuickFix])
    server.feature(types.TEXT_DOCUMENT_CODE_ACTION, kinds)(_actions)
    server.feature(types.TEXT_DOCUMENT_HOVER)(_hover)
    server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(['"', "("]))(_complete)
    server.command(ASK_REASON)(_ask_reason)
    server.start_io()


def _watch_files(ls: Server, _: types.InitializedParams) -> None:
    """Claude Code writes to the settings while they are not open."""
    workspace = ls.client_capabilities.workspace
    if workspace and (watching := workspace.did_change_watched_files) and watching.dynamic_registration:
        options = {"watchers": [{"globPattern": pattern} for pattern in _WATCHED]}
        registration = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        ls.client_register_capability(types.RegistrationParams([registration]))


def _opened(ls: Server, params: types.DidOpenTextDocumentParams) -> None:
    ls.schedule()
    ls.schedule(params.text_document.uri)


def _edited(ls: Server, params: types.DidChangeTextDocumentParams) -> None:
    ls.schedule(params.text_document.uri)


def _actions(ls: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    uri = params.text_document.uri
    return [action for linted in ls.lints() for action in actions_at(linted, ls.buffers, uri, params.range)]


def _ask_reason(ls: Server, uri: str, cursor: types.Range) -> None:
    window = ls.client_capabilities.window
    if window and window.show_document and window.show_document.support:
        ls.window_show_document(types.ShowDocumentParams(uri, take_focus=True, selection=cursor))


def _hover(ls: Server, params: types.HoverParams) -> types.Hover | None:
    with ls.document_at(params.text_document.uri) as found:
        if found is None:
            return None
        project, document = found
        lines = ls.buffers.lines(document.path)
        offset = lines.offset(params.position)
        for rule in document.rules:
            start, end = document.offsets(rule.place)
            if start <= offset < end:
                content = types.MarkupContent(types.MarkupKind.Markdown, hover_text(project, rule))
                return types.Hover(content, lines.range(start, end))
    return None


def _complete(ls: Server, params: types.CompletionParams) -> list[types.CompletionItem]:
    with ls.document_at(params.text_document.uri) as found:
        if found is None or found[1].refusal:
            return []
        lines = ls.buffers.lines(found[1].path)
        return completions(*found, lines, lines.offset(params.position))
