"""Reads a config and all that it extends."""

import os
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from permlint import data
from permlint.config.config import DEMANDS, Config, Expectation, Ignore, Override, Policy
from permlint.config.files import Read, YamlFile, check_format, error_at, json_file, unknown
from permlint.errors import PermlintError
from permlint.model.place import Place
from permlint.model.rule import KINDS, parse_rule
from permlint.sources.document import Document
from permlint.sources.locate import shown_path

SCHEMA = "schemas/config.schema.json"
_PRESETS = "rules/presets"
_SUFFIXES = (".yaml", ".yml", ".json")
_MOST_FILES = 100


def preset_names() -> list[str]:
    return sorted(name.removesuffix(".yaml") for name in os.listdir(os.path.join(data.ROOT, _PRESETS)))


def is_file_name(name: str) -> bool:
    """What is not a file's name is a preset's."""
    return name.endswith(_SUFFIXES)


def unknown_preset(name: str) -> str:
    presets = preset_names()
    return unknown("preset", name, presets, f"name one of {', '.join(presets)}, or a .yaml or .json file")


def load_preset(name: str) -> Config:
    if name not in preset_names():
        raise PermlintError(unknown_preset(name))
    path = os.path.join(data.ROOT, _PRESETS, name + ".yaml")
    return _folded(Config(path, os.getcwd()), _preset(name), Place(path).child)


def read_config(path: str, read: Read) -> Config:
    """`path` is absolute. Its names and patterns are not validated here."""
    content = read(path)
    if content is None:
        raise PermlintError(f"cannot read {shown_path(path)}: no such file")
    loader = _Loader(path, read)
    loader.add_file(path, content, ())
    overrides = sorted(loader.config.overrides, key=lambda override: bool(override.paths))
    return loader.config._replace(overrides=tuple(overrides))


def policy_file(path: str, content: bytes) -> Document:
    """A `.json` file is Claude Code's settings, of which only the three lists count."""
    if not path.endswith(".json"):
        document: Document = YamlFile(path, content)
        check_format(document, SCHEMA)
        return document
    document = json_file(path, content)
    for kind in KINDS:
        if not isinstance(document.get("permissions", kind), list | None):
            raise error_at(document, ("permissions", kind), f"`{kind}` must be a list of rules")
    if not isinstance(document.get("permissions"), dict):
        raise error_at(document, (), "a .json policy is a settings file, and this one has no `permissions`")
    return document


class _Loader:
    def __init__(self, path: str, read: Read) -> None:
        self.config = Config(path, os.path.dirname(path))
        self._read = read
        self._added: set[str] = set()  # what two files extend counts once

    def add_file(self, path: str, content: bytes, chain: tuple[str, ...]) -> None:
        document = policy_file(path, content)
        self.config = self.config._replace(files=(*self.config.files, document))
        if not isinstance(document, YamlFile):
            self.config = self.config._replace(lists=(*self.config.lists, *document.rules))
            return
        for index, name in enumerate(document.value.get("extends", ())):
            place = document.place.child("extends", index)
            try:
                extended = self._open(name, place, (*chain, path))
            except PermlintError as error:
                raise error_at(document, place, str(error)) from None
            if extended:
                self.add_file(*extended, (*chain, path))
        self.config = _folded(self.config, document.value, document.place.child)

    def _open(self, name: str, place: Place, chain: tuple[str, ...]) -> tuple[str, bytes] | None:
        """The file that an item of `extends` names, unless it is in already. A preset goes straight in."""
        if "://" in name or "\0" in name:
            raise PermlintError("permlint fetches nothing; check the file out, and name its path")
        if not is_file_name(name):
            if name not in preset_names():
                raise PermlintError(unknown_preset(name))
            if name not in self._added:
                self._added.add(name)
                self.config = _folded(self.config, _preset(name), lambda *_: place)
            return None
        path = os.path.normpath(os.path.join(os.path.dirname(place.file), os.path.expanduser(name)))
        if path in chain:
            circle = " -> ".join(map(shown_path, (*chain[chain.index(path) :], path)))
            raise PermlintError(f"`extends` goes in a circle ({circle}); remove one link")
        if path in self._added:
            return None
        if len(self._added) >= _MOST_FILES:
            raise PermlintError(f"more than {_MOST_FILES} files are extended; join some")
        self._added.add(path)
        content = self._read(path)
        if content is None:
            raise PermlintError(f"there is no file {shown_path(path)}; a path starts from this file's folder")
        return path, content


def _preset(name: str) -> Any:
    return data.load(f"{_PRESETS}/{name}.yaml")


def _folded(config: Config, value: Mapping[str, Any], at: Callable[..., Place]) -> Config:
    """A config with one more file's content. `at` gives the place of a key path in it."""
    overrides = [Override((), value.get("checks", {}))]
    overrides += (Override(tuple(item["paths"]), item["checks"]) for item in value.get("overrides", ()))
    ignores = [
        Ignore(item["check"], item.get("file"), item.get("rule"), at("ignore", index))
        for index, item in enumerate(value.get("ignore", ()))
    ]
    policies = [_policy(item, index, at) for index, item in enumerate(value.get("policy", ()))]
    rules = [
        parse_rule(text, kind, place=at("permissions", kind, index))
        for kind in reversed(KINDS)
        for index, text in enumerate(value.get("permissions", {}).get(kind, ()))
    ]
    return config._replace(
        overrides=(*config.overrides, *overrides),
        ignores=(*config.ignores, *ignores),
        policies=(*config.policies, *policies),
        lists=(*config.lists, *rules),
        knowledge=(*config.knowledge, value["knowledge"]) if "knowledge" in value else config.knowledge,
    )


def _policy(entry: Mapping[str, Any], index: int, at: Callable[..., Place]) -> Policy:
    def expectations() -> Iterator[Expectation]:
        for demand in DEMANDS:
            for number, item in enumerate(entry.get(demand, ())):
                text = item if isinstance(item, str) else item["operation"]
                yield Expectation(demand, text, text is not item, at("policy", index, demand, number))

    return Policy(
        id=entry.get("id", "policy-violation"),
        level=entry.get("level", "error"),
        message=" ".join(entry.get("message", "").split()),
        expectations=tuple(expectations()),
        schema=entry.get("settings"),
        place=at("policy", index),
    )
