"""Instructions to an application that is only described."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ._examples import File, absolute, encode, time_text
from ._process import Folder, Worker, flags, run
from ._results import Doubt, raise_refusal, read_doubts

if TYPE_CHECKING:
    from typing_extensions import Self


@dataclass(frozen=True, slots=True)
class Invocation:
    """A call of a method. Entities among the arguments are their ids."""

    method: str
    arguments: tuple[Any, ...]


@dataclass(frozen=True, slots=True)
class Outcome:
    """The calls to make, in order; or none, and the doubts. `state` is the new one, if it is known."""

    calls: tuple[Invocation, ...]
    confidence: float
    doubts: tuple[Doubt, ...]
    unused_words: tuple[str, ...]
    state: dict[str, Any] | None


class Application:
    """An application's description, and one user's lessons. Its process ends as a `Model`'s does."""

    def __init__(
        self,
        description: File | Mapping[str, Any],
        *,
        encoder: File | None = None,
        model: File | None = None,
        lessons: File | None = None,
    ) -> None:
        """Reads a JSON or YAML file, or takes what one would hold.

        Args:
            encoder: Matches words by their meaning, such as "minilm".
            model: A file from `purport instruct train`, in place of the built-in weights.
            lessons: The file that `teach` creates and adds to. Without one, lessons end with the object.
        """
        self._worker, self._folder = Worker(), Folder()
        self._lessons = absolute(lessons) or os.path.join(self._folder.path, "lessons.json")
        self._parser = flags(encoder=encoder, model=absolute(model))
        try:
            if isinstance(description, Mapping):
                text, description = encode(description), Path(self._folder.path, "description.json")
                description.write_text(text, "utf-8")
            self._app = flags(app=absolute(description))
            self._reload()
        except BaseException:
            self.close()
            raise

    def _reload(self) -> None:
        lessons = flags(lessons=self._lessons) if os.path.exists(self._lessons) else []
        self._worker.restart("instruct", "run", "--requests", *self._app, *self._parser, *lessons)
        self._worker.exchange([b"{}"])  # so that a bad file is reported now

    def instruct(
        self,
        instruction: str,
        state: object,
        *,
        now: datetime | str | None = None,
        previous: Outcome | None = None,
    ) -> Outcome:
        """Returns the calls that an instruction asks for, and makes none of them.

        Args:
            state: Dictionaries and lists, Pydantic models or dataclasses.
            now: The time against which dates are resolved. The default is the clock's.
            previous: What "it" and "the other one" refer to.
        """
        body = {"instruction": instruction, "state": state, "now": time_text(now or "")}
        if previous is not None:
            body["previous"] = previous.calls
        reply = self._worker.exchange([encode(body).encode()])[0]
        raise_refusal(reply)
        return Outcome(
            tuple(Invocation(c["method"], tuple(c.get("arguments") or ())) for c in reply["calls"]),
            float(reply["confidence"]),
            read_doubts(reply),
            tuple(reply["unused_words"]),
            reply.get("state"),
        )

    def teach(self, words: str, *, method: str | None = None, name: str | None = None) -> None:
        """Teaches that some words ask for a `method`, or stand for a `name`."""
        self._edit("teach", words, *flags(method=method, name=name))

    def forget(self, words: str) -> None:
        """Takes back what some words were taught to mean."""
        self._edit("forget", words)

    def _edit(self, command: str, words: str, *options: str) -> None:
        self._worker.check_open()
        run("instruct", command, "--json", *self._app, *flags(lessons=self._lessons), *options, "--", words)
        self._reload()

    def close(self) -> None:
        self._worker.close()
        self._folder.remove()

    def __enter__(self) -> "Self":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
