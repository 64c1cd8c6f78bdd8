#!/usr/bin/env python3
"""Measures how a release build meets input that is past its limits: each answer must come within 2 s and 200 MB.

usage: bench/limits.py BINARY
"""

from __future__ import annotations

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

SECONDS, MEGABYTES = 2, 200
NEIGHBOUR = "the next post"


def page(body: str) -> str:
    post = "<article data-post={}><b class=author data-account=3>a</b><div class=body>{}</div></article>"
    return "<body id=turnwarden-practice>" + post.format(1, body) + post.format(2, NEIGHBOUR)


def scenario(side: int = 4, players: int = 1, orders: str = "") -> str:
    text = 'map = """\n' + ("field " * side + "\n") * side + '"""\n'
    text += "".join(f'[[player]]\nname = "P{player}"\ncitadel = "A1"\n' for player in range(players))
    return text + f"[[turn]]\norders.P0 = '''\n{orders}\n'''\n"


def cases() -> Iterator[tuple[str, str, str, str]]:
    """What it is, the command, its input, and words that the answer must hold."""
    yield "a page of 40 MB", "scan", page("word " * 8_000_000), "16 MB"
    yield "a page of a million tags", "scan", page("<i id=a>a</i>" * 1_000_000), "tags"
    yield "a post of 10 MB", "scan", page("word " * 2_000_000), NEIGHBOUR
    yield "a post nested 100,000 deep", "scan", page("<div>" * 100_000 + "</div>" * 100_000), NEIGHBOUR
    yield "a tag with 200,000 attributes", "scan", page(f"<i {' '.join(f'a{n}' for n in range(200_000))}>"), NEIGHBOUR
    yield "a file of 40 MB", "simulate", "# word\n" * 6_000_000, "16 MB"
    yield "a file nested 100,000 deep", "simulate", "map = " + "[" * 100_000, "line 1"
    yield "a map of a million territories", "simulate", scenario(side=1000), "20000"
    yield "100,000 players", "simulate", scenario(players=100_000), "500"
    yield "a block of a million lines", "simulate", scenario(orders="hold\n" * 1_000_000), "1000"
    yield "a line of 10 MB", "simulate", scenario(orders="move " * 2_000_000), "500"


def main() -> int:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    misses = 0
    with tempfile.TemporaryDirectory() as scratch:
        given, usage = Path(scratch) / "input", Path(scratch) / "usage"
        for what, command, text, expected in cases():
            given.write_text(text)
            timed: list[str | Path] = ["time", "-f", "%e %M", "-o", usage, Path(sys.argv[1]).resolve(), command, given]
            answer = subprocess.run(timed, cwd=scratch, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
            seconds, kilobytes = map(float, usage.read_text().split()[-2:])
            missed = seconds > SECONDS or kilobytes / 1024 > MEGABYTES or expected not in answer.stdout
            misses += missed
            print(f"{what:34} {seconds:5.2f} s {kilobytes / 1024:5.0f} MB", f"MISSED: {answer.stdout[:200]}" * missed)
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
