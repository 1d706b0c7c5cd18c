"""All that is known of one call, in the shape that `--format json` prints. Every text in it is masked."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from permlint.explain.allowance import allowance_for
from permlint.explain.near_miss import NearMisses
from permlint.knowledge.secrets import mask_as_in
from permlint.model import hooks
from permlint.model.call import Call, Decision
from permlint.model.context import Context
from permlint.model.decide import decide
from permlint.model.place import Place
from permlint.model.rule import Rule
from permlint.model.shell.sandbox import sandboxed
from permlint.model.subjects import describe
from permlint.phrases import shorten
from permlint.sources.document import Document
from permlint.sources.locate import Locator
from permlint.sources.project import Project
lazy from permlint.analysis.calls import listed
lazy from permlint.analysis.decisions import available
lazy from permlint.explain.hook_runs import HookRun, run_hooks

Answer = dict[str, Any]
_Mask = Callable[[str], str]


class Explainer:
    def __init__(
        self,
        project: Project,
        mode: str | None = None,
        context: Context | None = None,
        runs_hooks: bool = False,
    ) -> None:
        self._runs_hooks = runs_hooks
        self.project = project
        self.context = context
        own = (context or project).permissions
        self.permissions = own.with_mode(mode or own.mode)
        self.files = [*project.documents, *project.background]
        self._locator = Locator(project)
        self._near = NearMisses(project, self.permissions)
        self.mask = self._locator.mask

    def answer(self, call: Call) -> Answer:
        decision, whole = decide(self.permissions, call), describe(self.permissions, call)
        fired = [self._hook(handler) for handler in hooks.firing(self.permissions, call)]
        if self.context and not available(self.context, listed([call])).has(call):
            decision = Decision("deny", "no-rule", f"{self.context.label} lacks this tool")
        elif self._runs_hooks:
            decision, runs = run_hooks(self.project.root, self.permissions, call)
            fired = list(map(self._hook_run, runs))

        def mask(text: str) -> str:
            return self.mask(mask_as_in(whole, text))

        return {
            **self._decision(decision, mask),
            "call": self.mask(whole),
            "mode": self.permissions.mode,
            "effects": self._effects(call),
            "parts": [{"command": mask(text), **self._decision(own, mask)} for text, own in decision.parts],
            "near": [
                self.rule(miss.rule) | {"reason": mask(miss.reason)} for miss in self._near.of(call, decision)
            ],
            "hooks": fired,
            "sandboxed": sandboxed(self.permissions, call) if call.tool == "Bash" else None,
            "dropped": [
                self.dropped(file, self._would_match(file, call)) for file in self.files if file.dropped
            ],
            "remedy": self._remedy(call, decision, mask) if decision.verdict == "prompt" else None,
        }

    def rule(self, rule: Rule) -> Answer:
        return {
            "text": self.mask(rule.text),
            "kind": rule.kind,
            "scope": rule.scope,
            **self._where(rule.place),
        }

    def dropped(self, file: Document, rules: list[Rule]) -> Answer:
        """Why Claude Code ignores a file, with those of its rules that are missed."""
        if file.fault:
            place, cause = Place(file.path, offsets=file.fault.span), "it is not valid JSON"
        else:
            keys = next(problem.keys for problem in file.problems if problem.drops_file)
            place, cause = Place(file.path, keys), f"`{'.'.join(map(str, keys))}` is not valid"
        return {**self._where(place), "reason": self.mask(cause), "rules": list(map(self.rule, rules))}

    def _decision(self, decision: Decision, mask: _Mask) -> Answer:
        return {
            "decision": decision.verdict,
            "reason": mask(decision.reason),
            "cause": decision.cause,
            "rule": decision.rule and self.rule(decision.rule),
            "lost": [self.rule(rule) for rule in decision.lost],
        }

    def _effects(self, call: Call) -> list[str] | None:
        command = call.input.get("command") if call.tool in ("Bash", "Monitor") else None
        effects = self.project.knowledge.effects(command) if isinstance(command, str) else None
        return None if effects is None else list(effects)

    def _where(self, place: Place) -> Answer:
        location = self._locator.location(place)
        return {"path": location.path, "line": location.line}

    def _hook_run(self, run: HookRun) -> Answer:
        outcome = {"verdict": run.verdict, "status": run.status, "summary": self.mask(run.summary)}
        return self._hook(run.handler) | outcome | {"message": shorten(self.mask(run.message), 2000)}

    def _hook(self, handler: hooks.Handler) -> Answer:
        action = handler.line or handler.text("url") or handler.text("tool") or handler.text("prompt")
        written = (own.place for own in self._handlers if own[:3] == handler[:3])
        return {
            "command": self.mask(action),
            "type": self.mask(handler.text("type")),
            "matcher": self.mask(handler.matcher),
            **self._where(next(written)),
        }

    @cached_property
    def _handlers(self) -> list[hooks.Handler]:
        """The handlers as the files hold them: those of the merged settings have lost their places."""
        return [
            handler
            for file in self.files
            if not file.dropped
            for group in file.hook_groups
            for handler in group.handlers
        ]

    def _would_match(self, file: Document, call: Call) -> list[Rule]:
        intended = decide(self.project.intended, call)
        decisions = (intended, *(part.decision for part in intended.parts))
        matched = (rule for one in decisions for rule in (one.rule, *one.lost))
        return list(dict.fromkeys(rule for rule in matched if rule and rule.place.file == file.path))

    def _remedy(self, call: Call, decision: Decision, mask: _Mask) -> Answer:
        if decision.cause == "hook":
            return {"rules": [], "obstacle": decision.reason}
        rules, obstacle = allowance_for(self.permissions, call, decision)
        if rules and self.permissions.setting("allowManagedPermissionRulesOnly"):
            rules, obstacle = (), "only the rules in managed settings count here"
        return {"rules": list(map(mask, rules)), "obstacle": obstacle and mask(obstacle)}
