#!/usr/bin/env python3
"""Measures a release build as a whole process, and compares it with the targets in docs/figures.md.

usage: bench/run.py BINARY

It needs Linux, GNU time and Python 3.11, takes about three minutes, and sends traffic to loopback only.
"""

from __future__ import annotations

import json
import math
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import stand
from stand import Thread, status_of, wait_for_mail

TERRAINS = ["field", "forest", "hills", "city", "field", "metal", "mountains"]
UNITS = '["Lord{n} hq 100 pts{tags}", "Left{n} troops 10 models 200 pts lost 2", "Right{n} troops 10 models 200 pts"]'
# Players, columns, rows and orders; then the targets in milliseconds and megabytes. The last is a tenth of the third.
SIZES = [
    ((8, 16, 8, 120), 15, None),
    ((50, 64, 32, 6000), 100, 40),
    ((200, 128, 64, 30000), 500, 150),
    ((20, 32, 26, 3000), None, None),
]
RUNS = 25
MISSES: list[str] = []


def hex_name(column: int, row: int) -> str:
    return f"{chr(64 + column // 26) if column >= 26 else ''}{chr(65 + column % 26)}{row + 1}"


def scenario(players: int, columns: int, rows: int, orders: int, war: bool = True) -> str:
    """Each player has a square of land. In war, neighbours march at each other: there are battles and scouting."""
    lines = (" ".join(TERRAINS[(row * 3 + column) % 7] for column in range(columns)) for row in range(rows))
    text, turn = 'map = """\n' + "\n".join(lines) + '\n"""\n', "\n[[turn]]\n"
    per_player, side = orders // players, math.isqrt(columns * rows // players)
    for player in range(players):
        down, across = divmod(player, columns // side)
        heading = -1 if across % 2 else 1
        front_first = list(range(across * side, across * side + side))[::-heading]
        cells = [(column, down * side + row) for row in range(side) for column in front_first]
        land, citadel = [hex_name(*cell) for cell in cells], hex_name(*cells[len(cells) // 2 + side // 2])
        text += f'\n[[player]]\nname = "P{player}"\ncitadel = "{citadel}"\nowns = {json.dumps(land)}\n'
        text += "treasury = 100000\n"
        block = []
        for group, (column, row) in enumerate(cells[: -(-per_player // 5)]):
            kind, units = "line", UNITS.format(n=group, tags=" hero" if group == 0 else "")
            if group % 4 == 2:
                kind, units = "stealth", f'["Left{group} elite 5 models 500 pts lost 1 infiltrate"]'
            text += f'[[player.group]]\nname = "G{group}"\nkind = "{kind}"\nat = "{land[group]}"\nunits = {units}\n'
            step = hex_name(min(column + heading, columns - 1), row) if war else land[group ^ 1]
            block += [f"replenish Left{group}", f'equip Left{group} 5 pts "kit"', f"build outpost {land[group]}"]
            block += [f"fallback G{group} {citadel}", f"move G{group} {step}"]
        turn += f"orders.P{player} = '''\n" + "\n".join(block[:per_player]) + "\n'''\n"
    return text + turn


def report(what: str, value: float, unit: str, target: float | None) -> None:
    missed = target is not None and value > target
    MISSES.extend([what] * missed)
    print(f"{what:66} {value:8.1f} {unit:3}", f"target {target:g}" if target is not None else "", "MISSED" * missed)


def run_once(*command: str | Path) -> tuple[float, float]:
    """Milliseconds, and megabytes at the peak. GNU time is the parent, since a child inherits its parent's peak."""
    began = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    took = (time.perf_counter() - began) * 1000
    peak = subprocess.run(["time", "-f", "%M", *command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
    return took, int(peak.stderr.split()[-1]) / 1024


def turn(binary: Path, scenario_file: Path, what: str, milliseconds: int | None, megabytes: int | None) -> float:
    runs = [run_once(binary, "simulate", scenario_file) for _ in range(RUNS)]
    median = statistics.median(took for took, _ in runs)
    report(what, median, "ms", milliseconds)
    report(f"{what}: memory", max(peak for _, peak in runs), "MB", megabytes)
    return median


def turns(binary: Path, folder: Path) -> None:
    for war, name in [(False, "peace"), (True, "war")]:
        times = []
        for (players, columns, rows, orders), milliseconds, megabytes in SIZES:
            (folder / "turn.toml").write_text(scenario(players, columns, rows, orders, war))
            what = f"{name}: {players} players, {columns * rows} territories, {orders} orders"
            times.append(turn(binary, folder / "turn.toml", what, milliseconds, megabytes))
        report(f"{name}: ten times the work", times[2] / times[3], "x", 12)


def after_fifty_turns(binary: Path, folder: Path) -> None:
    subprocess.run([binary, "demo", "--auto", "--turns", "50", "--dir", folder], stdout=subprocess.DEVNULL, check=True)
    Thread.requests = 0
    with stand.daemon(binary, folder) as daemon:
        time.sleep(3)
        report("a 5,000-post thread: the first poll", Thread.requests, "req", 6)
        report("the daemon after 50 turns: resident", status_of(daemon, "VmRSS") / 1024, "MB", 25)
        subprocess.run([binary, "resolve"], cwd=folder, stdout=subprocess.DEVNULL, check=True)
        time.sleep(3)
        switches = status_of(daemon, "voluntary_ctxt")
        time.sleep(20)
        report(
            "the daemon after 50 turns and a draft: wakings in 20 idle seconds",
            status_of(daemon, "voluntary_ctxt") - switches,
            "",
            3,
        )
        report("the daemon after 50 turns and a draft: resident", status_of(daemon, "VmRSS") / 1024, "MB", 25)
        report("the same without the program's own code", status_of(daemon, "RssAnon") / 1024, "MB", None)
    with stand.daemon(binary, folder, poll_seconds=0.1) as daemon:
        time.sleep(5)
        resident, Thread.requests = status_of(daemon, "VmRSS"), 0
        time.sleep(30)
        report("growth over 300 polls", (status_of(daemon, "VmRSS") - resident) / 1024, "MB", 0.5)
        report("a 5,000-post thread: each later poll", Thread.requests / 300, "req", 2)


def draft_with_maps(binary: Path, folder: Path) -> None:
    """From the command that closes the stage until the last report, with its map, has been written."""
    folder.mkdir()
    text, orders = scenario(8, 16, 8, 120).split("\n[[turn]]\n")
    (folder / "campaign.toml").write_text(text.replace("\ncitadel", '\nemail = "p@example.org"\ncitadel'))

    def command(*words: str, text: str = "") -> str:
        return subprocess.run([binary, *words], cwd=folder, input=text, capture_output=True, text=True).stdout

    with stand.daemon(binary, folder):
        wait_for_mail(folder, "welcome", 8)
        for player, block in enumerate(orders.split("'''")[1::2]):
            command("submit", f"P{player}", text=block)
        wait_for_mail(folder, "receipt", 8)
        began = time.perf_counter()
        command("resolve")
        wait_for_mail(folder, "draft", 1)
        command("approve", json.loads(command("status", "--json"))["draft"])
        wait_for_mail(folder, "report", 8)
        report(
            "a full draft, approved and mailed with 9 maps: 8 players", (time.perf_counter() - began) * 1000, "ms", 1000
        )


def main() -> int:
    binary = stand.binary_to_measure(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        turns(binary, Path(scratch))
        after_fifty_turns(binary, Path(scratch) / "long")
        draft_with_maps(binary, Path(scratch) / "draft")
    return 1 if MISSES else 0


if __name__ == "__main__":
    sys.exit(main())
