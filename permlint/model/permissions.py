"""The rules of all scopes, pooled and indexed, with the settings that bear on a decision."""

import posixpath
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

from permlint.model import tools
from permlint.model.index import LanguageIndex
from permlint.model.language import Language
from permlint.model.place import Site
from permlint.model.reach import Reach, reach_of
from permlint.model.rule import Rule
lazy from permlint.model.hook_approval import Approval

MODES = ("default", "acceptEdits", "plan", "dontAsk", "auto", "bypassPermissions")

_MOST_REMEMBERED = 50_000
_MOST_STEMS = 500  # remembered; each may be near every rule

_Entry = tuple[int, Rule, Language]


class Permissions:
    def __init__(
        self,
        rules: Iterable[Rule],
        site: Site,
        settings: Mapping[str, Any] | None = None,
        mode: str | None = None,
        approvals: tuple[Approval, ...] = (),
    ) -> None:
        """`settings` are the merged settings; `mode` overrides their `defaultMode`."""
        self.rules = [rule for rule in rules if not rule.fault]
        self.site = site
        self.settings = settings or {}
        self.approvals = approvals
        self.chosen_mode = mode
        mode = mode or self.setting("permissions", "defaultMode")
        self.mode: str = mode if mode in MODES else "default"
        self._indexes: dict[str, LanguageIndex[_Entry]] = {}
        self._matched: dict[tuple[str, str], list[Rule]] = {}
        self._near: dict[tuple[str, str], list[tuple[Rule, Language]]] = {}

    def with_rules(self, rules: Iterable[Rule]) -> Permissions:
        return Permissions(rules, self.site, self.settings, self.chosen_mode, self.approvals)

    def with_grants(self, grants: Iterable[Rule]) -> Permissions:
        """These rules and then those of another file, such as a skill. The index of these is shared."""
        return _WithGrants(self, self.with_rules(grants))

    def with_mode(self, mode: str) -> Permissions:
        return Permissions(self.rules, self.site, self.settings, mode, self.approvals)

    def with_approvals(self, more: Iterable[Approval]) -> Permissions:
        return Permissions(self.rules, self.site, self.settings, self.chosen_mode, (*self.approvals, *more))

    def setting(self, *keys: str) -> Any:
        """A value of the merged settings, or None."""
        value: Any = self.settings
        for key in keys:
            value = value.get(key) if isinstance(value, Mapping) else None
        return value

    @cached_property
    def classifies(self) -> bool:
        """Whether a classifier answers in place of the user, as in auto mode and by default in plan mode.

        A session that merely starts in plan mode leaves it, so there the rules are judged in full.
        """
        if self.chosen_mode != "plan":
            return self.mode == "auto"
        disabled = self.setting("disableAutoMode") or self.setting("permissions", "disableAutoMode")
        return not disabled and self.setting("useAutoModeDuringPlan") is not False

    @cached_property
    def refuses_prompts(self) -> bool:
        """Whether what would prompt is denied."""
        return self.mode == "dontAsk" or self.setting("permissions", "denyInsteadOfPrompting") is True

    @cached_property
    def directories(self) -> list[str]:
        """The working directories: the project, then `additionalDirectories`."""
        listed = self.setting("permissions", "additionalDirectories")
        extra = [folder for folder in listed if isinstance(folder, str)] if isinstance(listed, list) else []
        return [self.site.project, *map(self.absolute, extra)]

    def absolute(self, path: str, base: str | None = None) -> str:
        """A path as a tool receives it, resolved against `base` or the project. Symlinks are not followed."""
        if path == "~" or path.startswith("~/"):
            path = self.site.home + path[1:]
        elif path[1:3] in (":\\", ":/"):  # Claude Code matches C:\x as /c/x
            path = "/" + path[0].lower() + path[2:].replace("\\", "/")
        return "/" + posixpath.normpath(posixpath.join(base or self.site.project, path)).lstrip("/")

    def is_in_working_directory(self, path: str) -> bool:
        return any((path + "/").startswith(folder.rstrip("/") + "/") for folder in self.directories)

    def reach(self, rule: Rule) -> Reach:
        """What a rule matches here. It need not be one of these rules."""
        if rule.content == "*":
            return reach_of(rule, self.site, self.directories)
        return reach_of(
            rule, self.site, exemptions=self._exemptions.get(rule, ()) if self._exemptions else ()
        )

    def matching(self, tool: str, subject: str) -> list[Rule]:
        """The rules of every kind that match a subject of this tool, in the order given. Do not change it."""
        if (known := self._matched.get((tool, subject))) is None:
            if len(self._matched) > _MOST_REMEMBERED:
                self._matched.clear()
            folded = tools.fold(tool, subject)
            found = [entry for entry in self._index(tool).candidates(folded) if entry[2].matches(folded)]
            known = self._matched[tool, subject] = [entry[1] for entry in sorted(found)]
        return known

    def near(self, tool: str, language: Language) -> list[tuple[Rule, Language]]:
        """The rules that may share a subject with a language, each with its own. Do not change it."""
        if (known := self._near.get((tool, language.prefix))) is None:
            if len(self._near) > _MOST_STEMS:
                self._near.clear()
            found = sorted(self._index(tool).compatible(language.prefix))
            known = self._near[tool, language.prefix] = [entry[1:] for entry in found]
        return known

    @cached_property
    def parameter_rules(self) -> list[Rule]:
        """The guards that can be read as `Tool(parameter:value)`."""
        return [rule for rule in self.rules if rule.kind != "allow" and rule.parameter]

    @cached_property
    def _entries(self) -> dict[str, list[tuple[Language, _Entry]]]:
        entries: dict[str, list[tuple[Language, _Entry]]] = {}
        seen: dict[tuple[str, str, str], Reach] = {}
        for number, rule in enumerate(self.rules):
            reach, key = self.reach(rule), (rule.text, rule.kind, rule.place.file)
            if seen.get(key) == reach:
                continue  # a repeat decides nothing, and thousands would make each query slow
            seen[key] = reach
            for tool, language in reach.items():
                entries.setdefault(tool, []).append((language, (number, rule, language)))
        return entries

    def _index(self, tool: str) -> LanguageIndex[_Entry]:
        if tool not in self._indexes:
            self._indexes[tool] = LanguageIndex(self._entries.get(tool, ()))
        return self._indexes[tool]

    @cached_property
    def _exemptions(self) -> dict[Rule, tuple[str, ...]]:
        """For each path rule, the `!` patterns that follow it in the same list of the same file."""
        later: dict[tuple[str, str, str], tuple[str, ...]] = {}
        found = {}
        for rule in reversed(self.rules):
            if rule.content and rule.tool in ("Read", "Edit"):
                source = (rule.place.file, rule.kind, rule.tool)
                if rule.is_exemption:
                    later[source] = (rule.content[1:], *later.get(source, ()))
                elif source in later:
                    found[rule] = later[source]
        return found


class _WithGrants(Permissions):
    def __init__(self, base: Permissions, grants: Permissions) -> None:
        super().__init__((), base.site, base.settings, base.chosen_mode, base.approvals)
        self.rules = base.rules + grants.rules
        self._base, self._grants = base, grants

    def reach(self, rule: Rule) -> Reach:
        return (self._grants if rule in self._grants._exemptions else self._base).reach(rule)

    def matching(self, tool: str, subject: str) -> list[Rule]:
        return self._base.matching(tool, subject) + self._grants.matching(tool, subject)

    def near(self, tool: str, language: Language) -> list[tuple[Rule, Language]]:
        return self._base.near(tool, language) + self._grants.near(tool, language)

    @cached_property
    def parameter_rules(self) -> list[Rule]:
        return self._base.parameter_rules + self._grants.parameter_rules
