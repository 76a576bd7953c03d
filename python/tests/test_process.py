import gc
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import purport
from purport._process import _Child

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


def pid_of(model: purport.Model) -> int:
    return model._worker._child.process.pid


def runs(pid: int) -> bool:
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    except OSError:
        return False


def test_closing_or_dropping_a_model_ends_its_process(model_file: Path) -> None:
    closed, dropped = purport.load(model_file), purport.load(model_file)
    pids, folder = [pid_of(closed), pid_of(dropped)], dropped._folder.path
    assert all(map(runs, pids))
    closed.close()
    del dropped
    gc.collect()
    assert not any(map(runs, pids)) and not os.path.exists(folder)


@pytest.mark.parametrize("end", ["pass", "os.kill(os.getpid(), 9)"])
def test_no_process_outlives_the_interpreter(model_file: Path, tmp_path: Path, end: str) -> None:
    script = f"import os, purport; m = purport.load({str(model_file)!r}); "
    script += f"print(m._worker._child.process.pid, flush=True); {end}"
    environment = os.environ | {"PYTHONPATH": str(Path(purport.__file__).parents[1]), "TMPDIR": str(tmp_path)}
    pid = int(
        subprocess.run(
            [sys.executable, "-c", script], env=environment, stdout=subprocess.PIPE, check=False
        ).stdout
    )
    deadline = time.monotonic() + 30
    while runs(pid):
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_killed_process_is_replaced(model: purport.Model) -> None:
    os.kill(pid_of(model), signal.SIGKILL)
    os.waitid(os.P_PID, pid_of(model), os.WEXITED | os.WNOWAIT)
    assert model.parse("dim the hall").calls


def test_an_interrupted_parse_leaves_no_reply(model: purport.Model, monkeypatch: pytest.MonkeyPatch) -> None:
    def interrupt(_: _Child) -> None:
        raise KeyboardInterrupt

    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr(_Child, "receive", interrupt)
        model.parse_all(["dim the hall"] * 10_000)
    assert model.parse("play jazz").sentence == "play jazz"


def test_threads_get_their_own_replies(model: purport.Model) -> None:
    sentences = [f"dim the hall to {n}" for n in range(100)]
    with ThreadPoolExecutor(8) as pool:
        assert [result.sentence for result in pool.map(model.parse, sentences)] == sentences


def test_a_fork_has_its_own_process(model: purport.Model) -> None:
    parents = pid_of(model)
    if (fork := os.fork()) == 0:
        status = 1
        try:
            if model.parse("dim the hall").calls and pid_of(model) != parents:
                model.close()
                status = 0
        finally:
            os._exit(status)
    assert os.waitpid(fork, 0)[1] == 0
    assert (
        model.parse("dim the hall").calls and pid_of(model) == parents and os.path.exists(model._folder.path)
    )
