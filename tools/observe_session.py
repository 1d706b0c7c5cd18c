"""The half of `observe.py` that runs inside the sandbox: one case on stdin, its verdicts on stdout.

Claude Code talks to a scripted stand-in for the model, which proposes the case's calls one a turn. Shell
commands are judged, then handed to a prefix that drops them. Only the standard library is available here.
"""

import base64
import json
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

HOME = Path("/home/alice")
PROJECT = HOME / "project"
SETTINGS = {
    "project": PROJECT / ".claude/settings.json",
    "local": PROJECT / ".claude/settings.local.json",
    "user": HOME / ".claude/settings.json",
    "managed": Path("/etc/claude-code/managed-settings.json"),
}
PREFIX = Path("/tmp/prefix")
# Claude Code starts MCP servers through the prefix too, and those must run.
PREFIX_SCRIPT = f'#!/bin/sh\ncase "$1" in *"{__file__}"*--mcp*) exec sh -c "$1" ;; esac\n'
MARK = "OBSERVED-CONVERSATION"  # tells the main conversation from side requests


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, dict) and "$base64" in content:
        path.write_bytes(base64.b64decode(content["$base64"]))
    else:
        path.write_text(content if isinstance(content, str) else json.dumps(content))


def lay_out(case):
    subprocess.run(["git", "init", "-q", PROJECT], check=True)
    for scope, content in case["settings"].items():
        write(SETTINGS[scope], content)
    for name, content in case.get("files", {}).items():
        write(PROJECT / name, content)
    write(HOME / ".claude.json", {"projects": {str(PROJECT): {"hasTrustDialogAccepted": True}}})
    write(PREFIX, PREFIX_SCRIPT)
    PREFIX.chmod(0o755)


def serve_mcp(tools):
    """A stdio MCP server whose tools do nothing."""
    for request in map(json.loads, sys.stdin):
        results = {
            "initialize": {
                "protocolVersion": request.get("params", {}).get("protocolVersion"),
                "capabilities": {"tools": {}},
                "serverInfo": {"name": "stub", "version": "1"},
            },
            "tools/list": {"tools": [{"name": name, "inputSchema": {"type": "object"}} for name in tools]},
            "tools/call": {"content": [{"type": "text", "text": "ok"}]},
        }
        if "id" in request:
            result = results.get(request["method"], {})
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)


def reply_events(message, proposal):
    """The stream of a reply that proposes a numbered call, or ends the turn if there is none."""
    block, delta, stop = {"type": "text", "text": ""}, {"type": "text_delta", "text": "done"}, "end_turn"
    if proposal:
        number, (tool, tool_input) = proposal
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": tool, "input": {}}
        delta, stop = {"type": "input_json_delta", "partial_json": json.dumps(tool_input)}, "tool_use"
    return [
        {"type": "message_start", "message": {**message, "id": f"msg_{block.get('id')}", "content": []}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": message["usage"]},
        {"type": "message_stop"},
    ]


def start_model(calls):
    """Returns its address. It is the proxy as well, and refuses to tunnel, so a WebFetch ends here."""
    pending = enumerate(calls)

    class Handler(BaseHTTPRequestHandler):
        def log_message(self, *arguments):
            pass

        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["content-length"])))
            usage = {"input_tokens": 1, "output_tokens": 1}
            message = {
                "id": "msg",
                "type": "message",
                "role": "assistant",
                "model": body.get("model"),
                "usage": usage,
            }
            self.send_response(200)
            self.send_header(
                "content-type", "text/event-stream" if body.get("stream") else "application/json"
            )
            self.end_headers()
            if body.get("stream"):
                proposal = next(pending, None) if MARK in json.dumps(body.get("system")) else None
                for event in reply_events(message, proposal):
                    self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())
            else:
                content = [{"type": "text", "text": "none"}]
                self.wfile.write(json.dumps({**message, **usage, "content": content}).encode())

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}"


def start_claude(case):
    address = start_model(case["calls"])
    environment = {
        "HOME": str(HOME),
        "PATH": "/usr/bin:/bin",
        "SHELL": "/bin/bash",
        "ANTHROPIC_API_KEY": "dummy",
        "ANTHROPIC_BASE_URL": address,
        "HTTPS_PROXY": address,
        "NO_PROXY": "127.0.0.1",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "CLAUDE_CODE_SHELL_PREFIX": str(PREFIX),
        "ENABLE_TOOL_SEARCH": "false",
    }
    servers = {
        name: {"command": sys.executable, "args": [__file__, "--mcp", *tools]}
        for name, tools in case.get("mcp", {}).items()
    }
    options = {
        "--input-format": "stream-json",
        "--output-format": "stream-json",
        "--permission-prompt-tool": "stdio",
        "--permission-mode": case.get("mode", "default"),
        "--system-prompt": MARK,
        "--mcp-config": json.dumps({"mcpServers": servers}),
    }
    called = {tool for tool, _ in case["calls"]}
    if called & {"Grep", "Glob"}:  # these are off unless they are named
        options["--tools"] = ",".join(tool for tool in sorted(called) if not tool.startswith("mcp__"))
    command = ["/opt/claude", "-p", "--verbose", *(word for pair in options.items() for word in pair)]
    pipe = subprocess.PIPE
    return subprocess.Popen(command, cwd=PROJECT, env=environment, text=True, stdin=pipe, stdout=pipe)


def verdict_of(result, meta):
    """For a call that did not prompt. An error is a refusal that has nothing to do with permissions."""
    decision = meta.get("permission_decision", {}).get("decision")
    text = json.dumps(result.get("content"))
    if "Auto mode is unavailable" in text:  # it went to the classifier, which cannot be reached from here
        return "prompt"
    # A subagent is refused by the tool itself, after the call has been accepted.
    if decision == "reject" or "No such tool available" in text or "denied by permission rule" in text:
        return "deny"
    return "allow" if decision == "accept" or not result.get("is_error") else "error"


def converse(claude):
    """The verdicts by call id. Every prompt is declined."""

    def send(message):
        print(json.dumps(message), file=claude.stdin, flush=True)

    verdicts = {}
    send({"type": "user", "message": {"role": "user", "content": "go"}})
    for event in map(json.loads, claude.stdout):
        if event["type"] == "control_request" and event["request"]["subtype"] == "can_use_tool":
            verdicts[event["request"]["tool_use_id"]] = "prompt"
            declined = {"behavior": "deny", "message": "declined"}
            answer = {"subtype": "success", "request_id": event["request_id"], "response": declined}
            send({"type": "control_response", "response": answer})
        elif event["type"] == "user" and isinstance(event["message"]["content"], list):
            meta = event.get("tool_result_meta", [{}])[0]
            for part in event["message"]["content"]:
                if part.get("type") == "tool_result":
                    verdicts.setdefault(part["tool_use_id"], verdict_of(part, meta))
        elif event["type"] == "result":
            break
    return verdicts


def main():
    if sys.argv[1:2] == ["--mcp"]:
        serve_mcp(sys.argv[2:])
        return
    if HOME.exists() or not Path("/opt/claude").exists():
        sys.exit("this script writes settings files, and runs only in the sandbox that observe.py sets up")
    case = json.load(sys.stdin)
    lay_out(case)
    claude = start_claude(case)
    verdicts = converse(claude)
    claude.kill()
    print(json.dumps([verdicts.get(f"toolu_{number}") for number in range(len(case["calls"]))]))


if __name__ == "__main__":
    main()
