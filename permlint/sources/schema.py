"""What `schemas/settings.schema.json` says about each key. docs/files.md explains the annotations."""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from permlint import data
from permlint.model.place import Keys, Scope

SCHEMA = "schemas/settings.schema.json"
Schema = dict[str, Any]


class Setting(NamedTuple):
    """A member of an object in a settings file."""

    keys: Keys
    value: Any
    schema: Schema | None  # None if the key is unknown
    parent: Schema

    def counts_in(self, scope: Scope) -> bool:
        """Whether Claude Code honours this key, with this value, in a file of that scope."""
        schema = self.schema or {}
        if scope in ("project", "local") and "x-in-repository" in schema:
            return self.value in schema["x-in-repository"]
        return scope in schema.get("x-scopes", (scope,))


def root() -> Schema:
    schema: Schema = data.load(SCHEMA)
    return schema


@cache
def aliases() -> dict[str, str]:
    """The top-level keys that are another name for a key, each with that key."""
    return {name: key["x-alias-of"] for name, key in root()["properties"].items() if "x-alias-of" in key}


def resolve(schema: Schema, value: Any = None) -> Schema:
    """The schema with its reference followed, and narrowed to the variant that `value` is."""
    if "$ref" in schema:
        schema = {**root()["$defs"][schema["$ref"].rpartition("/")[2]], **schema}
    if "x-variant" in schema and isinstance(value, dict):
        key = schema["x-variant"]
        for variant in schema["allOf"]:
            if variant["if"]["properties"][key]["enum"] == [value.get(key)]:
                return {
                    **schema,
                    "properties": {**schema["properties"], **variant["then"].get("properties", {})},
                }
        return {**schema, "additionalProperties": {}}  # an unknown variant may have any key
    return schema


def child(schema: Schema, key: str | int, value: Any = None) -> Schema | None:
    """The schema of a member or item; None for a key that `schema` does not know."""
    if isinstance(key, int):
        found = schema.get("items", {})
    elif "properties" in schema:
        found = schema["properties"].get(key, schema.get("additionalProperties"))
    else:
        found = schema.get("additionalProperties", {})
    return None if found is None else resolve(found, value)


def along(settings: dict[str, Any], keys: Keys) -> Iterator[Schema]:
    """The schema of each value on a key path that exists in `settings`."""
    schema = root()
    value: Any = settings
    for key in keys:
        value = value[key]
        schema = child(schema, key, value) or {}
        yield schema


def walk(value: Any, schema: Schema | None = None, keys: Keys = ()) -> Iterator[Setting]:
    """Every member that the schema describes, parents first, and the unknown keys beside them."""
    schema = root() if schema is None else schema
    if isinstance(value, dict) and ("properties" in schema or "additionalProperties" in schema):
        for key, member in value.items():
            inner = child(schema, key, member)
            yield Setting((*keys, key), member, inner, schema)
            if inner and isinstance(member, (dict, list)):
                yield from walk(member, inner, (*keys, key))
    elif isinstance(value, list) and "items" in schema:
        for index, item in enumerate(value):
            if isinstance(item, dict):
                yield from walk(item, resolve(schema["items"], item), (*keys, index))
