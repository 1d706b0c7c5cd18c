"""The rules that a project's settings should gain. Everything happens in memory."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from permlint.analysis.relations import covering, overlaps
from permlint.checks.api import Finding
from permlint.checks.engine import run_checks
from permlint.checks.grants.sensitive import secret_files
from permlint.checks.policy.lists import compare
from permlint.checks.vetting import Offer, Vetting, weakens_a_deny
from permlint.config.config import Config
from permlint.init.scripts import script_commands
from permlint.init.stacks import FACTS, Stacks
from permlint.knowledge.scripts.knowing import ProjectKnowledge
from permlint.knowledge.scripts.runners import RUNNERS
from permlint.lint.setup import Setup
from permlint.model.call import Call
from permlint.model.decide import decide
from permlint.model.rule import GUARDS, Kind, Rule, parse_rule, write_rule
from permlint.sources.discover import project_at
from permlint.sources.document import Document
from permlint.sources.edit import Append, Put
from permlint.sources.project import Project
from permlint.sources.writer import edited

_MOST_ROUNDS = 6
_MOST_GUARDS = 2  # a script whose wildcard needs more gets an exact rule
_INSIDE_SCRIPTS = ("runs-project-script", "runs-code-indirectly")


class FirstSettings:
    """`target` is the shared settings file, which need not exist. What it holds is never changed."""

    def __init__(self, root: str, target: Document, config: Config | None) -> None:
        self._setup = Setup(config)
        self._project = self._setup.applied_to(Project(root, [target]))
        self._personal = [file for file in project_at(root).settings_files if file.scope == "local"]
        self.target, self.stacks = target, Stacks(root)
        knowledge = self._project.knowledge
        assert isinstance(knowledge, ProjectKnowledge)
        runners = [name for name in FACTS["runners"] if name in knowledge.runners and self.stacks.uses(name)]
        self.scripts = list(script_commands(knowledge, runners))
        self.found = [*self.stacks.names, *(f"scripts for {name}" for name in runners)]
        self.refusals: list[str] = []  # why a rule was left out

    @cached_property
    def groups(self) -> dict[str, list[Rule]]:
        """The rules on offer, by purpose. Each group is sound without the others."""
        config = self._setup.config
        listed = compare(config.lists, self.target, self._project.site).missing if config else []
        secrets, grave = self._new(self._secrets(), listed), self._new(self._grave(), listed)
        groups = {
            "policy": listed,
            "loop": [*dict.fromkeys(self._loop(listed))],
            "grave": grave,
            "secrets": secrets,
        }
        return {name: rules for name, rules in groups.items() if rules}

    def result(self, chosen: Sequence[str]) -> Document:
        """The file with some groups added, less any rule that would bring a finding."""
        rules = list(dict.fromkeys(rule for name in chosen for rule in self.groups[name]))
        before = {_identity(check, finding) for check, finding in self._findings(self.target)}
        settings: list[Put] = []
        for _ in range(_MOST_ROUNDS):
            document = edited(self._with(rules), settings)
            new = [one for check, one in self._findings(document) if _identity(check, one) not in before]
            mended = self._mended(rules, new, document)
            unset = [edit for one in new for edit in _unset(one, document) if "policy" in chosen]
            if mended == rules and not unset:
                break
            rules, settings = mended, [*settings, *unset]
        return edited(self._with(rules), settings)

    def _mended(self, rules: list[Rule], findings: Sequence[Finding], document: Document) -> list[Rule]:
        """A way round a new guard is closed. Any other finding costs the new rules that it is about."""
        by_place = {rule.place: rule for rule in document.rules}
        kept = self.groups.get("policy", [])
        for finding in findings:
            edits = finding.fix.edits if finding.fix else ()
            if edits and all(isinstance(edit, Append) and edit.place.keys[-1] == "ask" for edit in edits):
                more = (parse_rule(edit.value, "ask") for edit in edits if isinstance(edit, Append))
                rules = list(dict.fromkeys((*rules, *more)))
                continue
            places = (finding.place, *(related.place for related in finding.related))
            blamed = {by_place[place][:2] for place in places if place in by_place}
            dropped = [rule for rule in rules if rule[:2] in blamed and rule not in kept]
            self.refusals += (f"`{rule.text}` would bring a finding: {finding.message}" for rule in dropped)
            rules = [rule for rule in rules if rule not in dropped]
        return rules

    def _findings(self, document: Document) -> list[tuple[str, Finding]]:
        checks = self._setup.checks()
        raised = (
            run_checks(self._project.with_documents([document, *self._personal]), checks, checks)
            if document.text
            else []
        )
        return [(check, finding) for check, level, finding in raised if level != "note"]

    def _with(self, rules: Sequence[Rule]) -> Document:
        lists = self.target.place.child("permissions")
        ordered = sorted(rules, key=lambda rule: ("allow", "ask", "deny").index(rule.kind))
        unique = dict.fromkeys((rule.kind, rule.text) for rule in ordered)
        return edited(self.target, [Append(lists.child(kind), text) for kind, text in unique])

    def _new(self, rules: Sequence[Rule], listed: Sequence[Rule]) -> list[Rule]:
        """Without the guards that are there in effect, or that would turn a deny into a prompt."""
        permissions = self._project.intended.with_grants(listed)
        kinds: dict[str, Sequence[Kind]] = {"ask": GUARDS, "deny": ("deny",)}
        return [
            rule
            for rule in rules
            if rule.is_exemption
            or not (covering(permissions, rule, kinds[rule.kind]) or weakens_a_deny(permissions, rule))
        ]

    def _secrets(self) -> list[Rule]:
        """An exemption narrows all that stands before it, so a template that is denied today gets none."""
        project, config = self._project, self._setup.config
        own = project.intended.with_grants(config.lists if config else ())

        def is_denied(name: str, more: Sequence[Rule] = ()) -> bool:
            call = Call("Read", {"file_path": f"{project.site.project}/{name}"})
            return decide(own.with_grants(more), call).verdict == "deny"

        usual = [parse_rule(text, "deny") for text, name in FACTS["secrets"].items() if not is_denied(name)]
        present = (name for at, name in enumerate(FACTS["templates"]) if not at or name in self.stacks.files)
        templates = [name for name in present if is_denied(name, usual) and not is_denied(name)]
        exposed = [name for name in secret_files(project.root) if not is_denied(name, usual)]
        names = [*(f"!{name}" for name in templates), *(name.rpartition("/")[2] for name in exposed)]
        return [*usual, *(parse_rule(write_rule("Read", name), "deny") for name in dict.fromkeys(names))]

    def _grave(self) -> list[Rule]:
        commands = [one.command for one in self.scripts if one.kind == "ask"] + self.stacks.grave_commands()
        return [parse_rule(write_rule("Bash", f"{command} *"), "ask") for command in commands]

    def _loop(self, listed: Sequence[Rule]) -> Iterator[Rule]:
        guards = self._new([parse_rule(text, "ask") for text in self.stacks.rules("ask")], listed)
        project = self._project.with_documents([self._with([*listed, *guards])])
        vettings = [
            Vetting(project, self._setup.config, tolerated=_INSIDE_SCRIPTS[:count]) for count in range(3)
        ]
        choices = [[(text, vettings[0])] for text in self.stacks.rules("allow") if _is_tool(text)]
        for command, kind, takes_arguments in self.scripts:
            wide = [(write_rule("Bash", f"{command} *"), vettings[1])] * takes_arguments
            choices += [[*wide, (write_rule("Bash", command), vettings[2])]] * (kind == "allow")
        for options in choices:
            if _is_allowed(project, options[0][0]):
                continue
            for text, vetting in options:
                verdict = vetting.vet(text)
                if isinstance(verdict, Offer) and len(verdict.guards) <= _MOST_GUARDS:
                    break
            if not isinstance(verdict, Offer):
                self.refusals.append(verdict.reason)
            elif not _is_allowed(project, verdict.allow.text):
                yield from verdict.rules
                yield from (guard for guard in guards if overlaps(project.intended, guard, verdict.allow))


def _is_allowed(project: Project, text: str) -> bool:
    return bool(covering(project.intended, parse_rule(text, "allow"), ["allow"]))


def _is_tool(text: str) -> bool:
    """Whether a stack's rule does some work of the loop itself. Scripts get their rules by name."""
    program, *arguments = (parse_rule(text, "allow").content or "").removesuffix(" *").split()
    call = RUNNERS[program].invocation(arguments) if program in RUNNERS else None
    return (call is None or call.is_hook) and not any(
        word.strip("-") in ("version", "v") for word in arguments
    )


def _identity(check: str, finding: Finding) -> object:
    """What a policy lacks is never excused by having been so before."""
    is_policy = any(related.place.file != finding.place.file for related in finding.related)
    return (
        object()
        if is_policy
        else (check, finding.at[:2] if isinstance(finding.at, Rule) else finding.place.keys)
    )


def _unset(finding: Finding, document: Document) -> list[Put]:
    """The settings that a policy demands, and that the file leaves open."""
    edits = finding.fix.edits if finding.fix else ()
    return [edit for edit in edits if isinstance(edit, Put) and document.get(*edit.place.keys) is None]
