"""The files that are judged together, and the permissions that they add up to."""

import json
import os
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

from permlint.errors import PermlintError
from permlint.folders import is_within, repository_of
from permlint.model.context import Context
from permlint.model.permissions import Permissions
from permlint.model.place import Place, Site
from permlint.model.rule import Rule
from permlint.sources.contexts import contexts_of
from permlint.sources.disk import read_bytes
from permlint.sources.document import Document
from permlint.sources.files import DiskFiles, SideFiles
from permlint.sources.kinds import RUN_KINDS
from permlint.sources.layout import home
from permlint.sources.limits import MAX_SCRIPT_BYTES
from permlint.sources.merge import merge
lazy from permlint.knowledge.base import Knowledge, builtin_knowledge
lazy from permlint.knowledge.scripts.knowing import ProjectKnowledge
lazy from permlint.model.hook_approval import Approval
lazy from permlint.model.hooks import Handler
lazy from permlint.model.servers import McpServer
lazy from permlint.sources.hook_approvals import approval_of
lazy from permlint.sources.hook_code.facts import Conduct
lazy from permlint.sources.hook_code.reader import read_hook
lazy from permlint.sources.hook_scripts import needs_reading
lazy from permlint.sources.runs.contexts import contexts_in
lazy from permlint.sources.scripts.source import FiledScripts, ProjectDisk


class Project:
    """`documents` are being linted; `background` only takes part in decisions."""

    def __init__(self, root: str, documents: Sequence[Document], background: Sequence[Document] = ()) -> None:
        self.root = root
        self.documents = list(documents)
        own = {document.path for document in documents}
        self.background = [document for document in background if document.path not in own]
        self.settings_files = [document for document in documents if document.kind == "settings"]
        self._by_path = {document.path: document for document in (*self.background, *documents)}
        self.files: SideFiles = DiskFiles()  # where its hook scripts are read from
        self.hook_scripts: dict[str, Document] = {}  # those read so far
        self._conducts: dict[Place, Conduct | None] = {}
        self._neighbours: dict[str, Any] = {}
        self._knowledge: Knowledge | None = None

    @cached_property
    def _is_general(self) -> bool:
        """User and managed files apply to every project, so they are judged in an imaginary one."""
        return bool(self.documents) and all(file.scope in ("user", "managed") for file in self.documents)

    @cached_property
    def site(self) -> Site:
        project = os.path.join(home(), "project") if self._is_general else self.root
        return Site(_as_rules_see(project), _as_rules_see(home()))

    @property
    def knowledge(self) -> Knowledge:
        """What is known of commands and of this project's scripts. A config that adds to it sets this."""
        if self._knowledge is None:
            self._knowledge = self._with_scripts(builtin_knowledge())
        return self._knowledge

    @knowledge.setter
    def knowledge(self, knowledge: Knowledge) -> None:
        self._knowledge = self._with_scripts(knowledge)

    def _with_scripts(self, knowledge: Knowledge) -> Knowledge:
        if self._is_general or knowledge is not knowledge.shared:
            return knowledge
        return ProjectKnowledge(knowledge, FiledScripts(ProjectDisk(self.root)))

    @cached_property
    def rules(self) -> list[Rule]:
        """The well-formed rules of `documents`."""
        return [rule for document in self.documents for rule in document.rules if not rule.fault]

    @cached_property
    def permissions(self) -> Permissions:
        """What is in force: a dropped file contributes nothing."""
        loaded = [document for document in self.layers if not document.dropped]
        return self.intended if len(loaded) == len(self.layers) else self._permissions(loaded)

    @cached_property
    def intended(self) -> Permissions:
        """What would be in force if no file were dropped."""
        return self._permissions(self.layers)

    @cached_property
    def contexts(self) -> list[Context]:
        """Each way in which Claude Code can run here, the main conversation first."""
        is_whole = self.permissions is self.intended
        return self.intended_contexts if is_whole else self.contexts_under(self.permissions)

    @cached_property
    def intended_contexts(self) -> list[Context]:
        return self.contexts_under(self.intended)

    def contexts_under(self, permissions: Permissions) -> list[Context]:
        """The contexts, if the settings files added up to these permissions."""
        found = contexts_of(permissions, self.documents, lambda file: self._approvals(permissions, file))
        layers = [file for file in self.layers if permissions is self.intended or not file.dropped]
        for file in (file for file in self.documents if file.kind in RUN_KINDS):
            found += contexts_in(file, layers, permissions, self._approvals(permissions, file))
        return found

    @cached_property
    def parts(self) -> list[Document]:
        """The documents, and the settings that are written inside them."""
        return [part for document in self.documents for part in (document, *document.embedded.values())]

    def permissions_for(self, rule: Rule) -> Permissions:
        """Those of the context that a rule belongs to, if no file were dropped."""
        return self._by_rule.get(rule.place, self.intended)

    @cached_property
    def _by_rule(self) -> dict[Place, Permissions]:
        settings = {document.path for document in self.layers}
        return {
            rule.place: context.permissions
            for context in self.intended_contexts
            for rule in (context.permissions.rules if context.own_rules is None else context.own_rules)
            if rule.place.file not in settings
        }

    @cached_property
    def servers(self) -> list[McpServer]:
        """The MCP servers of every file that loads: `.mcp.json`, plugins and subagents."""
        return [server for file in self._by_path.values() if not file.dropped for server in file.servers]

    @cached_property
    def hooks(self) -> list[Handler]:
        """The hooks of every file that loads, whether or not a setting turns hooks off."""
        files = (file for file in self._by_path.values() if not file.dropped)
        written = (
            (file, handler) for file in files for group in file.hook_groups for handler in group.handlers
        )
        return [handler for file, handler in written if file.keeps(handler.place.keys)]

    @cached_property
    def main_settings(self) -> Document | None:
        """The file that a missing rule belongs in: the shared one, if there is one."""
        beside = [each for each in self.background if each.kind == "settings" and each.scope == "project"]
        return min([*self.settings_files, *beside], key=lambda file: file.scope == "local", default=None)

    def holds(self, rule: Rule) -> bool:
        """Whether a rule is in a file that is being linted."""
        return all(document.path != rule.place.file for document in self.background)

    def document(self, path: str) -> Document:
        return self._by_path.get(path) or self.hook_scripts[path]

    def script(self, path: str) -> Document | None:
        """A file that a hook's code names; None if there is none."""
        if path not in self.hook_scripts:
            if not is_within(os.path.realpath(path), os.path.realpath(repository_of(self.root) or self.root)):
                raise PermlintError(f"{path} is a link that leads out of the repository")
            if (content := self.files.read(path, MAX_SCRIPT_BYTES)) is None:
                return None
            self.hook_scripts[path] = Document(path, content, kind="hook-script")
        return self.hook_scripts[path]

    def conduct(self, handler: Handler) -> Conduct | None:
        """What the code of a hook does. None where there is no code to read."""
        if handler.place not in self._conducts:
            named = (file.get("env") for file in self.layers)
            variables = [name for env in named if isinstance(env, dict) for name in env]
            self._conducts[handler.place] = (
                read_hook(self, handler, variables) if needs_reading(handler) else None
            )
        return self._conducts[handler.place]

    @cached_property
    def unread_hook_code(self) -> dict[Place, str]:
        """Why some code that the hooks of `documents` run was not examined."""
        handlers = (one for file in self.documents for group in file.hook_groups for one in group.handlers)
        conducts = ((handler, self.conduct(handler)) for handler in handlers)
        return {
            unread.place or handler.place.child("command"): str(unread)
            for handler, conduct in conducts
            for unread in (conduct.unread if conduct else ())
        }

    def with_documents(self, changed: Iterable[Document]) -> Project:
        """The same project with these files replaced or added, in memory."""
        documents, scripts = {document.path: document for document in self.documents}, dict(self.hook_scripts)
        for document in changed:
            (scripts if document.kind == "hook-script" else documents)[document.path] = document
        project = Project(self.root, list(documents.values()), self.background)
        project.files, project.hook_scripts = self.files, scripts
        project.knowledge = self.knowledge
        return project

    def with_knowledge(self, knowledge: Knowledge) -> Project:
        project = self.with_documents(())
        project.knowledge = knowledge
        return project

    def read_json(self, name: str) -> Any:
        """A neighbour such as `package.json`; None if it is absent or broken."""
        if name not in self._neighbours:
            try:
                self._neighbours[name] = json.loads(read_bytes(os.path.join(self.root, name)))
            except PermlintError, ValueError, RecursionError:
                self._neighbours[name] = None
        return self._neighbours[name]

    @cached_property
    def layers(self) -> list[Document]:
        """The settings files, linted or not."""
        return [document for document in self._by_path.values() if document.kind == "settings"]

    def _permissions(self, layers: Sequence[Document]) -> Permissions:
        rules, settings = merge(layers)
        permissions = Permissions(rules, self.site, settings)
        plugins = (file for file in self._by_path.values() if file.kind in ("plugin", "plugin-hooks"))
        files = (*layers, *(file for file in plugins if not file.dropped))
        return permissions.with_approvals(one for file in files for one in self._approvals(permissions, file))

    def _approvals(self, permissions: Permissions, file: Document) -> tuple[Approval, ...]:
        """The hooks of a file that approve calls, unless a setting turns them off."""
        is_shut_out = file.scope != "managed" and permissions.setting("allowManagedHooksOnly") is True
        if is_shut_out or permissions.setting("disableAllHooks") is True or not file.hook_groups:
            return ()
        handlers = (one for group in file.hook_groups for one in group.handlers if file.keeps(one.place.keys))
        return tuple(filter(None, (approval_of(self, handler) for handler in handlers)))


def _as_rules_see(path: str) -> str:
    """Rules spell the Windows folder `C:\\x` as `/c/x`."""
    drive, rest = os.path.splitdrive(path)
    return (f"/{drive[0].lower()}{rest}" if drive.endswith(":") else path).replace(os.sep, "/")
