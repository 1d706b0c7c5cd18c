"""Compares the projects of two sides."""

import os
import re
from collections.abc import Collection, Hashable, Iterable, Iterator
from contextlib import suppress

from permlint.diff.change import RISKS, AccessEdit, Change, Comparison, Direction, Version
from permlint.diff.commands import command_edits
from permlint.diff.contexts import context_edits
from permlint.diff.gaps import Gap
from permlint.diff.headers import header_edits
from permlint.diff.moves import moved_projects
from permlint.diff.pair import Pair
from permlint.diff.rules import rule_edits
from permlint.diff.settings import setting_edits
from permlint.diff.sides import Side
from permlint.errors import PermlintError
from permlint.knowledge import secrets
from permlint.knowledge.base import Knowledge
from permlint.knowledge.scripts.knowing import runners_in
from permlint.model.place import Place
from permlint.phrases import count, shorten
from permlint.sources.document import Document
from permlint.sources.kinds import RUN_KINDS
from permlint.sources.layout import is_named_as_settings
from permlint.sources.limits import MAX_BYTES
from permlint.sources.locate import Location, Locator, shown_path
from permlint.sources.project import Project
lazy from permlint.diff.hooks import hook_edits
lazy from permlint.diff.project_scripts import script_edits, with_scripts_of
lazy from permlint.diff.runs import named_file_edits, run_edits
lazy from permlint.diff.servers import server_edits

_LONGEST_QUOTE = 160


def compare(base: Side, head: Side) -> Comparison:
    found: dict[Direction, list[Change]] = {"widened": [], "narrowed": [], "undecided": []}
    gaps = open_gaps(base, head) | dict(_lost_from_sight(base, head))
    base, head = base.facing(head), head.facing(base)
    moves = moved_projects(base, head)
    for name in sorted((base.projects.keys() - moves.values()) | head.projects.keys()):
        old_name = moves.get(name, name)
        present = head.projects.get(name) or base.projects[name]
        absent = Project(present.root, [], present.background)
        old, new = base.projects.get(old_name, absent), head.projects.get(name, absent)
        pair = Pair(old, new, {"base": base.files, "head": head.files})
        beside = list(hook_edits(pair)) if _has_hooks(pair) else []
        beside += command_edits(pair)
        knowledge = dict.fromkeys((base.knowledge(old_name), head.knowledge(name)))
        if _allows_scripts(pair):
            beside += (edit for each in knowledge for edit in script_edits(pair, each))
            knowledge = dict.fromkeys(with_scripts_of(pair, "head", each) for each in knowledge)
        if any(file.kind in RUN_KINDS for file in new.documents):
            beside += named_file_edits(pair)
        if not beside and not _differs(pair):
            continue
        if unread := _unread_settings(old_name, base, "base") | _unread_settings(name, head, "head"):
            gaps |= unread
            continue
        locators = {side: Locator(project) for side, project in pair.projects.items()}
        for edit in _edits(pair, beside, knowledge):
            found[edit.direction].append(_located(edit, locators))
    for name, (gap, side) in gaps.items():
        found["undecided"].append(_undecided((head if side == "head" else base).path_of(name), gap, side))
    for changes in found.values():
        changes.sort(
            key=lambda change: (RISKS.index(change.risk), change.after != "allow", change.location[:3])
        )
    return Comparison(**found)


def open_gaps(base: Side, head: Side) -> dict[str, tuple[Gap, Version]]:
    """The gaps that may hide a change."""
    found: dict[str, tuple[Gap, Version]] = {}
    for name in sorted(base.gaps.keys() | head.gaps.keys()):
        old, new = base.gaps.get(name), head.gaps.get(name)
        if not (old and new and old.version and old.version == new.version):
            found[name] = (new, "head") if new else (base.gaps[name], "base")
    return found


def _lost_from_sight(base: Side, head: Side) -> Iterator[tuple[str, tuple[Gap, Version]]]:
    """Settings that changed and are no longer recognised, as when the change takes them out of `files`."""
    seen = {file.path for project in head.projects.values() for file in project.documents}
    elsewhere = (project for name, project in base.projects.items() if os.path.basename(name) != ".claude")
    for file in (file for project in elsewhere for file in project.settings_files):
        name = os.path.relpath(file.path, base.folder)
        if (path := head.path_of(name)) not in seen and name not in head.gaps:
            with suppress(PermlintError):
                if head.files.read(path, MAX_BYTES) not in (None, file.data):
                    yield (
                        name,
                        (
                            Gap(
                                "file",
                                "it is no longer recognised as settings; list it under `files`",
                                is_error=False,
                            ),
                            "head",
                        ),
                    )


def _unread_settings(project: str, side: Side, version: Version) -> dict[str, tuple[Gap, Version]]:
    """Even if they did not change, they decide what a change beside them does."""
    return {
        name: (gap, version)
        for name, gap in side.gaps.items()
        if os.path.dirname(name) == project and is_named_as_settings(name)
    }


def _undecided(path: str, gap: Gap, side: Version) -> Change:
    location = Location(shown_path(path), 1, 1, 1, 1, "", "", (0, 0))
    return Change(
        "medium",
        f"cannot examine this {gap.noun}",
        secrets.mask(gap.reason),
        location,
        side,
        None,
        None,
        None,
    )


def _changed_files(pair: Pair) -> list[tuple[Document | None, Document | None]]:
    return [(base, head) for base, head in pair.files() if not (base and head and base.data == head.data)]


def _differs(pair: Pair) -> bool:
    old, new = (
        [(file.scope, file.data) for file in project.background] for project in pair.projects.values()
    )
    return old != new or bool(_changed_files(pair))


def _edits(pair: Pair, beside: list[AccessEdit], knowledge: Collection[Knowledge]) -> Iterable[AccessEdit]:
    """Each side's config ranks an edit and the worse rank stands, so a change cannot talk its risk down."""
    changed = _changed_files(pair)
    if unexamined := list(_unexamined(pair, changed)):
        return unexamined
    edits = [*setting_edits(pair), *header_edits(pair), *beside, *_partly_examined(changed)]
    if any(project.servers for project in pair.projects.values()):
        edits += server_edits(pair)
    for each in knowledge:
        edits += rule_edits(pair.before, pair.after, each)
        edits += context_edits(pair, each)
        if any(file and file.kind in RUN_KINDS for versions in changed for file in versions):
            edits += run_edits(pair, each)
    edits = list(_worst_of_each(edits))
    for base, head in changed:
        if base and base.kind in RUN_KINDS:
            continue  # the file may be there still, without a run
        if base and not base.dropped and (head is None or head.dropped):
            edits = _with_file_lost(edits, base, head)
        elif base and head and base.dropped and not head.dropped:
            edits = [
                _as_revived(edit) if (edit.side, edit.place.file) == ("head", head.path) else edit
                for edit in edits
            ]
    return edits


def _allows_scripts(pair: Pair) -> bool:
    files = (file for project in pair.projects.values() for file in (*project.documents, *project.background))
    return any(
        rule.kind == "allow" and runners_in(rule.content or "") for file in files for rule in file.rules
    )


def _has_hooks(pair: Pair) -> bool:
    """Their scripts can change while the settings stay. Without hooks, what compares them is not loaded."""
    files = (file for project in pair.projects.values() for file in (*project.documents, *project.background))
    return any(file.hook_groups or "disableAllHooks" in file.value for file in files)


def _unexamined(pair: Pair, changed: list[tuple[Document | None, Document | None]]) -> Iterator[AccessEdit]:
    """A file past a limit was not read, so nothing can be said of a change that it bears on."""
    paths = {file.path for versions in changed for file in versions if file}
    for side, project in pair.projects.items():
        for file in project.documents:
            if file.refusal and (file.kind == "settings" or file.path in paths):
                yield AccessEdit(
                    "undecided", "medium", "cannot examine this file", file.refusal, file.place, side
                )


def _partly_examined(changed: list[tuple[Document | None, Document | None]]) -> Iterator[AccessEdit]:
    """Any change to a file may bear on the part of it that was not understood."""
    for _, head in changed:
        for reason, span in head.unexamined if head else ():
            assert head
            place = Place(head.path, offsets=span)
            yield AccessEdit("undecided", "medium", "cannot examine all of this file", reason, place, "head")


def _with_file_lost(edits: list[AccessEdit], base: Document, head: Document | None) -> list[AccessEdit]:
    """To lose a whole file is one edit, told by its worst effect in each direction."""
    kept = []
    lost: dict[Direction, list[AccessEdit]] = {}
    for edit in edits:
        if (edit.side, edit.place.file) == ("base", base.path) and edit.direction != "undecided":
            lost.setdefault(edit.direction, []).append(edit)
        else:
            kept.append(edit)
    for same_way in lost.values():
        worst = min(same_way, key=_badness)
        cause, place = ("deleted this file", base.place) if head is None else _why_dropped(head)
        more = f", and {count(len(same_way) - 1, 'more change')}" if len(same_way) > 1 else ""
        text = f"{cause}, which {worst.text}{more}"
        kept.append(worst._replace(text=text, place=place, side="base" if head is None else "head"))
    return kept


def _why_dropped(file: Document) -> tuple[str, Place]:
    if file.fault:
        return f"Claude Code now drops this file for {file.fault.cause}", Place(
            file.path, offsets=file.fault.span
        )
    keys = next(problem.keys for problem in file.problems if problem.drops_file)
    name = ".".join(map(str, keys))
    return f"Claude Code now drops this file for the value of `{name}`", file.place.child(*keys)


def _as_revived(edit: AccessEdit) -> AccessEdit:
    return edit._replace(text=f"mended a file that Claude Code dropped, which {edit.text}")


def _badness(edit: AccessEdit) -> tuple[int, bool]:
    return RISKS.index(edit.risk), not (edit.shift and "allow" in edit.shift[1:])


def _worst_of_each(edits: Iterable[AccessEdit]) -> Iterable[AccessEdit]:
    """Several rules can lead to one edit, as both ends of a move do."""
    found: dict[Hashable, AccessEdit] = {}
    for edit in sorted(edits, key=_badness):
        found.setdefault((edit.direction, edit.text, edit.place, edit.side), edit)
    return found.values()


def _located(edit: AccessEdit, locators: dict[Version, Locator]) -> Change:
    def mask(text: str) -> str:
        return locators["base"].mask(locators["head"].mask(text))

    def shown(text: str) -> str:
        return re.sub("(?<=`)[^`]+(?=`)", lambda quote: shorten(quote[0], _LONGEST_QUOTE), mask(text))

    location = locators[edit.side].location(edit.place)
    change = Change(edit.risk, shown(edit.text), shown(edit.effect), location, edit.side, None, None, None)
    if edit.shift is None:
        return change
    call, before, after = edit.shift
    given = {key: mask(value) if isinstance(value, str) else value for key, value in call.input.items()}
    return change._replace(
        witness={"tool_name": mask(call.tool), "tool_input": given}, before=before, after=after
    )
