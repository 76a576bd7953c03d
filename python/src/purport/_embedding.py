from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal, TypeAlias

from ._errors import UsageError
from ._examples import File, absolute, one_line
from ._process import Worker, flags

if TYPE_CHECKING:
    from typing_extensions import Self

Precision: TypeAlias = Literal["f32", "bf16", "int8"]


class Embedder:
    """Keeps a pretrained encoder loaded: a named one, by default minilm, or that inside a model file."""

    def __init__(
        self,
        encoder: File | None = None,
        *,
        model: File | None = None,
        precision: Precision = "f32",
        threads: int | None = None,
    ) -> None:
        self._worker = Worker()
        self._worker.restart(
            "embed", *flags(encoder=encoder, model=absolute(model), precision=precision, threads=threads)
        )
        self.embed([""])  # so that a bad name is reported now

    def embed(self, sentences: Iterable[str]) -> list[list[float]]:
        """Returns each sentence's vector, which is that of sentence-transformers."""
        if isinstance(sentences, str):
            raise UsageError("embed takes a list of sentences; put this one in a list")
        vectors = self._worker.exchange([one_line(sentence) for sentence in sentences])
        return [list(map(float, vector)) for vector in vectors]

    def close(self) -> None:
        self._worker.close()

    def __enter__(self) -> "Self":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def embed(
    sentences: Iterable[str],
    encoder: File | None = None,
    *,
    model: File | None = None,
    precision: Precision = "f32",
) -> list[list[float]]:
    """Returns each sentence's vector. It loads the encoder each time, which an Embedder does once."""
    with Embedder(encoder, model=model, precision=precision) as embedder:
        return embedder.embed(sentences)
