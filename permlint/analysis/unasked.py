"""Which of some calls run unasked, in any context of a project."""

from collections.abc import Iterable, Iterator

from permlint.analysis.calls import Calls
from permlint.analysis.decisions import available, decided, granted_by
from permlint.analysis.search import Found, Unknown, find_each
from permlint.model.context import Context


def unasked(calls: Calls, contexts: Iterable[Context]) -> Iterator[tuple[Context, Found | Unknown]]:
    """An answer for each grant. To yield none proves that none of the calls may run unasked."""
    seen: set[object] = set()
    for context in contexts:
        sets = [decided(context, "allow")]
        if context.own_rules is not None:  # the rest of it has been searched as the main conversation
            allows = (rule for rule in context.own_rules if not rule.is_guard)
            sets = [available(context, granted_by(context.permissions, rule)) for rule in allows]
        for answer in (answer for allowed in sets for answer in find_each(calls & allowed)):
            key = (type(answer), answer.grant, context.mode_place if answer.grant == "mode" else None)
            if key not in seen:
                seen.add(key)
                yield context, answer
