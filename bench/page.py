#!/usr/bin/env python3
"""Measures a player's page in Chromium at phone size, on a map of 500 territories with 16 players.

usage: bench/page.py BINARY

It needs chromium on the PATH, and Playwright. All traffic is on loopback.
"""

from __future__ import annotations

import json
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import stand
from generate import scenario
from playwright.sync_api import Page, sync_playwright
from run import MISSES, report

LOADS = 9
# From the start of the navigation until the map has been drawn where the player's citadel is.
USABLE = """() => new Promise((done) => {
  const check = () => document.querySelector("[data-ready]") ? done(performance.now()) : requestAnimationFrame(check);
  check();
})"""
# From a tap on a territory until the frame after its answer has been drawn.
ANSWERED = """async (place) => {
  const began = performance.now();
  document.querySelector(`[data-place="${place}"]`).dispatchEvent(new MouseEvent("click", { bubbles: true }));
  while (document.querySelector("#turn").ariaBusy) await new Promise((next) => setTimeout(next));
  await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
  return performance.now() - began;
}"""


def measure(page: Page, address: str, orders: str) -> None:
    loads = []
    for _ in range(LOADS):
        page.goto(address)
        loads.append(page.evaluate(USABLE) / 1000)
    moves = [line.split() for line in orders.splitlines() if line.startswith("move")]
    starts = [line.split()[-1] for line in orders.splitlines() if line.startswith("build")]
    places = [place for start, move in zip(starts, moves, strict=True) for place in (start, move[-1])]
    touches = [page.evaluate(ANSWERED, place) / 1000 for place in places * 3]
    report("the player's page, 500 territories: usable after", statistics.median(loads), "s", 1)
    report("a touch is answered and drawn in, median", statistics.median(touches), "s", 0.1)
    report(f"the slowest of {len(touches)} touches", max(touches), "s")


def main() -> int:
    binary = stand.binary_to_measure(__doc__)
    campaign, turn = scenario(16, 25, 20, 16 * 40).split("\n[[turn]]\n")
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        folder = Path(scratch)
        (folder / "campaign.toml").write_text(campaign.replace("\ncitadel", '\nemail = "p@example.org"\ncitadel'))
        with stand.daemon(binary, folder, public_url="https://example.org/"):
            own = stand.page_in(stand.wait_for_mail(folder, "p0-welcome", 1)[0])
            shown = subprocess.run([binary, "console", "--json"], cwd=folder, capture_output=True, check=True)
            site = json.loads(shown.stdout)["address"].removesuffix("gm/")
            orders = turn.split("'''")[1]
            stand.Browser(site).open(own, text=orders)
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--no-proxy-server"])
            page = browser.new_page(viewport={"width": 360, "height": 700}, device_scale_factor=2, is_mobile=True)
            measure(page, site + own, orders)
    return 1 if MISSES else 0


if __name__ == "__main__":
    sys.exit(main())
