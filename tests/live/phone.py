"""A player's page on a phone, used by touch."""

from __future__ import annotations

import os
import re
import time
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Locator, Page, ViewportSize

# Two taps on one spot that are closer than this are one double tap.
DOUBLE_TAP_SECONDS = 0.45
PHONE: ViewportSize = {"width": 360, "height": 700}
DESKTOP: ViewportSize = {"width": 1280, "height": 800}
# A report's code has four characters and a draft's six, drawn from digits and the capitals other than I, L and O.
CODE_WITH_NO_DIGIT = r"\b(?:[A-HJKMNP-Z]{4}|[A-HJKMNP-Z]{6})\b"


def open_phone(browser: Browser, zone: str = "UTC", scripts: bool = True, locale: str = "en-US") -> Page:
    context = browser.new_context(
        viewport=PHONE,
        device_scale_factor=2,
        has_touch=True,
        is_mobile=True,
        timezone_id=zone,
        locale=locale,
        java_script_enabled=scripts,
        permissions=["clipboard-read", "clipboard-write"],
    )
    context.set_default_timeout(15_000)
    return context.new_page()


@dataclass
class Phone:
    page: Page
    is_russian: bool
    last_tap: tuple[float, float, float] = (0, 0, 0)

    def word(self, both: str) -> str:
        """Of "English|русский", the one in this player's language."""
        return both.split("|")[-1 if self.is_russian else 0]

    def button(self, name: str, within: str = "main") -> Locator:
        starts_so = re.compile("^" + re.escape(self.word(name)))
        return self.page.locator(within).get_by_role("button", name=starts_so).first

    def tap(self, target: Locator) -> None:
        target.scroll_into_view_if_needed()
        box = target.bounding_box()
        assert box
        when, x, y = self.last_tap
        here = (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        if abs(here[0] - x) + abs(here[1] - y) < 40:
            time.sleep(max(0, when + DOUBLE_TAP_SECONDS - time.monotonic()))
        target.tap()
        self.last_tap = (time.monotonic(), *here)

    def double_tap(self, target: Locator) -> None:
        """The taps carry their own times, so the page has answered the first when the second lands, however slowly."""
        target.scroll_into_view_if_needed()
        time.sleep(DOUBLE_TAP_SECONDS)
        (x, y), began = self.middle(target), time.time()
        session = self.page.context.new_cdp_session(self.page)
        for delay in (0, 0.15):
            for kind, points in (("touchStart", [{"x": x, "y": y}]), ("touchEnd", [])):
                session.send(
                    "Input.dispatchTouchEvent", {"type": kind, "touchPoints": points, "timestamp": began + delay}
                )
            self.page.wait_for_timeout(100)
            self.settle()
        session.detach()

    def press(self, name: str, within: str = "main") -> None:
        """A button that asks the server, with its answer awaited."""
        self.tap(self.button(name, within))
        self.settle()

    def settle(self) -> None:
        self.page.locator("#turn:not([aria-busy])").wait_for(state="attached")

    def send(self, name: str, within: str = "main") -> None:
        """A button that loads a new page."""
        self.follow(self.button(name, within))

    def follow(self, target: Locator) -> None:
        with self.page.expect_navigation():
            self.tap(target)

    def tab(self, name: str) -> None:
        self.tap(self.page.locator(f".tabs [data-tab={name}]"))

    def unfold(self, name: str, within: str = "main") -> None:
        summary = self.page.locator(within).locator("summary:visible", has_text=self.word(name)).first
        if summary.locator("..").get_attribute("open") is None:
            self.tap(summary)

    def fill(self, label: str, value: str) -> None:
        self.page.locator("label:visible", has_text=self.word(label)).locator("input, textarea").first.fill(
            self.word(value)
        )

    def shows(self, selector: str, text: str) -> None:
        self.page.locator(selector, has_text=self.word(text)).first.wait_for()

    def place(self, name: str) -> Locator:
        return self.page.locator(f'[data-place="{self.word(name)}"]')

    def middle(self, target: Locator) -> tuple[float, float]:
        box = target.bounding_box()
        assert box
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def gesture(self, *fingers: tuple[tuple[float, float], tuple[float, float]]) -> None:
        """Each finger goes from its first point to its second."""
        session = self.page.context.new_cdp_session(self.page)
        for step in range(9):
            points = [
                {"id": at, "x": x + (to_x - x) * step / 8, "y": y + (to_y - y) * step / 8}
                for at, ((x, y), (to_x, to_y)) in enumerate(fingers)
            ]
            session.send(
                "Input.dispatchTouchEvent", {"type": "touchMove" if step else "touchStart", "touchPoints": points}
            )
        # A finger that is still moving as it lifts starts a fling, which takes the next tap for itself.
        time.sleep(0.2)
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        session.detach()

    def touch(self, name: str) -> None:
        """Drags the map until a territory is in sight, and taps it."""
        for _ in range(8):
            (x, y), (map_x, map_y) = self.middle(self.place(name)), self.middle(self.page.locator(".tabletop"))
            on_top = self.page.evaluate("([x, y]) => document.elementFromPoint(x, y)?.dataset.place", [x, y])
            if on_top == self.word(name):
                break
            pull = (max(-150, min(150, map_x - x)), max(-120, min(120, map_y - y)))
            self.gesture(((map_x, map_y), (map_x + pull[0], map_y + pull[1])))
        self.tap(self.place(name))
        self.settle()

    def text(self) -> str:
        return str(self.page.input_value("#orders"))

    def look(self, name: str) -> None:
        """Nothing may stick out sideways. With TURNWARDEN_SCREENSHOTS naming a folder, pictures are kept there."""
        too_wide = "[...document.querySelectorAll('html, .panels')].some(e => e.scrollWidth > e.clientWidth)"
        if folder := os.environ.get("TURNWARDEN_SCREENSHOTS"):
            for size, ending in ((DESKTOP, "-wide"), (PHONE, "")):
                self.page.set_viewport_size(size)
                self.page.screenshot(path=Path(folder) / f"{self.word('en|ru')}-{name}{ending}.png")
        assert not self.page.evaluate(too_wide), name

    def latin_words(self) -> set[str]:
        """On the page, folded parts too, but for addresses, codes, territories and the labels of dice."""
        text = self.page.evaluate(
            """() => {
                const parts = [], walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
                while (walker.nextNode()) {
                    if (!walker.currentNode.parentElement.closest('noscript')) parts.push(walker.currentNode.data);
                }
                return [...parts, ...[...document.querySelectorAll('[placeholder]')].map(e => e.placeholder)].join(' ');
            }"""
        )
        return set(re.findall("[A-Za-z]{2,}", re.sub(rf"\S*[/@\d]\S*|{CODE_WITH_NO_DIGIT}", " ", text)))
