"""Turns sentences into tool calls or logical forms, and learns new wordings at once.

>>> model = purport.train("examples.jsonl", "assistant.safetensors", tools=[dim], encoder="minilm")
>>> model.parse("dim the hall").calls
(Call(name='dim', arguments={'room': 'hall'}),)
"""

from ._binary import find_binary
from ._embedding import Embedder, embed
from ._errors import ProcessError, PurportError, RequestError, UsageError
from ._examples import Example
from ._instructions import Application, Invocation, Outcome
from ._model import Model, load
from ._results import Alternative, Call, Correction, Doubt, Lesson, Missing, Result
from ._tools import Tool, tool_schema
from ._training import train

__all__ = [
    "Alternative",
    "Application",
    "Call",
    "Correction",
    "Doubt",
    "Embedder",
    "Example",
    "Invocation",
    "Lesson",
    "Missing",
    "Model",
    "Outcome",
    "ProcessError",
    "PurportError",
    "RequestError",
    "Result",
    "Tool",
    "UsageError",
    "embed",
    "find_binary",
    "load",
    "tool_schema",
    "train",
]
