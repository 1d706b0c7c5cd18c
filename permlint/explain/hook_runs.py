"""Runs the hooks that fire for a call, as Claude Code would. Only `explain --run-hooks` comes here."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

from permlint.model import tools
from permlint.model.call import Call, Decision
from permlint.model.decide import approved, decide
from permlint.model.hook_reply import read_reply
from permlint.model.hooks import Handler, firing
from permlint.model.permissions import Permissions

_DEFAULT_TIMEOUT = 600
_MOST_OUTPUT = 4 << 20


class HookRun(NamedTuple):
    handler: Handler
    verdict: str | None  # deny, defer, ask or allow
    summary: str  # what happened, as a clause
    status: int | None = None
    message: str = ""  # its reason, or its stderr
    updated_input: Mapping[str, Any] | None = None


def run_hooks(root: str, permissions: Permissions, call: Call) -> tuple[Decision, list[HookRun]]:
    """The final decision, and each hook's part in it."""
    rules = Permissions(permissions.rules, permissions.site, permissions.settings, permissions.chosen_mode)
    runs = _run_all(root, rules, call, "PreToolUse")
    decision = _final(rules, call, runs)
    if decision.verdict == "prompt" and (asked := _run_all(root, rules, call, "PermissionRequest")):
        is_settled = any(run.verdict for run in asked)
        return _final(rules, call, asked) if is_settled else decision, runs + asked
    return decision, runs


def _final(rules: Permissions, call: Call, runs: Sequence[HookRun]) -> Decision:
    verdicts = {run.verdict for run in runs}
    if "deny" in verdicts:
        return Decision("deny", "hook", "a hook blocks it")
    call = Call(call.tool, next((run.updated_input for run in runs if run.updated_input), call.input))
    if "ask" not in verdicts:
        return approved(rules, call, "a hook approves it") if "allow" in verdicts else decide(rules, call)
    decision = decide(rules, call)
    if decision.verdict == "deny":
        return decision
    return Decision("deny" if rules.refuses_prompts else "prompt", "hook", "a hook asks about it")


def _run_all(root: str, permissions: Permissions, call: Call, event: str) -> list[HookRun]:
    given = dict(call.input)
    if tools.syntax_of(call.tool) == "path" and (field := tools.PATTERNED[call.tool].field) in given:
        given[field] = os.path.join(root, os.path.expanduser(given[field]))
    payload = {
        "session_id": "00000000-0000-4000-8000-000000000000",
        "transcript_path": os.devnull,
        "cwd": root,
        "permission_mode": permissions.mode,
        "hook_event_name": event,
        "tool_name": call.tool,
        "tool_input": given,
        **({"tool_use_id": "toolu_permlint"} if event == "PreToolUse" else {}),
    }
    variables = permissions.setting("env") or {}
    environment = {
        **os.environ,
        **{name: str(value) for name, value in variables.items()},
        "CLAUDE_PROJECT_DIR": root,
    }
    text = json.dumps(payload, separators=(",", ":"), ensure_ascii=False).encode(errors="replace") + b"\n"
    handlers, stop = firing(permissions, call, event), threading.Event()
    before = signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    with ThreadPoolExecutor(32) as pool:
        try:
            return list(pool.map(lambda handler: _run(handler, text, environment, stop), handlers))
        finally:
            stop.set()
            signal.signal(signal.SIGTERM, before)


def _run(handler: Handler, payload: bytes, environment: dict[str, str], stop: threading.Event) -> HookRun:
    if handler.text("type") != "command":
        return HookRun(handler, None, "was not run, since it is no command, and may decide")
    if handler.is_async:
        return HookRun(handler, None, "was not run: it is async, so its answer does not count")
    root, timeout = environment["CLAUDE_PROJECT_DIR"], handler.fields.get("timeout") or _DEFAULT_TIMEOUT
    words = (
        ["pwsh", "-Command", handler.command]
        if handler.text("shell") == "powershell"
        else ["sh", "-c", handler.command]
    )
    if handler.arguments is not None:
        words = [
            word.replace("${CLAUDE_PROJECT_DIR}", root) for word in (handler.command, *handler.arguments)
        ]
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors:
        try:
            process = subprocess.Popen(
                words,
                stdin=subprocess.PIPE,
                stdout=out,
                stderr=errors,
                cwd=root,
                env=environment,
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            return _failed(handler, "could not start", None, str(error))
        threading.Thread(target=_feed, args=(process, payload), daemon=True).start()
        deadline = time.monotonic() + timeout
        try:
            while process.poll() is None and not stop.wait(0.005):
                if time.monotonic() > deadline:
                    return _failed(handler, f"timed out after {timeout} s", None, "")
                if os.fstat(out.fileno()).st_size + os.fstat(errors.fileno()).st_size > _MOST_OUTPUT:
                    return _failed(handler, f"was stopped after {_MOST_OUTPUT >> 20} MB of output", None, "")
        finally:
            _end(process)
        out.seek(0)
        errors.seek(0)
        output, message = (file.read(_MOST_OUTPUT).decode(errors="replace").strip() for file in (out, errors))
    return _read(handler, process.returncode, output, message)


def _feed(process: subprocess.Popen[bytes], payload: bytes) -> None:
    """A hook need not read its input."""
    if process.stdin:
        with contextlib.suppress(OSError), process.stdin:
            process.stdin.write(payload)


def _end(process: subprocess.Popen[bytes]) -> None:
    """With whatever it has started."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False)
    else:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def _failed(handler: Handler, what: str, status: int | None, message: str) -> HookRun:
    if handler.fields.get("onFailure") == "block" and handler.event == "PreToolUse":
        return HookRun(handler, "deny", f"{what}, and `onFailure` blocks the call", status, message)
    return HookRun(handler, None, f"{what}, which stops nothing", status, message)


def _read(handler: Handler, status: int, output: str, errors: str) -> HookRun:
    if status == 2 and handler.event == "PreToolUse":
        return HookRun(handler, "deny", "exited with status 2, which blocks the call", status, errors)
    try:
        answer = json.loads(output) if output.startswith("{") else None
    except ValueError, RecursionError:
        return _failed(handler, "printed something that is not one JSON object", status, errors)
    if answer is None:
        if status:
            return _failed(handler, f"exited with status {status}", status, errors)
        return HookRun(
            handler, None, "printed text, which is no decision" if output else "had no objection", 0, errors
        )
    reply = read_reply(handler.event, answer)
    if reply.is_rejected:
        return _failed(handler, f"gave an answer that is rejected ({reply.flaw})", status, errors)
    specific = answer.get("hookSpecificOutput", {})
    inner = specific["decision"] if isinstance(specific.get("decision"), dict) else specific
    reason = inner.get("permissionDecisionReason") or inner.get("message") or answer.get("reason") or errors
    updated = inner.get("updatedInput") if isinstance(inner.get("updatedInput"), dict) else None
    summary = (
        f"answered {reply.verdict}"
        if reply.verdict
        else ": ".join(filter(None, ("gave no decision", reply.flaw)))
    )
    return HookRun(
        handler,
        reply.verdict,
        summary + ", and changed the input" * bool(updated),
        status,
        str(reason),
        updated,
    )
