"""The README's first story, as it is printed, with a stand-in for its language model."""
# ruff: noqa: S102

import contextlib
import json
import os
import re
import shlex
import subprocess
import threading
import time
import urllib.request
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from conftest import ROOT

import purport


class LanguageModel(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        call = {"id": "a", "type": "function", "function": {"name": "dim", "arguments": '{"room":"hall"}'}}
        message = {"role": "assistant", "content": None, "tool_calls": [call]}
        choice = {"index": 0, "finish_reason": "tool_calls", "message": message}
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"id": "f", "object": "chat.completion", "choices": [choice]}).encode())


def wait_for_a_lesson(url: str) -> None:
    for _ in range(1000):
        with urllib.request.urlopen(f"{url}/v1/learned") as reply:
            if json.load(reply)["lessons"]:
                return
        time.sleep(0.02)
    pytest.fail("nothing was learned")


@pytest.mark.skipif(
    not os.environ.get("PURPORT_REQUIRE_TOOLS"), reason="downloads minilm; set PURPORT_REQUIRE_TOOLS"
)
def test_the_readme(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch, capsys: pytest.CaptureFixture[str]
) -> None:
    blocks = dict(
        reversed(re.findall(r"```(\w+)\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.DOTALL))
    )
    (tmp_path / "internal").symlink_to(ROOT / "internal")
    monkeypatch.chdir(tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), LanguageModel) as fallback, contextlib.ExitStack() as stack:
        threading.Thread(target=fallback.serve_forever, args=[0.01], daemon=True).start()
        stack.callback(fallback.shutdown)
        commands = blocks["sh"].replace("localhost:11434", f"127.0.0.1:{fallback.server_port}")
        train, serve = ([purport.find_binary(), *shlex.split(line)[1:]] for line in commands.splitlines())
        subprocess.run(train, check=True)
        serve += ["--json", "--addr=127.0.0.1:0"]
        server = stack.enter_context(subprocess.Popen(serve, stderr=subprocess.PIPE))
        stack.callback(server.kill)
        url = next(entry["url"] for entry in map(json.loads, server.stderr) if "url" in entry)

        *first, last = blocks["python"].replace("http://localhost:8080", url).splitlines()
        names: dict = {}
        exec("\n".join(first), names)
        stack.callback(names["client"].close)
        wait_for_a_lesson(url)
        exec(last, names)
    assert capsys.readouterr().out.splitlines() == re.findall(r"^ask.*# (.*)", blocks["python"], re.MULTILINE)
