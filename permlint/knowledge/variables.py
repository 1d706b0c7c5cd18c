"""The environment variables that reroute traffic or inject code."""

import re

from permlint import data


def effect_of(name: str, value: str) -> str | None:
    """What it does to set a variable to this value, if that is a risk."""
    for risk in data.load("rules/risks.yaml")["variables"] if value else ():
        if re.fullmatch(risk["name"], name) and re.search(risk.get("value", ""), value):
            return str(risk["effect"])
    return None
