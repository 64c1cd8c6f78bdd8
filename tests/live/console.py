#!/usr/bin/env python3
"""Plays a turn in headless Chromium, through nginx set up as docs/web.md says.

usage: tests/live/console.py BINARY

It needs chromium and nginx on the PATH, and installs Playwright with pip. All traffic is on loopback.
"""

from __future__ import annotations

import contextlib
import json
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import forums
from campaigns import CONFIG, link_in, mails, with_a_forum
from mailpit import certificates
from processes import HERE, background, free_port, run, wait_for, wait_for_port

if TYPE_CHECKING:
    from playwright.sync_api import Page

ODD_NAME = "<script>[/code]=1+1"


@contextlib.contextmanager
def nginx(folder: Path, outside: int, inside: int) -> Iterator[None]:
    _, certificate, key = certificates(folder)
    server = (HERE.parents[1] / "docs" / "web.md").read_text().split("```nginx")[1].split("```")[0]
    server = server.replace("listen 443", f"listen 127.0.0.1:{outside}").replace(":8040", f":{inside}")
    server = re.sub(r"\S+privkey.pem", str(key), re.sub(r"\S+fullchain.pem", str(certificate), server))
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    whole = f"daemon off; master_process off; pid {folder}/pid; events {{}} http {{ {scratch} {server} }}"
    (folder / "nginx.conf").write_text(whole)
    program = shutil.which("nginx") or "/usr/sbin/nginx"
    with background(folder / "nginx.log", program, "-e", "stderr", "-c", folder / "nginx.conf"):
        wait_for_port(outside)
        yield


def shows_the_name(page: Page) -> None:
    assert ODD_NAME in (page.locator(":root").text_content() or ""), page.url
    assert page.locator("script:not([src])").count() == 0, page.url


def send_orders(page: Page, link: str) -> None:
    page.goto(link)
    page.get_by_role("button", name="Orders", exact=True).click()
    page.fill("#orders", "ORDERS 1\nbuild spaceport A1")
    page.locator("#verdict", has_text="It costs 800 pts").wait_for()
    page.fill("#orders", f'ORDERS 1\nrecruit Hammer "{ODD_NAME}" fast 50 pts\nmove Hammer A2\nEND')
    page.locator("#purse", has_text="200 of").wait_for()
    page.get_by_role("button", name="Send privately").click()
    page.locator(".said").wait_for()
    shows_the_name(page)


def correct_and_approve(page: Page, folder: Path, site: str, password: str) -> None:
    page.goto(f"{site}gm/")
    page.fill("[name=password]", password)
    page.get_by_role("button", name="Log in").click()
    page.get_by_text("2 lines").wait_for()
    assert all(cookie["secure"] and cookie["httpOnly"] for cookie in page.context.cookies(site))
    shows_the_name(page)
    page.get_by_role("button", name="Resolve now").click()
    page.goto(link_in(folder, "gm-draft"))
    assert "Eldar sent no orders" in page.inner_text("#warnings")
    first = page.inner_text("h1")
    page.click("#set_treasury summary")
    page.select_option("#set_treasury select", "Guard")
    page.fill("#set_treasury input[name=points]", "+77")
    page.fill("#set_treasury input[name=reason]", "a prize")
    page.click("#set_treasury button")
    page.locator("#changes del", has_text="In hand: 200 pts").wait_for()
    assert "In hand: 277 pts" in page.inner_text("#changes") and "Eldar" not in page.inner_text("#changes")
    assert page.inner_text("h1") != first, "a changed draft has a new code"
    shows_the_name(page)
    assert not mails(folder, "report")
    page.get_by_role("button", name="Approve and publish").click()
    page.get_by_text("Turn 2: orders").wait_for()
    page.get_by_role("link", name="Powers").click()
    assert "a prize" in page.inner_text("#log")


def play(binary: Path, folder: Path, forum: forums.Forum) -> None:
    from playwright.sync_api import sync_playwright

    outside, inside = free_port(), free_port()
    site = f"https://127.0.0.1:{outside}/planet/"
    settings = CONFIG.format(thread=forum.thread, password=forums.PASSWORD, port=inside, public_url=site)
    (folder / "config.toml").write_text(settings)
    # Only a group's name is public, so the group has the unit's name too.
    (folder / "campaign.toml").write_text(forum.campaign("example.org").replace(forums.ODD_NAME, ODD_NAME))
    with background(folder / "log", binary, "run"), nginx(folder, outside, inside), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--no-proxy-server"])
        player, gm = (browser.new_context(ignore_https_errors=True).new_page() for _ in range(2))
        requested: list[str] = []
        for page in (player, gm):
            page.set_default_timeout(120_000)
            page.on("request", lambda request: requested.append(request.url))
        link = link_in(folder, "guard-welcome")
        send_orders(player, link)
        correct_and_approve(gm, folder, site, json.loads(run(binary, "console", "--json", cwd=folder))["password"])
        for address in (link, f"{link}stage-1.html", f"{link}stage-1.svg", site, f"{site}stage-1.svg"):
            player.goto(address)
            shows_the_name(player)
        assert all(address.startswith(site) or address.endswith("favicon.ico") for address in requested), requested
        wait_for("the results", lambda: any("Turn 1: results" in text for text in forum.posts("bot").values()))
        assert all(ODD_NAME in text for text in forum.posts("bot").values())
        wait_for("the reports", lambda: mails(folder, "guard-report"))
        for text, html in (mails(folder, kind)[0] for kind in ("guard-receipt", "guard-report", "gm-draft")):
            gm.set_content(html)
            shows_the_name(gm)
            assert ODD_NAME in text
        run(binary, "export", "site", cwd=folder)
        run(binary, "rollback", "1", "orders", "--yes", cwd=folder)
        run(binary, "export", "site", cwd=folder)
        assert sorted(path.stem for path in folder.glob("site/stage-*.html")) == ["stage-0"], "a voided turn is removed"
        player.goto((folder / "site" / "index.html").as_uri())
        shows_the_name(player)
        assert player.evaluate("document.querySelector('.map img').naturalWidth") > 0


if __name__ == "__main__":
    with_a_forum(play, __doc__)
    print("console: a turn played in the browser")
