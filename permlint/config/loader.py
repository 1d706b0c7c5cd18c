"""Reads a config and all that it extends."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from permlint.config.config import DEMANDS, Config, Demand, Expectation, Ignore, Override, Policy, Teaching
from permlint.config.files import Read, YamlFile, check_format, error_at, json_file, unknown
from permlint.config.locks import with_locks
from permlint.config.packages import installed_names, installed_policy
from permlint.config.presets import preset, preset_names, preset_path, settled, with_parts
from permlint.errors import PermlintError
from permlint.folders import is_within
from permlint.model.place import Place
from permlint.model.rule import KINDS, parse_rule
from permlint.sources.disk import read_if_present
from permlint.sources.document import Document
from permlint.sources.locate import shown_path

SCHEMA = "schemas/config.schema.json"
_SUFFIXES = (".yaml", ".yml", ".json")
_MOST_FILES = 100


def is_file_name(name: str) -> bool:
    """What is not a file's name is a preset's, or an installed policy's."""
    return name.endswith(_SUFFIXES)


def unknown_preset(name: str) -> str:
    names = [*preset_names(), *installed_names()]
    advice = f"name one of {', '.join(names)} or a .yaml or .json file, or install the policy's package"
    return unknown("preset", name, names, advice)


def load_preset(name: str) -> Config:
    if name not in preset_names():
        raise PermlintError(unknown_preset(name))
    config = Config(preset_path(name), os.getcwd())
    for part in with_parts(name):
        config = _folded(config, preset(part), Place(preset_path(part)).child)
    return settled(config)


def read_config(path: str | None, read: Read, imposed: Sequence[str] = ()) -> Config:
    """The file at an absolute path, as if it began by extending the files or names that are `imposed`.

    Its names and patterns are not validated here.
    """
    loader = _Loader(read)
    for name in imposed:
        loader.impose(name)
    if path:
        loader.add_top(path)
    return loader.finished(path or loader.config.files[0].path)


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
    def __init__(self, read: Read) -> None:
        self.config = Config("", "")
        self._read = read
        self._added: set[str] = set()  # what two files extend counts once
        self._extended: dict[str, set[str]] = {}  # for each file, itself and all that it extends
        self._installed: list[str] = []  # the folders of policy packages, which no repository holds
        self._imposed = 0  # how many of the entries are

    def impose(self, name: str) -> None:
        if name in preset_names():  # by its file, since findings can point at no `extends`
            self._added.add(name)
            path = self._on_disk(preset_path(name))
        elif is_file_name(name):
            path = os.path.abspath(name)
        else:
            path = self._package(name)
        self.add_top(path)
        self._imposed = len(self.config.policies)

    def add_top(self, path: str) -> None:
        if path not in self._extended:
            content = self._content(path)
            if content is None:
                raise PermlintError(f"cannot read {shown_path(path)}: no such file")
            self._add_file(path, content, ())

    def finished(self, path: str) -> Config:
        config = settled(self.config)
        overrides = sorted(config.overrides, key=lambda override: bool(override.paths))
        config = config._replace(path=path, folder=os.path.dirname(path), overrides=tuple(overrides))
        return with_locks(config, self._extended, self._imposed)

    def _add_file(self, path: str, content: bytes, chain: tuple[str, ...]) -> None:
        document = policy_file(path, content)
        self._added.add(path)
        self._extended[path] = {path}
        self.config = self.config._replace(files=(*self.config.files, document))
        if not isinstance(document, YamlFile):
            self.config = self.config._replace(lists=(*self.config.lists, *document.rules))
            return
        for index, name in enumerate(document.value.get("extends", ())):
            place = document.place.child("extends", index)
            try:
                other = self._find(name, place, (*chain, path))
                new = self._open(other) if other and other not in self._added else None
            except PermlintError as error:
                raise error_at(document, place, str(error)) from None
            if other and new is not None:
                self._add_file(other, new, (*chain, path))
            self._extended[path] |= self._extended[other] if other else set()
        self.config = _folded(self.config, document.value, document.place.child)

    def _find(self, name: str, place: Place, chain: tuple[str, ...]) -> str | None:
        """The file that an item of `extends` names. A preset goes straight in."""
        if "://" in name or "\0" in name:
            raise PermlintError("permlint fetches nothing; check the file out, and name its path")
        if name in preset_names():
            for part in with_parts(name):
                if part not in self._added:
                    self._added.add(part)
                    self.config = _folded(self.config, preset(part), lambda *_: place)
            return None
        path = os.path.normpath(os.path.join(os.path.dirname(place.file), os.path.expanduser(name)))
        path = path if is_file_name(name) else self._package(name)
        if path in chain:
            circle = " -> ".join(map(shown_path, (*chain[chain.index(path) :], path)))
            raise PermlintError(f"`extends` goes in a circle ({circle}); remove one link")
        return path

    def _package(self, name: str) -> str:
        path = installed_policy(name)
        if path is None:
            raise PermlintError(unknown_preset(name))
        return self._on_disk(path)

    def _on_disk(self, path: str) -> str:
        self._installed.append(os.path.dirname(path))
        return path

    def _open(self, path: str) -> bytes:
        if len(self._added) > _MOST_FILES:
            raise PermlintError(f"more than {_MOST_FILES} files are extended; join some")
        content = self._content(path)
        if content is None:
            raise PermlintError(f"there is no file {shown_path(path)}; a path starts from this file's folder")
        return content

    def _content(self, path: str) -> bytes | None:
        is_installed = any(is_within(path, folder) for folder in self._installed)
        return read_if_present(path) if is_installed else self._read(path)


def _folded(config: Config, value: Mapping[str, Any], at: Callable[..., Place]) -> Config:
    """A config with one more file's content. `at` gives the place of a key path in it."""
    overrides = [Override((), value.get("checks", {}), at("checks"))]
    overrides += (
        Override(tuple(item["paths"]), item["checks"], at("overrides", index, "checks"))
        for index, item in enumerate(value.get("overrides", ()))
    )
    taught = [Teaching(value["knowledge"], at("knowledge"))] if "knowledge" in value else []
    ignores = [Ignore(at("ignore", index), **item) for index, item in enumerate(value.get("ignore", ()))]
    files = [(item["path"], item.get("scope", "project")) for item in value.get("files", ())]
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
        knowledge=(*config.knowledge, *taught),
        settings_files=(*config.settings_files, *files),
    )


def _policy(entry: Mapping[str, Any], index: int, at: Callable[..., Place]) -> Policy:
    def items(key: str, demand: Demand) -> Iterator[Expectation]:
        for number, item in enumerate(entry.get(key, ())):
            named: Any = {"rule": item} if isinstance(item, str) else item
            ((kind, text),) = named.items()
            yield Expectation(demand, text, kind, at("policy", index, key, number))

    return Policy(
        id=entry.get("id", "policy-violation"),
        level=entry.get("level", "error"),
        message=" ".join(entry.get("message", "").split()),
        expectations=tuple(item for demand in DEMANDS for item in items(demand, demand)),
        schema=entry.get("settings"),
        place=at("policy", index),
        exceptions=tuple(items("except", "never-allow")),
        only=frozendict({kind: tuple(patterns) for kind, patterns in entry.get("only", {}).items()}),
        scope=entry.get("scope"),
        keepers=frozenset([at().file] if entry.get("locked") else ()),
    )
