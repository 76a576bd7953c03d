"""Runs the binary: once for a command, or for as long as it has lines to answer."""

import contextlib
import json
import os
import shutil
import subprocess
import tempfile
import threading
import warnings
import weakref
from collections.abc import Sequence
from typing import IO, Any

from ._binary import find_binary
from ._errors import ProcessError, PurportError, UsageError

PREFIX = "purport: "
# No pipe holds less, so a write of this much cannot wait for the reply to be read.
PIPE_BYTES = 4096


def flags(**options: object) -> list[str]:
    """Returns a command's flags, without those that are None or False."""
    return [
        f"--{name.replace('_', '-')}" + ("" if value is True else f"={_text(value)}")
        for name, value in options.items()
        if value is not None and value is not False
    ]


def _text(value: object) -> object:
    return os.fsdecode(value) if isinstance(value, os.PathLike) else value


def _start(arguments: Sequence[str], stdin: int, stderr: int | IO[bytes]) -> subprocess.Popen[bytes]:
    binary = find_binary()
    try:
        return subprocess.Popen([binary, *arguments], stdin=stdin, stdout=subprocess.PIPE, stderr=stderr)
    except OSError as error:
        raise ProcessError(f"cannot start {binary}: {error}") from error
    except ValueError as error:
        raise UsageError(f"an argument cannot be passed to purport: {error}") from error


def _messages(stderr: bytes) -> list[str]:
    lines = stderr.decode(errors="replace").splitlines()
    return [line.removeprefix(PREFIX) for line in lines if line.startswith(PREFIX)]


def _failure(status: int, stderr: bytes) -> PurportError:
    messages = _messages(stderr)
    if status == 1 and messages:
        return PurportError(messages[-1])
    if status == 2 and messages and b"--help" in stderr:  # a crash has that status too
        return UsageError(messages[-1])
    return ProcessError(
        f"purport ended with status {status}. {stderr[-2000:].decode(errors='replace')}".strip()
    )


def run(*arguments: str) -> Any:  # noqa: ANN401
    """Returns what a command prints as JSON. Its warnings become Python's."""
    with _start(arguments, subprocess.DEVNULL, subprocess.PIPE) as process:
        try:
            stdout, stderr = process.communicate()
        except BaseException:
            process.kill()
            process.wait()
            raise
    if process.returncode != 0:
        raise _failure(process.returncode, stderr)
    for message in _messages(stderr):
        warnings.warn(message, stacklevel=3)
    return json.loads(stdout)


class Folder:
    """Holds the files that a process reads, until `remove` or the last reference."""

    def __init__(self) -> None:
        self.path = tempfile.mkdtemp(prefix="purport-")
        self.remove = weakref.finalize(self, _remove, self.path, os.getpid())


def _remove(folder: str, owner: int) -> None:
    if os.getpid() == owner:  # a fork must leave it to its parent
        shutil.rmtree(folder, ignore_errors=True)


class _Child:
    """A process that answers each line with a line.

    It ends when its input does, so it cannot outlive even an interpreter that was killed.
    """

    def __init__(self, arguments: Sequence[str]) -> None:
        with contextlib.ExitStack() as resources:
            self.stderr = resources.enter_context(tempfile.TemporaryFile())  # a pipe could fill
            self.process = _start(arguments, subprocess.PIPE, self.stderr)
            assert self.process.stdin and self.process.stdout
            self.stdin, self.stdout = self.process.stdin, self.process.stdout
            self.stop = weakref.finalize(self, _end, self.process, resources.pop_all())

    def send(self, content: bytes) -> None:
        # Unbuffered, so that a fork has nothing to write again. The reader reports a death.
        with contextlib.suppress(OSError, ValueError):
            rest = memoryview(content)
            while rest:
                rest = rest[os.write(self.stdin.fileno(), rest) :]

    def receive(self) -> Any:  # noqa: ANN401
        line = self.stdout.readline()
        if not line.endswith(b"\n"):
            status = self.process.wait()
            self.stderr.seek(0)
            raise _failure(status, self.stderr.read())
        return json.loads(line.decode())

    def disown(self) -> None:
        """In a fork, lets go of the parent's process."""
        self.process.returncode = 0
        # Closing the buffer would wait for a lock that a thread of the parent may have held.
        getattr(self.stdout, "raw", self.stdout).close()
        self.stop()


def _end(process: subprocess.Popen[bytes], resources: contextlib.ExitStack) -> None:
    process.kill()
    process.wait()
    for pipe in process.stdin, process.stdout:
        if pipe and not pipe.closed:
            pipe.close()
    resources.close()


class Worker:
    """Keeps a child, and starts another after a death, an interruption or a fork."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._child: _Child | None = None
        self._arguments: Sequence[str] = ()
        self._closed = False
        _workers.add(self)

    def restart(self, *arguments: str) -> None:
        """Has the next lines answered by a new process."""
        with self._lock:
            self._stop()
            self._arguments = arguments

    def exchange(self, lines: Sequence[bytes]) -> list[Any]:
        """Returns the JSON that answers each line."""
        content = b"\n".join([*lines, b""])
        with self._lock:
            self.check_open()
            if self._child is None or self._child.process.poll() is not None:
                self._stop()
                self._child = _Child(self._arguments)
            child, writer = self._child, None
            try:
                if len(content) <= PIPE_BYTES:
                    child.send(content)
                else:
                    writer = threading.Thread(target=child.send, args=[content], daemon=True)
                    writer.start()
                return [child.receive() for _ in lines]
            except BaseException:
                # Replies that are still to come would be taken for those of the next lines.
                child.process.kill()
                if writer and writer.is_alive():
                    writer.join()
                self._stop()
                raise

    def check_open(self) -> None:
        if self._closed:
            raise PurportError("it is closed; load it again")

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._stop()

    def _stop(self) -> None:
        if self._child:
            self._child.stop()
            self._child = None

    def _forked(self) -> None:
        self._lock = threading.Lock()
        if self._child:
            self._child.disown()
            self._child = None


_workers: weakref.WeakSet[Worker] = weakref.WeakSet()


def _after_fork() -> None:
    for worker in _workers:
        worker._forked()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
