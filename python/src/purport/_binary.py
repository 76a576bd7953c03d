import functools
import os
from pathlib import Path

from ._errors import ProcessError

NAME = "purport.exe" if os.name == "nt" else "purport"


def find_binary() -> str:
    """Returns the path of the wheel's binary, or the one that PURPORT_BINARY names."""
    return os.environ.get("PURPORT_BINARY") or _installed()


@functools.cache
def _installed() -> str:
    from importlib import metadata  # it is slow to import

    site = Path(__file__).parent.parent
    # `pip install --target` moves scripts here, and leaves their old paths in its record.
    places = [site / "bin" / NAME]
    for distribution in [
        *metadata.distributions(name="purport", path=[str(site)]),
        *metadata.distributions(name="purport"),
    ]:
        places += [Path(file.locate()) for file in distribution.files or [] if file.name == NAME]
    for place in places:
        if place.is_file():
            return str(place.resolve())
    raise ProcessError("the purport binary is missing; install the wheel again, or set PURPORT_BINARY")
