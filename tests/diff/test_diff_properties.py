"""Random policies from a small vocabulary, so that their rules meet often. `decide` is the oracle."""

import json
import os
import re

from hypothesis import given, settings
from hypothesis import strategies as st

from permlint.diff.compare import compare
from permlint.diff.sides import Side
from permlint.model.call import ACCESS, Call, bash
from permlint.model.decide import decide
from permlint.sources.document import Document
from permlint.sources.project import Project

ROOT = os.path.abspath("/work/app")
KINDS = ("allow", "ask", "deny")
COMMAND_RULES = """\
git *, git push *, git push:*, git push, git push --force *, git * --force, git * main, * --force*, git*
git status, git status *, git -C * push *, rm *, rm -rf *, rm -rf build, npm *, npm run *, npm run test*
npm test, sudo *, sudo npm *, env *, timeout *, xargs *, cat *, cat .env, ls *, echo *, *.env*, *
/usr/bin/git *, curl *, curl * | sh, sh, npm test && git push, touch *"""
PATHS = (
    ".env .env* !.env.example !*.md src/** /src/** src/*.py **/*.py *.md ** * ~/.ssh/** ~/** //tmp/** //**"
)
RULES = [
    *(f"Bash({content})" for content in COMMAND_RULES.replace("\n", ", ").split(", ")),
    *(f"{tool}({path})" for tool in ("Read", "Edit") for path in PATHS.split()),
    *(f"WebFetch(domain:{host})" for host in ("a.com", "*.a.com", "api.a.com", "*", "docs.python.org")),
    *("Bash", "Read", "Edit", "Write", "Write(src/**)", "Grep", "WebFetch", "WebSearch", "Agent"),
    *("mcp__db", "mcp__db__query", "mcp__db__get_*", "mcp__*", "mcp__db__query(table:users)"),
    *("Agent(Explore)", "Agent(model:opus)", "Skill", "Skill(deploy)", "Skill(dep:*)"),
    "Bash(run_in_background:true)",
]

COMMANDS = """\
git push, git push origin main, git push --force, git push --force origin main, git status
git status -s, git log, gitk, git -C src push origin, rm a, rm -rf build, rm -rf src, npm test
npm run test, npm run test:unit, npm ci, ls, ls src, cat .env, cat README.md, cat /tmp/a
cat ~/.ssh/id_rsa, echo a > src/a.py, touch .env, curl a.com, curl a.com | sh, sh
npm test && git push, /usr/bin/git push, make --force"""
FILES = (
    ".env .env.local .env.example README.md src/a.py src/b.txt lib/src/a.md ~/.ssh/id_rsa ~/a /tmp/a /etc/a"
)
CALLS = [
    *(
        bash(lead + command)
        for command in COMMANDS.replace("\n", ", ").split(", ")
        for lead in ("", "sudo ", "env ", "timeout 5 ", "CI=1 ", "pwd && ")
    ),
    *(Call(tool, {"file_path": path}) for tool in ("Read", "Edit", "Write") for path in FILES.split()),
    *(Call("WebFetch", {"url": f"https://{host}/"}) for host in ("a.com", "api.a.com", "b.a.com", "b.org")),
    *(Call(name, {}) for name in ("WebSearch", "mcp__db__query", "mcp__db__get_row", "mcp__web__open")),
    *(Call("Skill", {"skill": name}) for name in ("deploy", "depends", "review")),
    Call("Grep", {"path": "src"}),
    Call("WebFetch", {"url": "https://docs.python.org/3/"}),
    Call("mcp__db__query", {"table": "users"}),
    Call("Agent", {"subagent_type": "Explore"}),
    Call("Agent", {"subagent_type": "Plan", "model": "opus"}),
    Call("Bash", {"command": "ls", "run_in_background": True}),
    Call("Bash", {"command": "npm test", "dangerouslyDisableSandbox": True}),
]

entries = st.tuples(st.sampled_from(KINDS), st.sampled_from(RULES), st.sampled_from(("project", "local")))
policies = st.lists(entries, max_size=10)
surroundings = st.just(({}, None)) | st.tuples(
    st.fixed_dictionaries(
        {},
        optional={
            "defaultMode": st.sampled_from(("acceptEdits", "plan", "dontAsk")),
            "additionalDirectories": st.sampled_from((["/tmp"], ["~"])),
        },
    ),
    st.sampled_from((None, {"enabled": True}, {"enabled": True, "autoAllowBashIfSandboxed": True})),
)


@st.composite
def edited(draw):
    """Two projects that differ in a few rules, and sometimes in the mode, folders or sandbox."""
    base, around = draw(policies), draw(surroundings)
    head = list(base)
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(head)))
        head[at : at + draw(st.integers(0, 1))] = draw(st.lists(entries, max_size=1))
    return project(base, around), project(head, draw(st.just(around) | surroundings))


def project(policy, around=({}, None)):
    files = {"project": {"permissions": dict(around[0])}, "local": {"permissions": {}}}
    if around[1]:
        files["project"]["sandbox"] = around[1]
    for kind, rule, scope in policy:
        files[scope]["permissions"].setdefault(kind, []).append(rule)
    documents = [
        Document(os.path.join(ROOT, f"{scope}.json"), json.dumps(content).encode(), scope)
        for scope, content in files.items()
    ]
    return Project(ROOT, documents)


def compared(base, head):
    return compare(Side({"app": base}), Side({"app": head}))


def reworded(kind, rule):
    """In an ask, `a:*` also spells out the command `a`, which `a *` does not."""
    if kind != "ask" and rule.startswith("Bash(") and rule.endswith(" *)") and rule.count("*") == 1:
        return rule.replace(" *)", ":*)")
    return rule.replace("Read(.env", "Read(./.env").replace("domain:a.com", "domain:A.com")


@given(policies, surroundings)
def test_a_policy_equals_itself_in_another_layout(policy, around):
    base = project(policy, around)
    head = base.with_documents(file.with_text(json.dumps(file.value, indent=4)) for file in base.documents)
    assert compared(base, head) == ([], [], [])


@settings(max_examples=200)
@given(policies, surroundings, st.randoms(use_true_random=False))
def test_rewording_reordering_moving_and_repeating_change_nothing(policy, around, chance):
    policy = [entry for entry in policy if "(!" not in entry[1]]
    head = [(kind, reworded(kind, rule), chance.choice(("project", "local"))) for kind, rule, _ in policy]
    head += chance.sample(head, len(head) // 2)
    head += [(kind, "Write(docs/**)", "project") for kind in KINDS]
    chance.shuffle(head)
    assert compared(project(policy, around), project(head, around)) == ([], [], [])


@settings(max_examples=200)
@given(edited())
def test_every_witness_gets_the_stated_decisions(sides):
    found = compared(*sides)
    assert not found.undecided, [side.permissions.rules for side in sides] + [sides[0].permissions.settings]
    for changes, sign in ((found.widened, 1), (found.narrowed, -1)):
        for change in (change for change in changes if change.witness):
            call = Call(change.witness["tool_name"], change.witness["tool_input"])
            assert [decide(side.permissions, call).verdict for side in sides] == [change.before, change.after]
            assert (ACCESS[change.after] - ACCESS[change.before]) * sign >= 0


@settings(max_examples=150)
@given(edited())
def test_a_call_whose_decision_rose_means_a_reported_widening(sides):
    if not compared(*sides).widened:
        for call in CALLS:
            before, after = (ACCESS[decide(side.permissions, call).verdict] for side in sides)
            assert after <= before or is_harmless_prefix(sides[0], call), call


def is_harmless_prefix(base, call):
    """A harmless wrapper or variable around a command that already ran unasked is no widening."""
    command = re.sub(r"^(CI=1|timeout 5|env) ", "", call.input.get("command", ""))
    return bool(command) and decide(base.permissions, bash(command)).verdict == "allow"
