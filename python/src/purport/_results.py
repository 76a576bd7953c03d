"""What purport answers. Fields that a later binary adds are ignored."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from ._errors import RequestError, UsageError
from ._tools import invoke

ACTS_AT = 0.7


@dataclass(frozen=True, slots=True)
class Call:
    name: str
    arguments: dict[str, Any] = field(default_factory=dict)

    def run(self, tools: Iterable[Callable[..., Any]]) -> Any:  # noqa: ANN401
        """Calls the function, or builds the Pydantic model, of this name.

        The arguments are first converted to their annotated types, such as dates and enumerations.
        """
        for tool in tools:
            if getattr(tool, "__name__", None) == self.name:
                return invoke(tool, self.arguments)
        raise UsageError(f"none of the tools is named {self.name!r}; pass those that the model has")


@dataclass(frozen=True, slots=True)
class Missing:
    """A required argument that the sentence did not give. `call` is an index into the calls."""

    call: int
    argument: str


@dataclass(frozen=True, slots=True)
class Doubt:
    """One reason for a low confidence. The message is for the person who typed the words."""

    kind: str
    words: tuple[str, ...]
    message: str


@dataclass(frozen=True, slots=True)
class Correction:
    """A slip that was mended."""

    typed: str
    read: str


@dataclass(frozen=True, slots=True)
class Alternative:
    form: str
    confidence: float


@dataclass(frozen=True, slots=True)
class Result:
    """What a sentence means. `form` is empty if it is blank, or under `min_confidence`."""

    sentence: str
    form: str
    confidence: float
    calls: tuple[Call, ...] = ()
    missing: tuple[Missing, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    corrections: tuple[Correction, ...] = ()
    unknown_words: tuple[str, ...] = ()
    alternatives: tuple[Alternative, ...] = ()
    explanation: dict[str, Any] | None = None

    @property
    def sure(self) -> bool:
        """Whether to act: there is a form, nothing is missing, and the confidence is 0.7 or more."""
        return bool(self.form) and not self.missing and self.confidence >= ACTS_AT


@dataclass(frozen=True, slots=True)
class Lesson:
    """`forms` has what the lesson's sentences mean, and `problem` why it does not apply, if so."""

    id: int
    forms: tuple[str, ...]
    learned: tuple[str, ...]
    problem: str | None = None


def raise_refusal(reply: dict[str, Any]) -> None:
    if error := reply.get("error"):
        raise RequestError(error["message"], error["code"])


def read_doubts(reply: dict[str, Any]) -> tuple[Doubt, ...]:
    return tuple(Doubt(d["kind"], tuple(d["words"]), d["message"]) for d in reply.get("doubts") or ())


def read_result(reply: dict[str, Any]) -> Result:
    raise_refusal(reply)
    return Result(
        reply["sentence"],
        reply["form"],
        float(reply["confidence"]),
        tuple(Call(c["name"], c.get("arguments") or {}) for c in reply.get("calls") or ()),
        tuple(Missing(m["call"], m["argument"]) for m in reply.get("missing") or ()),
        read_doubts(reply),
        tuple(Correction(c["typed"], c["read"]) for c in reply.get("corrections") or ()),
        tuple(reply["unknown_words"]),
        tuple(Alternative(a["form"], a["confidence"]) for a in reply.get("n_best") or ()),
        reply.get("explanation"),
    )


def read_lesson(reply: dict[str, Any]) -> Lesson:
    forms, learned = tuple(reply.get("forms") or ()), tuple(reply.get("learned") or ())
    return Lesson(reply.get("id", 0), forms, learned, reply.get("problem"))
