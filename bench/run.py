#!/usr/bin/env python3
"""Measures a release build through the real daemon, and compares it with the targets in docs/figures.md.

usage: bench/run.py BINARY

It needs Linux and Python 3.11, takes about five minutes, and sends traffic to loopback only.
"""

from __future__ import annotations

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import stand
from generate import scenario
from stand import Browser, Thread, status_of, wait_for_mail

RUNS = 25
MISSES: list[str] = []


class Size(NamedTuple):
    players: int
    columns: int
    rows: int
    orders: int


class Turn(NamedTuple):
    drafting_seconds: float
    mailing_seconds: float
    slowest_page_seconds: float
    peak_megabytes: float


def report(what: str, value: float, unit: str, target: float | None = None) -> None:
    missed = target is not None and value > target
    MISSES.extend([what] * missed)
    print(f"{what:66} {value:8.2f} {unit:3}", f"target {target:g}" if target is not None else "", "MISSED" * missed)


def simulate_seconds(binary: Path, folder: Path, size: Size) -> float:
    (folder / "turn.toml").write_text(scenario(*size))
    times = []
    for _ in range(RUNS):
        began = time.perf_counter()
        subprocess.run([binary, "simulate", folder / "turn.toml"], stdout=subprocess.DEVNULL, check=True)
        times.append(time.perf_counter() - began)
    return statistics.median(times)


def simulate(binary: Path, folder: Path) -> None:
    report("simulate, 50 players and 6,000 orders", simulate_seconds(binary, folder, Size(50, 64, 32, 6000)), "s", 0.12)
    large = simulate_seconds(binary, folder, Size(200, 128, 64, 30000))
    report("simulate, ten times the work", large / simulate_seconds(binary, folder, Size(20, 32, 26, 3000)), "x", 12)


def play_turn(binary: Path, folder: Path, size: Size, browsing: bool) -> Turn:
    """Every player has orders in. The GM closes the stage and approves its draft in the console."""
    folder.mkdir()
    campaign, orders = scenario(*size).split("\n[[turn]]\n")
    (folder / "campaign.toml").write_text(campaign.replace("\ncitadel", '\nemail = "p@example.org"\ncitadel'))
    with stand.daemon(binary, folder, public_url="https://example.org/") as daemon:
        welcomes = wait_for_mail(folder, "welcome", size.players)
        shown = subprocess.run([binary, "console", "--json"], cwd=folder, capture_output=True, check=True)
        console = json.loads(shown.stdout)
        browser = Browser(console["address"].removesuffix("gm/"))
        browser.log_in(console["password"])
        pages = [stand.page_in(mail) for mail in welcomes]
        for page, block in zip(pages, orders.split("'''")[1::2], strict=True):
            browser.open(page, text=block)
        wait_for_mail(folder, "receipt", size.players)

        with browser.keeping_open(["", "gm/", pages[0], "health"] if browsing else []) as page_seconds:
            began = time.perf_counter()
            browser.command("resolve")
            code = stand.code_in(wait_for_mail(folder, "draft", 1)[0])
            approved = time.perf_counter()
            browser.command("approve", code=code)
            wait_for_mail(folder, "report", size.players)
            mailed = time.perf_counter()
        return Turn(
            approved - began, mailed - approved, max(page_seconds, default=0), status_of(daemon, "VmHWM") / 1024
        )


def turns(binary: Path, folder: Path) -> None:
    small = [play_turn(binary, folder / f"8-{run}", Size(8, 16, 8, 120), browsing=False) for run in range(5)]
    whole = statistics.median(turn.drafting_seconds + turn.mailing_seconds for turn in small)
    report("8 players: a draft made, approved and mailed with its maps", whole, "s", 0.25)
    large = play_turn(binary, folder / "40", Size(40, 48, 30, 600), browsing=True)
    report("40 players: from approval to the last mail", large.mailing_seconds, "s", 3)
    report("40 players: the slowest page meanwhile", large.slowest_page_seconds, "s", 0.1)
    huge = play_turn(binary, folder / "500", Size(500, 100, 80, 5000), browsing=True)
    report("500 players: from approval to the last mail", huge.mailing_seconds, "s")
    report("500 players: the slowest page meanwhile", huge.slowest_page_seconds, "s", 0.5)
    report("500 players: peak memory", huge.peak_megabytes, "MB", 300)


def long_campaign(binary: Path, folder: Path) -> None:
    subprocess.run([binary, "demo", "--auto", "--turns", "120", "--dir", folder], stdout=subprocess.DEVNULL, check=True)
    for what, pattern, target in [("the database", "campaign.db*", 10), ("its backups", "backups/*", 50)]:
        report(
            f"120 demo turns: {what}", sum(file.stat().st_size for file in folder.glob(pattern)) / 2**20, "MB", target
        )
    Thread.requests = 0
    with stand.daemon(binary, folder) as daemon:
        time.sleep(3)
        report("a 5,000-post thread: the first poll", Thread.requests, "req", 6)
        subprocess.run([binary, "resolve"], cwd=folder, stdout=subprocess.DEVNULL, check=True)
        time.sleep(3)
        report("the idle daemon, after a draft: resident", status_of(daemon, "VmRSS") / 1024, "MB", 40)
    with stand.daemon(binary, folder, poll_seconds=0.1) as daemon:
        # Its caches fill during the first two hundred polls.
        time.sleep(25)
        resident = status_of(daemon, "VmRSS")
        Thread.requests = 0
        time.sleep(30)
        report("growth over 300 polls", (status_of(daemon, "VmRSS") - resident) / 1024, "MB", 0.5)
        report("a 5,000-post thread: each later poll", Thread.requests / 300, "req", 2)


def main() -> int:
    binary = stand.binary_to_measure(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        simulate(binary, Path(scratch))
        turns(binary, Path(scratch))
        long_campaign(binary, Path(scratch) / "long")
    return 1 if MISSES else 0


if __name__ == "__main__":
    sys.exit(main())
