import tempfile
from collections.abc import Iterable, Sequence
from typing import Literal

from ._examples import Examples, File, Tools, absolute, examples_file, sentences_file, tools_file
from ._model import Model
from ._process import flags, run


def train(
    examples: Examples | None,
    output: File,
    *,
    tools: Tools | None = None,
    encoder: File | None = None,
    decoder: Literal["auto", "seq", "tree", "memory", "both"] | None = None,
    preset: Literal["default", "paper", "best"] | None = None,
    off_topic: File | Iterable[str] | None = None,
    dev: Examples | None = None,
    lexicon: File | None = None,
    epochs: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
    more_flags: Sequence[str] = (),
) -> Model:
    """Trains a model, writes it to `output`, and returns it loaded.

    The options are those of `purport train`. With `tools`, `examples` may be None.
    """
    with tempfile.TemporaryDirectory(prefix="purport-") as folder:
        options = flags(
            output=absolute(output),
            tools=tools_file(tools, folder),
            encoder=encoder,
            decoder=decoder,
            preset=preset,
            off_topic=sentences_file(off_topic, folder),
            dev=examples_file(dev, folder, "dev"),
            lexicon=lexicon,
            epochs=epochs,
            seed=seed,
            threads=threads,
        )
        source = examples_file(examples, folder)
        run("train", "--json", *options, *more_flags, *([source] if source else []))
    return Model(output, threads=threads)
