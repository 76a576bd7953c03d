import os
import subprocess
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

import purport
from purport import Call, Missing
from purport._results import read_result

DIM_STUDY = (Call("dim", {"room": "study"}),)


def test_a_conversation(model: purport.Model) -> None:
    first = model.parse("book a table\nfor two")
    assert first.missing == (Missing(0, "city"),) and not first.sure
    assert model.parse("in Fresno", after=first).calls == (
        Call("book_table", {"city": "Fresno", "people": 2}),
    )


def test_options(model: purport.Model) -> None:
    eve_of_summer_time = datetime(2027, 3, 27, 9, tzinfo=ZoneInfo("Europe/Paris"))
    alarm = model.parse("wake me at 7 am tomorrow", now=eve_of_summer_time, n_best=2, explain=True)
    assert alarm.calls[0].arguments == {"at": "2027-03-28T07:00:00+02:00"}
    assert len(alarm.alternatives) == 2 and alarm.explanation
    assert model.parse("dim the hall").sure
    assert model.parse("dim the hall", min_confidence=1).form == ""


def test_more_sentences_than_a_pipe_holds(model: purport.Model) -> None:
    sentences = [f"{' ' * 2000}dim the hall to {n} percent" for n in range(100)]
    assert [result.sentence for result in model.parse_all(sentences)] == sentences
    assert model.parse_all([]) == []


def test_lessons_are_kept_and_forgotten(model_file: Path, tmp_path: Path) -> None:
    with purport.load(model_file, lessons=tmp_path / "mine") as model:
        assert model.lessons() == [] and model.parse("zap the study").unknown_words == ("zap",)
        lesson = model.teach("- zap the hall", "- dim the hall")
        assert model.parse("zap the study").unknown_words == ()
    with purport.load(model_file, lessons=tmp_path / "mine") as model:
        assert model.lessons() == [lesson] and model.parse("zap the study").calls == DIM_STUDY
        model.forget(lesson)
        assert model.parse("zap the study").unknown_words == ("zap",)


def needs_flag(command: str, flag: str) -> pytest.MarkDecorator:
    usage = subprocess.check_output([purport.find_binary(), command, "--help"], text=True)
    return pytest.mark.skipif(f"{flag} " not in usage, reason=f"this binary's {command} has no {flag}")


@needs_flag("teach", "--form")
def test_teaching_by_form(model: purport.Model) -> None:
    model.teach("reading time", form=DIM_STUDY, dry_run=True)
    assert model.lessons() == []
    model.teach("reading time", form=DIM_STUDY, only_this=True)
    model.teach(examples=[("cosy den", DIM_STUDY)])
    assert model.parse("reading time").calls == model.parse("cosy den").calls == DIM_STUDY


@needs_flag("train", "--off-topic")
def test_off_topic_sentences(tmp_path: Path) -> None:
    examples = [("dim the study", DIM_STUDY), ("play jazz", Call("play", {"music": "jazz"}))]
    with purport.train(examples, tmp_path / "m", decoder="memory", off_topic=["what a day"]) as model:
        result = model.parse("what a day")
        assert not (result.sure and result.calls)


def test_doubts_and_corrections() -> None:
    doubt = {"kind": "negation", "words": ["don't"], "message": "It may reverse the meaning."}
    reply = {"sentence": "", "form": "", "confidence": 0, "unknown_words": [], "later": 1}
    result = read_result(reply | {"doubts": [doubt], "corrections": [{"typed": "teh", "read": "the"}]})
    assert result.doubts[0].words == ("don't",) and result.corrections[0].read == "the"


def test_errors(model: purport.Model, tmp_path: Path) -> None:
    with pytest.raises(purport.PurportError, match="absent"):
        purport.load(tmp_path / "absent")
    with pytest.raises(purport.UsageError, match="--epochs must be above 0"):
        purport.train([("a", "b")], tmp_path / "m", epochs=0)
    with pytest.raises(purport.UsageError, match="no example"):
        purport.train(["ab"], tmp_path / "m")
    with pytest.raises(purport.UsageError, match="a known one"):
        model.teach("zap the hall")
    with pytest.raises(purport.PurportError):
        model.forget(7)
    for length in 300, 1_000_000:
        with pytest.raises(purport.RequestError) as refusal:
            model.parse_all(["dim " * length, "dim the hall"])
        assert refusal.value.code == "too_large"
    assert model.parse("dim the study").calls == DIM_STUDY
    model.close()
    with pytest.raises(purport.PurportError, match="closed"):
        model.parse("dim the study")


def test_embedding(model_file: Path) -> None:
    with pytest.raises(purport.PurportError, match="encoder"):
        purport.Embedder(model=model_file)
    if not os.environ.get("PURPORT_REQUIRE_TOOLS"):
        pytest.skip("downloads minilm; set PURPORT_REQUIRE_TOOLS")
    dim, darker, jazz = purport.embed(["dim the\nlights", "make the room darker", "play some jazz"])
    cosines = [sum(a * b for a, b in zip(dim, other, strict=True)) for other in (dim, darker, jazz)]
    assert len(dim) == 384 and cosines[0] == pytest.approx(1, abs=1e-4) and cosines[1] > cosines[2] + 0.2
