"""`permlint sync` and `policy-drift`."""

import codecs
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from ruamel.yaml import YAML
from support import lay_out, lint, permlint
from terminal_support import CTRL_C, DOWN, ENTER, in_terminal

from permlint.model.call import Call
from permlint.model.decide import decide
from permlint.sources.discover import project_at

SETTINGS, POLICY = ".claude/settings.json", ".permlint.yaml"
TOKEN = "ghp_" + "k3Jd8sLq0ZxV7bNw2RtY5uHm9cPa4eGf6iOl"
LISTS = """\
# ours
policy:
  - {id: releases, never-allow: ["Bash(helm uninstall *)"]}
permissions:
  allow:
    - Bash(npm test *)  # the loop
  deny: ["Read(.env)"]
"""
IN_SYNC = {"allow": ["Bash(npm test:*)"], "deny": ["Read(./.env)"]}


@pytest.fixture
def sync(root):
    def run(permissions, *options, policy=LISTS):
        lay_out(root, {POLICY: policy, SETTINGS: {"model": "opus", "permissions": permissions}})
        return permlint("sync", POLICY, SETTINGS, *options)

    return run


def lists(root):
    return json.loads((root / SETTINGS).read_text())["permissions"]


def with_allows(*rules):
    return {**IN_SYNC, "allow": [*IN_SYNC["allow"], *rules]}


def test_equivalent_spellings_are_in_sync(root, sync):
    assert sync(IN_SYNC) == (0, f"{SETTINGS} is already in sync with {POLICY}\n", "")
    assert lists(root) == IN_SYNC


def test_each_list_is_compared_on_its_own(root, sync):
    run = sync({"ask": ["Read(.env)"]})
    assert lists(root) == {"ask": ["Read(.env)"], "allow": ["Bash(npm test *)"], "deny": ["Read(.env)"]}
    assert "+ deny  Read(.env)" in run.out
    assert "= ask   Read(.env)" in run.out


@pytest.mark.parametrize("target", [SETTINGS, ".claude", "."])
def test_a_new_file_has_two_spaces(root, target):
    lay_out(root, {POLICY: LISTS})
    assert permlint("sync", POLICY, target).status == 0
    expected = {"permissions": {"allow": ["Bash(npm test *)"], "deny": ["Read(.env)"]}}
    assert (root / SETTINGS).read_text() == json.dumps(expected, indent=2) + "\n"


def test_the_files_formatting_survives(root):
    def saved(*deny):
        value = {"env": {"A": "é"}, "permissions": {"deny": deny, "allow": ["Bash(npm test *)"]}, "z": 1.50}
        text = json.dumps(value, indent="\t", ensure_ascii=False)
        return codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode()

    lay_out(root, {POLICY: LISTS, SETTINGS: saved("WebFetch")})
    permlint("sync", POLICY, ".")
    assert (root / SETTINGS).read_bytes() == saved("WebFetch", "Read(.env)")


def test_extras_can_be_removed_while_rules_are_added(root, sync):
    sync({"allow": ["Bash(make)", "Bash(make)"], "ask": ["WebFetch"]}, "--extras", "remove")
    assert lists(root) == {"allow": ["Bash(npm test *)"], "ask": ["WebFetch"], "deny": ["Read(.env)"]}


def test_adopting_keeps_the_policys_comments(root, sync):
    extras = {"allow": ["Bash(npm test *)", "Bash(make)"], "ask": ["WebFetch"], "deny": ["WebSearch"]}
    sync(extras, "--extras", "adopt")
    adopted = LISTS.replace("loop\n", 'loop\n    - "Bash(make)"\n').replace('env)"]', 'env)", "WebSearch"]')
    assert (root / POLICY).read_text() == adopted + '  ask:\n    - "WebFetch"\n'
    assert "already in sync" in permlint("sync", POLICY, ".", "--check", "--extras", "remove").out


@pytest.mark.parametrize(
    "policy",
    [
        "",
        "# nothing yet",
        "extends: [layered]\n# the end\n",
        "---\nversion: 1\n...\n",
        "{version: 1}",
        "permissions: {}",
        "permissions:\r\n  allow: []\r\n",
        "permissions:\n  allow:\n  - Read\n\nchecks: {}\n",
        "permissions:\n  allow: [\n    Read,\n  ]\n",
        "policy:\n  - must-deny: [WebFetch]\n    message: |\n      Two\n      lines\n",
    ],
)
def test_rules_are_adopted_into_any_layout(root, sync, policy):
    rule = 'Bash(echo "é: #1")'
    assert sync({"allow": [rule]}, "--extras", "adopt", policy=policy).status == 0
    assert YAML(typ="safe").load(root / POLICY)["permissions"]["allow"][-1] == rule


def test_a_secret_is_neither_adopted_nor_shown(root, sync):
    run = sync(with_allows(f"Bash(GH_TOKEN={TOKEN} gh pr list)"), "--extras", "adopt")
    assert TOKEN not in (root / POLICY).read_text() + run.out + run.err
    assert "holds a secret" in run.err


def test_a_settings_file_serves_as_a_policy(root):
    lay_out(root, {"org.json": {"permissions": {"deny": ["WebFetch"]}}, SETTINGS: {"permissions": IN_SYNC}})
    permlint("sync", "org.json", ".", "--extras", "adopt")
    assert lists(root)["deny"] == ["Read(./.env)", "WebFetch"]
    assert json.loads((root / "org.json").read_text())["permissions"]["deny"] == ["WebFetch", "Read(./.env)"]


@pytest.mark.parametrize(
    ("option", "shown"), [("--check", "Would add 1 rule"), ("--diff", '+      "Read(.env)"')]
)
def test_a_trial_writes_nothing(root, sync, option, shown):
    before = {"allow": ["Bash(npm test *)", "Bash(make)"]}
    run = sync(before, option, "--extras", "adopt")
    assert (run.status, lists(root), (root / POLICY).read_text()) == (1, before, LISTS)
    assert shown in run.out
    assert sync(IN_SYNC, option).status == 0


@pytest.mark.parametrize(
    ("permissions", "call"),
    [
        (with_allows("Bash(helm *)"), "helm uninstall web"),
        ({**IN_SYNC, "ask": ["Bash(npm *)"]}, "npm test"),
        ({**IN_SYNC, "deny": ["Read(.env)", "Read(!.env)"]}, "Read(.env)"),
    ],
)
@pytest.mark.parametrize("options", [[], ["--check"]])
def test_a_kept_extra_that_defeats_the_policy_is_named(sync, permissions, call, options):
    warning = " ".join(sync(permissions, *options).err.split())
    assert "defeats the policy" in warning
    assert f"yet `{call}`" in warning


def test_a_harmless_extra_gets_no_warning(sync):
    assert sync({**with_allows("Bash(make)"), "ask": ["Bash(npm test --update *)"]}).err == ""


def ask(root, permissions, *dialogue):
    lay_out(root, {POLICY: LISTS, SETTINGS: {"permissions": permissions}})
    return in_terminal(["sync", POLICY, "."], *dialogue)


@pytest.mark.parametrize(
    ("removing", "left", "adopted"),
    [(ENTER, ["Bash(git status)", "Bash(./ship.sh)"], True), (f"{DOWN} {ENTER}", ["Bash(./ship.sh)"], False)],
)
def test_asking_in_lists(root, removing, left, adopted):
    extras = with_allows("Bash(helm *)", "Bash(git status)", "Bash(./ship.sh)")
    _, shown = ask(root, extras, ("be removed?", removing), ("adopt?", ENTER))
    assert "recommended: remove" in shown
    assert lists(root) == with_allows(*left)
    assert ("git status" in (root / POLICY).read_text()) == adopted


@pytest.mark.parametrize(("keys", "left"), [(ENTER, ["WebFetch", "WebSearch"]), (f" {ENTER}", ["WebSearch"])])
def test_a_guard_is_removed_only_where_it_is_ticked(root, keys, left):
    extras = {**IN_SYNC, "ask": ["WebFetch", "WebSearch"]}
    ask(root, extras, ("adopt?", f"a{ENTER}"), ("ask rules shall be removed?", keys))
    assert lists(root) == {**IN_SYNC, "ask": left}


def test_asking_needs_a_terminal(sync):
    assert "needs a terminal" in sync(with_allows("Bash(make)"), "--extras", "ask").err


@pytest.mark.parametrize("options", [[], ["--check"], ["--diff"]])
def test_a_file_that_is_dropped_is_not_in_sync(root, options):
    lay_out(root, {POLICY: LISTS, SETTINGS: {"model": 3, "permissions": IN_SYNC}})
    run = permlint("sync", POLICY, ".", *options)
    assert (run.status, run.out) == (1, "")
    assert "drops this file" in run.err


def test_ctrl_c_writes_nothing(root):
    before = {"allow": ["Bash(make)", "Bash(just)"]}
    assert ask(root, before, ("be removed?", f" {ENTER}"), ("adopt?", CTRL_C))[0] == 130
    assert lists(root) == before


@pytest.mark.parametrize(
    "text", ['{"a": 1,}', "// c\n{}", "[]", '{"permissions": null}', '{"permissions": {"deny": "Bash"}}']
)
def test_a_target_that_does_not_parse_is_left_untouched(root, text):
    lay_out(root, {SETTINGS: text})
    run = permlint("sync", "layered", ".")
    assert (run.status, (root / SETTINGS).read_text()) == (2, text)
    assert run.err.startswith(f"permlint: {SETTINGS}:1:")


def test_a_file_that_is_dropped_gets_a_warning(root):
    lay_out(root, {SETTINGS: {"model": 3}})
    assert "drops this file" in permlint("sync", "layered", ".").err


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["layerd", "."], "did you mean `layered`?"),
        (["org.yaml", "."], "no such file"),
        (["layered", "nowhere"], "does not exist"),
        (["layered", ".", "--extras", "adopt"], "a preset cannot adopt"),
        ([POLICY, ".", "--extras", "remove"], "lists no rules"),
    ],
)
def test_bad_usage(root, arguments, words):
    lay_out(root, {POLICY: "version: 1"})
    run = permlint("sync", *arguments)
    assert run.status == 2
    assert words in run.err
    assert not (root / ".claude").exists()


@pytest.mark.parametrize(
    ("permissions", "levels"),
    [
        (IN_SYNC, []),
        ({"allow": IN_SYNC["allow"]}, ["warning"]),
        (with_allows("Bash(make)"), ["note"]),
        ({**IN_SYNC, "deny": ["Read(.env*)"]}, ["note"]),
    ],
)
def test_a_lint_reports_drift(root, permissions, levels):
    found = lint(root, {POLICY: LISTS, SETTINGS: {"permissions": permissions}}, "policy-drift")
    assert [each["severity"] for each in found] == levels


def test_absent_settings_have_drifted(root):
    (found,) = lint(root, {POLICY: LISTS}, "policy-drift")
    assert found["help"] == f"run `permlint sync {POLICY} {SETTINGS}`"


def denied(root):
    permissions = project_at(root).permissions
    verdicts = {name: decide(permissions, Call("Read", {"file_path": name})).verdict for name in FILES}
    return {name for name in FILES if verdicts[name] == "deny"}


FILES = [".env", ".env.prod", ".env.example", "a.pem", "public.pem"]
GUARDS = ["Read(.env*)", "Read(.env.prod)", "Read(*.pem)", "Read(a.*)"]
EXEMPTIONS = ["Read(!.env.*)", "Read(!.env.prod)", "Read(!public.pem)"]


@given(st.lists(st.sampled_from(GUARDS + EXEMPTIONS), min_size=1, unique=True), st.data())
def test_the_order_of_exemptions_is_the_policys(tmp_path_factory, canonical, data):
    root = tmp_path_factory.mktemp("project")
    policy = {"permissions": {"deny": canonical}}
    own = data.draw(st.lists(st.sampled_from(sorted({*canonical, *GUARDS})), unique=True))
    wanted = set()
    for deny in (canonical, [rule for rule in own if rule not in canonical or rule in EXEMPTIONS]):
        lay_out(root, {SETTINGS: {"permissions": {"deny": deny}}})
        wanted |= denied(root)
    lay_out(root, {"policy.json": policy, SETTINGS: {"permissions": {"deny": own}}})
    assert permlint("sync", root / "policy.json", root).status == 0
    assert denied(root) >= wanted
    assert denied(root) == wanted or not {*own} <= {*canonical}
    assert permlint("sync", "--check", root / "policy.json", root).status == 0


def test_another_order_is_drift(root):
    policy = 'permissions: {deny: ["Read(!.env.prod)", "Read(.env*)"]}'
    files = {POLICY: policy, SETTINGS: {"permissions": {"deny": ["Read(.env*)", "Read(!.env.prod)"]}}}
    [found] = lint(root, files, "policy-drift")
    assert "order" in found["message"]


def test_an_inert_rule_is_not_handed_out_in_silence(sync):
    assert "blocks nothing" in sync({}, policy='permissions: {deny: ["Write(x)"]}').err


def test_other_json_is_left_alone(root):
    lay_out(root, {"package.json": '{"name": "x"}'})
    assert permlint("sync", "work-loss", "package.json").status == 2
    assert (root / "package.json").read_text() == '{"name": "x"}'
