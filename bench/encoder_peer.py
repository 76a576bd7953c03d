"""Embeds sentences with MiniLM as the fastest peers do, on one thread, and says how long that took.

    python encoder_peer.py onnx|sentence-transformers [SENTENCE]

Given a sentence, it embeds that and ends. Otherwise each line of input is a JSON object with
"sentences" and "together", and each line of output has the seconds that they took.
"""

# mypy: disable-error-code="import-not-found, import-untyped"

import json
import sys
import time
from collections.abc import Callable

import numpy as np

MODEL, QUANTISED = "sentence-transformers/all-MiniLM-L6-v2", "Xenova/all-MiniLM-L6-v2"
BATCH = 32

Embedder = Callable[[list[str]], object]


def onnx() -> Embedder:
    import onnxruntime  # each peer imports its own, or its start would count the other's
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    tokenizer.no_padding()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(hf_hub_download(QUANTISED, "onnx/model_quantized.onnx"), options)

    def embed(sentences: list[str]) -> object:
        pieces, vectors = sorted((tokenizer.encode(s).ids for s in sentences), key=len), []
        for first in range(0, len(pieces), BATCH):
            batch = pieces[first : first + BATCH]
            ids = np.array([row + [0] * (len(batch[-1]) - len(row)) for row in batch])
            mask = (ids > 0).astype(np.int64)
            inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
            states = session.run(None, inputs)[0]
            sums = np.einsum("spw,sp->sw", states, mask.astype(np.float32))
            vectors.append(sums / np.linalg.norm(sums, axis=1, keepdims=True))
        return vectors

    return embed


def sentence_transformers() -> Embedder:
    import torch
    from sentence_transformers import SentenceTransformer
    from threadpoolctl import threadpool_limits

    torch.set_num_threads(1)
    threadpool_limits(1)
    model = SentenceTransformer(MODEL, device="cpu")
    return lambda sentences: model.encode(sentences, batch_size=BATCH)


def main() -> None:
    embed = {"onnx": onnx, "sentence-transformers": sentence_transformers}[sys.argv[1]]()
    if sys.argv[2:]:
        embed(sys.argv[2:])
        return
    for line in sys.stdin:
        request = json.loads(line)
        batches = [request["sentences"]] if request["together"] else [[s] for s in request["sentences"]]
        began = time.perf_counter()
        for batch in batches:
            embed(batch)
        print(time.perf_counter() - began, flush=True)


if __name__ == "__main__":
    main()
