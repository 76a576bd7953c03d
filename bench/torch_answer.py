"""Loads a model that torch_peer.py saved and parses one sentence, to time a cold start.

python torch_answer.py MODEL SENTENCE
"""

import sys

import torch
from torch_peer import END, START, UNKNOWN, Parser


def main() -> None:
    torch.set_num_threads(1)
    (words, symbols, hidden, layers), ids, tokens, weights = torch.load(sys.argv[1])
    model = Parser(words, symbols, hidden, layers, dropout=0.0)
    model.load_state_dict(weights)
    source = [START, *(ids.get(word, UNKNOWN) for word in reversed(sys.argv[2].split())), END]
    print(" ".join(tokens[i] for i in model.eval().parse(torch.tensor(source))))


if __name__ == "__main__":
    main()
