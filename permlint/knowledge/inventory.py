"""The facts and forms of each program. A file of `rules/commands/` is read only when needed."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from permlint import data

FAMILIES = "rules/commands"
AS_TYPED = " as typed"  # behind an effect, it hides a form from all that judges rules

type Document = Mapping[str, Any]


class Described(NamedTuple):
    """A form as it is written, with what it can do."""

    effect: str
    text: str
    is_incidental: bool = False


class _Shelf:
    """One document, by program."""

    def __init__(self, document: Document) -> None:
        self.facts: dict[str, dict[str, Any]] = {}
        self.forms: dict[str, list[Described]] = {}
        for form in forms_in(document):
            for name in programs_of(form.text):
                self.forms.setdefault(name, []).append(form)
        for names, facts in document.get("programs", {}).items():
            for name in names.split("|"):
                self.facts.setdefault(name, {}).update(facts)
        self.names = dict.fromkeys((*self.forms, *self.facts))

    def by_effect(self) -> Iterator[tuple[str, str]]:
        return ((form.effect, name) for name, forms in self.forms.items() for form in forms)

    def wrappers(self) -> list[str]:
        return [name for name, forms in self.forms.items() if any(" ..." in form.text for form in forms)]


class Inventory:
    def __init__(self, before: Document, after: Sequence[Document]) -> None:
        """The built-in families stand between these documents; a program's forms keep that order."""
        self._index = family_index()
        self._before, self._after = _Shelf(before), list(map(_Shelf, after))
        self.names: dict[str, object] = self._before.names | self._index["files"]
        for shelf in self._after:
            self.names |= shelf.names

    def _shelves(self, name: str) -> list[_Shelf]:
        return [self._before, *map(_family, self._index["files"].get(name, "").split()), *self._after]

    def facts(self, name: str) -> dict[str, Any]:
        return {key: fact for shelf in self._shelves(name) for key, fact in shelf.facts.get(name, {}).items()}

    def forms(self, name: str) -> list[Described]:
        return [form for shelf in self._shelves(name) for form in shelf.forms.get(name, ())]

    def having(self, effects: Collection[str]) -> list[str]:
        """The programs that have a form with one of these effects."""
        built_in = (
            (effect, name) for effect, names in self._index["effects"].items() for name in names.split()
        )
        pairs = (*self._before.by_effect(), *built_in, *(p for one in self._after for p in one.by_effect()))
        return list(dict.fromkeys(name for effect, name in pairs if effect in effects))

    def wrappers(self) -> list[str]:
        """The programs that can run another command."""
        added = (name for shelf in (self._before, *self._after) for name in shelf.wrappers())
        return list(dict.fromkeys((*self._index["wrappers"].split(), *added)))


def forms_in(document: Document) -> Iterator[Described]:
    for operation in document.get("operations", {}).values():
        starts = tuple(operation.get("incidental", ()))
        for way in operation["forms"]:
            for text in forms_of(way):
                yield Described(operation.get("effect", ""), text, text.startswith(starts))
    for key in ("commands", "incidental"):
        for effect, texts in document.get(key, {}).items():
            yield from (Described(effect, text, key == "incidental") for text in texts)
    for effect, texts in document.get("as-typed", {}).items():
        yield from (Described(effect + AS_TYPED, text, True) for text in texts)


def forms_of(way: str | list[str]) -> list[str]:
    return [way] if isinstance(way, str) else way


def programs_of(form: str) -> list[str]:
    return form.partition(" ")[0].split("|")


def family_index() -> Any:
    """The families of each program, the programs with each effect, and the wrappers, as words."""
    return data.index(FAMILIES, _indexed)


def _indexed(families: Iterable[str]) -> dict[str, Any]:
    files: dict[str, list[str]] = {}
    effects: dict[str, dict[str, None]] = {}
    wrappers: list[str] = []
    for family in families:
        shelf = _family(family)
        wrappers += shelf.wrappers()
        for name in shelf.names:
            files.setdefault(name, []).append(family)
        for effect, name in shelf.by_effect():
            effects.setdefault(effect, {})[name] = None
    return {
        "files": {name: " ".join(own) for name, own in files.items()},
        "effects": {effect: " ".join(names) for effect, names in effects.items() if "harmless" not in effect},
        "wrappers": " ".join(wrappers),
    }


@cache
def _family(name: str) -> _Shelf:
    return _Shelf(data.load(f"{FAMILIES}/{name}.yaml"))
