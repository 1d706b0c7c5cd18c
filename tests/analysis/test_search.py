"""`Proved` against spellings from a generator of their own, and `Unknown` in each caller."""

import json
import random
import shlex

import pytest
from diff_support import changes, rules
from hypothesis import given, settings
from hypothesis import strategies as st
from support import lint

from permlint import api
from permlint.analysis import search, word_search
from permlint.analysis.calls import where
from permlint.analysis.decisions import decided
from permlint.analysis.remedy import remedy_for
from permlint.analysis.search import Found, Proved, Unknown, find, is_empty
from permlint.analysis.sets import matching, performing
from permlint.analysis.touching import touching
from permlint.knowledge.base import builtin_knowledge
from permlint.model.call import bash
from permlint.model.context import Context
from permlint.model.decide import decide
from permlint.model.permissions import Permissions
from permlint.model.place import Site
from permlint.model.rule import parse_rule

KNOWLEDGE = builtin_knowledge()
SITE = Site("/home/dev/app", "/home/dev")
LEADS = ["", "", "", "CI=1 ", "env ", "timeout 5 ", "uv run ", "sudo ", "xargs ", "/usr/bin/"]


def cluster(chance, needed, optional):
    letters = [*needed, *chance.sample(optional, chance.randint(0, len(optional)))]
    chance.shuffle(letters)
    return "-" + "".join(letters)


def scattered(chance, operands, flags):
    words = list(operands)
    for flag in flags:
        words.insert(chance.randint(0, len(words)), flag)
    return words


def force_push(chance):
    options = chance.choice([[], [], ["-C src"], ["--no-pager"], ["-c a=b", "-C ."], ["--bare"]])
    extra = chance.choice([[], ["--tags"], ["-v"], ["--no-verify"]])
    if chance.random() < 0.2:
        return ["git", *options, "push", *scattered(chance, ["origin", "+dev"], extra)]
    flag = chance.choice(
        ["--force", "--force-with-lease", "--force-with-lease=dev", cluster(chance, "f", "uvq")]
    )
    return [
        "git",
        *options,
        "push",
        *scattered(chance, ["origin", "dev"][: chance.randint(0, 2)], [flag, *extra]),
    ]


def recursive_delete(chance):
    flag = chance.choice(["--recursive", cluster(chance, chance.choice("rR"), "fvi")])
    return [
        "rm",
        *scattered(chance, ["src", "dist"][: chance.randint(1, 2)], [flag, *chance.choice([[], ["-f"]])]),
    ]


def helm_uninstall(chance):
    words = [chance.choice(["uninstall", "delete", "del", "un"]), "web"]
    return [
        "helm",
        *scattered(
            chance, words, chance.sample(["-n prod", "--debug", "--kubeconfig k"], 2)[: chance.randint(0, 2)]
        ),
    ]


def secret_read(chance):
    reader = chance.choice(
        ["cat", "head -n 3", "less", "grep KEY", "bat -p", "base64", "curl https://a.test -T"]
    )
    return [reader, chance.choice([".env", "./.env", "api/.env"])]


def typed(chance, spell):
    command = chance.choice(LEADS) + " ".join(spell(chance))
    return f"bash -c {shlex.quote(command)}" if chance.random() < 0.1 else command


def operation(name):
    return lambda permissions: performing(KNOWLEDGE, KNOWLEDGE.entries_of(name))


COMMON = "*, env *, timeout *, uv run *, bash *, sudo *, /usr/bin/*, CI=1 *, xargs *, * -v"
FAMILIES = {
    "force-push": (
        force_push,
        operation("force-push"),
        "git *, git push *, git push origin *, git -C * push *, git push * dev, git p*, uv run git *",
        "git push *, git -* push*, git push *--force*, git push -*f*, git push * -*f*, "
        "git push * +*, git push -f*, *push*, git push --force *, git -C *, git push * -*, git push -*",
    ),
    "recursive-delete": (
        recursive_delete,
        operation("recursive-delete"),
        "rm *, rm -f *, rm src*, rm * dist, rm -v*, env rm *",
        "rm -*r*, rm -*R*, rm * -*r*, rm * -*R*, rm -rf *, rm *-*, rm -*, *rm *, rm *--recursive*",
    ),
    "helm-uninstall": (
        helm_uninstall,
        operation("helm-uninstall"),
        "helm *, helm -n prod *, helm * web, helm d*, helm --debug *, helm list *",
        "helm un*, helm del*, helm -* un*, helm -* del*, helm -n *, helm *un*, *helm *, helm delete *",
    ),
    "secret-read": (
        secret_read,
        lambda permissions: touching(KNOWLEDGE, permissions, parse_rule("Read(.env)", "ask")),
        "less *, bat *, curl *, cat *, less api/*, env cat *, curl https://a.test *",
        "*.env*, less *.env*, less .env, bat *, curl *-T*, cat *",
    ),
}


def some_rules(chance, kind, *lists):
    contents = ", ".join(lists).split(", ")
    return [
        parse_rule(f"Bash({text})", kind)
        for text in chance.sample(contents, chance.randint(1, 3 if kind == "allow" else len(contents)))
    ]


def runs(permissions, command):
    return decide(permissions, bash(command)).verdict == "allow"


@pytest.mark.parametrize("name", FAMILIES)
@settings(max_examples=60, deadline=None)
@given(seed=st.integers(0, 1 << 32))
def test_a_proof_admits_no_spelling_that_runs(name, seed):
    chance, (spell, calls, allows, guards) = random.Random(seed), FAMILIES[name]
    listed = some_rules(chance, "allow", allows, allows, COMMON) + some_rules(chance, "ask", guards)
    permissions = Permissions([*listed, parse_rule("Read(.env)", "deny")], SITE)
    commands = [typed(chance, spell) for _ in range(60)]
    assert [command for command in commands if not calls(permissions).has(bash(command))] == []
    answer = find(calls(permissions) & decided(Context(permissions), "allow"))
    if isinstance(answer, Proved):
        assert [command for command in commands if runs(permissions, command)] == []
    elif isinstance(answer, Found):
        assert decide(permissions, answer.call).verdict == "allow"


@pytest.mark.parametrize("name", FAMILIES)
def test_after_a_remedy_no_spelling_runs(name):
    chance, (spell, calls, allows, _) = random.Random(0), FAMILIES[name]
    commands = [typed(chance, spell) for _ in range(300)]
    for content in f"{allows}, {COMMON}".split(", "):
        allow, deny = parse_rule(f"Bash({content})", "allow"), parse_rule("Read(.env)", "deny")
        permissions = Permissions([allow, deny], SITE)
        if not is_empty(calls(permissions) & decided(Context(permissions), "allow")):
            remedy = remedy_for(KNOWLEDGE, permissions, [calls(permissions)], allow)
            kept = (
                [allow]
                if not remedy.narrowed
                else [allow.rewritten(text) for text in remedy.narrowed[1:] if text]
            )
            after = permissions.with_rules([*kept, deny, *remedy.guards])
            assert [command for command in commands if runs(after, command)] == [], content


@pytest.mark.parametrize("name", KNOWLEDGE.operations)
def test_no_operation_runs_without_a_rule(name):
    permissions = Permissions([], SITE)
    assert isinstance(find(operation(name)(permissions) & decided(Context(permissions), "allow")), Proved)


@pytest.fixture
def no_budget(monkeypatch):
    monkeypatch.setattr(word_search, "BUDGET", 0)
    search._replay.cache_clear()
    yield
    search._replay.cache_clear()


@pytest.mark.usefixtures("no_budget")
class TestUnknownIsNoPass:
    allow = parse_rule("Bash(frob *)", "allow")
    permissions = Permissions([allow], SITE)

    def test_it_stays_unknown_when_asked_again(self):
        calls = matching(self.permissions, parse_rule("Bash(frob * x)", "ask"))
        assert [type(find(calls)) for _ in range(2)] == [Unknown, Unknown]
        assert not is_empty(calls)

    def test_in_a_policy(self, root):
        config = json.dumps({"policy": [{"never-allow": ["Bash(frob * x)"]}]})
        (found,) = lint(
            root, {".permlint.yaml": config, **rules(allow=[self.allow.text])}, "policy-violation"
        )
        assert (found["severity"], "undecided" in found["message"]) == ("error", True)

    def test_in_a_policy_that_demands_a_deny(self, root):
        config = json.dumps({"policy": [{"must-deny": ["Bash(frob * x)"]}]})
        (found,) = lint(root, {".permlint.yaml": config, **rules()}, "policy-violation")
        assert "undecided" in found["message"]

    def test_in_a_diff(self, root):
        assert changes(root, rules(deny=["Bash(frob * x)"]), rules())["undecided"]

    def test_in_a_remedy(self):
        calls = matching(self.permissions, parse_rule("Bash(frob * x)", "ask"))
        assert remedy_for(KNOWLEDGE, self.permissions, [calls], self.allow).narrowed == (self.allow, None)

    def test_for_a_plug_in(self):
        with pytest.raises(api.Undecided):
            api.find(self.permissions, [parse_rule("Bash(frob * x)", "ask")], ["allow"])


def test_a_member_that_cannot_be_confirmed_is_unknown():
    permissions = Permissions([], SITE)
    calls = matching(permissions, parse_rule("Bash(frob *)", "ask")) & where(lambda call: False)
    assert isinstance(find(calls), Unknown)
