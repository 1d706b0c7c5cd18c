"""`matching`, `covering` and `find` against naive matchers, over every short subject."""

import re
from fnmatch import fnmatchcase
from functools import reduce
from itertools import product
from operator import and_

import pytest
from hypothesis import given
from hypothesis import strategies as st

from permlint.analysis.relations import covering, covers, overlaps
from permlint.analysis.search import Proved, Unknown, find
from permlint.analysis.sets import matching
from permlint.model.call import bash
from permlint.model.decide import decide
from permlint.model.permissions import Permissions
from permlint.model.place import Place, Site
from permlint.model.rule import GUARDS, parse_rule
from permlint.model.subjects import subject_of

SITE = Site("/home/dev/app", "/home/dev")


def permissions_of(**lists):
    return Permissions(
        [
            parse_rule(text, kind, "project", Place("settings.json", (kind, number)))
            for kind, texts in lists.items()
            for number, text in enumerate(texts)
        ],
        SITE,
    )


def naive_command(pattern, command):
    if pattern.endswith(":*") or (pattern.endswith(" *") and pattern.count("*") == 1):
        return (command + " ").startswith(pattern[:-2] + " ")
    return fnmatchcase(command, pattern)


def naive_path(pattern, path):
    def fits(globs, names):
        if not globs:
            return True  # all that lies below a match is matched
        if globs[0] == "**" and len(globs) > 1:
            return any(fits(globs[1:], names[skip:]) for skip in range(len(names)))
        return bool(names) and fnmatchcase(names[0], globs[0]) and fits(globs[1:], names[1:])

    pattern = pattern if pattern == "/**" else pattern.removesuffix("/**")
    globs = pattern.strip("/").split("/")
    return fits(globs if "/" in pattern else ["**", *globs], path.removeprefix(SITE.project + "/").split("/"))


def naive_host(pattern, host):
    pattern = pattern.removeprefix("domain:")
    regex = ".*" if pattern == "*" else re.escape(pattern).replace(r"\*", "[^.]*")
    return bool(re.fullmatch(regex.replace("[^.]*", ".*", pattern.startswith("*.")), host))


def joined(words, separator, most):
    return [separator.join(some) for size in range(1, most + 1) for some in product(words, repeat=size)]


def patterns(words, separator, starts=("",), ends=("",)):
    middle = st.lists(st.sampled_from(words), min_size=1, max_size=3).map(separator.join)
    return st.tuples(st.sampled_from(starts), middle, st.sampled_from(ends)).map("".join)


SYNTAXES = {
    "Bash": (
        patterns(["a", "b", "ab", "*", "a*", "*b"], " ", ends=("", "", " *", ":*")),
        naive_command,
        joined(["a", "b", "ab", "c"], " ", 4),
    ),
    "Read": (
        patterns(["a", "b", "*", "a*", "?b", "[ab]", "**"], "/", starts=("", "/")),
        naive_path,
        [f"{SITE.project}/{path}" for path in joined(["a", "b", "ab", "c"], "/", 3)],
    ),
    "WebFetch": (
        patterns(["a", "b", "*", "a*"], ".", starts=("domain:",)),
        naive_host,
        joined(["a", "b", "ab", "c"], ".", 4),
    ),
}


@pytest.mark.parametrize("tool", SYNTAXES)
@given(data=st.data())
def test_relations_agree_with_a_naive_matcher(tool, data):
    strategy, naive, subjects = SYNTAXES[tool]
    contents = data.draw(
        st.lists(strategy.filter(lambda text: text != "*"), min_size=2, max_size=4, unique=True)
    )
    permissions = permissions_of(deny=[f"{tool}({content})" for content in contents])
    first, *others = rules = permissions.rules
    matched = {subject: [rule for rule in rules if naive(rule.content, subject)] for subject in subjects}
    assert {subject: permissions.matching(tool, subject) for subject in subjects} == matched

    if cover := covering(permissions, first, GUARDS):
        assert all(set(found) & set(cover) for found in matched.values() if first in found)

    for inside, outside in (([first], others), ([first, others[0]], others[1:])):
        wanted = reduce(and_, (matching(permissions, rule, tools=[tool]) for rule in inside))
        answer = find(wanted - matching(permissions, *outside))
        if isinstance(answer, Proved):
            assert not any(
                set(inside) <= set(found) and not set(found) & set(outside) for found in matched.values()
            )
        else:
            subject = subject_of(permissions, answer.call)[1]
            assert all(naive(rule.content, subject) for rule in inside)
            assert not any(naive(rule.content, subject) for rule in outside)


@given(*[st.lists(SYNTAXES["Bash"][0].map("Bash({})".format), max_size=3)] * 3)
def test_no_call_of_a_covered_allow_is_allowed(allow, ask, deny):
    permissions = permissions_of(allow=allow, ask=ask, deny=deny)
    for rule in permissions.rules:
        if rule.kind == "allow" and covering(permissions, rule, GUARDS):
            commands = [
                command for command in SYNTAXES["Bash"][2][:84] if naive_command(rule.content, command)
            ]
            assert all(decide(permissions, bash(command)).verdict != "allow" for command in commands)


@pytest.mark.parametrize(
    ("wide", "narrow", "expected"),
    [
        ("Bash(git *)", "Bash(git:*)", True),
        ("Bash(git *)", "Bash(git*)", False),
        ("Bash(git * --force *)", "Bash(git push --force *)", False),
        ("Read(*.pem)", "Read(/certs/*.PEM)", True),
        ("Read(src/*)", "Read(/src/a/b.ts)", True),
        ("Read(**/.ssh/**)", "Read(~/.ssh/**)", False),
        ("Read(~/**)", "Read(.env)", True),
        ("Read(.env)", "Edit(.env)", False),
        ("WebFetch(domain:*.example.com)", "WebFetch(domain:a.b.example.com)", True),
        ("WebFetch(domain:*.example.com)", "WebFetch(domain:example.com)", False),
        ("mcp__git", "mcp__git__log", True),
        ("mcp__git", "mcp__github__get_issue", False),
        ("*", "Edit(src/**)", True),
    ],
)
def test_covers(wide, narrow, expected):
    permissions = permissions_of(deny=[wide, narrow])
    assert covers(permissions, *permissions.rules) is expected


def test_a_union_covers_what_no_single_rule_does():
    permissions = permissions_of(
        allow=["Edit(/[ab].ts)"], deny=["Edit(a.ts)", "Edit(c.ts)"], ask=["Edit(b.*)"]
    )
    found = covering(permissions, permissions.rules[0], GUARDS, ["Edit"])
    assert {rule.text for rule in found} == {"Edit(a.ts)", "Edit(b.*)"}


def test_an_exemption_takes_its_path_out_of_the_cover():
    permissions = permissions_of(allow=["Read(.env.example)"], deny=["Read(.env*)", "Read(!.env.example)"])
    assert covering(permissions, permissions.rules[0], GUARDS) is None


def test_a_rule_that_matches_nothing_is_not_covered():
    permissions = permissions_of(allow=["Read(../x)"], deny=["Read(**)"])
    assert covering(permissions, permissions.rules[0], GUARDS) is None


def test_an_overlap_has_a_witness():
    permissions = permissions_of(allow=["Bash(git push *)"], ask=["Bash(* --force)"])
    assert overlaps(permissions, *permissions.rules) == bash("git push --force")


def test_a_search_past_its_budget_is_undecided():
    permissions = permissions_of()
    wide, narrow = (parse_rule("Read(/*a" + "?" * 24 + end, "deny") for end in ("?)", "[a-z])"))
    assert isinstance(find(matching(permissions, narrow) - matching(permissions, wide)), Unknown)
    assert not covers(permissions, wide, narrow)
    assert covering(permissions.with_rules([wide, narrow]), narrow, GUARDS) is None


def test_many_unanchored_rules_are_all_found():
    permissions = permissions_of(deny=[f"Read(**/key{number}.pem)" for number in range(200)])
    assert [rule.text for rule in permissions.matching("Read", "/home/dev/app/a/KEY17.pem")] == [
        "Read(**/key17.pem)"
    ]
