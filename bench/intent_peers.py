"""Trains and scores an intent classifier of the kind that people use, untuned.

python intent_peers.py svm|logistic TRAIN.jsonl TEST.jsonl [--threads N]

Each line has a "sentence" and a "form". The report is one line of JSON.
"""

# mypy: disable-error-code="import-not-found, import-untyped"

import argparse
import json
import time

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline, make_union
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import LinearSVC
from threadpoolctl import threadpool_limits


def svm() -> Pipeline:
    words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True)
    letters = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True)
    return make_pipeline(make_union(words, letters), LinearSVC(random_state=0))


def logistic() -> Pipeline:
    from sentence_transformers import SentenceTransformer  # here, or the SVM's memory would count it

    encoder = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
    # Vectors of length 1 need a far weaker penalty than the default.
    return make_pipeline(FunctionTransformer(encoder.encode), LogisticRegression(C=100, max_iter=1000))


def read(path: str) -> tuple[list[str], list[str]]:
    with open(path, encoding="utf-8") as lines:
        examples = [json.loads(line) for line in lines]
    return [e["sentence"] for e in examples], [e["form"] for e in examples]


def calibration_error(confidences: NDArray[np.float64], right: NDArray[np.bool_]) -> float:
    """The mean distance between confidence and accuracy, over ten equal bins."""
    bins = np.minimum(10 * confidences, 9).astype(int)
    return float(np.abs(np.bincount(bins, weights=confidences - right)).sum() / len(right))


def main() -> None:
    peers = {"svm": svm, "logistic": logistic}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=peers)
    parser.add_argument("train")
    parser.add_argument("test")
    parser.add_argument("--threads", type=int, default=1)
    arguments = parser.parse_args()

    model = peers[arguments.peer]()
    threadpool_limits(arguments.threads)
    began = time.perf_counter()
    model.fit(*read(arguments.train))
    report = {"seconds": time.perf_counter() - began}

    sentences, labels = read(arguments.test)
    if hasattr(model, "predict_proba"):
        probabilities = model.predict_proba(sentences)
        right = model.classes_[probabilities.argmax(axis=1)] == labels
        report["calibration_error"] = calibration_error(probabilities.max(axis=1), right)
    else:
        right = model.predict(sentences) == labels
    print(json.dumps(report | {"accuracy": float(right.mean())}))


if __name__ == "__main__":
    main()
