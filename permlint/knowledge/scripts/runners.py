"""The programs that start scripts: which scripts a command names, and the forms that name a script."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from permlint import data
from permlint.knowledge.forms import Flag, Form, Word, literal
from permlint.knowledge.scripts.script import ProjectScript
from permlint.knowledge.words import is_assignment, is_flag
from permlint.model.language import FRESH

FACTS = data.load("rules/scripts.yaml")


class Invocation(NamedTuple):
    """What one command asks of a runner."""

    names: tuple[str, ...]  # of scripts; later ones may be the arguments of an earlier one
    folder: str = "."
    members: tuple[str, ...] = ()  # the packages of a workspace that it is for; `*` for all
    is_hook: bool = False  # the program has work of its own, and runs such scripts as there are
    is_elsewhere: bool = False  # they are those of another file


class Runner:
    def __init__(self, name: str, facts: Mapping[str, Any]) -> None:
        self.name, self.kind, self._facts = name, str(facts["kind"]), facts
        self.runs_tools: bool = facts.get("tools", False)
        self._leads = [tuple(lead.split()) for lead in facts["run"]]
        self._verbs: Mapping[str, str] = facts.get("verbs", {})
        self._hooks: Mapping[str, Sequence[str]] = facts.get("hooks", {})
        self._own = {*facts.get("own", ()), *self._verbs, *(lead[0] for lead in self._leads if lead)}
        self._separator: str | None = facts.get("several")

    def invocation(self, arguments: Sequence[str]) -> Invocation | None:
        """None if the command is about no script, and no names if it only shows them."""
        facts, call, words = self._facts, Invocation(()), list[str]()
        members: Mapping[str, bool] = facts.get("members", {})
        rest = iter(arguments[: arguments.index("--")] if "--" in arguments[1:] else arguments)
        for word in rest:
            key, equals, value = word.partition("=") if is_flag(word) else (word, "", "")
            if self._has_name(words) and not facts.get("flags-follow"):
                words.append(word)
            elif key in facts.get("inert", ()):
                return Invocation(())
            elif key in members and (is_flag(key) or not words):
                named = (value if equals else next(rest, "")) if members[key] else "*"
                call = call._replace(members=(*call.members, named))
            elif key in facts.get("folder", ()):
                call = call._replace(folder=value if equals else next(rest, ""))
            elif key in facts.get("elsewhere", ()) or word[:2] in facts.get("folder", ()):
                call = call._replace(is_elsewhere=True)
                if not equals and key in facts.get("elsewhere", ()):
                    next(rest, "")
            elif key in facts.get("valued", ()) and not equals:
                next(rest, "")
            elif not (is_flag(word) or word.isdigit() or is_assignment(word)):
                words.append(word)
        if words and (words[0] in self._hooks):
            return call._replace(names=tuple(self._hooks[words[0]]), is_hook=True)
        names = self._names(words)
        return call._replace(names=names) if names else None

    def _has_name(self, words: Sequence[str]) -> bool:
        return any(self._names(words)) and not any(tuple(words) == lead[: len(words)] for lead in self._leads)

    def _names(self, words: Sequence[str]) -> tuple[str, ...]:
        if words and words[0] in self._verbs:
            return (self._verbs[words[0]],)
        lead = next((lead for lead in self._leads if tuple(words[: len(lead)]) == lead), None)
        if lead is None or (not lead and words and words[0] in self._own):
            return ()
        first, *rest = words[len(lead) :] or [""]
        if not first and not self._has_default(lead):
            return ()
        later = (
            word
            for before, word in zip([first, *rest], rest, strict=False)
            if self._separator in ("", before)
        )
        return (first, *later)

    def _has_default(self, lead: Sequence[str]) -> bool:
        return self.kind != "package" and lead == self._leads[0]

    def forms(self, names: Sequence[str]) -> Iterator[Form]:
        """The commands that start with one of these scripts, the plainest first."""
        for lead in self._leads:
            words = tuple(map(literal, lead))
            if own := [name for name in names if name and (lead or name not in self._own)]:
                yield Form((self.name,), (*words, _any_of(own)), depth=len(words) + 1)
            if "" in names and self._has_default(lead):
                yield Form((self.name,), words, depth=len(words), is_closed=True)
        if verbs := [verb for verb, name in self._verbs.items() if name in names]:
            yield Form((self.name,), (_any_of(verbs),), depth=1)

    def usual(self, name: str) -> list[str]:
        """The ways in which people type one script."""
        leads = [
            lead for lead in self._leads if lead == self._leads[0] or (not lead and self.kind == "package")
        ]
        starts = [(*lead, name) for lead in leads if lead or name not in self._own]
        return [" ".join((self.name, *words)) for words in (*starts, *[(name,)] * (name in self._verbs))]

    def inert_forms(self) -> list[Form]:
        """Those of the commands that only show what would run."""
        flags = self._facts.get("inert")
        return [Form((self.name,), flags=(Flag(tuple(flags)),))] if flags else []

    def hook_forms(self, names: Sequence[str]) -> Iterator[Form]:
        if verbs := [verb for verb, hooks in self._hooks.items() if any(name in names for name in hooks)]:
            yield Form((self.name,), (_any_of(verbs),), depth=1)

    def later_forms(self, names: Sequence[str], scripts: Mapping[str, ProjectScript]) -> Iterator[Form]:
        """Those that name one of these scripts behind another, as `make test deploy` does."""
        own = list(filter(None, names))
        if self._separator is None or not own:
            return
        first, between = Word((FRESH,), "test"), [literal(self._separator)] if self._separator else []
        if not between and any(script.takes_arguments for script in scripts.values()):
            plain = [
                name for name, one in scripts.items() if name and not (one.takes_arguments or one.is_private)
            ]
            if not plain:
                return
            first = _any_of(plain)
        for lead in self._leads[:2]:
            words = (*map(literal, lead), first)
            yield Form((self.name,), words, operands=(*between, _any_of(own)), depth=len(lead))

    def member_forms(self, names: Sequence[str], member: str) -> Iterator[Form]:
        """Those that run one of these scripts in a package of the workspace."""
        for key, is_named in self._facts.get("members", {}).items():
            for form in self.forms(names):
                if is_flag(key):
                    flag = Flag((key,), Word((), member) if is_named else None)
                    yield form._replace(flags=(flag,))
                elif is_named:
                    words = (literal(key), Word((FRESH,), member), *form.words)
                    yield form._replace(words=words, depth=1)


def _any_of(names: Sequence[str]) -> Word:
    return Word(tuple(name.replace("*", FRESH) for name in names), names[0].replace("*", "example"))


RUNNERS = {name: Runner(name, facts) for name, facts in FACTS["runners"].items()}
