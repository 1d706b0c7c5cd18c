"""No text in a script file breaks its reader, and the sets agree with `effects`."""

from hypothesis import given, settings
from hypothesis import strategies as st

from permlint.analysis.sets import having
from permlint.knowledge.base import builtin_knowledge
from permlint.knowledge.scripts.knowing import ProjectKnowledge
from permlint.model.call import bash
from permlint.sources.scripts.source import FiledScripts

FILES = {"make": "Makefile", "just": "justfile", "mise run": "mise.toml", "task": "Taskfile.yml"}
PIECES = [
    *"\n\t :=;#\\'\"`$(){}[]%*@-&|<>,.",
    *("a", "\n\t", "\n  ", "a:\n\t", "tasks:\n  a: ", "[tasks]\na = '", ":=", "{{", "}}", "$(call ", "$(a)"),
    *("include ", "define ", "ifeq ", "mod ", "alias ", "git push", "rm ", "cd ", "make ", "find ", "''"),
]


class InMemory:
    def __init__(self, files):
        self.files = files

    def read(self, path):
        return self.files[path].encode() if path in self.files else None

    def names(self, folder):
        return list(self.files) if folder == "." else []


def knowing(files):
    return ProjectKnowledge(builtin_knowledge(), FiledScripts(InMemory(files)))


@settings(max_examples=150)
@given(st.sampled_from(list(FILES)), st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_only_a_text_that_pushes_can_publish(runner, text):
    start = {"make": "a:\n\t", "just": "a:\n  ", "mise run": "tasks.a = '''", "task": "tasks:\n a: |\n  "}[
        runner
    ]
    knowledge = knowing({FILES[runner]: start + text + "\n'''" * (runner == "mise run")})
    assert "publishes" not in (knowledge.effects(f"{runner} a") or ()) or "git push" in text
    assert "publishes" not in knowledge.risks(f"{runner} *") or "git push" in text


@given(st.lists(st.lists(st.integers(0, 5), max_size=2), min_size=5, max_size=5))
def test_a_script_publishes_exactly_if_it_leads_to_one_that_does(needs):
    rules = [f"t{name}: {' '.join(f't{need}' for need in own)}\n" for name, own in enumerate(needs)]
    knowledge = knowing({"Makefile": "".join(rules) + "t5:\n\tcargo publish\n"})
    leading = {5}
    for _ in needs:
        leading |= {name for name, own in enumerate(needs) if leading.intersection(own)}
    for name in range(6):
        assert knowledge.effects(f"make t{name}") == ("publishes",) * (name in leading)
        assert having(knowledge, "publishes").has(bash(f"make t{name}")) == (name in leading)
