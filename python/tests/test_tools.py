import runpy
from datetime import date
from enum import Enum
from pathlib import Path

import pytest
from pydantic import BaseModel, Field

import purport
from purport import Call, Example


class Pet(Enum):
    CAT = "cat"
    DOG = "dog"


def feed(pet: Pet, grams: int = 50) -> tuple[Pet, int]:
    """Feed a pet.

    Args:
        grams: Weight of the food
    """
    return pet, grams


class BookVet(BaseModel):
    """Book a visit to the vet"""

    day: date = Field(description="Day of the visit")


def test_schemas() -> None:
    function = purport.tool_schema(feed)["function"]
    assert (function["name"], function["description"]) == ("feed", "Feed a pet.")
    assert function["parameters"]["required"] == ["pet"]
    assert function["parameters"]["properties"]["grams"]["description"] == "Weight of the food"
    assert purport.tool_schema(BookVet)["function"]["parameters"]["properties"]["day"]["format"] == "date"


def test_what_is_no_tool() -> None:
    def by_position(a: int, /) -> None: ...
    def opaque(a: purport.Model) -> None: ...

    for tool in by_position, opaque, lambda: 0, "feed":
        with pytest.raises(purport.UsageError):
            purport.tool_schema(tool)


def test_training_on_functions_and_running_them(tmp_path: Path) -> None:
    tools, now = [feed, BookVet], "2027-01-04T09:00:00"
    examples = [
        ("feed the cat", Call("feed", {"pet": Pet.CAT})),
        Example("see the vet tomorrow", [Call("BookVet", {"day": date(2027, 1, 5)})], now),
        ("thanks", []),
    ]
    with purport.train(examples, tmp_path / "m", tools=tools, decoder="memory") as model:
        assert model.parse("feed the dog 80 grams").calls[0].run(tools) == (Pet.DOG, 80)
        assert model.parse("see the vet on Friday", now=now).calls[0].run(tools) == BookVet(
            day=date(2027, 1, 8)
        )


def test_tools_without_training(model_file: Path) -> None:
    with purport.load(model_file, tools=[feed]) as model:
        assert model.parse("feed the dog").calls == (Call("feed", {"pet": "dog"}),)


def test_the_manuals_example(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    page = (Path(__file__).parents[2] / "docs" / "python.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    Path("example.py").write_text(page.split("```python")[1].split("```")[0])
    runpy.run_path("example.py")
