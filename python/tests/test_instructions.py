import json
from datetime import datetime, timezone
from pathlib import Path

import pytest
from conftest import ROOT

import purport
from purport import Invocation

HOME = ROOT / "floating/testdata/home.yaml"
STATE = json.loads(HOME.with_suffix(".json").read_text("utf-8"))


def test_a_conversation() -> None:
    with purport.Application(HOME) as home:
        first = home.instruct("turn on the kitchen light", STATE)
        assert first.calls == (Invocation("turnOnLights", (["l1"],)),) and first.confidence >= 0.7
        second = home.instruct("turn it off", first.state, previous=first)
        assert second.calls == (Invocation("turnOffLights", (["l1"],)),)

        now = datetime(2027, 3, 10, 8, tzinfo=timezone.utc)
        third = home.instruct("cancel the chores due tomorrow", STATE, now=now)
        assert third.calls == (Invocation("cancelChores", (["c1"],)),) and third.state is None

        doubted = home.instruct("cancel mowing if it rains", STATE)
        assert not doubted.calls and doubted.doubts[0].kind == "condition"
        with pytest.raises(purport.RequestError, match="does not suit"):
            home.instruct("turn on the kitchen light", {"lights": 7})


def test_lessons_outlast_the_object_and_can_be_taken_back(tmp_path: Path) -> None:
    with purport.Application(HOME, lessons=tmp_path / "mine.json") as home:
        home.teach("zolt", method="lockDoor")
    with purport.Application(HOME, lessons=tmp_path / "mine.json") as home:
        assert home.instruct("zolt the back door", STATE).calls == (Invocation("lockDoor", ("d3",)),)
        home.forget("zolt")
        assert not home.instruct("zolt the back door", STATE).calls


def test_a_description_in_memory() -> None:
    shelf = {"name": "shelf", "root": {"books": "[]Book"}, "entities": {"Book": {"title": "string"}}}
    with pytest.raises(purport.PurportError, match="Bok"):
        purport.Application(shelf | {"methods": [{"name": "removeBook", "params": ["Bok"]}]})
    with purport.Application(shelf | {"methods": [{"name": "removeBook", "params": ["Book"]}]}) as app:
        books = [{"id": 1, "title": "Emma"}, {"id": 2, "title": "Ulysses"}]
        assert app.instruct("remove Emma", books).calls == (Invocation("removeBook", ("1",)),)
