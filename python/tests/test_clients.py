"""OpenAI's client and Pydantic AI, unchanged, against `purport serve`."""

import asyncio
import contextlib
import json
import os
import subprocess
import threading
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Literal

import openai
import pytest
from conftest import SAMPLE
from openai.types.chat import ChatCompletion, ChatCompletionChunk
from pydantic_ai import Agent
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider

import purport

TOOLS = json.loads((SAMPLE / "tools.json").read_text())
TOKEN = "sesame"


class LanguageModel(BaseHTTPRequestHandler):
    """A fallback that says what it was sent."""

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        said = (
            f"{request['model']} with {self.headers['Authorization']}: {request['messages'][-1]['content']}"
        )
        streams, message = request.get("stream"), {"role": "assistant", "content": said}
        choice = {"index": 0, "finish_reason": "stop", "delta" if streams else "message": message}
        kind = "chat.completion.chunk" if streams else "chat.completion"
        reply = json.dumps({"id": "f", "object": kind, "created": 1, "model": "big", "choices": [choice]})
        self.send_response(429 if "hurry" in said else 200)
        self.send_header("Content-Type", "text/event-stream" if streams else "application/json")
        self.end_headers()
        self.wfile.write((f"data: {reply}\n\ndata: [DONE]\n\n" if streams else reply).encode())


@contextlib.contextmanager
def serving(model_file: Path, *flags: str) -> Iterator[str]:
    command = [purport.find_binary(), "serve", "--json", "--addr=127.0.0.1:0", "--min-confidence=0.3"]
    command += [f"--model={model_file}", f"--store={model_file}.{len(flags)}.db", *flags]
    environment = os.environ | {"PURPORT_TOKEN": TOKEN, "PURPORT_FALLBACK_KEY": "key"}
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE) as server:
        try:
            yield next(entry["url"] for entry in map(json.loads, server.stderr) if "url" in entry) + "/v1"
        finally:
            server.kill()


@pytest.fixture(scope="module")
def alone(model_file: Path) -> Iterator[str]:
    with serving(model_file) as url:
        yield url


@pytest.fixture(scope="module")
def cascade(model_file: Path) -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), LanguageModel) as fallback:
        threading.Thread(target=fallback.serve_forever, args=[0.01], daemon=True).start()
        address = f"http://127.0.0.1:{fallback.server_port}/v1"
        with serving(model_file, f"--fallback={address}", "--fallback-model=big") as url:
            yield url
        fallback.shutdown()


@pytest.fixture
def client(cascade: str) -> Iterator[openai.OpenAI]:
    with openai.OpenAI(base_url=cascade, api_key=TOKEN, max_retries=0) as made:
        yield made


def asking(sentence: str, *history: object) -> dict:
    return {"model": "any", "tools": TOOLS, "messages": [*history, {"role": "user", "content": sentence}]}


@pytest.mark.parametrize("streams", [False, True])
def test_a_conversation(client: openai.OpenAI, streams: bool) -> None:
    def say(request: dict) -> tuple[str | None, list]:
        if streams:
            with client.chat.completions.stream(**request) as stream:
                message = stream.get_final_completion().choices[0].message
        else:
            message = client.chat.completions.create(**request).choices[0].message
        return message.content, [
            (c.function.name, json.loads(c.function.arguments)) for c in message.tool_calls or []
        ]

    both = [("dim", {"room": "hall"}), ("play", {"music": "jazz"})]
    assert say(asking("dim the hall and play some jazz")) == (None, both)
    request = asking("book a table for two")
    question, calls = say(request)
    assert "city" in question and calls == []
    answer = asking("in Fresno", *request["messages"], {"role": "assistant", "content": question})
    assert say(answer) == (None, [("book_table", {"city": "Fresno", "people": 2})])
    assert say(asking("tell me a joke")) == ("big with Bearer key: tell me a joke", [])


def test_replies_fit_the_clients_own_types(client: openai.OpenAI) -> None:
    create = client.chat.completions.with_raw_response.create
    whole = create(**asking("dim the hall"))
    assert whole.headers["Purport-Answered-By"] == "local"
    assert (
        ChatCompletion.model_validate_json(whole.text, strict=True).choices[0].finish_reason == "tool_calls"
    )
    streamed = create(**asking("dim the hall"), stream=True, stream_options={"include_usage": True})
    *events, done = streamed.http_response.read().decode().strip().split("\n\n")
    chunks = [
        ChatCompletionChunk.model_validate_json(event.removeprefix("data: "), strict=True) for event in events
    ]
    assert done == "data: [DONE]" and chunks[-1].choices == [] and chunks[-1].usage.total_tokens == 0
    assert [model.id for model in client.models.list()] == ["purport"]


def test_errors_are_the_clients_own(client: openai.OpenAI) -> None:
    with pytest.raises(openai.BadRequestError) as refusal:
        client.chat.completions.create(model="any", messages=[])
    assert (refusal.value.type, refusal.value.param) == ("invalid_request_error", "messages")
    with pytest.raises(openai.AuthenticationError):
        client.with_options(api_key="wrong").models.list()
    with pytest.raises(openai.RateLimitError):
        client.chat.completions.create(**asking("tell me a joke, hurry"))


@pytest.mark.parametrize("streams", [False, True])
@pytest.mark.parametrize(("server", "wording"), [("alone", ""), ("cascade", "big with Bearer key: ")])
def test_an_agents_tool_loop(
    request: pytest.FixtureRequest, server: str, wording: str, streams: bool
) -> None:
    def dim(room: Literal["hall", "study"], percent: int = 50) -> str:
        """Dim the lights of a room"""
        return f"The {room} is at {percent}%."

    async def converse() -> tuple[str, str]:
        async with openai.AsyncOpenAI(base_url=request.getfixturevalue(server), api_key=TOKEN) as client:
            model = OpenAIChatModel("gpt-4o", provider=OpenAIProvider(openai_client=client))
            agent = Agent(model, tools=[dim], instructions="You run a house.")
            question = await agent.run("dim the lights to 30 percent")
            if not streams:
                return question.output, (
                    await agent.run("the study", message_history=question.all_messages())
                ).output
            async with agent.run_stream("the study", message_history=question.all_messages()) as run:
                return question.output, await run.get_output()

    question, output = asyncio.run(converse())
    assert "hall or study" in question and output == wording + "The study is at 30%."
