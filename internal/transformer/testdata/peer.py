"""Print sentence-transformers' token ids and vectors for a JSON list of texts on standard input."""

import json
import sys

from sentence_transformers import SentenceTransformer


def main() -> None:
    texts: list[str] = json.loads(sys.stdin.buffer.read())
    for folder in sys.argv[1:]:
        model = SentenceTransformer(folder, device="cpu", local_files_only=True)
        ids = [model.tokenize([text])["input_ids"][0].tolist() for text in texts]
        print(json.dumps({"ids": ids, "vectors": model.encode(texts, batch_size=1).tolist()}))


if __name__ == "__main__":
    main()
