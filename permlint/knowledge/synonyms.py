"""Other ways to start what a Bash pattern starts: without its runner, or through another one."""

import posixpath
from collections.abc import Iterator, Sequence

from permlint.knowledge.base import Knowledge
from permlint.knowledge.operations import words_of
from permlint.knowledge.programs import Entry
from permlint.knowledge.scripts.runners import FACTS, RUNNERS
from permlint.model.command_pattern import command_pattern
from permlint.model.language import FRESH


def synonyms_of(knowledge: Knowledge, content: str) -> list[Entry]:
    if not (words := words_of(content)):
        return []
    if FRESH not in "".join(words) and command_pattern(content).form != "exact":
        words = [*words, FRESH]
    lines = (*_without_runner(knowledge, words), *_of_script_file(words))
    entries = (one for line in lines for one in knowledge.entries_for(" ".join(line).replace(FRESH, "*")))
    return [*entries, *_of_project_script(knowledge, words)]


def _without_runner(knowledge: Knowledge, words: Sequence[str]) -> Iterator[Sequence[str]]:
    """`npx` or `uv run` only finds the program, whereas `sudo` or `ssh` is part of what is meant."""
    layers = knowledge.commands.layers(words)
    if len(layers) > 1 and FRESH not in "".join(words[: layers[1].start + 1]):
        runner = layers[0].entries[0]
        if runner.form.ecosystem or (runner.form.words and not runner.program.is_remote):
            yield words[layers[1].start :]


def _of_script_file(words: Sequence[str]) -> Iterator[Sequence[str]]:
    for suffix, interpreters in FACTS["started_by"].items():
        path, *arguments = words[1:] if len(words) > 1 and words[0] in interpreters else words
        if path.endswith(suffix) and FRESH not in path:
            bare = posixpath.normpath(path)
            for typed in dict.fromkeys((posixpath.join(".", bare), bare)):
                yield (typed, *arguments)
                yield from ((interpreter, typed, *arguments) for interpreter in interpreters)


def _of_project_script(knowledge: Knowledge, words: Sequence[str]) -> Iterator[Entry]:
    """For a pattern that is one script, with any arguments."""
    runner = RUNNERS.get(words[0])
    if runner and len(words) > 2 and words[-1] == FRESH and " ".join(words[:-1]) in runner.usual(words[-2]):
        call = runner.invocation(words[1:-1])
        if call and call.names == (words[-2],) and not call.is_hook and FRESH not in words[-2]:
            for other in (one for one in RUNNERS.values() if one.kind == runner.kind):
                forms = (*other.forms(call.names), *other.later_forms(call.names, {}))
                yield from (Entry(knowledge.commands.program_or_unknown(other.name), form) for form in forms)
