"""The test that every allow rule passes before `tidy`, `suggest` or `init` proposes it."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from permlint.analysis.calls import Calls, in_parts
from permlint.analysis.decisions import granted_by
from permlint.analysis.guarding import guards_for
from permlint.analysis.relations import covering, overlapping, overlaps
from permlint.analysis.search import Found, Proved, find, is_empty
from permlint.analysis.sets import having, matching, performing
from permlint.analysis.touching import redirecting, touching
from permlint.checks.grants.sensitive import through_path_rule
from permlint.knowledge.programs import EFFECTS, OPEN_ENDED, Effect
from permlint.model.call import bash
from permlint.model.command_pattern import command_pattern, literal_of
from permlint.model.language import FRESH
from permlint.model.permissions import Permissions
from permlint.model.place import Scope
from permlint.model.rule import GUARDS, Rule, parse_rule
from permlint.model.subjects import describe
from permlint.sources.project import Project
lazy from permlint.checks.policy.demands import demanded
lazy from permlint.checks.policy.settings_schema import shortfalls
lazy from permlint.config.config import Config
lazy from permlint.knowledge.base import Knowledge

_MOST_GUARDS = 8  # a rule that needs more is too wide
# A command that can get at these can get at any file.
_PRIVATE_FILES = (parse_rule("Read(~/.ssh/id_ed25519)", "deny"), parse_rule("Edit(~/.zshrc)", "deny"))


class Offer(NamedTuple):
    """An allow, and the ask rules without which it must not be added. It relies on no other offer."""

    allow: Rule
    guards: tuple[Rule, ...] = ()

    @property
    def rules(self) -> tuple[Rule, ...]:
        return (self.allow, *self.guards)


class Objection(NamedTuple):
    reason: str  # a clause that starts with the rule


class _Hazard(NamedTuple):
    calls: Calls
    what: str  # what a rule would do if it let one of them run
    can_guard: bool = True


class Vetting:
    """Judges rules that are meant for a file of this scope, beside what the project has now."""

    def __init__(
        self,
        project: Project,
        config: Config | None = None,
        scope: Scope = "project",
        tolerated: Sequence[str] = (),
    ) -> None:
        """`tolerated` are effects that the caller accepts. `runs-project-script` takes in what is unknown."""
        self._tolerated = tolerated
        self._knowledge: Knowledge = project.knowledge
        self._config, self._scope = config, scope
        self._today = today = project.intended
        # Only the rule itself may let a command run, and only guards that go wherever it does may stop one.
        lasting = (
            rule
            for rule in today.rules
            if (
                scope == "local" or rule.scope in (scope, "managed") if rule.is_guard else rule.tool != "Bash"
            )
        )
        self._permissions = Permissions(lasting, today.site, {**today.settings, "sandbox": {}}, "default")
        self._verdicts: dict[str, Offer | Objection] = {}

    def vet(self, text: str) -> Offer | Objection:
        """An offer only if the rule is proved to let no known risky call run, and nothing that a guard or a
        policy is against. A command must be known to be harmless; other tools are for the caller to weigh.
        """
        if text not in self._verdicts:
            rule = parse_rule(text, "allow", self._scope)
            verdict = self._unfitness(rule) or self._guarded(rule)
            self._verdicts[text] = Objection(f"`{text}` {verdict}") if isinstance(verdict, str) else verdict
        return self._verdicts[text]

    def _unfitness(self, rule: Rule) -> str | None:
        permissions = self._permissions
        if rule.fault:
            return "is no rule that Claude Code reads"
        if permissions.setting("allowManagedPermissionRulesOnly") and rule.scope != "managed":
            return "would not count: only the rules in managed settings do"
        if rule.tool == "Bash":
            start = command_pattern(rule.content or "*").language.prefix.strip()
            effects = self._knowledge.effects(start)
            if not {*self._tolerated}.issuperset(["runs-project-script"] if effects is None else effects):
                return "allows a risky command" if effects else "allows what permlint does not know"
        elif rule.tool in ("Read", "Edit") and any(through_path_rule(permissions.with_grants([rule]), rule)):
            return "would reach keys or shell profiles"
        if guards := covering(self._wanted, rule, GUARDS):
            return f"would contradict `{guards[0].text}` in {guards[0].kind}"
        return None

    def _guarded(self, rule: Rule) -> Offer | str:
        offer = Offer(rule)
        closed: list[Calls] = []
        for calls, what, can_guard in self._hazards(rule):
            closed.append(calls)
            after = self._permissions.with_grants(offer.rules)
            answer = find(calls & granted_by(after, rule))
            if isinstance(answer, Proved):
                continue
            if not isinstance(answer, Found):
                return f"cannot be proved safe: it may {what}"
            guards = guards_for(self._knowledge, after, [calls], rule) if can_guard else ()
            offer = Offer(rule, tuple(dict.fromkeys((*offer.guards, *guards))))
            if not guards or len(offer.guards) > _MOST_GUARDS or any(map(self.does_harm, guards)):
                return f"would {what}, as in `{describe(after, answer.call)}`"
        offer = Offer(rule, tuple(one._replace(scope=self._scope) for one in self._needed(offer, closed)))
        return self._misfit(offer) or offer

    def _needed(self, offer: Offer, closed: Sequence[Calls]) -> Sequence[Rule]:
        """Where the allow spells out the first flag, as `git checkout -b *` does, no guard need take that."""
        guards = list(offer.guards)
        start = command_pattern(offer.allow.content or "*").language.prefix
        for guard in offer.guards:
            own = command_pattern(guard.content or "*").language.prefix
            if own.endswith("-") and start.startswith(own):
                fewer = [other for other in guards if other != guard]
                granted = granted_by(self._permissions.with_grants([offer.allow, *fewer]), offer.allow)
                guards = fewer if all(is_empty(calls & granted) for calls in closed) else guards
        return guards

    def _hazards(self, rule: Rule) -> Iterator[_Hazard]:
        knowledge, permissions = self._knowledge, self._permissions
        if rule.tool == "Bash":
            yield from self._of_commands(rule.content or "*")
        elif rule.tool in ("Read", "Edit"):  # an ask for a path does not reach `<` and `>`
            for guard in self._wanted.rules:
                if (guard.kind, guard.tool) == ("ask", rule.tool) and not guard.is_exemption:
                    yield _Hazard(redirecting(self._wanted, guard), f"open a way round `{guard.text}`", False)
        for guard in self._missing_guards:
            yield _Hazard(matching(permissions, guard), f"contradict the policy's `{guard.text}`")
        for policy in self._config.policies if self._config else ():
            for wanted in policy.expectations:
                if wanted.demand != "must-allow":
                    yield _Hazard(
                        demanded(knowledge, permissions, policy, wanted), f"break the policy `{policy.id}`"
                    )

    def _of_commands(self, content: str) -> Iterator[_Hazard]:
        knowledge = self._knowledge
        programs = knowledge.commands.programs_in(content)
        effects = [effect for effect in EFFECTS if effect not in self._tolerated]
        for effect, entries in knowledge.risks(content).items():  # form by form, for the plainest guards
            if effect in effects:
                yield _Hazard(performing(knowledge, entries), "let a risky command run")
        yield _Hazard(_risky(knowledge, content, effects), "let a risky command run")
        forms = knowledge.file_forms
        accesses = [tool for tool in forms if FRESH in programs or not programs.isdisjoint(forms[tool])]
        guards = [rule for rule in self._wanted.rules if rule.is_guard and rule.content]
        for guard in (*guards, *_PRIVATE_FILES):
            what = (
                f"open a way round `{guard.text}`" if guard in guards else "reach files outside the project"
            )
            if guard.tool == "Bash":
                ways = knowledge.guarded_by(guard.content or "")
                entries = tuple(entry for way in ways for entry in way.entries)
                if entries and (FRESH in programs or any(one.program.name in programs for one in entries)):
                    yield _Hazard(performing(knowledge, entries), what)
            elif guard.tool in accesses and not guard.is_exemption and not guard.is_whole_tool:
                yield _Hazard(touching(knowledge, self._wanted, guard), what, can_guard=False)

    def does_harm(self, guard: Rule) -> bool:
        """Whether a new ask rule would weaken a deny, or stop what the policy wants to run."""
        wanted = self._wanted
        if weakens_a_deny(wanted, guard):
            return True
        if self._config is None:
            return False
        together = wanted.with_grants([guard])
        if any(covering(together, rule, GUARDS, where=guard.__eq__) for rule in self._listed("allow")):
            return True
        return self.touches_a_need(guard)

    def touches_a_need(self, rule: Rule) -> bool:
        """Whether a rule may match a call that a policy wants to run unasked."""
        own = matching(self._today, rule)
        return not all(
            is_empty(own & demanded(self._knowledge, self._today, policy, wanted, is_own=True))
            for policy in (self._config.policies if self._config else ())
            for wanted in policy.expectations
            if wanted.demand == "must-allow"
        )

    def _misfit(self, offer: Offer) -> str | None:
        """A policy's schema may speak of the lists themselves."""
        before = self._today.settings
        lists = dict(before.get("permissions") or {})
        for rule in offer.rules:
            lists[rule.kind] = [*lists.get(rule.kind, ()), rule.text]
        for policy in self._config.policies if self._config else ():
            if policy.schema is not None:
                old, new = (
                    shortfalls(policy.schema, one) for one in (before, {**before, "permissions": lists})
                )
                if any(shortfall not in old for shortfall in new):
                    return f"would break the policy `{policy.id}`"
        return None

    def _listed(self, *kinds: str) -> Sequence[Rule]:
        return [rule for rule in self._config.lists if rule.kind in kinds] if self._config else ()

    @cached_property
    def _missing_guards(self) -> list[Rule]:
        """Those that the policy lists, and the settings lack."""
        own = {(rule.kind, rule.text) for rule in self._today.rules}
        listed = self._listed(*GUARDS)
        return [rule for rule in listed if (rule.kind, rule.text) not in own and not rule.is_exemption]

    @cached_property
    def _wanted(self) -> Permissions:
        return self._today.with_grants(self._missing_guards)


def _risky(knowledge: Knowledge, content: str, effects: Sequence[Effect]) -> Calls:
    """The commands with these effects, less a form for any script where the rule names a harmless one.

    `python3 <script>` also takes `python3 -m pytest`, and `npm run <script>` a conventional `npm run lint`.
    """
    start = command_pattern(content).language.prefix.strip()
    if not having(knowledge, *effects).has(bash(start)) or knowledge.effects(start) != ():
        return having(knowledge, *effects)
    programs = filter(None, map(knowledge.commands.program, sorted(knowledge.commands.programs_in(content))))
    entries = (entry for program in programs for entry in program.entries if entry.effect in OPEN_ENDED)
    others = [
        one for one in entries if one.effect in effects and not performing(knowledge, [one]).has(bash(start))
    ]
    return in_parts(
        having(knowledge, *(one for one in effects if one not in OPEN_ENDED)), performing(knowledge, others)
    )


def stem_of(knowledge: Knowledge, command: str) -> str:
    """The words that a rule for a command would start with. For `mise run lint -v`, the script's name too."""
    group = knowledge.group(command)
    longer = " ".join(command.split(" ")[: group.count(" ") + 2])
    is_script = longer.startswith(group + " ") and knowledge.effects(group) != () == knowledge.effects(longer)
    return longer if is_script else group


def weakens_a_deny(permissions: Permissions, guard: Rule) -> bool:
    """An exact ask is tried before a deny with a wildcard, and turns it into a prompt."""
    if guard.kind != "ask" or not literal_of(guard):
        return False
    return any(overlaps(permissions, guard, deny) for deny in overlapping(permissions, guard, ["deny"]))
