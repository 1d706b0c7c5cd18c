"""`--format text`: one screen for a project, a matrix for many, and a list for `--can`."""

from collections.abc import Iterator, Sequence

from permlint.access.audit import Ability, Audit, ProjectAccess
from permlint.access.wording import closing, exception_text, facts, grant_text
from permlint.phrases import count, shorten, some
from permlint.report.terminal import cells, columns, paint, printable, wrap

_LONGEST = 200  # characters of a witness or a rule
_MOST_RULES = 4
_HEADS = frozendict(
    {
        "runs-as-root": "roo",
        "wipes-disk": "dsk",
        "changes-infrastructure": "inf",
        "runs-code": "cod",
        "loses-work": "los",
        "publishes": "pub",
        "changes-machine": "mac",
        "reaches-network": "net",
        "reads-secrets": "sec",
        "runs-code-indirectly": "ind",
        "runs-project-script": "scr",
    }
)


def render(audit: Audit, colour: bool) -> str:
    if audit.question:
        lines = [line for project in audit.listed for line in _answer(project, audit.question, colour)]
    elif len(audit.projects) == 1:
        lines = list(_screen(audit.projects[0], colour))
    else:
        lines = [*_matrix(audit, colour), *_recurring(audit, colour)]
    if audit.exceptions:
        lines += ["", paint("Exceptions in force", "bold", colour)]
        lines += (
            line for entry in audit.exceptions for line in _wrapped(exception_text(entry), "  ", "    ")
        )
    if last := [line for text in closing(audit) for line in _wrapped(text)]:
        lines += [""] * bool(lines) + last
    return "\n".join([*lines, ""])


def _wrapped(text: str, first: str = "", rest: str | None = None) -> Iterator[str]:
    """A word that is wider than the terminal is cut into lines too."""
    width = columns()
    for line in wrap(text, width, first, rest):
        while cells(line) > width:
            end = next(end for end in range(width, 0, -1) if cells(line[:end]) <= width)
            yield line[:end]
            line = " " * len(first) + printable(line[end:])
        yield line


def _abilities(
    label: str, abilities: Sequence[Ability], style: str, colour: bool, above: str = ""
) -> Iterator[str]:
    """The first in full, and the rules of the others. `above` is the grant that was shown last."""
    first, *others = abilities
    grant = grant_text(first)
    more = f"; also {some([shorten(one.rule or one.cause, 40) for one in others], 1)}" if others else ""
    same = f" (as above{f', and {len(others):,} more' * bool(others)})" * (grant == above)
    head, *tail = _wrapped(f"{label}: `{shorten(first.call, _LONGEST)}`{same}", "", "    ")
    yield paint(head[: len(label)], style, colour) + head[len(label) :]
    yield from tail
    yield from () if same else _wrapped(shorten(grant, 2 * _LONGEST) + more, "    ")


def _screen(project: ProjectAccess, colour: bool) -> Iterator[str]:
    title = "What runs unasked in " if project.can else "No risky command is known to run unasked in "
    name = "this project" if project.path == "." else project.path
    yield from (paint(line, "bold", colour) for line in _wrapped(title + name))
    yield from [""] * bool(project.can)
    above = ""
    for effect, abilities in project.can.items():
        yield from _abilities(effect, abilities, "warning", colour, above)
        above = grant_text(abilities[0])
    yield ""
    for label, text in facts(project, _MOST_RULES):
        head, *tail = _wrapped(shorten(text, 3 * _LONGEST), f"{label}: ", "    ")
        yield paint(label, "bold", colour) + head[len(label) :]
        yield from tail


def _answer(project: ProjectAccess, question: str, colour: bool) -> Iterator[str]:
    return _abilities(project.path, project.can[question], "bold", colour)


def _matrix(audit: Audit, colour: bool) -> Iterator[str]:
    effects, projects = audit.effects, audit.listed
    has_policy = any(project.policies for project in projects)
    heads = [*(_HEADS[effect] for effect in effects), "unk", *["pol"] * has_policy]
    room = min(max((cells(printable(one.path)) for one in projects), default=0), columns() - 4 * len(heads))
    yield paint(" " * room + "".join(f" {head}" for head in heads), "bold", colour)
    for project in projects:
        numbers = [*(len(project.can.get(effect, ())) for effect in effects), len(project.unknown)]
        marks = [str(min(number, 999) or ".") for number in (*numbers, *[len(project.broken)] * has_policy)]
        marks[: len(effects)] = (
            "?" if name in project.undecided else mark for name, mark in zip(effects, marks, strict=False)
        )
        *above, name = _wrapped(project.path)
        if cells(name) > room:
            above, name = [*above, name], ""
        yield from above
        yield name + " " * (room - cells(name)) + "".join(f"{mark:>4}" for mark in marks)
    yield ""
    yield from _wrapped("A cell counts the rules and settings that let it run unasked; ? is undecided.")
    totals = {**effects, "allows that permlint cannot judge": sum(bool(one.unknown) for one in projects)}
    totals |= {"broken policy entries": sum(bool(one.broken) for one in projects)} if has_policy else {}
    for head, (name, number) in zip(heads, totals.items(), strict=True):
        yield f"  {head}  {name:34}{count(number, 'project'):>15}"


def _recurring(audit: Audit, colour: bool) -> Iterator[str]:
    if rules := audit.recurring():
        yield from ("", paint("The rules that recur most", "bold", colour))
        for rule, effect, times in rules:
            yield from _wrapped(f"{shorten(rule, _LONGEST)}: {effect}", f"{times:>7,}  ")
