"""Combines the files of several scopes as Claude Code does."""

from collections.abc import Sequence
from typing import Any

from permlint.model.rule import KINDS, Rule
from permlint.sources import schema
from permlint.sources.document import Document
from permlint.sources.values import at, replacing, without

_LOWEST_FIRST = ("user", "project", "local", "given", "managed")
_MODE = ("permissions", "defaultMode")


def merge(
    documents: Sequence[Document], given: Document | None = None, mode: str | None = None
) -> tuple[list[Rule], dict[str, Any]]:
    """The well-formed rules that count, and the merged settings.

    `given` is the document that `--settings` gives, and `mode` the one that a flag chooses.
    """
    layers = sorted(documents, key=lambda one: _LOWEST_FIRST.index("given" if one is given else one.scope))
    honoured = [_honoured(layer) for layer in layers]
    settings = _combine_all(honoured)
    if settings.get("allowManagedPermissionRulesOnly"):
        lists = [("permissions", kind) for kind in KINDS]
        pairs = zip(layers, honoured, strict=True)
        settings = _combine_all(
            [own if layer.scope == "managed" else without(own, lists) for layer, own in pairs]
        )
        layers = [layer for layer in layers if layer.scope == "managed"]
    settings = replacing(settings, _MODE, mode) if mode else settings
    # Of two rules that match alike, the one in the shared file is the one to point at.
    layers.sort(key=lambda layer: ("managed", "project", "local", "user").index(layer.scope))
    return [rule for layer in layers for rule in layer.rules if not rule.fault], _without_disabled_mode(
        settings
    )


def _honoured(document: Document) -> dict[str, Any]:
    ignored = [setting.keys for setting in document.out_of_scope]
    settings: dict[str, Any] = without(document.value, [*document.skipped, *ignored])
    for keys, value in document.stand_ins.items():
        settings = replacing(settings, keys, value)
    for alias, name in schema.aliases().items():
        if alias in settings:
            settings = {**without(settings, [(alias,)]), name: at(settings, document.spelling((name,)))}
    return settings


def _without_disabled_mode(settings: dict[str, Any]) -> dict[str, Any]:
    permissions = settings.get("permissions", {})
    disabled = {
        "bypassPermissions": permissions.get("disableBypassPermissionsMode"),
        "auto": permissions.get("disableAutoMode") or settings.get("disableAutoMode"),
    }
    return replacing(settings, _MODE, "default") if disabled.get(permissions.get("defaultMode")) else settings


def _combine_all(layers: list[dict[str, Any]]) -> dict[str, Any]:
    settings = layers[0] if layers else {}
    for layer in layers[1:]:
        settings = _combine(settings, layer, schema.root())
    return settings


def _combine(low: Any, high: Any, described: schema.Schema) -> Any:
    how = described.get("x-merge")
    if how in ("true-wins", "false-wins"):
        return low if low is (how == "true-wins") else high
    if how != "replace" and isinstance(low, dict) and isinstance(high, dict):
        shared = low.keys() & high.keys()
        both = {key: _combine(low[key], high[key], schema.child(described, key) or {}) for key in shared}
        return {**low, **high, **both}
    if how != "replace" and isinstance(low, list) and isinstance(high, list):
        return list({repr(item): item for item in low + high}.values())
    return high
