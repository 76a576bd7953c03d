import os
import subprocess
import sys
import venv
from pathlib import Path

SCRIPT = """
import purport, sys
assert purport.find_binary().startswith(sys.prefix)
examples = [("lights on", "on"), ("lights off", "off"), ("lamp on", "on"), ("lamp off", "off")]
with purport.train(examples, "m.safetensors", decoder="memory") as model:
    model.teach("lights zonk", "lights off")
    print(model.parse("lights on").form, model.parse("lamp zonk").form)
"""


def test_the_wheel_in_a_fresh_environment(tmp_path: Path) -> None:
    environment = {
        name: value for name, value in os.environ.items() if name not in ("PURPORT_BINARY", "PYTHONPATH")
    }

    def run(*command: str | Path) -> str:
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)

    pip, offline = [sys.executable, "-m", "pip", "--disable-pip-version-check"], ["--no-deps", "--no-index"]
    run(*pip, "wheel", *offline, "--no-build-isolation", Path(__file__).parents[1])
    (wheel,) = tmp_path.glob("purport-*-py3-none-*.whl")
    venv.create(tmp_path / "fresh")
    scripts = tmp_path / "fresh" / ("Scripts" if os.name == "nt" else "bin")
    run(*pip, "--python", tmp_path / "fresh", "install", *offline, wheel)
    assert run(scripts / "python", "-c", SCRIPT) == "on off\n"
    assert run(scripts / "purport", "--version") == run(scripts / "python", "-m", "purport", "--version")
