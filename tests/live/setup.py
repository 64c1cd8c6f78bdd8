#!/usr/bin/env python3
"""Takes a Russian GM from an empty folder to a published turn with two applicants, in Chromium.

usage: tests/live/setup.py BINARY

It needs chromium on the PATH, and installs Playwright and Mailpit. All traffic is on loopback.
"""

from __future__ import annotations

import os
import re
import shutil
from pathlib import Path
from typing import TYPE_CHECKING

import forums
import mailpit
from campaigns import with_a_forum
from phone import Phone, open_phone
from processes import HERE, background, free_port, wait_for

if TYPE_CHECKING:
    from playwright.sync_api import Browser

LIST = """Раса: Орки
Характер: {story}
Штаб: Босс - 100
Войска: 10 Парней - 200
Войска: 10 Стрелков - 200
Герой — Босс, улучшение Чемпион."""
# Of services, protocols and formats, and the test's own nicks and first post.
NAMES = {"English", "Gmail", "Mail", "ru", "Let", "Encrypt", "SMTP", "IMAP", "JSON", "ros", "rosz", "UTC", "turnwarden"}
NAMES |= {"gm", "bot", "guard", "orks", "The", "campaign", "begins"}
NEXT = "Проверить и продолжить"


def refused(gm: Phone, words: str) -> None:
    gm.shows("#mistake", words)


def look(gm: Phone, name: str) -> None:
    assert forums.PASSWORD not in gm.page.content() and mailpit.PASSWORD not in gm.page.content()
    gm.look(f"setup-{name}")
    assert gm.latin_words() <= NAMES, (name, gm.latin_words() - NAMES)


def gives_the_forum(gm: Phone, forum: forums.Forum) -> None:
    look(gm, "thread")
    for address, words in [("моя тема", "адрес"), (f"http://127.0.0.1:{free_port()}/", "не удаётся связаться")]:
        gm.fill("Адрес темы", address)
        gm.send(NEXT)
        refused(gm, words)
        assert gm.page.input_value("[name=thread_address]") == address
    gm.fill("Адрес темы", forum.thread)
    gm.send(NEXT)
    look(gm, "account")
    gm.fill("Имя учётной записи", "bot")
    gm.fill("Её пароль", "wrong")
    gm.send(NEXT)
    refused(gm, "не принял имя или пароль")
    gm.fill("Её пароль", forums.PASSWORD)
    gm.send(NEXT)
    gm.shows(".quoted", "The campaign begins.")
    assert gm.page.get_by_label("gm").is_checked()
    look(gm, "gm")
    gm.send("Дальше")


def gives_the_mail(gm: Phone, mail: mailpit.Mailpit) -> None:
    gm.fill("Ваш личный адрес", "gm@example.org")
    gm.fill("Пароль приложения", "wrong")
    for address, words in [("planet@outlook.com", "не пускает программы"), ("planet@example.org", "неизвестны")]:
        gm.fill("Почтовый ящик", address)
        gm.send(NEXT)
        refused(gm, words)
    for label, value in [("SMTP", "localhost"), ("Его порт", str(mail.smtp_port)), ("Логин", "campaign")]:
        gm.fill(label, value)
    gm.fill("Пароль приложения", "wrong")
    gm.send(NEXT)
    refused(gm, "не принял имя или пароль")
    look(gm, "mail")
    gm.fill("Пароль приложения", mailpit.PASSWORD)
    gm.send(NEXT)
    mail.wait("gm@example.org", "")


def gives_the_rest(gm: Phone) -> None:
    assert gm.page.input_value("[name=zone]") == "Europe/Moscow"
    gm.page.select_option("[name=weekday]", label="воскресенье")
    look(gm, "deadline")
    gm.send("Дальше")
    gm.fill("Название кампании", "Пепельный мир")
    with gm.page.expect_navigation():
        gm.page.select_option("[name=players]", "2")
    assert gm.page.locator(".in-reach").count() == 2
    assert gm.page.input_value("[name=campaign_name]") == "Пепельный мир"
    look(gm, "map")
    gm.send("Объявить набор")
    gm.shows(".lead", "Набор игроков")
    look(gm, "console")


def turns_others_away(browser: Browser, gm: Phone, link: str) -> None:
    site = link.split("?")[0]
    other = open_phone(browser).request
    assert [other.get(link).status, other.get(site).status, other.post(site, form={"step": "0"}).status] == [403] * 3
    assert gm.page.request.post(site, form={"step": "0", "language": "en"}).status == 403, "a form needs its token"


def draws_the_map(gm: Phone, folder: Path) -> None:
    def touch(x: float, y: float) -> None:
        gm.page.locator("#board").scroll_into_view_if_needed()
        box = gm.page.evaluate("document.querySelector('#board svg').getBoundingClientRect().toJSON()")
        shown = gm.page.locator("#board svg").element_handle()
        gm.page.touchscreen.tap(box["x"] + box["width"] * x, box["y"] + box["height"] * y)
        gm.page.wait_for_function("board => !board.isConnected", arg=shown)
        # Or the next touch would make a double tap.
        gm.page.wait_for_timeout(500)

    def choose(label: str) -> None:
        gm.page.locator("#touch").get_by_label(label).first.check()

    gm.follow(gm.page.get_by_role("link", name="Открыть карту"))
    gm.shows("#fairness", "условия равные")
    fair = gm.page.inner_text("#fairness")
    choose("столица")
    for x in (0.2, 0.3):
        touch(x, 0.4)
    wait_for("other figures", lambda: gm.page.inner_text("#fairness") != fair)
    look(gm, "editor")
    gm.tap(gm.button("Вернуть сохранённую"))
    gm.shows("#saving", "Кампания идёт на этой карте")
    assert gm.page.inner_text("#fairness") == fair, (fair, gm.page.inner_text("#fairness"))
    gm.page.set_input_files("#picture", folder / "log")
    gm.shows("#problem", "не удаётся прочитать как картинку")
    gm.page.set_input_files("#picture", os.environ.get("TURNWARDEN_PICTURE", HERE.parents[1] / "docs" / "map.png"))
    gm.page.locator("#saving", has_text=re.compile(r"\b0 территорий")).wait_for()
    choose("крупный город")
    for x, y in [(0.15, 0.5), (0.4, 0.25), (0.45, 0.7), (0.72, 0.45)]:
        touch(x, y)
    gm.fill("Название для A4", "Улей Примус")
    gm.page.keyboard.press("Tab")
    gm.shows("#board", "Улей Примус")
    choose("Высадка")
    for x, y in [(0.15, 0.5), (0.72, 0.45)]:
        touch(x, y)
    look(gm, "picture")
    gm.follow(gm.page.get_by_role("link", name="Обзор"))
    gm.shows(".attention", "Изменения карты не сохранены")
    gm.follow(gm.page.get_by_role("link", name="Вернуться к карте"))
    gm.send("Сохранить карту")
    gm.shows("#saving", "4 территории. Кампания идёт на этой карте")
    gm.follow(gm.page.get_by_role("link", name="Обзор"))


def accepts(gm: Phone, nick: str) -> None:
    def has_come() -> bool:
        gm.page.reload()
        return bool(gm.page.locator(".item", has_text=nick).get_by_role("link", name="Рассмотреть").count())

    wait_for(f"the application of {nick}", has_come)
    gm.follow(gm.page.locator(".item", has_text=nick).get_by_role("link", name="Рассмотреть"))
    gm.shows(".document", f"вождь {nick}")
    gm.page.locator(".map").scroll_into_view_if_needed()
    gm.page.touchscreen.tap(*gm.middle(gm.page.locator(".in-reach").last))
    gm.fill("Адрес для донесений", f"{nick}@example.org")
    look(gm, "application")
    gm.send("Принять")
    gm.shows(".said", "принята")


def changes_a_setting(gm: Phone) -> None:
    gm.follow(gm.page.get_by_role("link", name="Настройки"))
    gm.unfold("Числа в правилах")
    gm.fill("Доход: крупный город", "321")
    gm.page.fill("[name=remind_hours]", "12")
    look(gm, "settings")
    gm.send("Применить")
    gm.page.locator("#general_settings").wait_for()
    assert gm.page.input_value("[name=remind_hours]") == "12"
    gm.follow(gm.page.get_by_role("link", name="Обзор"))


def play(binary: Path, folder: Path, forum: forums.Forum) -> None:
    from playwright.sync_api import sync_playwright

    with mailpit.start(folder / "mailpit") as mail, sync_playwright() as playwright:
        env = os.environ | {"SSL_CERT_FILE": str(mail.authority), "LANG": "en_US.UTF-8"}
        with background(folder / "log", binary, "setup", "planet", "--no-browser", "--port", str(free_port()), env=env):
            link = wait_for("the link", lambda: re.search(r"http\S+", (folder / "log").read_text()))[0]
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--no-proxy-server"])
            gm = Phone(open_phone(browser, "Europe/Moscow", locale="ru-RU"), is_russian=True)
            gm.page.context.set_default_timeout(30_000)
            gm.page.goto(link.split("?")[0])
            look(gm, "no-key")
            gm.page.goto(link)
            turns_others_away(browser, gm, link)
            gives_the_forum(gm, forum)
            context = gm.page.context
            gm.page.close()
            gm.page = context.new_page()
            gm.page.goto(link)
            gives_the_mail(gm, mail)
            for nick in ("guard", "orks"):
                forum.reply(nick, LIST.format(story=f"вождь {nick}."))
            gives_the_rest(gm)
            changes_a_setting(gm)
            draws_the_map(gm, folder)
            for nick in ("guard", "orks"):
                accepts(gm, nick)
            gm.send("Начать первый ход")
            gm.send("Рассчитать сейчас")
            gm.button("Утвердить").wait_for()
            look(gm, "draft")
            gm.send("Утвердить")
            wait_for("the results", lambda: any("Ход 1: итоги" in text for text in forum.posts("bot").values()))
            assert "321" in mail.wait("orks@example.org", "донесение за ход 1").text
            for tab, name in [("Управление", "powers"), ("События", "house"), ("Планета", "public")]:
                gm.follow(gm.page.get_by_role("link", name=tab).first)
                look(gm, name)
    assert "# Адрес темы кампании." in (folder / "planet" / "config.toml").read_text()


if __name__ == "__main__":
    with_a_forum(play, __doc__)
    print("setup: from an empty folder to a published turn")
