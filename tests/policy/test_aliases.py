"""A key's alias is that key."""

import json

import pytest
from support import in_effect, lay_out, lint, permlint

from permlint.sources.document import Document

NAMES = ["extraKnownMarketplaces", "additionalMarketplaces"]
MARKET = {"m": {"source": {"source": "github", "repo": "acme/plugins"}}}


def violations(root, schema, settings):
    config = json.dumps({"policy": [{"id": "markets", "settings": schema}]})
    return lint(root, {".permlint.yaml": config, ".claude/settings.json": settings})


@pytest.mark.parametrize("written", NAMES)
@pytest.mark.parametrize("demanded", NAMES)
def test_a_policy_on_a_key_holds_under_either_name(root, demanded, written):
    [found] = violations(
        root, {"properties": {demanded: {"maxProperties": 0}}}, {"model": "opus", written: MARKET}
    )
    assert found["line"] == 3
    assert violations(root, {"required": [demanded]}, {written: MARKET}) == []


def test_an_alias_beside_its_key_is_ignored():
    both = json.dumps({"additionalMarketplaces": MARKET, "extraKnownMarketplaces": {}}).encode()
    assert in_effect(Document("/settings.json", both)) == {"extraKnownMarketplaces": {}}


def test_changing_a_keys_name_changes_no_access(root):
    lay_out(root, {"a.json": {NAMES[0]: MARKET}, "b.json": {NAMES[1]: MARKET}, "none.json": {}})
    assert permlint("diff", "a.json", "b.json").status == 0
    assert permlint("diff", "none.json", "b.json").status == 1
