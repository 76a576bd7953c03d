#!/usr/bin/env python3
"""Checks purport on a real card, and times it beside PyTorch.

`make gpu-check` puts this script in a folder with all that it runs. It needs the NVIDIA driver,
and for the timings a PyTorch with CUDA. The status is 0 only if every row of its table passes.
"""

import argparse
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import invented_encoder

HERE = Path(__file__).resolve().parent
PROGRAMS = HERE / "programs"
PURPORT, DEVICE_TESTS = PROGRAMS / "purport-gpu", PROGRAMS / "cuda.test"
SANITIZER = PROGRAMS / "compute-sanitizer" / "compute-sanitizer"
SANITIZER_TOOLS = ("memcheck", "racecheck", "synccheck", "initcheck")
SEEDS = (1, 2, 3)
TIMED_EPOCHS = 5
WANTED_SPEED_UP, WANTED_TUNING_SPEED_UP = 3, 1.5
GRAPHS = "PURPORT_CUDA_GRAPHS"
OUT_OF_TIME = "out of time; raise --minutes"
# Hidden size and dropout of `--preset paper`, which the peer must be told.
PAPER_SIZES = {"geo": (150, 0.5), "atis": (200, 0.4)}


class Verdict(NamedTuple):
    passed: bool
    detail: str


class RunError(Exception):
    """A program that could not start, failed or ran out of time."""


class Checker:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options, self.scratch = options, scratch
        self.deadline = time.monotonic() + 60 * options.minutes
        self.environment = {name: value for name, value in os.environ.items() if name != GRAPHS}

    def checks(self) -> Iterator[tuple[str, Callable[[], Verdict]]]:
        yield "card", self.card
        yield "kernels, and training against the CPU", partial(self.passes, DEVICE_TESTS)
        for name in PAPER_SIZES:
            yield f"{name} epoch", partial(self.speed, name)
        yield "MiniLM tuning epoch", self.tuning_speed
        for tool in SANITIZER_TOOLS:
            yield f"compute-sanitizer {tool}", partial(self.sanitize, tool)
        for name in PAPER_SIZES:
            yield f"{name} accuracy", partial(self.accuracy, name)

    def run(self, *command: object) -> str:
        """Returns a program's standard output."""
        words = [str(word) for word in command]
        try:
            done = subprocess.run(
                words,
                capture_output=True,
                text=True,
                check=False,
                env=self.environment,
                timeout=self.deadline - time.monotonic(),
            )
        except subprocess.TimeoutExpired as error:
            raise RunError(OUT_OF_TIME) from error
        except OSError as error:
            raise RunError(str(error)) from error
        if done.returncode != 0:
            output = (done.stdout + done.stderr).strip()
            print(" ".join(words), output, sep="\n", file=sys.stderr)
            raise RunError(output.rpartition("\n")[2] or f"status {done.returncode}")
        return done.stdout

    def report(self, *command: object) -> dict[str, Any]:
        """Returns the JSON object that a program prints last."""
        return dict(json.loads(self.run(*command).splitlines()[-1]))

    def passes(self, *command: object) -> Verdict:
        self.run(*command)
        return Verdict(True, "")

    def train(self, name: str, model: Path, *flags: object) -> dict[str, Any]:
        examples = self.options.data / name / "train.tsv"
        return self.report(PURPORT, "train", examples, "-o", model, "--preset", "paper", "--json", *flags)

    def card(self) -> Verdict:
        device = self.train("geo", self.scratch / "card", "--device", "cuda", "--epochs", 1)["device"]
        return Verdict("stand-in" not in device, device)

    def sanitize(self, tool: str) -> Verdict:
        sanitizer = (SANITIZER, "--tool", tool, "--error-exitcode", 1)
        return self.passes(
            *sanitizer,
            DEVICE_TESTS,
            "-test.short",
            "-test.run",
            "Conformance|Cramped|Largest|TensorProducts|OneGraph",
        )

    def speed(self, name: str) -> Verdict:
        """Times an epoch of the same model and batch size in both programs."""
        folder, (hidden, dropout) = self.options.data / name, PAPER_SIZES[name]
        shared = ("--device", "cuda", "--hidden", hidden, "--epochs", self.options.epochs or TIMED_EPOCHS)
        files = ("--train", folder / "train.tsv", "--test", folder / "test.tsv")

        def ours() -> float:
            return float(self.train(name, self.scratch / "timed", "--pairs", 0, *shared)["seconds_per_epoch"])

        return self.race(ours, ("torch_peer.py", *files, *shared, "--dropout", dropout), WANTED_SPEED_UP)

    def tuning_speed(self) -> Verdict:
        """Times an epoch that tunes all of MiniLM to tell the first predicate of ATIS's forms."""
        lines = (self.options.data / "atis" / "train.tsv").read_text(encoding="utf-8").splitlines()
        rows = [line.split("\t") for line in lines if line]
        examples = self.scratch / "labels.tsv"
        examples.write_text("".join(f"{text}\t{label_of(form)}\n" for text, form in rows), encoding="utf-8")
        encoder = self.options.encoder or self.scratch / "encoder"
        if not self.options.encoder:
            invented_encoder.write(encoder, (word for text, _ in rows for word in text.split()))
        ours = partial(self.tuning_epoch, examples, encoder)
        return self.race(
            ours, ("tuning_peer.py", encoder, examples, "--device", "cuda"), WANTED_TUNING_SPEED_UP
        )

    def tuning_epoch(self, examples: Path, encoder: Path) -> float:
        """Returns the time between purport's reports of its first two epochs, and stops it there."""
        command = (PURPORT, "train", examples, "-o", self.scratch / "tuned", "--encoder", encoder)
        words = [*map(str, command), "--preset", "best", "--device", "cuda", "--json"]
        with subprocess.Popen(
            words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, env=self.environment
        ) as process:
            alarm = threading.Timer(self.deadline - time.monotonic(), process.kill)
            alarm.start()
            ends, line = [], ""
            for line in process.stdout or ():
                if '"tuning":true' in line:
                    ends.append(time.monotonic())
                if len(ends) == 2:
                    break
            alarm.cancel()
            process.kill()
        if len(ends) < 2:
            raise RunError(OUT_OF_TIME if time.monotonic() > self.deadline else line.strip())
        return ends[1] - ends[0]

    def race(self, ours: Callable[[], float], peer: tuple[object, ...], wanted: float) -> Verdict:
        """Compares the seconds of an epoch with the peer's, at the better of its precisions."""
        seconds = ours()
        self.environment[GRAPHS] = "0"
        try:
            detail = f"{seconds:.4f} s ({ours():.4f} s without graphs)"
        finally:
            del self.environment[GRAPHS]
        reports, script = [], HERE / str(peer[0])
        for precision in ("f32", "bf16"):
            try:
                reports.append(self.report(self.options.python, script, *peer[1:], "--precision", precision))
            except RunError as error:
                detail += f"; no peer in {precision}: {error}"
        if not reports:
            return Verdict(False, detail)
        best = min(reports, key=lambda report: float(report["seconds_per_epoch"]))
        ratio = best["seconds_per_epoch"] / seconds
        detail += f", PyTorch {best['torch']} in {best['precision']} {best['seconds_per_epoch']:.4f} s"
        return Verdict(ratio >= wanted, f"{detail}: {ratio:.1f}× of {wanted}× wanted")

    def score(self, name: str, device: str, seed: int) -> float:
        model, threads = self.scratch / f"{name}-{device}-{seed}", max(1, (os.cpu_count() or 1) // len(SEEDS))
        flags = ("--device", device, "--threads", threads)
        epochs = ("--epochs", self.options.epochs) if self.options.epochs else ()
        self.train(name, model, "--seed", seed, *flags, *epochs)
        tests = self.options.data / name / "test.tsv"
        return 100 * float(self.report(PURPORT, "eval", tests, "-m", model, "--json", *flags)["accuracy"])

    def accuracy(self, name: str) -> Verdict:
        """Passes if the means differ by less than a point or three standard errors."""
        with ThreadPoolExecutor(2 * len(SEEDS)) as pool:
            runs = [pool.map(partial(self.score, name, device), SEEDS) for device in ("cuda", "cpu")]
            card, cpu = (list(scores) for scores in runs)
        error = ((statistics.variance(card) + statistics.variance(cpu)) / len(SEEDS)) ** 0.5
        gap = abs(statistics.mean(card) - statistics.mean(cpu))
        return Verdict(gap <= max(1, 3 * error), f"card {summary(card)}, CPU {summary(cpu)}")


def label_of(form: str) -> str:
    predicate = re.search(r"\( (?!lambda |and )([a-z_]+)", form)
    return predicate[1] if predicate else "other"


def summary(scores: list[float]) -> str:
    return f"{statistics.mean(scores):.1f} ± {statistics.stdev(scores):.1f}"


def parse_options() -> argparse.Namespace:
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("--python", default=sys.executable, help="a Python that has PyTorch with CUDA")
    flags.add_argument("--data", type=Path, default=HERE / "data", help="folder with geo/ and atis/")
    flags.add_argument("--encoder", type=Path, help="folder of the real MiniLM, or of another uncased BERT")
    flags.add_argument("--epochs", type=int, help="of every network, for a quick look")
    flags.add_argument("--minutes", type=float, default=8, help="after which the remaining checks fail")
    return flags.parse_args()


def main() -> int:
    options, failures = parse_options(), 0
    shutil.unpack_archive(HERE / "programs.tar.gz", PROGRAMS)
    with tempfile.TemporaryDirectory() as scratch:
        checker = Checker(options, Path(scratch))
        print("| Check | Result | Detail |\n|---|---|---|")
        for name, check in checker.checks():
            try:
                verdict = check()
            except RunError as error:
                verdict = Verdict(False, str(error))
            failures += not verdict.passed
            print(f"| {name} | {'pass' if verdict.passed else 'FAIL'} | {verdict.detail} |", flush=True)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
