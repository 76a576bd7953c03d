"""Examples, tools and sentences in memory, as the files that the binary reads."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from ._errors import UsageError
from ._results import Call
from ._tools import Tool, tool_schema

File: TypeAlias = str | os.PathLike[str]
Form: TypeAlias = str | Call | Mapping[str, Any] | Sequence[Call | Mapping[str, Any]]


class Example(NamedTuple):
    """A sentence and its meaning: a form as text, a call or a list of calls, empty if no tool fits."""

    sentence: str
    form: Form
    now: datetime | str | None = None


Examples: TypeAlias = File | Iterable[Example | tuple[str, Form]]
Tools: TypeAlias = File | Iterable[Tool]


def _plain(value: object) -> object:
    if isinstance(value, Call):
        return {"name": value.name, "arguments": value.arguments}
    if isinstance(value, Mapping):
        return dict(value)
    import pydantic_core

    return pydantic_core.to_jsonable_python(value)  # dates, enumerations and the like


encode = json.JSONEncoder(default=_plain, separators=(",", ":")).encode


def form_text(form: Form) -> str:
    return form if isinstance(form, str) else encode(form)


def time_text(now: datetime | str) -> str:
    """Adds the zone's name, without which a date beyond a change of the clocks is an hour out."""
    if isinstance(now, str):
        return now
    zone = getattr(now.tzinfo, "key", None)
    return now.isoformat(timespec="seconds") + (f"[{zone}]" if zone else "")


def one_line(sentence: str) -> bytes:
    return sentence.replace("\n", " ").replace("\r", " ").encode(errors="replace")


def _example(given: Example | tuple[str, Form]) -> dict[str, str]:
    if not isinstance(given, tuple | list) or not 2 <= len(given) <= 3:
        raise UsageError(f"{given!r} is no example; give (sentence, form), or an Example")
    sentence, form, now = Example(*given)
    return {"sentence": sentence, "form": form_text(form)} | ({"now": time_text(now)} if now else {})


def _written(path: Path, lines: Iterable[bytes]) -> str:
    path.write_bytes(b"\n".join([*lines, b""]))
    return str(path)


def absolute(path: File | None) -> str | None:
    """A path must outlast a change of directory, and must not look like a flag."""
    return None if path is None else os.path.abspath(path)


def examples_file(examples: Examples | None, folder: str, name: str = "examples") -> str | None:
    if examples is None or isinstance(examples, str | os.PathLike):
        return absolute(examples)
    return _written(Path(folder, f"{name}.jsonl"), (encode(_example(e)).encode() for e in examples))


def tools_file(tools: Tools | None, folder: str) -> str | None:
    if tools is None or isinstance(tools, str | os.PathLike):
        return absolute(tools)
    return _written(Path(folder, "tools.json"), [encode([tool_schema(tool) for tool in tools]).encode()])


def sentences_file(sentences: File | Iterable[str] | None, folder: str) -> str | None:
    if sentences is None or isinstance(sentences, str | os.PathLike):
        return absolute(sentences)
    return _written(Path(folder, "sentences.txt"), map(one_line, sentences))
