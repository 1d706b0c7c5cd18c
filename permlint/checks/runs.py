"""Workflow steps and command lines that start Claude Code."""

from collections.abc import Iterator

from permlint import data
from permlint.analysis.calls import Calls, listed
from permlint.analysis.decisions import allowed, available, granted_by
from permlint.analysis.search import witness_of
from permlint.analysis.sets import performing
from permlint.checks.api import Example, Finding, Related, check
from permlint.checks.grants.allows import runs_unasked
from permlint.knowledge.commands import ANY_PROGRAM
from permlint.model.call import Call, bash
from permlint.model.context import Context
from permlint.model.decide import decide
from permlint.model.place import Place
from permlint.model.rule import Rule
from permlint.sources.project import Project
from permlint.sources.runs.contexts import Start, starts_in

type _Harm = tuple[str, str, Rule | None]  # what Claude can do, a command that shows it, and its allow


def _step(*inputs: str) -> Example:
    head = "on: issues\njobs:\n  triage:\n    steps:\n"
    head += "      - uses: anthropics/claude-code-action@v1\n        with:\n"
    return {".github/workflows/claude.yml": head + "".join(f"          {line}\n" for line in inputs)}


_OPEN = ("prompt: Triage this issue.", "github_token: ${{ github.token }}", 'allowed_non_write_users: "*"')


def _starts(project: Project) -> Iterator[Start]:
    return (start for document in project.documents for start in starts_in(document))


@check(
    "ignored-input",
    "error",
    security=6.0,
    bad=_step("disallowed_tools: WebFetch"),
    good=_step("claude_args: --disallowedTools WebFetch"),
)
def ignored_input(project: Project) -> Iterator[Finding]:
    """A workflow input that this version of claude-code-action ignores.

    v1 ignores `allowed_tools`, `disallowed_tools` and the other inputs that `claude_args` replaced, and v0
    ignores `claude_args`. A mode in `settings` is overridden. It is an error where a deny is lost.
    """
    for start in _starts(project):
        for number, notice in enumerate(start.get("ignored") or ()):
            place = start.place.child("ignored", number)
            yield Finding(
                place, notice["message"], notice["help"], notice["level"], subject=notice["message"]
            )


@check(
    "untrusted-trigger",
    "error",
    security=9.0,
    bad=_step(*_OPEN, 'claude_args: --allowedTools "Bash(gh:*)"'),
    good=_step(*_OPEN, 'claude_args: --allowedTools "Bash(gh issue view:*),Bash(gh issue edit:*)"'),
)
def untrusted_trigger(project: Project) -> Iterator[Finding]:
    """A run that strangers can start or feed, with a grant that runs code or reaches secrets.

    The text of an issue, a comment or a pull request can steer Claude, and the job holds the repository's
    secrets. Strangers get in through `*` in `allowed_non_write_users` or `allowed_bots`, through the base
    action or a `claude` command, which check nobody, or through a checkout of their code under
    `pull_request_target` or `workflow_run`. A condition on the author or a label is taken to keep them out.
    """
    contexts = {context.place: context for context in project.intended_contexts}
    for start in _starts(project):
        starters, is_fed = start.get("starters"), bool(start.get("foreignCode"))
        context = contexts.get(start.place, project.intended_contexts[0])
        context = _with_skill(project, context, start.get("skill") or "")
        if not (starters or is_fed) or not (harm := _harm(project, context, is_fed)):
            continue
        deed, command, rule = harm
        if starters:
            way_in = f"{starters['who']} can start this run, through `{starters['event']}`"
            help = "allow only commands that read and label, or limit who can start the run"
        else:
            way_in = "this puts a stranger's code in the workspace, beside the repository's secrets"
            help = "check it out into a folder of its own with `path`, and allow nothing that runs it"
        cause: Place | None = rule.place if rule else context.mode_place
        yield Finding(
            start.place.child("starters" if starters else "foreignCode"),
            f"{way_in}, and Claude can then {deed}, as in `{command}`",
            help,
            related=(Related(cause, "this lets it run"),) if cause else (),
            witness=runs_unasked(command),
        )


def _with_skill(project: Project, context: Context, name: str) -> Context:
    """A skill or command that the prompt calls adds its own rules."""
    called = (
        one
        for one in project.intended_contexts
        if one.kind in ("skill", "command") and one.name == name.rpartition(":")[2]
    )
    rules = [rule for one in called for rule in one.own_rules or ()]
    return context._replace(permissions=context.permissions.with_grants(rules)) if rules else context


def _harm(project: Project, context: Context, is_fed: bool) -> _Harm | None:
    facts, knowledge, permissions = data.load("rules/runs.yaml"), project.knowledge, context.permissions

    def shown(deed: str, calls: Calls) -> _Harm | None:
        call = witness_of(available(context, calls & allowed(permissions)))
        return call and (deed, str(call.input["command"]), decide(permissions, call).rule)

    if harm := shown(facts["harms"]["runs-code"], listed([bash(f"{ANY_PROGRAM} example")])):
        return harm
    allows = [rule for rule in permissions.rules if (rule.kind, rule.tool) == ("allow", "Bash")]
    for effect, deed in facts["harms"].items():
        for rule in allows:
            entries = knowledge.risks(rule.content or "*").get(effect)
            calls = entries and performing(knowledge, entries, invents=False) & granted_by(permissions, rule)
            if calls and (harm := shown(deed, calls)):
                return harm
    if harm := shown(
        "change the repository with the job's token", listed(map(bash, facts["token_commands"]))
    ):
        return harm
    edit = Call("Edit", {"file_path": permissions.absolute("src/example")})
    if is_fed or (
        available(context, listed([edit])).has(edit) and decide(permissions, edit).verdict == "allow"
    ):
        deed = "run that code" if is_fed else "write code and run it"
        return shown(deed, listed(map(bash, facts["build_commands"])))
    return None
