"""The ways in which Claude Code can run in a project. Every feature gets them from here."""

import os
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby

from permlint.model.context import Context
from permlint.model.permissions import MODES, Permissions
from permlint.model.rule import Rule, parse_rule
from permlint.sources.document import Document
lazy from permlint.model.hook_approval import Approval

_OVERRIDING_MODES = ("acceptEdits", "auto", "bypassPermissions")  # a subagent inherits these


def contexts_of(
    permissions: Permissions,
    documents: Iterable[Document],
    approvals_in: Callable[[Document], tuple[Approval, ...]],
) -> list[Context]:
    """The main conversation comes first. `permissions` are those of the settings files."""
    found = [Context(permissions)]
    if permissions.mode == "plan":  # it starts there, and leaves once a plan is approved
        found = [Context(permissions.with_mode(mode)) for mode in ("default", "plan")]
    main = found[0].permissions
    for document in documents:
        if document.kind in ("skill", "command") and not document.dropped:
            found += _of_skill(main, document, approvals_in(document))
        elif document.kind in ("plugin", "marketplace") and not document.dropped:
            found += _of_manifest(main, document)
        elif document.kind == "agent" and (document.plugin or not document.dropped):
            found.append(_with_hooks(_of_subagent(main, document), approvals_in(document)))
    return found


def _with_hooks(context: Context, approvals: tuple[Approval, ...]) -> Context:
    if not approvals:
        return context
    return context._replace(permissions=context.permissions.with_approvals(approvals), own_rules=None)


def _of_skill(main: Permissions, document: Document, approvals: tuple[Approval, ...]) -> Iterator[Context]:
    is_shut_out = document.scope != "managed" and main.setting("allowManagedPermissionRulesOnly")
    rules = tuple(
        rule for rule in document.rules if not rule.fault and not (is_shut_out and not rule.is_guard)
    )
    if rules or approvals:
        context = Context(main.with_grants(rules), document.kind, _name_of(document), document.place)
        yield _with_hooks(context._replace(own_rules=rules), approvals)


def _of_manifest(main: Permissions, document: Document) -> Iterator[Context]:
    """Each command in its `commands` map grants by itself."""
    rules = [
        rule
        for rule in document.rules
        if not rule.fault and not main.setting("allowManagedPermissionRulesOnly")
    ]
    for keys, group in groupby(rules, lambda rule: rule.place.keys[:-2]):
        own = tuple(group)
        name = f"{document.get(*keys[:-2], 'name')}:{keys[-1]}"
        yield Context(main.with_grants(own), "command", name, document.place.child(*keys), own_rules=own)


def _of_subagent(main: Permissions, document: Document) -> Context:
    context = Context(main, "agent", _name_of(document), document.place, own_rules=())
    context = context._replace(
        tools=_tools(document, "tools"), withheld=_tools(document, "disallowedTools") or ()
    )
    mode = document.get("permissionMode")
    if (
        mode not in MODES
        or mode in (main.mode, "bypassPermissions")
        or main.mode in _OVERRIDING_MODES
        or document.plugin
    ):
        return context
    place = document.place.child("permissionMode")
    return context._replace(permissions=main.with_mode(mode), mode_place=place, own_rules=None)


def _tools(document: Document, key: str) -> tuple[Rule, ...] | None:
    """A specifier does not narrow a name: `Bash(make)` stands for all of Bash."""
    listed = document.get(key)
    if not isinstance(listed, list) or "*" in listed:
        return None
    place = document.place.child(key)
    names = ((at, text.partition("(")[0]) for at, text in enumerate(listed) if isinstance(text, str))
    return tuple(parse_rule(name, "ask", document.scope, place.child(at)) for at, name in names)


def _name_of(document: Document) -> str:
    """As it is invoked: a command takes the folders above it, and a plugin among skills its own."""
    path = document.path.replace(os.sep, "/").removesuffix("/SKILL.md").removesuffix(".md")
    is_nested = document.kind == "command" and "/commands/" in path
    name = path.rpartition("/commands/" if is_nested else "/")[2].replace("/", ":")
    is_among_skills = document.plugin and os.path.basename(os.path.dirname(document.plugin)) == "skills"
    return f"{os.path.basename(document.plugin or '')}:{name}" if is_among_skills else name
