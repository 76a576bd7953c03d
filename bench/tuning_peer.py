"""The PyTorch peer of an epoch that tunes every layer of a BERT encoder on labelled sentences.

It does the work of `purport train --encoder FOLDER --preset best`: batches of 16, fixed embeddings,
dropout before each residual sum, a softmax over the mean of the top states, and Adam with clipping.
Like purport, it leaves out every eleventh example. It prints one JSON line of measurements.

    python tuning_peer.py FOLDER labels.tsv --threads 2 --precision bf16

It needs nothing but PyTorch, and is built for speed: the embeddings are looked up once, a batch holds
sentences of like length, queries, keys and values are one product, and attention and Adam are fused.
"""

import argparse
import json
import random
import re
import statistics
import time
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, dropout, gelu, layer_norm, linear, scaled_dot_product_attention
from torch.nn.utils.rnn import pad_sequence

BATCH, DROPOUT, SMOOTHING, RATE, HEAD_RATE, CLIP = 16, 0.1, 0.1, 5e-5, 5e-4, 5.0
HELD_OUT_ONE_IN = 11
TYPES = {"F32": torch.float32, "F16": torch.float16, "BF16": torch.bfloat16}

Weights = dict[str, Tensor]


class Example(NamedTuple):
    states: Tensor  # pieces × hidden
    label: int


class Batch(NamedTuple):
    states: Tensor  # sentences × pieces × hidden
    present: Tensor  # sentences × pieces, false in the padding
    labels: Tensor


def read_weights(path: Path) -> Weights:
    content = bytearray(path.read_bytes())
    start = 8 + int.from_bytes(content[:8], "little")
    weights = {}
    for name, entry in json.loads(content[8:start]).items():
        if entry.get("dtype") in TYPES:
            first, end = (start + offset for offset in entry["data_offsets"])
            values = torch.frombuffer(content[first:end], dtype=TYPES[entry["dtype"]])
            weights[name.removeprefix("bert.")] = values.reshape(entry["shape"]).float().clone()
    return weights


def word_pieces(sentence: str, vocabulary: dict[str, int]) -> list[int]:
    """Splits each word greedily. It is BERT's uncased tokenizer for text without accents."""
    pieces = ["[CLS]"]
    for word in re.findall(r"[^\W_]+|\S", sentence.lower()):
        found, mark = [], ""
        while end := next((n for n in range(len(word), 0, -1) if mark + word[:n] in vocabulary), 0):
            found.append(mark + word[:end])
            word, mark = word[end:], "##"
        pieces += ["[UNK]"] if word else found
    return [vocabulary[piece] for piece in [*pieces, "[SEP]"]]


def embed(pieces: list[int], weights: Weights, epsilon: float) -> Tensor:
    states = weights["embeddings.word_embeddings.weight"][pieces]
    states += weights["embeddings.position_embeddings.weight"][: len(pieces)]
    states += weights["embeddings.token_type_embeddings.weight"][0]
    gain, bias = weights["embeddings.LayerNorm.weight"], weights["embeddings.LayerNorm.bias"]
    return layer_norm(states, gain.shape, gain, bias, epsilon)


class Layer(nn.Module):
    def __init__(self, config: dict[str, Any], weights: Weights, number: int) -> None:
        super().__init__()
        self.heads, self.epsilon = config["num_attention_heads"], config["layer_norm_eps"]

        def joined(*names: str) -> nn.ParameterList:
            return nn.ParameterList(
                torch.cat([weights[f"encoder.layer.{number}.{name}.{part}"] for name in names])
                for part in ("weight", "bias")
            )

        self.qkv = joined("attention.self.query", "attention.self.key", "attention.self.value")
        self.mix, self.mix_norm = joined("attention.output.dense"), joined("attention.output.LayerNorm")
        self.widen = joined("intermediate.dense")
        self.narrow, self.narrow_norm = joined("output.dense"), joined("output.LayerNorm")

    def add_and_norm(self, x: Tensor, change: Tensor, norm: nn.ParameterList) -> Tensor:
        return layer_norm(x + dropout(change, DROPOUT), x.shape[-1:], norm[0], norm[1], self.epsilon)

    def forward(self, x: Tensor, present: Tensor) -> Tensor:
        qkv = linear(x, *self.qkv).view(*x.shape[:2], 3, self.heads, -1)
        queries, keys, values = qkv.permute(2, 0, 3, 1, 4)
        attended = scaled_dot_product_attention(queries, keys, values, present[:, None, None])
        x = self.add_and_norm(x, linear(attended.transpose(1, 2).flatten(2), *self.mix), self.mix_norm)
        return self.add_and_norm(x, linear(gelu(linear(x, *self.widen)), *self.narrow), self.narrow_norm)


class Classifier(nn.Module):
    def __init__(self, config: dict[str, Any], weights: Weights, labels: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList(Layer(config, weights, i) for i in range(config["num_hidden_layers"]))
        self.head = nn.Linear(config["hidden_size"], labels)

    def loss(self, batch: Batch) -> Tensor:
        x, present = batch.states, batch.present
        for layer in self.layers:
            x = layer(x, present)
        means = (x * present[..., None]).sum(1) / present.sum(1, keepdim=True)
        return cross_entropy(self.head(dropout(means, DROPOUT)), batch.labels, label_smoothing=SMOOTHING)


def make_batches(examples: list[Example], device: str) -> list[Batch]:
    """Groups examples of like length, with fresh ties and a fresh order on every call."""
    ordered = sorted(examples, key=lambda e: (len(e.states), random.random()))
    lengths = torch.split(torch.tensor([len(e.states) for e in ordered], device=device), BATCH)
    labels = torch.split(torch.tensor([e.label for e in ordered], device=device), BATCH)
    batches = []
    for i in range(len(labels)):
        states = pad_sequence([e.states for e in ordered[i * BATCH : (i + 1) * BATCH]], batch_first=True)
        batches.append(
            Batch(states, torch.arange(states.shape[1], device=device) < lengths[i][:, None], labels[i])
        )
    random.shuffle(batches)
    return batches


def train(
    model: Classifier, examples: list[Example], options: argparse.Namespace
) -> tuple[list[float], float]:
    """Returns the seconds that each epoch took, and the last one's loss for an example."""
    groups: list[dict[str, Any]] = [
        {"params": model.layers.parameters()},
        {"params": model.head.parameters(), "lr": HEAD_RATE},
    ]
    optimizer = torch.optim.Adam(groups, lr=RATE, betas=(0.9, 0.99), fused=True)
    parameters, seconds, mean_loss = list(model.parameters()), [], 0.0
    for _ in range(options.epochs):
        began, losses = time.perf_counter(), []
        for batch in make_batches(examples, options.device):
            optimizer.zero_grad()
            with torch.autocast(options.device, torch.bfloat16, enabled=options.precision == "bf16"):
                loss = model.loss(batch)
            torch.autograd.backward(loss)
            nn.utils.clip_grad_value_(parameters, CLIP, foreach=True)
            optimizer.step()
            losses.append(loss.detach())
        mean_loss = float(torch.stack(losses).mean())  # waits for the card
        seconds.append(time.perf_counter() - began)
    return seconds, mean_loss


def parse_options() -> argparse.Namespace:
    flags = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    flags.add_argument(
        "encoder", type=Path, help="folder with config.json, tokenizer.json, model.safetensors"
    )
    flags.add_argument("examples", type=Path, help="file of lines: sentence TAB label")
    flags.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    flags.add_argument("--threads", type=int, default=1)
    flags.add_argument(
        "--precision", choices=["f32", "bf16"], default="f32", help="bf16 trains under autocast"
    )
    flags.add_argument("--epochs", type=int, default=2, help="the first is not timed if there are others")
    return flags.parse_args()


def main() -> None:
    options = parse_options()
    torch.set_num_threads(options.threads)
    torch.set_flush_denormal(True)
    if options.device == "cuda":
        torch.set_float32_matmul_precision("high")  # lets f32 use the tensor cores
    torch.manual_seed(1)
    random.seed(1)

    config = json.loads((options.encoder / "config.json").read_bytes())
    vocabulary = json.loads((options.encoder / "tokenizer.json").read_bytes())["model"]["vocab"]
    weights = read_weights(options.encoder / "model.safetensors")
    rows = [line.split("\t") for line in options.examples.read_text(encoding="utf-8").splitlines() if line]
    del rows[HELD_OUT_ONE_IN - 1 :: HELD_OUT_ONE_IN]
    labels = {label: i for i, label in enumerate(sorted({label for _, label in rows}))}
    examples = []
    for sentence, label in rows:
        pieces = word_pieces(sentence, vocabulary)[: config["max_position_embeddings"]]
        examples.append(
            Example(embed(pieces, weights, config["layer_norm_eps"]).to(options.device), labels[label])
        )

    model = Classifier(config, weights, len(labels)).to(options.device)
    seconds, loss = train(model, examples, options)
    report = {
        "torch": torch.__version__,
        "device": options.device,
        "precision": options.precision,
        "threads": options.threads,
        "examples": len(examples),
        "pieces": sum(len(e.states) for e in examples),
        "seconds_per_epoch": round(statistics.median(seconds[1:] or seconds), 4),
        "loss": round(loss, 4),
    }
    print(json.dumps(report))


if __name__ == "__main__":
    main()
