import os
from collections.abc import Iterator
from pathlib import Path

import pytest

import purport

ROOT = Path(__file__).parents[2]
SAMPLE = ROOT / "internal" / "sample"

os.environ.setdefault("PURPORT_BINARY", str(ROOT / "bin" / "purport"))


@pytest.fixture(scope="session")
def model_file(tmp_path_factory: pytest.TempPathFactory) -> Path:
    path = tmp_path_factory.mktemp("model") / "assistant.safetensors"
    purport.train(SAMPLE / "calls.jsonl", path, tools=SAMPLE / "tools.json", decoder="memory").close()
    return path


@pytest.fixture
def model(model_file: Path) -> Iterator[purport.Model]:
    with purport.load(model_file) as loaded:
        yield loaded
