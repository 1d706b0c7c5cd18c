"""An editor's side of the protocol, which talks to a real `permlint server` process."""

import json
import re
import subprocess
import sys
import threading
from pathlib import Path


class Editor:
    def __init__(self, root, encoding="utf-16", options=()):
        self.root, self.encoding = root, encoding
        self.texts, self.diagnostics, self.received = {}, {}, []
        command = [sys.executable, "-m", "permlint", "server", *options]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._watchdog = threading.Timer(120, self.process.kill)
        self._watchdog.start()
        self._number = 0
        capabilities = {
            "general": {"positionEncodings": [encoding]},
            "window": {"showDocument": {"support": True}},
        }
        self.request("initialize", processId=None, rootUri=root.as_uri(), capabilities=capabilities)
        self.notify("initialized")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._watchdog.cancel()
        self.process.communicate(timeout=60)

    def uri(self, name):
        return (self.root / name).as_uri()

    def notify(self, method, **params):
        self._send({"method": method, "params": params})

    def request(self, method, **params):
        self._number += 1
        self._send({"id": self._number, "method": method, "params": params})
        while "method" in (message := self.receive()):
            pass
        assert "error" not in message, message
        return message["result"]

    def receive(self):
        header = b"".join(iter(lambda: self.process.stdout.readline() or b"\r\n", b"\r\n"))
        message = json.loads(self.process.stdout.read(int(re.search(rb"Length: (\d+)", header)[1])))
        self.received.append(message)
        assert message.get("method") != "window/showMessage", message
        if message.get("method") == "textDocument/publishDiagnostics":
            self.diagnostics[message["params"]["uri"]] = message["params"]["diagnostics"]
        return message

    def type(self, name, text):
        """Open a file with this text, or replace the text of an open one."""
        text = text if isinstance(text, str) else json.dumps(text, indent=2)
        document = {"uri": self.uri(name), "version": len(self.received)}
        if document["uri"] in self.texts:
            self.notify("textDocument/didChange", textDocument=document, contentChanges=[{"text": text}])
        else:
            self.notify("textDocument/didOpen", textDocument={**document, "languageId": "", "text": text})
        self.texts[document["uri"]] = text

    def close(self, name):
        del self.texts[self.uri(name)]
        self.notify("textDocument/didClose", textDocument={"uri": self.uri(name)})

    def found(self, name):
        """The diagnostics of a file. The server publishes them before it answers any request."""
        self.ask("hover", name, position={"line": 0, "character": 0})
        return self.diagnostics.get(self.uri(name), [])

    def codes(self, name):
        return [diagnostic.get("code") for diagnostic in self.found(name)]

    def ask(self, method, name, **params):
        return self.request(f"textDocument/{method}", textDocument={"uri": self.uri(name)}, **params)

    def after(self, name, piece):
        """The position behind a piece of a file's text."""
        text = self.texts[self.uri(name)]
        lines = text[: text.index(piece) + len(piece)].split("\n")
        return {"line": len(lines) - 1, "character": self._units(lines[-1])}

    def actions(self, name, piece):
        at = self.after(name, piece)
        return self.ask("codeAction", name, range={"start": at, "end": at}, context={"diagnostics": []})

    def apply(self, action):
        for change in action["edit"]["documentChanges"]:
            if change.get("kind") == "create":
                Path.from_uri(change["uri"]).touch()
            else:
                path = Path.from_uri(uri := change["textDocument"]["uri"])
                text = self.texts[uri] if uri in self.texts else path.read_text()
                self.type(path, self.edited(text, *change["edits"]))

    def edited(self, text, edit):
        start, end = (self._offset(text, edit["range"][side]) for side in ("start", "end"))
        return text[:start] + edit["newText"] + text[end:]

    def marked(self, name, where):
        text = self.texts[self.uri(name)]
        return text[self._offset(text, where["start"]) : self._offset(text, where["end"])]

    def _offset(self, text, position):
        lines = text.split("\n")
        line = lines[position["line"]]
        column = next(n for n in range(len(line) + 1) if self._units(line[:n]) == position["character"])
        return sum(len(each) + 1 for each in lines[: position["line"]]) + column

    def _units(self, text):
        return len(text.encode()) if self.encoding == "utf-8" else len(text.encode("utf-16-le")) // 2

    def _send(self, message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()
