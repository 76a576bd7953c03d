"""`python -m purport` is the purport command."""

import os
import subprocess
import sys

from ._binary import find_binary

if __name__ == "__main__":
    command = [find_binary(), *sys.argv[1:]]
    if os.name == "nt":  # its exec would return to the shell at once
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)
