"""Writes an encoder of MiniLM-L6's shape with random weights, for gpu_check.py to time.

An epoch's time does not depend on the weights, and the real ones are 90 MB to bring along.
"""

import json
import math
import random
from array import array
from collections.abc import Iterable, Iterator
from pathlib import Path

HIDDEN, INTERMEDIATE, HEADS, LAYERS, POSITIONS = 384, 1536, 12, 6, 512
SPECIAL = ("[PAD]", "[UNK]", "[CLS]", "[SEP]")
# The weights repeat after so many, a prime so that no two rows are alike.
PERIOD = 65_521


def shapes(pieces: int) -> Iterator[tuple[str, list[int]]]:
    for table, rows in {"word": pieces, "position": POSITIONS, "token_type": 2}.items():
        yield f"embeddings.{table}_embeddings.weight", [rows, HIDDEN]
    parts = {"embeddings.LayerNorm": [HIDDEN]}
    for layer in range(LAYERS):
        prefix = f"encoder.layer.{layer}."
        for name in ("self.query", "self.key", "self.value", "output.dense"):
            parts[f"{prefix}attention.{name}"] = [HIDDEN, HIDDEN]
        parts[prefix + "intermediate.dense"] = [INTERMEDIATE, HIDDEN]
        parts[prefix + "output.dense"] = [HIDDEN, INTERMEDIATE]
        parts[prefix + "attention.output.LayerNorm"] = parts[prefix + "output.LayerNorm"] = [HIDDEN]
    for name, shape in parts.items():
        yield name + ".weight", shape
        yield name + ".bias", shape[:1]


def safetensors(pieces: int) -> bytes:
    draw, header, content = random.Random(1), {}, bytearray()
    noise = array("f", (draw.gauss(0, 0.02) for _ in range(PERIOD)))
    for name, shape in shapes(pieces):
        count, begin = math.prod(shape), len(content)
        if name.endswith("LayerNorm.weight"):
            content += (array("f", [1]) * count).tobytes()
        else:
            content += (noise * (count // PERIOD + 2))[draw.randrange(PERIOD) :][:count].tobytes()
        header[name] = {"dtype": "F32", "shape": shape, "data_offsets": [begin, len(content)]}
    text = json.dumps(header).encode()
    return len(text).to_bytes(8, "little") + text + content


def tokenizer(vocabulary: dict[str, int]) -> dict[str, object]:
    return {
        "added_tokens": [{"id": vocabulary[piece], "content": piece, "special": True} for piece in SPECIAL],
        "normalizer": {"type": "BertNormalizer", "lowercase": True},
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {
            "type": "BertProcessing",
            "cls": ["[CLS]", vocabulary["[CLS]"]],
            "sep": ["[SEP]", vocabulary["[SEP]"]],
        },
        "model": {
            "type": "WordPiece",
            "unk_token": "[UNK]",
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
            "vocab": vocabulary,
        },
    }


def write(folder: Path, words: Iterable[str]) -> None:
    """Each of the words becomes one piece."""
    vocabulary = {piece: i for i, piece in enumerate([*SPECIAL, *sorted(set(words))])}
    config = {
        "model_type": "bert",
        "hidden_act": "gelu",
        "hidden_size": HIDDEN,
        "intermediate_size": INTERMEDIATE,
        "num_attention_heads": HEADS,
        "num_hidden_layers": LAYERS,
        "max_position_embeddings": POSITIONS,
        "vocab_size": len(vocabulary),
        "layer_norm_eps": 1e-12,
    }
    folder.mkdir()
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer(vocabulary)))
    (folder / "model.safetensors").write_bytes(safetensors(len(vocabulary)))
