"""Code actions: a finding's fix, and an entry that ignores it."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

from lsprotocol import types

from permlint.checks.api import Fix
from permlint.checks.registry import ALWAYS
from permlint.config.config import relative
from permlint.config.editing import with_ignore
from permlint.errors import PermlintError
from permlint.folders import repository_of
from permlint.lint.setup import CONFIG, Setups
from permlint.lint.suppression import is_uncommitted_local
from permlint.report.result import Result
from permlint.report.terminal import printable
from permlint.server.buffers import Buffers
from permlint.server.diagnostics import diagnostic_of
from permlint.server.projects import Linted
from permlint.sources.locate import unshown_path
from permlint.sources.project import Project
from permlint.sources.writer import apply_edits, refuse_planted_link

ASK_REASON = "permlint.askReason"


def actions_at(linted: Linted, buffers: Buffers, uri: str, at: types.Range) -> Iterator[types.CodeAction]:
    """For the findings on these lines. An edit that cannot be made is not offered."""
    for outcome in linted.outcomes:
        for result, raised in zip(outcome.results, outcome.findings, strict=False):
            location = result.location
            is_near = location.line - 1 <= at.end.line and at.start.line <= location.end_line - 1
            if not (outcome.project and is_near and buffers.uri(unshown_path(location.path)) == uri):
                continue
            with suppress(PermlintError):
                if raised.finding.fix:
                    yield _fixing(outcome.project, result, raised.finding.fix, buffers)
            with suppress(PermlintError):
                yield from _ignoring(outcome.project, result, buffers)


def _fixing(project: Project, result: Result, fix: Fix, buffers: Buffers) -> types.CodeAction:
    texts = {
        path: apply_edits(project.document(path), [edit for edit in fix.edits if edit.place.file == path])
        for path in dict.fromkeys(edit.place.file for edit in fix.edits)
    }
    description = (result.fix or {})["description"]  # the masked one
    title = description[:1].upper() + description[1:] + ("" if fix.safe else " (unsafe: review it)")
    action = _action(title, result, texts, buffers)
    action.is_preferred = fix.safe
    return action


def _ignoring(project: Project, result: Result, buffers: Buffers) -> Iterator[types.CodeAction]:
    """The reason is left empty, and the config is refused until someone writes it."""
    file = unshown_path(result.location.path)
    if result.check == ALWAYS or is_uncommitted_local(project, file):
        return
    with buffers.overlay(set()):
        config = Setups().config_of(project.root)
    path = config.path if config else os.path.join(repository_of(project.root) or project.root, CONFIG)
    entry = {"check": result.check}
    if any(document.path == file for document in project.documents):
        name = relative(file, os.path.dirname(path))
        entry["file"] = ("" if "/" in name else "/") + re.sub(r"[][*?\\]|^[!#]", r"\\\g<0>", name)
    entry |= {"rule": result.subject} if result.subject else {}
    text = with_ignore(path, buffers.lines(path).text, entry | {"reason": ""})
    action = _action(f"Ignore `{result.check}` here, with a reason", result, {path: text}, buffers)
    place = buffers.lines(path).with_text(text)
    cursor = text.rindex('reason: ""') + len('reason: "')
    arguments = [buffers.uri(path), place.range(cursor, cursor)]
    action.command = types.Command("Write the reason", ASK_REASON, arguments=arguments)
    yield action


def _action(title: str, result: Result, texts: Mapping[str, str], buffers: Buffers) -> types.CodeAction:
    changes: list[types.TextDocumentEdit | types.CreateFile] = []
    for path, text in texts.items():
        refuse_planted_link(path)
        uri, buffer, lines = buffers.uri(path), buffers.of(path), buffers.lines(path)
        if not buffer and not os.path.lexists(path):
            changes.append(types.CreateFile(uri, options=types.CreateFileOptions(ignore_if_exists=True)))
        mark = "\ufeff" if lines.text.startswith("\ufeff") else ""
        document = types.OptionalVersionedTextDocumentIdentifier(uri, buffer.version if buffer else None)
        changes.append(types.TextDocumentEdit(document, [lines.edit_to(mark + text)]))
    return types.CodeAction(
        title=printable(title),
        kind=types.CodeActionKind.QuickFix,
        diagnostics=[diagnostic_of(result, buffers)],
        edit=types.WorkspaceEdit(document_changes=changes),
    )
