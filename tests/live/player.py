#!/usr/bin/env python3
"""Two players, one in each language, play a turn and its battles by touch on a phone, and a third signs up.

usage: tests/live/player.py BINARY

It needs chromium on the PATH, and installs Playwright with pip. All traffic is on loopback.
"""

from __future__ import annotations

import json
import re
import shutil
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from string import Template
from typing import TYPE_CHECKING, Any
from zoneinfo import ZoneInfo

import forums
from campaigns import CONFIG, link_in, mails, with_a_forum
from phone import Phone, open_phone
from processes import HERE, background, free_port, run, wait_for, wait_for_port

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Route

ZONE = "Asia/Novosibirsk"
# The tabletop's own rules and characteristics keep their English names, as do formats and what the test itself names.
NAMES = """
WS, BS, Counter-attack, Fearless, Furious Charge, Instant Death, Move Through Cover, Preferred Enemy, Scouts, Shaken,
Slow and Purposeful, Stubborn, Stunned, Tank Hunters, assault, rapid fire, JSON, ros, rosz, UTC, eldar,
Guard, Anvil, Hammer, Lancers, Reserve, Second Wave, Levy, Lord, Major, Militia, Pikes, Rifles, Truck, flamer
"""


@dataclass
class Table:
    binary: Path
    folder: Path

    def ask(self, *command: str) -> Any:
        return json.loads(run(self.binary, *command, "--json", cwd=self.folder))

    def finish_stage(self) -> None:
        """Battles close by themselves once all are agreed."""
        reports = len(mails(self.folder, "report"))
        if self.ask("status")["phase"] == "orders":
            run(self.binary, "resolve", cwd=self.folder)
        run(self.binary, "approve", wait_for("a draft", lambda: self.ask("status")["draft"]), cwd=self.folder)
        wait_for("the reports", lambda: len(mails(self.folder, "report")) == reports + 2)


def look(me: Phone, name: str) -> None:
    me.look(name)
    if me.is_russian:
        english = me.latin_words() - set(re.findall("[A-Za-z]+", NAMES))
        assert not english, (name, english)


def reads_what_is_owed(me: Phone, table: Table) -> None:
    me.shows(".owed", "your orders are needed|ждём ваших приказов")
    deadline = datetime.fromisoformat(table.ask("status")["deadline"])
    assert f"{deadline.astimezone(ZoneInfo(ZONE)):%H:%M}" in me.page.inner_text(".owed time")
    with me.page.expect_download() as download:
        me.tap(me.page.get_by_role("link", name=me.word("add to calendar|в календарь")))
    assert f"DTSTART:{deadline:%Y%m%dT%H%M%SZ}" in Path(download.value.path()).read_text()
    look(me, "start")


def pinches(me: Phone) -> None:
    def width() -> float:
        return float(me.place("A2|G2").evaluate("place => place.getBoundingClientRect().width"))

    before, (x, y) = width(), me.middle(me.page.locator(".tabletop"))
    assert before > 70, "a territory is large enough to read and to touch"
    me.gesture(((x - 30, y), (x - 60, y)), ((x + 30, y), (x + 60, y)))
    assert 1.7 < width() / before < 2.3
    me.gesture(((x - 60, y), (x - 30, y)), ((x + 60, y), (x + 30, y)))
    assert 0.8 < width() / before < 1.2 and not me.page.input_value("[name=place]"), "a gesture is not a touch"


def orders_on_the_map(me: Phone) -> None:
    me.touch("C2|E2")
    me.shows("#place", "income|доход")
    assert me.page.locator(".in-reach").count() == 6
    look(me, "reach")
    me.touch("D1")
    me.touch("C2|E2")
    me.touch("D2")
    assert me.page.locator(".route").count() == 1 and "D1" not in me.text(), "a new route replaces the old"
    look(me, "route")
    me.touch("C3|E3")
    me.press("Hammer: fall back here|Орда: отступать сюда")
    look(me, "build")
    outpost = me.button("Build: outpost|Строить: аванпост")
    assert "150" in outpost.inner_text()
    me.double_tap(outpost)
    assert me.text().count(me.word("build|строить")) == 1, "a double tap buys once"
    for group, place, strike in [
        ("Lancers|Лихачи", "E6|C7", "Lancers: raid|Лихачи: рейд"),
        ("Ghosts|Тени", "F7|B7", "Ghosts: sabotage|Тени: диверсия"),
    ]:
        me.press(group, "#place")
        me.touch(place)
        me.press(strike)


def orders_by_keyboard(me: Phone) -> None:
    me.press("Anvil|Банда", "#place")
    me.page.focus(".tabletop")
    me.page.keyboard.press(me.word("ArrowRight|ArrowLeft"))
    if me.page.inner_text(".cursor-name") == "D3":
        me.page.keyboard.press("ArrowDown")
    me.page.keyboard.press("Enter")
    me.settle()
    assert me.word("move Anvil D4|движение Банда D4") in me.text()


def looks_after_the_army(me: Phone, folder: Path) -> None:
    me.tab("army")
    look(me, "army")
    me.press("Rifles|Парни", "#army")
    look(me, "unit")
    me.press("Replenish 3 models|Восполнить 3 модели")
    me.tap(me.page.locator(".upgrade[value^=add]").first)
    me.settle()
    assert not me.page.locator(".upgrade").count(), "it had one pick"
    me.unfold("Equip|Снарядить")
    me.fill("What it gets|Что выдать", "flamer|огнемёт")
    me.press("Add|Добавить", "#equip")
    me.shows(".problem", "Codex points|Очков по кодексу")
    me.fill("Codex points|Очков по кодексу", "10")
    me.press("Add|Добавить", "#equip")
    for unit, action in [("Truck|Фура", "Repair|Починить"), ("Ogres|Громилы", "Disband|Распустить")]:
        me.press(unit, "#army")
        me.press(action, ".opened")

    me.press("Recruit|Нанять", "#army")
    me.press("Cadets|Салаги", ".opened")
    me.unfold("Paste or upload|Вставить или загрузить")
    (folder / "list.txt").write_bytes(me.word("Fast Attack: 5 Outriders - 80|Быстрые: 5 Псов - 80").encode("cp1251"))
    me.page.set_input_files("[data-list]", folder / "list.txt")
    me.page.wait_for_function("() => document.querySelector('[name=list]').value")
    me.press("Recruit them all|Нанять всех")

    me.unfold("Form a new group|Создать группировку")
    me.fill("Name|Название", "Second Wave|Вторая волна")
    me.press("Pick its units|Выбрать отряды")
    for _ in range(2):
        me.press("Cooks|Повара", "#forming")
    assert not me.button("Form the group|Готово, создать").count(), "it has no HQ yet"
    look(me, "forming")
    me.unfold("Describe a new unit|Описать новый отряд")
    me.fill("Name|Название", "Captain Grey|Мек Гайка")
    me.page.select_option("[name=slot]", "hq")
    me.fill("Points|Очки", "120")
    me.fill("Wargear|Снаряжение", "sword, pistol|клешня, пистолет")
    me.tap(me.page.get_by_label(me.word("character|персонаж")))
    look(me, "recruit")
    me.press("Recruit it|Нанять отряд")
    me.press("Form the group|Готово, создать")
    me.press("Mortars|Пушки", "#army")
    me.press("Transfer to Second Wave|Перевести в «Вторая волна»")


def sees_the_newest_verdict(me: Phone) -> None:
    """The answer to one text is held back until another has been typed."""
    me.tab("orders")
    touched = me.text()
    held: list[Route] = []
    me.page.route("**/plan?parts", lambda route: held.append(route), times=1)
    me.page.fill("#orders", "build base Z8")
    while not held:
        me.page.wait_for_timeout(50)
    me.page.fill("#orders", touched)
    me.page.wait_for_timeout(600)
    held[0].continue_()
    me.settle()
    assert "Z8" not in me.page.inner_text("#verdict") and me.text() == touched


def types_copies_and_sends(me: Phone) -> None:
    routes, touched = me.page.locator(".route").count(), me.text()
    me.page.fill("#orders", touched + me.word("\nReserve goes to B2\nfly away|\nСклад идёт на F2\nстроить базу на Z9"))
    me.page.locator(".route").nth(routes).wait_for(state="attached")
    me.page.reload()
    me.page.locator(".route").nth(routes).wait_for(state="attached")
    me.tab("orders")
    look(me, "orders")
    me.press("Remove: fly away|Убрать: строить базу")
    me.unfold("post them in the thread|опубликовать их в теме")
    me.shows("#thread-block .mistake", "Ghosts|Тени")
    me.press("Copy|Скопировать")
    assert me.page.evaluate("navigator.clipboard.readText()").startswith(me.word("ORDERS 1\n|ПРИКАЗЫ 1\n"))
    look(me, "copy")
    me.send("Send privately|Отправить тайно")
    me.shows(".said", "Received.|Принято.")
    me.shows(".owed", "your orders are in|приказы получены")
    look(me, "sent")


def loses_the_answer(me: Phone) -> None:
    """The orders arrive, but the connection drops before the page that says so."""

    def drop(route: Route) -> None:
        route.fetch(max_redirects=0)
        route.fulfill(status=504, body="no answer")

    link, before = me.page.url, me.text()
    me.page.fill("#orders", before.replace(me.word("Reserve goes to B2|Склад идёт на F2"), ""))
    me.page.route(link, drop, times=1)
    me.send("Send privately|Отправить тайно")
    me.page.goto(link)
    me.settle()
    assert me.text() != before
    assert me.page.locator("#unsent").is_hidden()
    me.tab("orders")
    me.page.fill("#orders", before)
    assert me.page.locator("#unsent").is_visible()
    me.send("Send privately|Отправить тайно")
    me.shows(".said", "Received.|Принято.")


def finds_it_in_the_report(me: Phone, folder: Path) -> None:
    report = mails(folder, me.word("guard-report|орки-report"))[-1][0]
    assert "✗" not in report and report.count("✓") == 19, report
    for deed in [
        "C2 → D2|E2 → D2",
        "C4 → D4|E4 → D4",
        "D6 → E6|D7 → C7",
        "F6 → F7|B6 → B7",
        "A2 → B2|G2 → F2",
        "flamer|огнемёт",
        "Outriders|Псов",
        "sword, pistol|клешня, пистолет",
        "Second Wave|Вторая волна",
    ]:
        assert me.word(deed) in report, (deed, report)


def fights(one: Phone, other: Phone, number: str, unit: str) -> None:
    """`one` reports a win, and `other` amends and disputes it. `one` confirms the amended report."""
    card = f".battle:has-text('{number}')"
    row = f"{card} .loss:has(> span:text-is('{unit}'))"
    one.page.reload()
    one.unfold("Both sides' units|Отряды обеих сторон", card)
    one.shows(f"{card} details", unit)
    look(one, "sheet")
    one.tap(one.page.locator(card).get_by_label(one.word("Guard|Орки"), exact=True))
    one.page.fill(f"{row} input", "4")
    look(one, "report")
    one.send("Send the report|Отправить отчёт", card)
    one.shows(".owed", "waiting for the other side|ждём ответа соперника")

    other.page.reload()
    other.shows(".owed", "confirm the report|подтвердите отчёт")
    look(other, "confirm")
    other.unfold("Dispute it|Оспорить", card)
    other.fill("What is wrong|Что в отчёте не так", "I lost two|потерял двоих")
    other.send("Send to the GM|Передать мастеру", card)
    other.shows(f"{card} .mistake", "I lost two|потерял двоих")
    other.unfold("Amend the report|Исправить отчёт", card)
    other.page.fill(f"{row} input", "2")
    assert other.page.locator(".changed").count() == 1
    other.send("Send the report|Отправить отчёт", card)

    one.page.reload()
    assert one.page.locator(".differs").count() == 1 and unit in one.page.inner_text(".differs")
    look(one, "differences")
    one.send("Confirm their report|Подтвердить отчёт соперника", card)
    one.shows(f"{card} .tag.good", "agreed|согласован")


def looks_things_up(me: Phone) -> None:
    me.page.reload()
    me.tab("more")
    me.shows("label:has(progress)", "Battles won: 1 of 2|Побед: 1 из 2")
    for heading, text in [("Ledger|Казна по ходам", "900"), ("Rules in force|Действующие правила", "500–2999")]:
        me.unfold(heading)
        me.shows("details[open]", text)
    look(me, "more")
    me.page.set_viewport_size({"width": 1280, "height": 800})
    me.page.reload()
    me.press("Reserve|Склад", "#place")
    look(me, "desktop")


def sends_with_no_script(browser: Browser, link: str) -> None:
    me = Phone(open_phone(browser, scripts=False), is_russian=False)
    me.page.goto(link)
    me.page.fill("#orders", "build base B2")
    me.send("Check")
    me.shows("#verdict", "base")
    me.send("Send privately")
    me.shows(".said", "Received.")


def signs_up(me: Phone, nick: str, site: str, forum: forums.Forum, table: Table) -> None:
    before = table.ask("status")["applications"]
    me.page.goto(site)
    look(me, "public")
    me.tap(me.page.get_by_role("link", name=me.word("Sign up|Подать заявку")).first)
    me.fill("Your name on the forum|Ваш ник", nick)
    me.page.set_input_files("[data-list]", table.folder / "campaign.db")
    me.page.locator("output:not(:empty)").wait_for()
    army = (
        "Race: Eldar\nHQ: Seer 100\nTroops: 10 Avengers 200\nTroops: 10 Wardens 200"
        "|Раса: Эльдары\nШтаб: Провидец 100\nВойска: 10 Мстителей 200\nВойска: 10 Стражей 200"
    )
    me.fill("Army list|Список армии", army)
    me.page.select_option("[name=hero_upgrade]", index=1)
    me.send("Check the list|Проверить список")
    me.shows("#receipt", "Seer|Провидец")
    look(me, "join")
    me.send("Apply with this list|Подать этот список")
    look(me, "code")
    assert table.ask("status")["applications"] == before, "the code opens nothing by itself"
    forum.reply(nick, f"{me.word('My code|Мой код')}: {me.page.inner_text('#code')}")
    wait_for("the application", lambda: table.ask("status")["applications"] > before)
    assert nick in run(table.binary, "application", "list", cwd=table.folder)


def play(binary: Path, folder: Path, forum: forums.Forum) -> None:
    from playwright.sync_api import sync_playwright

    port, table = free_port(), Table(binary, folder)
    site = f"http://127.0.0.1:{port}/"
    settings = CONFIG.format(thread=forum.thread, password=forums.PASSWORD, port=port, public_url=site)
    (folder / "config.toml").write_text(f'language = "ru"\n{settings}')
    (folder / "campaign.toml").write_text(Template((HERE / "touch.toml").read_text()).substitute(forum.ids))
    with background(folder / "log", binary, "run"), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--no-proxy-server"])
        guard, orks = players = [Phone(open_phone(browser, ZONE), is_russian) for is_russian in (False, True)]
        errors: list[str] = []
        for me in players:
            me.page.on("pageerror", lambda error: errors.append(str(error)))
            me.page.goto(link_in(folder, me.word("guard-welcome|орки-welcome")))
            reads_what_is_owed(me, table)
            pinches(me)
            orders_on_the_map(me)
            orders_by_keyboard(me)
            looks_after_the_army(me, folder)
            sees_the_newest_verdict(me)
            types_copies_and_sends(me)
            loses_the_answer(me)
        table.finish_stage()
        for me in players:
            finds_it_in_the_report(me, folder)
        fights(guard, orks, "1-1", "Стрелки")
        fights(orks, guard, "1-2", "Levy")
        table.finish_stage()
        for me in players:
            looks_things_up(me)
        sends_with_no_script(browser, guard.page.url)
        assert not table.ask("status")["applications"]
        signs_up(Phone(open_phone(browser), is_russian=True), "eldar", site, forum, table)
        assert not errors, errors
    # The public page is in the campaign's language.
    (folder / "config.toml").write_text(f'language = "en"\n{settings}')
    with background(folder / "log", binary, "run"), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--no-proxy-server"])
        wait_for_port(port)
        signs_up(Phone(open_phone(browser), is_russian=False), "watcher", site, forum, table)


if __name__ == "__main__":
    with_a_forum(play, __doc__)
    print("player: a turn played by touch, in both languages")
