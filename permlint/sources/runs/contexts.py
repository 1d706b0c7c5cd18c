"""The permissions that hold during a run."""

import os
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from permlint.model.context import Context
from permlint.model.permissions import Permissions
from permlint.model.place import Place, Site
from permlint.model.rule import Kind, Rule, parse_rule
from permlint.sources.document import Document
from permlint.sources.kinds import RUN_KINDS
from permlint.sources.merge import merge
from permlint.sources.values import at, replacing
lazy from permlint.model.hook_approval import Approval

_ANSWERING_MODES = ("bypassPermissions", "auto", "plan")  # in the others, a headless run refuses a prompt
_MCP_TOOLS = parse_rule("mcp__*", "ask")  # `--tools` does not take these away


class Start(NamedTuple):
    """One run of a document; `runs/run.py` lists its keys."""

    document: Document
    key: str | None  # None for a bare `claude`

    @property
    def place(self) -> Place:
        return self.document.place.child("runs", self.key or "")

    def get(self, *keys: str) -> Any:
        return None if self.key is None else self.document.get("runs", self.key, *keys)

    def layer(self, name: str) -> Document | None:
        return None if self.key is None else self.document.embedded.get(("runs", self.key, name))

    def layers(self, files: Sequence[Document]) -> list[Document]:
        """The settings that it loads: those of these files that it reads, and its own."""
        sources = self.get("sources")
        scopes = {"user", "project", "local"} if sources is None else set(map(str.strip, sources.split(",")))
        given = map(self.layer, ["userSettings", "settings"] if "user" in scopes else ["settings"])
        own = [
            *(layer for layer in given if layer and not layer.dropped),
            *filter(None, [self.layer("flags")]),
        ]
        if self.document.kind in ("workflow", "ci-file"):  # a runner is nobody's own machine
            scopes.discard("user")
        return [*(file for file in files if file.scope in (*scopes, "managed")), *own]

    def permissions(self, files: Sequence[Document], site: Site, may_prompt: bool = False) -> Permissions:
        rules, settings = merge(self.layers(files), self.layer("settings"), self.get("mode"))
        if not settings.get("allowManagedPermissionRulesOnly"):
            rules += self._rules("implied", "allow")
        elif flags := self.layer("flags"):
            rules += (rule for rule in flags.rules if rule.is_guard)
        mode = at(settings, ("permissions", "defaultMode"))
        if self.get("headless") and not may_prompt and mode not in _ANSWERING_MODES:
            settings = replacing(settings, ("permissions", "denyInsteadOfPrompting"), True)
        return Permissions(rules, site, settings)

    def _rules(self, key: str, kind: Kind) -> list[Rule]:
        listed = enumerate(self.get(key) or ())
        return [parse_rule(text, kind, "project", self.place.child(key, at)) for at, text in listed]

    def context(self, permissions: Permissions) -> Context:
        kind = "workflow step" if self.document.kind == "workflow" else "`claude` command in"
        name = ": ".join(filter(None, (os.path.basename(self.document.path), self.key)))
        tools = None if self.get("tools") is None else (*self._rules("tools", "ask"), _MCP_TOOLS)
        skips = self.get("sources") is not None and "project" not in self.get("sources")
        return Context(permissions, kind, name, self.place, self.mode_place, tools, skips_settings=skips)

    @property
    def mode_place(self) -> Place | None:
        paths = (
            ("mode",),
            *((layer, "permissions", "defaultMode") for layer in ("settings", "userSettings")),
        )
        return next((self.place.child(*keys) for keys in paths if self.get(*keys)), None)


def starts_in(document: Document) -> Iterator[Start]:
    return (Start(document, key) for key in (document.kind in RUN_KINDS and document.get("runs")) or ())


def contexts_in(
    document: Document, files: Sequence[Document], main: Permissions, approvals: Sequence[Approval]
) -> Iterator[Context]:
    """`files` are the settings files, and `approvals` those of the document's own hooks.

    A `claude` without flags that bear on access is the main conversation.
    """
    for start in starts_in(document):
        if start.get().keys() - {"headless", "restraints"}:
            inherited = main.approvals if "project" in (start.get("sources") or "project") else ()
            yield start.context(start.permissions(files, main.site).with_approvals([*inherited, *approvals]))
