"""Reads a GitHub workflow or composite action: its steps that use Claude Code's action, or run `claude`."""

import re

from permlint.sources import limits
from permlint.sources.reading import Reading, Unexamined
from permlint.sources.runs.action_args import passed_on
from permlint.sources.runs.placed import UNKNOWN_WORDS, Placed, TextBudget, joined, placed_value
from permlint.sources.runs.run import FACTS, Run, node_of, reading_of
from permlint.sources.runs.script_files import NOT_YAML, parsed_yaml
from permlint.sources.runs.triggers import foreign_checkout, public_event
from permlint.sources.spans import Node, Span
from permlint.sources.values import at
lazy from permlint.sources.runs.command_lines import ShellText

_USES = r"(?i)anthropics/claude-code-(action|base-action|action/base-action)@(\S+)"
_EXPRESSION = r"\$\{\{(?:[^{}']++|'[^']*+')*+\}\}"
_WHOEVER_STARTS = r"\A\$\{\{ *github\.(?:\w*actor|event\.[\w.]+\.login) *\}\}\Z"
_ACTION = FACTS["action"]


def read_workflow(text: str) -> Reading:
    if (tree := parsed_yaml(text)) is None:
        return reading_of((), [NOT_YAML])
    jobs = tree.child("jobs")
    budget = TextBudget()
    runs: list[Run] = []
    unexamined: list[Unexamined] = []
    for job in (jobs.children or ()) if jobs else filter(None, [tree.child("runs")]):
        steps = job.child("steps")
        for node in (steps.children or ()) if steps else [job]:  # a job may call another workflow
            step = _Step(text, budget, tree, job, node)
            if uses := re.fullmatch(_USES, step.value(node.child("uses")).text.strip()):
                runs.append(step.of_action(is_base="base" in uses[1].lower(), ref=uses[2]))
            elif step.is_wrapper:
                unexamined.append(Unexamined("another action or workflow starts Claude Code", step.span))
            elif (script := node.child("run")) and "claude" in str(script.scalar).lower():
                shell = ShellText(step.value(script), step.name)
                for run in shell.runs:
                    step.admit_anyone(run)
                runs += shell.runs
                unexamined += shell.unexamined
    return reading_of(runs, unexamined)


class _Step:
    def __init__(self, text: str, budget: TextBudget, workflow: Node, job: Node, node: Node) -> None:
        self._text, self._holders = text, (workflow, job, node)
        self._budget = budget
        self._node, self.name = node, job.key
        written = node.child("with")
        self._inputs = {key.lower(): value for key, value in ((written and written.members) or {}).items()}

    @property
    def span(self) -> Span:
        uses = self._node.child("uses") or self._node
        return uses.start, uses.end

    @property
    def is_wrapper(self) -> bool:
        """A fork of the action, or something that hands it arguments."""
        is_fork = re.search(r"/claude-code-(base-)?action\b", self.value(self._node.child("uses")).text)
        return bool(is_fork or self._inputs.keys() & {"claude_args", "claude-args"})

    def value(self, node: Node | None, depth: int = 0) -> Placed:
        """A scalar with the expressions filled in, as far as the workflow itself says what they are."""

        def filled(expression: Placed) -> Placed:
            inside = expression.text[3:-2].strip()
            for pattern, stand_in in _ACTION["plain_expressions"].items():
                if re.fullmatch(pattern, inside):
                    return expression.standing_for(stand_in)
            envs = filter(None, (holder.child("env") for holder in reversed(self._holders)))
            named = (env.child(inside[4:]) for env in envs if inside.startswith("env.") and not depth)
            variable = next(filter(None, named), None)
            if variable and len(str(variable.scalar)) < limits.MAX_VARIABLE:
                return self.value(variable, depth + 1)
            return expression.standing_for(UNKNOWN_WORDS)

        written = self._budget.spend(placed_value(node, self._text)) if node else Placed("")
        return written.replaced(_EXPRESSION, filled)

    def input(self, name: str) -> Placed:
        return self.value(self._inputs.get(name))

    def of_action(self, is_base: bool, ref: str) -> Run:
        run = Run(self.name, span := self.span)
        run.put(["headless"], Node(*span, True))
        version = self._version(ref)
        if version and not (is_base and version == "0"):  # the base action gained its new inputs within v0
            self._note_ignored(run, version)
        uses_inputs_of = {major for major, names in _ACTION["inputs"].items() if self._inputs.keys() & names}
        is_old = version == "0" if version else uses_inputs_of == {"0"}
        answers_mention = not is_base and (
            self.input("mode").text != "agent"
            if is_old
            else not self.input("prompt").text.strip() or self.input("track_progress").text == "true"
        )
        if answers_mention:
            run.put(["implied"], node_of(_ACTION["mention_rules"]["0" if is_old else "1"], span))
        if not is_old:
            run.put(["mode"], Node(*span, "acceptEdits" if answers_mention else "default"))
        if version != "1":
            self._take_old_inputs(run)
        if version != "0" or is_base:
            run.take_arguments(passed_on(self.input("claude_args"), run))
            self._take_plugins(run)
        run.take_settings("userSettings", self.input("settings"))
        if skill := next(self.input("prompt").pieces(r"(?<=\A/)[\w:-]+"), None):
            run.put(["skill"], skill.node())
        self._note_overridden_mode(run)
        self._admit_to_action(run, is_base)
        return run

    def _version(self, ref: str) -> str | None:
        """The major version. Beside a commit's id, a comment usually names it."""
        comment = re.compile(r"[ \t]*#.*?\b(beta|v?\d+\.\d|v\d)").match(self._text, self.span[1])
        name = comment[1] if comment and re.fullmatch("[0-9a-f]{7,40}", ref) else ref
        if re.match(r"beta$|v?0(\.|$)", name):
            return "0"
        return "1" if re.match(r"main$|v\d+(\.|$)|\d+\.", name) else None

    def _note_ignored(self, run: Run, version: str) -> None:
        for name, instead in _ACTION["inputs"]["1" if version == "0" else "0"].items():
            if (value := self.input(name)).text.strip():
                guards = name in ("disallowed_tools", "experimental_allowed_domains") or (
                    name == "claude_args" and "--disallowed" in value.text
                )
                message = f"v{version} of the action ignores `{name}`" + ", so this blocks nothing" * guards
                span = self._inputs[name].key_span or value.span
                run.ignore(span, "error" if guards else "warning", message, f"use {instead}")

    def _note_overridden_mode(self, run: Run) -> None:
        mode = run.node.child("mode")
        for layer in ("userSettings", "settings"):
            written, missing = run.node.nearest((layer, "permissions", "defaultMode"))
            if mode and not missing and written.scalar != mode.scalar:
                message = (
                    f"the action starts Claude Code in the mode `{mode.scalar}`, whatever the settings say"
                )
                help = "remove it, or use `--permission-mode` in `claude_args`"
                run.ignore((written.start, written.end), "warning", message, help)

    def _take_old_inputs(self, run: Run) -> None:
        for name, flag in (("allowed_tools", "allowedTools"), ("disallowed_tools", "disallowedTools")):
            lines = self.input(name).replaced("#.*", lambda comment: comment[:0])
            run.take_option(flag, joined(lines.pieces(r"[^,\s](?:[^,\n]*[^,\s])?"), ","))
        run.take_option("mcp-config", self.input("mcp_config"))

    def _take_plugins(self, run: Run) -> None:
        for name, key in (("plugins", "enabledPlugins"), ("plugin_marketplaces", "extraKnownMarketplaces")):
            for entry in self.input(name).pieces(r"\S+"):
                if entry.is_known:
                    value = True if name == "plugins" else {"source": _marketplace(entry.text)}
                    run.put(["flags", key, entry.text], node_of(value, entry.span))
                else:
                    run.leave_out(f"one of its `{name}` is", entry)

    def _admit_to_action(self, run: Run, is_base: bool) -> None:
        if is_base:
            self.admit_anyone(run)
            return
        users, bots = self.input("allowed_non_write_users"), self.input("allowed_bots")
        if re.search(_WHOEVER_STARTS, str(at(self._node.value(), ("with", "allowed_non_write_users")))):
            users = users.standing_for("*")
        for written in (users, bots):
            if not written.is_known:
                run.leave_out("who can start it is", written)
        if users.text.strip() and not self.input("github_token").text:
            message = "the action ignores `allowed_non_write_users` without `github_token`"
            run.ignore(users.span, "warning", message, "remove it, or pass the job's token")
            users = Placed("")
        for entry in users.pieces(r"[^,\s*]+") if users.is_known else ():
            run.append(["users"], entry.node())
        if event := public_event(*self._holders, is_invited=True):
            for who, written in (("any app", bots), ("anyone", users)):
                if written.text.strip() == "*":
                    run.put(["starters"], node_of({"who": who, "event": event}, written.span))
        self._note_foreign_code(run)

    def admit_anyone(self, run: Run) -> None:
        """For a run that does not check who started it."""
        if event := public_event(*self._holders):
            span = run.node.start, run.node.end
            run.put(["starters"], node_of({"who": "anyone", "event": event}, span))
        self._note_foreign_code(run)

    def _note_foreign_code(self, run: Run) -> None:
        if checkout := foreign_checkout(*self._holders):
            run.put(["foreignCode"], Node(checkout.start, checkout.end, True))


def _marketplace(address: str) -> dict[str, str]:
    if found := re.fullmatch(r"https://github\.com/([\w.-]+/[\w.-]+?)(?:\.git)?/?", address):
        return {"source": "github", "repo": found[1]}
    return {"source": "git", "url": address} if "://" in address else {"source": "directory", "path": address}
