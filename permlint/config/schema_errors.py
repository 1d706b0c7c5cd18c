"""Why one of permlint's own files does not fit its schema, in plain words."""

import json
from typing import Any

from jsonschema import Draft7Validator, ValidationError

from permlint import data
from permlint.config.files import unknown
from permlint.model.place import Place
from permlint.phrases import nearest

_KINDS = {
    "object": "a mapping of keys to values",
    "array": "a list, such as `[a, b]`",
    "string": "text; put it in quotes",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
}


def first_complaint(top: Place, value: Any, schema: str) -> tuple[Place, str]:
    # A misspelt key also makes a required one go missing, and is the better thing to point at.
    errors = Draft7Validator(data.load(schema)).iter_errors(value)
    error = min(errors, key=lambda error: error.validator == "required", default=None)
    if error is None:  # the two validators read a regex's `$` differently
        return top, "a name or pattern in it ends in a line break"
    place = top.child(*error.absolute_path)
    part: Any = error.schema
    if error.validator == "additionalProperties":
        key = next(key for key in _members(error) if key not in part["properties"])
        return place.child(key).key, unknown("key", key, part["properties"])
    if "propertyNames" in error.relative_schema_path:
        key = str(error.instance)
        return place.child(key).key, f"the key `{key}` {_demand(error, part)}"
    name = next((key for key in reversed(place.keys) if isinstance(key, str)), None)
    is_item = bool(place.keys) and isinstance(place.keys[-1], int)
    subject = "the file" if name is None else f"an item of `{name}`" if is_item else f"`{name}`"
    return place.key if error.instance is None else place, f"{subject} {_demand(error, part)}"


def _demand(error: ValidationError, part: Any) -> str:
    wanted: Any = error.validator_value
    if error.instance is None:
        return "is empty; fill it in or remove it"
    match error.validator:
        case "required":
            return f"needs a `{next(key for key in wanted if key not in _members(error))}`; add one"
        case "type":
            return f"must be {_KINDS[wanted if isinstance(wanted, str) else wanted[0]]}"
        case "enum":
            names, given = list(map(str, wanted)), str(error.instance)
            near = nearest(given, names) or _starting(given, names)
            return f"must be one of {', '.join(names)}" + (f"; did you mean `{near}`?" if near else "")
        case "maxProperties":
            return "names two things; make an item of each"
        case "minItems" | "minLength" | "minProperties":
            return "is empty; fill it in or remove it"
        case "pattern" if "x-expected" in part:
            return f"must be {part['x-expected']}"
    return f"must keep to `{error.validator}: {json.dumps(wanted)}`"


def _starting(start: str, names: list[str]) -> str | None:
    return next((name for name in names if start and name.startswith(start.lower())), None)


def _members(error: ValidationError) -> dict[str, Any]:
    return error.instance if isinstance(error.instance, dict) else {}
