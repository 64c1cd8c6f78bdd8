"""Installing and starting the real servers' programs, on loopback."""

from __future__ import annotations

import contextlib
import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

HERE = Path(__file__).resolve().parent
# Kept between runs, since installing takes a minute or two.
TOOLS = Path(os.environ.get("TURNWARDEN_LIVE_TOOLS", HERE.parents[1] / "target" / "live"))

T = TypeVar("T")


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def wait_for(what: str, probe: Callable[[], T | None], seconds: float = 240) -> T:
    """Returns the first true value that `probe` gives."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        if found := probe():
            return found
        time.sleep(0.3)
    raise AssertionError(f"gave up waiting for {what}")


def wait_for_port(port: int) -> None:
    def is_open() -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    wait_for(f"port {port}", is_open)


def run(*command: str | Path, cwd: Path | None = None, env: dict[str, str] | None = None) -> str:
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise AssertionError(f"{command} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


@contextlib.contextmanager
def background(log: Path, *command: str | Path, env: dict[str, str] | None = None) -> Iterator[subprocess.Popen[bytes]]:
    with log.open("ab") as output:
        process = subprocess.Popen(command, cwd=log.parent, env=env, stdout=output, stderr=output)
        try:
            yield process
        finally:
            process.terminate()
            process.wait(40)


def python_with(name: str) -> Path:
    """The bin folder of an environment that holds requirements-NAME.txt."""
    folder, requirements = TOOLS / name, HERE / f"requirements-{name}.txt"
    stamp = folder / "installed.txt"
    if not stamp.exists() or stamp.read_text() != requirements.read_text():
        run(sys.executable, "-m", "venv", "--clear", folder)
        run(folder / "bin" / "pip", "install", "--quiet", "-r", requirements)
        stamp.write_text(requirements.read_text())
    return folder / "bin"


def conda_program(name: str) -> Path:
    program = TOOLS / name / "bin" / name
    if not program.exists():
        run("micromamba", "create", "--yes", "--quiet", "--prefix", TOOLS / name, "--channel", "conda-forge", name)
    return program
