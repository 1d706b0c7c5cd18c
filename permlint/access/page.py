"""`--format html`: one page that needs nothing else. Its script builds the table from text nodes."""

import json
from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from string import Template
from typing import Any

from permlint.access.audit import Audit, ProjectAccess
from permlint.access.wording import closing, exception_text, facts

_MOST_RULES = 100


def render(audit: Audit) -> str:
    page, style, script = (
        files("permlint.access").joinpath(f"page.{kind}").read_text("utf-8") for kind in ("html", "css", "js")
    )
    data = {
        "effects": audit.effects,
        "projects": list(map(_project, audit.listed)),
        "recurring": audit.recurring(),
        "exceptions": list(map(exception_text, audit.exceptions)),
        "closing": list(closing(audit)),
    }
    # Without a `<`, no text can end the element that holds the data.
    text = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c").replace("##[", "##\\u005b")
    policy = f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}"
    return Template(page).substitute(policy=policy, style=style, script=script, data=text)


def _project(project: ProjectAccess) -> dict[str, Any]:
    return {
        "path": project.path,
        "can": {
            name: [(one.call, one.cause, one.where, one.context) for one in own]
            for name, own in project.can.items()
        },
        "undecided": project.undecided,
        "unknown": project.unknown,
        "policies": project.policies,
        "facts": [
            *facts(project._replace(policies=()), _MOST_RULES),
            *(("Exception", exception_text(one)) for one in project.exceptions),
        ],
    }


def _digest(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
