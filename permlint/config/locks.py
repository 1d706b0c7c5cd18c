"""Locked entries: who may relax them, and what in a config tries to without that right."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from permlint.config.config import Config, Ignore, Policy, is_lower
from permlint.model.place import Place

_ANY = "policy-violation"


class Attempt(NamedTuple):
    place: Place
    deed: str  # what it would do to the entry, as a verb
    policy: Policy


def with_locks(config: Config, extended: Mapping[str, set[str]], imposed: int) -> Config:
    """Gives each locked entry its keepers, and sets aside the entries that would take its id.

    The first `imposed` entries come from `--policy`. A project may well extend a copy of the same file.
    """
    policies = [
        one._replace(keepers=frozenset(extended[one.place.file])) if one.keepers else one
        for one in config.policies
    ]
    holders = {one.id: one for one in reversed(policies) if one.keepers} | {
        one.id: one for one in policies[:imposed]
    }
    kept, impostors = policies[:imposed], []
    for policy in policies[imposed:]:
        holder = holders.get(policy.id, policy)
        if holder is not policy and _demands(holder) == _demands(policy):
            continue
        if holder is policy or policy.id == _ANY or policy.place.file in holder.keepers:
            kept.append(policy)
        elif holder.keepers:
            impostors.append(policy)
            kept += [policy] * bool(policy.keepers)  # of two locks, either may be the real one
        else:
            kept.append(policy._replace(id=_ANY))
    return config._replace(policies=tuple(kept), impostors=tuple(impostors))


def attempts_in(config: Config) -> Iterator[Attempt]:
    """At most one for each place."""
    locked = [policy for policy in config.policies if policy.keepers]
    for policy in config.impostors:
        yield Attempt(
            policy.place.child("id"), "redefine", next(one for one in locked if one.id == policy.id)
        )
    for paths, levels, place in config.overrides:
        for name, level in levels.items():
            for policy in _named(config, locked, name, place):
                is_copy = any(
                    (own, others.get(name)) == (paths, level) and config.may_relax(at, policy.id)
                    for own, others, at in config.overrides
                )
                if is_lower(level, policy.level) and not is_copy:
                    yield Attempt(place.child(name).key, "turn off" if level == "off" else "lower", policy)
                    break
    for entry in config.ignores:
        is_for_others = entry.check == _ANY and entry.rule and len(locked) < len(config.policies)
        for policy in [] if is_for_others else _named(config, locked, entry.check, entry.place):
            if not _is_granted(config, entry, policy):
                yield Attempt(entry.place.child("check"), "ignore", policy)
                break


def refused_ignores(config: Config) -> set[Place]:
    """The entries of `ignore` that are attempts."""
    return {Place(place.file, place.keys[:-1]) for place, deed, _ in attempts_in(config) if deed == "ignore"}


def _named(config: Config, locked: list[Policy], name: str, place: Place) -> list[Policy]:
    """The entries that answer to a name, and that what is written at a place may not relax."""
    return [one for one in locked if name in (one.id, _ANY) and not config.may_relax(place, one.id)]


def _is_granted(config: Config, entry: Ignore, policy: Policy) -> bool:
    """Whether a keeper has the same entry."""
    trusted = (other for other in config.ignores if config.may_relax(other.place, policy.id))
    return any(other._replace(place=entry.place) == entry for other in trusted)


def _demands(policy: Policy) -> object:
    items = [[item[:3] for item in items] for items in (policy.expectations, policy.exceptions)]
    return items, policy.schema, policy.only, policy.level
