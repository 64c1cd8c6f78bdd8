#!/usr/bin/env python3
"""Fuzzes the readers of orders, lists and pages for time: each input repeats a few random words or tags up to a limit.

usage: bench/slow_input.py BINARY

It fails if any input takes over 2 s. The inputs are the same on every run.
"""

from __future__ import annotations

import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import stand

SECONDS, ROUNDS = 2, 150
# The most that one message of a player's may hold.
BLOCK_BYTES = 256 << 10


def choices(text: str) -> list[str]:
    return text.split("|")


VERBS = choices(
    "move|raid|sabotage|form|recruit|transfer|merge|disband|replenish|repair|equip|build|upgrade|hero|leader|fall back"
    "|evade|hold|движение|нанять|объединить|перевести|строить|улучшение"
)
WORDS = choices(
    'a|ab|я|group|the|to|in|в|Hammer|Lord|A1|B2|zz9|1|10 pts|models|troops|outpost|"|«|»|-|,|(|[b]|[quote]|~~'
    "|и|на|не|если|потом|через|идёт|Kin|+|=|.|:|?|)|за 20|then|if beaten"
)
TAGS = choices(
    "<b>|</b>|<p>|</p>|<div>|</div>|<br>|<a href=x>|</a>|<table>|<td>|<li>|<blockquote>|</blockquote>|<pre>|<svg>"
    "|<select>|<form>|<!--|-->|<i a=N>|<b a=N>|<font size=N>|<nobr>|<button>|<template>|&amp;|x|ORDERS 1|[quote]|[s]"
    "|<div class=post id=pN>|<span class=username>"
)
ARMY = """[[player]]
name = "P"
citadel = "A1"
group = [{ name = "Hammer", kind = "line", units = ["Lord hq 100 pts hero", "Kin troops 10 models 200 pts"] }]
"""


def orders(dice: random.Random) -> tuple[str, str]:
    """What repeats in it, and the scenario."""
    verb, pattern = dice.choice(VERBS), " ".join(dice.choices(WORDS, k=dice.randint(1, 3)))
    line = f"{verb} {dice.choice(['', 'Hammer '])}{(pattern + ' ') * 250}"[:499] + "\n"
    block = line * min(1000, BLOCK_BYTES // len(line.encode()))
    land = ("field " * 30 + "\n") * 30
    return f"{verb} {pattern}", f"map = '''\n{land}'''\n{ARMY}[[turn]]\norders.P = '''\n{block}'''\n"


def army_list(dice: random.Random) -> tuple[str, str]:
    """What repeats in it, and the list."""
    pattern = " ".join(dice.choices(WORDS, k=dice.randint(1, 4)))
    line = ((pattern + " ") * 250)[:499] + "\n"
    return pattern, line * min(1000, BLOCK_BYTES // len(line.encode()))


def page(dice: random.Random) -> tuple[str, str]:
    """What repeats in it, and a page of ten such posts."""
    patterns = ["".join(dice.choices(TAGS, k=dice.randint(1, 3))) for _ in range(2)]
    count = dice.choice([150, 2000, 20_000])
    body = "".join(pattern.replace("N", str(number)) for pattern in patterns for number in range(count))
    posts = "".join(stand.POST.format(number, body) for number in range(1, 11))
    return f"{count} of {patterns}", stand.PAGE.format("", posts)


def slowest(binary: Path, command: str, make: Callable[[random.Random], tuple[str, str]]) -> float:
    times = []
    with tempfile.TemporaryDirectory() as folder:
        given = Path(folder) / "input"
        for seed in range(ROUNDS):
            what, text = make(random.Random(seed))
            given.write_text(text)
            began = time.perf_counter()
            try:
                code = subprocess.run([binary, command, given], cwd=folder, capture_output=True, timeout=60).returncode
            except subprocess.TimeoutExpired:
                sys.exit(f"{command} hung on: {what}")
            times.append((time.perf_counter() - began, what))
            if code not in (0, 1):
                sys.exit(f"{command} ended with {code} on: {what}")
    for seconds, what in sorted(times, reverse=True)[:5]:
        print(f"{command:9} {seconds:5.2f} s  {what}")
    return max(times)[0]


def main() -> int:
    binary = stand.binary_to_measure(__doc__)
    inputs = {"simulate": orders, "roster": army_list, "scan": page}
    return int(max(slowest(binary, command, make) for command, make in inputs.items()) > SECONDS)


if __name__ == "__main__":
    sys.exit(main())
