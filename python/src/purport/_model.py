import os
import tempfile
from collections.abc import Iterable
from datetime import datetime
from typing import TYPE_CHECKING, Any

from ._errors import UsageError
from ._examples import (
    Examples,
    File,
    Form,
    Tools,
    absolute,
    encode,
    examples_file,
    form_text,
    time_text,
    tools_file,
)
from ._process import Folder, Worker, flags, run
from ._results import Lesson, Result, read_lesson, read_result

if TYPE_CHECKING:
    from typing_extensions import Self


class Model:
    """A trained model, and one user's lessons. Threads may share it, and take turns.

    Its process ends with `close`, a `with` block, the last reference or the interpreter.
    """

    def __init__(
        self,
        path: File,
        *,
        lessons: File | None = None,
        tools: Tools | None = None,
        lexicon: File | None = None,
        day_first: bool = False,
        past: bool = False,
        threads: int | None = None,
    ) -> None:
        """Loads a model file.

        Args:
            lessons: The file that `teach` creates and adds to. Without one, lessons end with the object.
            tools: More tools, which work from their descriptions, without training.
            lexicon: A file of more names.
            day_first: Read 3/4 as the 3rd of April.
            past: Read a bare weekday as the latest such, not the next.
            threads: The most cores that `parse_all` uses.
        """
        self.path = os.path.abspath(path)
        self._worker, self._folder = Worker(), Folder()
        self._lessons = absolute(lessons) or os.path.join(self._folder.path, "lessons")
        try:
            self._additions = flags(tools=tools_file(tools, self._folder.path), lexicon=absolute(lexicon))
            self._parsing = flags(day_first=day_first, past=past, threads=threads)
            self._reload()
        except BaseException:
            self.close()
            raise

    def _files(self) -> list[str]:
        return flags(model=self.path, lessons=self._lessons)

    def _reload(self) -> None:
        self._worker.restart("parse", "--requests", *self._files(), *self._additions, *self._parsing)
        self.parse("")  # so that a bad file is reported now

    def parse(
        self,
        sentence: str,
        *,
        now: datetime | str | None = None,
        after: Result | None = None,
        min_confidence: float = 0,
        n_best: int = 0,
        explain: bool = False,
    ) -> Result:
        """Returns what a sentence means.

        Args:
            now: The time against which dates are resolved. The default is the clock's.
            after: The result that the sentence answers or corrects, such as one with `missing`.
            min_confidence: A form with less is left empty.
            n_best: Asks for so many `alternatives`.
        """
        body = _options(now, min_confidence, n_best, explain)
        if after is not None:
            body.update(pending=after.calls, asked=[missing.argument for missing in after.missing])
        body["sentence"] = sentence
        return read_result(self._worker.exchange([encode(body).encode()])[0])

    def parse_all(
        self,
        sentences: Iterable[str],
        *,
        now: datetime | str | None = None,
        min_confidence: float = 0,
        n_best: int = 0,
        explain: bool = False,
    ) -> list[Result]:
        """Parses sentences on all cores, and returns their results in order."""
        if isinstance(sentences, str):
            raise UsageError("parse_all takes a list of sentences; for one, use parse")
        options = _options(now, min_confidence, n_best, explain)
        lines = [encode(options | {"sentence": sentence}).encode() for sentence in sentences]
        return [read_result(reply) for reply in self._worker.exchange(lines)]

    def teach(
        self,
        sentence: str | None = None,
        known: str | None = None,
        *,
        form: Form | None = None,
        examples: Examples | None = None,
        only_this: bool = False,
        dry_run: bool = False,
    ) -> Lesson:
        """Teaches that a sentence means what a `known` one does, or a `form`; or some `examples`.

        Args:
            only_this: Change the meaning of no other sentence.
            dry_run: Return what would be learned, and keep nothing.
        """
        self._worker.check_open()
        if sum(x is not None for x in (known, form, examples)) != 1 or (sentence is None) == (
            examples is None
        ):
            raise UsageError("give a sentence and a known one, a sentence and form=, or examples= alone")
        with tempfile.TemporaryDirectory(prefix="purport-") as folder:
            options = flags(
                form=None if form is None else form_text(form),
                examples=examples_file(examples, folder),
                only_this=only_this,
                dry_run=dry_run,
            )
            sentences = [text for text in (sentence, known) if text is not None]
            reply = run("teach", "--json", *self._files(), *self._additions, *options, "--", *sentences)
        if not dry_run:
            self._reload()
        return read_lesson(reply)

    def lessons(self) -> list[Lesson]:
        """Returns the lessons, oldest first."""
        self._worker.check_open()
        if not os.path.exists(self._lessons):
            return []
        return [read_lesson(lesson) for lesson in run("lessons", "list", "--json", *self._files())["lessons"]]

    def forget(self, lesson: Lesson | int) -> None:
        """Takes a lesson back, as if it had never been taught."""
        self._worker.check_open()
        number = lesson.id if isinstance(lesson, Lesson) else lesson
        run("lessons", "forget", "--json", *self._files(), "--", str(number))
        self._reload()

    def close(self) -> None:
        self._worker.close()
        self._folder.remove()

    def __enter__(self) -> "Self":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


load = Model


def _options(now: datetime | str | None, min_confidence: float, n_best: int, explain: bool) -> dict[str, Any]:
    given = {
        "now": now and time_text(now),
        "min_confidence": min_confidence,
        "n_best": n_best,
        "explain": explain,
    }
    return {name: value for name, value in given.items() if value}
