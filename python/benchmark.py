"""Times what Python adds to a parse: `python benchmark.py MODEL SENTENCE...`.

It sends each sentence in turn through the package and, as ready bytes, to the binary alone.
A blank sentence needs no parsing, so its time is all that the pipes and the package cost.
"""

import json
import statistics
import subprocess
import sys
import time

import purport

ROUNDS = 1000


def main(path: str, sentences: list[str]) -> None:
    command = [purport.find_binary(), "parse", "--requests", "--model", path]
    with (
        purport.load(path) as model,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as bare,
    ):
        assert bare.stdin and bare.stdout
        print("package  binary   added  (median ms)")
        for sentence in ["", *sentences]:
            line, rounds = json.dumps({"sentence": sentence}).encode() + b"\n", []
            for _ in range(ROUNDS):
                began = time.perf_counter()
                model.parse(sentence)
                between = time.perf_counter()
                bare.stdin.write(line)
                bare.stdin.flush()
                bare.stdout.readline()
                rounds.append((between - began, time.perf_counter() - between))
            package, binary = (1000 * statistics.median(times) for times in zip(*rounds, strict=True))
            print(f"{package:7.3f} {binary:7.3f} {package - binary:7.3f}  {sentence!r}")


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
