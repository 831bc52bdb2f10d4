"""The least of an editor: it sends a server messages, and keeps what comes back."""

import json
import re
import subprocess
from pathlib import Path
from urllib.parse import unquote, urlparse

CAPABILITIES = {"textDocument": {"completion": {"completionItem": {"snippetSupport": True}}, "hover": {"contentFormat": ["markdown"]},
                                 "signatureHelp": {"signatureInformation": {"parameterInformation": {"labelOffsetSupport": True}}},
                                 "documentSymbol": {"hierarchicalDocumentSymbolSupport": True}}}


def position(text, index):
    lines = re.split(r"\r\n|\r|\n", text[:index])
    return {"line": len(lines) - 1, "character": len(lines[-1].encode("utf-16-le")) // 2}


def index_of(text, place):
    start = ([0] + [each.end() for each in re.finditer(r"\r\n|\r|\n", text)])[place["line"]]
    return start + len(text[start:].encode("utf-16-le")[:2 * place["character"]].decode("utf-16-le"))


def text_in(text, where):
    return text[index_of(text, where["start"]):index_of(text, where["end"])]


def applied(text, edits):
    for edit in sorted(edits, key=lambda each: index_of(text, each["range"]["start"]), reverse=True):
        text = text[:index_of(text, edit["range"]["start"])] + edit["newText"] + text[index_of(text, edit["range"]["end"]):]
    return text


def path_of(uri):
    return Path(unquote(urlparse(uri).path))


class Client:
    def __init__(self, cli, folder, capabilities=CAPABILITIES):
        self.folder, self.count, self.diagnostics = Path(folder), 0, {}
        self.process = subprocess.Popen([cli, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.capabilities = self.ask("initialize", rootUri=self.folder.as_uri(), capabilities=capabilities)["capabilities"]
        self.tell("initialized")

    def close(self):
        self.ask("shutdown")
        self.tell("exit")
        self.process.communicate(timeout=30)
        return self.process.returncode

    def write(self, body):
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def read(self):
        length = int(self.process.stdout.readline().split(b":")[1])
        self.process.stdout.readline()
        message = json.loads(self.process.stdout.read(length))
        if message.get("method") == "textDocument/publishDiagnostics":
            self.diagnostics[path_of(message["params"]["uri"])] = message["params"]["diagnostics"]
        return message

    def tell(self, method, **params):
        self.write(json.dumps({"jsonrpc": "2.0", "method": method, "params": params}).encode())

    def answer(self, method, **params):
        self.count += 1
        self.write(json.dumps({"jsonrpc": "2.0", "id": self.count, "method": method, "params": params}).encode())
        while (message := self.read()).get("id") != self.count:
            pass
        return message

    def ask(self, method, **params):
        message = self.answer(method, **params)
        assert "error" not in message, message
        return message["result"]

    def document(self, name):
        return {"uri": (self.folder / name).as_uri()}

    def open(self, name, text):
        self.tell("textDocument/didOpen", textDocument={**self.document(name), "languageId": "sutra", "version": 1, "text": text})

    def problems(self, name):
        self.answer("sutra/noSuchMethod")
        return self.diagnostics.get(self.folder / name, [])
