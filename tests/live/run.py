#!/usr/bin/env python3
"""Plays two turns through the built binary on real forums, with real mail servers.

usage: tests/live/run.py BINARY [machina|spirit]...

It installs django-machina and django-spirit with pip, and Mailpit with micromamba, and needs Dovecot 2.3.
All traffic is on loopback.
"""

from __future__ import annotations

import json
import os
import random
import re
import sys
import tempfile
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from email.message import EmailMessage
from pathlib import Path
from typing import Any

import dovecot
import forums
import mailpit
from processes import background, run, wait_for

CONFIG = """
ruleset = "rules.toml"
[gm]
account_id = {gm}
email = "gm@{domain}"
[forum]
thread = "{thread}"
username = "bot"
password_env = "FORUM_PASSWORD"
poll_seconds = 1
pause_seconds = 0
flood_seconds = {flood}
[schedule]
deadlines = "* * * * *"
zone = "UTC"
minimum_hours = 1
[mail]
from = "Campaign <campaign@example.org>"
[mail.smtp]
host = "localhost"
port = {port}
username = "campaign"
password_file = "mail-password"
ca_file = "{authority}"
[mail.imap]
host = "localhost"
port = {imap_port}
security = "{imap_security}"
username = "{domain}"
password = "{imap_password}"
ca_file = "{imap_authority}"
[web]
listen = 0
"""


class Campaign:
    def __init__(
        self, binary: Path, folder: Path, forum: forums.Forum, mail: mailpit.Mailpit, inbox: dovecot.Dovecot
    ) -> None:
        self.binary, self.folder, self.forum, self.mail, self.inbox = binary, folder, forum, mail, inbox
        self.domain = f"{forum.name}.test"
        self.env = os.environ | {"FORUM_PASSWORD": forums.PASSWORD}
        run(binary, "init", folder)
        security = "starttls" if forum.has_messages else "tls"
        smtp = {"port": mail.smtp_port, "authority": mail.authority}
        imap = {"imap_port": inbox.ports[security], "imap_security": security, "imap_authority": inbox.authority}
        board = {"thread": forum.thread, "gm": forum.ids["gm"], "flood": 1}
        config = CONFIG.format(domain=self.domain, imap_password=dovecot.PASSWORD, **board, **smtp, **imap)
        (folder / "config.toml").write_text(config)
        (folder / "mail-password").write_text(mailpit.PASSWORD + "\n")
        campaign = forum.campaign(self.domain)
        if forum.has_messages:
            campaign = campaign.replace(f'email = "eldar@{self.domain}"', "")
        (folder / "campaign.toml").write_text(campaign)
        # The dice are real, so the rules are set to let scouting always succeed and detection never.
        rules = re.sub(r"(?m)^(intel_\w+) = \d", r"\1 = 1", (folder / "rules.toml").read_text())
        (folder / "rules.toml").write_text(re.sub(r"(?m)^(detect\w*) = \d", r"\1 = 7", rules))

    def command(self, *arguments: str) -> str:
        return run(self.binary, *arguments, cwd=self.folder, env=self.env)

    def status(self) -> Any:
        return json.loads(self.command("status", "--json"))

    def mail_to(self, who: str, subject: str, holding: str = "") -> mailpit.Mail:
        return self.mail.wait(f"{who}@{self.domain}", subject, holding)

    def reply_to(self, old: mailpit.Mail, text: str, charset: str = "utf-8") -> None:
        """As some mail programs do it: from another address, with the old mail below and no quote marks."""
        reply = EmailMessage()
        reply["From"], reply["Subject"] = "phone@example.net", f"Re: {old.subject}"
        history = f"{text}\n\n-----Original Message-----\n{old.text}"
        reply.set_content(history.encode(charset, "replace").decode(charset), charset=charset)
        self.inbox.deliver(self.domain, reply.as_bytes())

    def tell_eldar(self, subject: str) -> None:
        """Where the forum has private messages, this player has no address."""
        if self.forum.has_messages:
            wait_for(f"a message about {subject!r}", lambda: subject in self.forum.messages("eldar"))
        else:
            self.mail_to("eldar", subject)

    def posts_with(self, words: str) -> list[str]:
        return [text for text in self.forum.posts("bot").values() if words in text]

    def post_with(self, words: str) -> str:
        return wait_for(f"a post with {words!r}", lambda: self.posts_with(words))[0]

    def draft_code(self, turn: int) -> str:
        code = str(wait_for("a draft", lambda: self.status()["draft"]))
        assert f"APPROVE {turn} {code}" in self.mail_to("gm", f"draft {code}").text
        return code

    def first_turn(self) -> None:
        forum = self.forum
        self.post_with("turn 1 is open")
        orders = forum.reply("guard", "We march.\n\nORDERS 1\nmove Hammer A2\nbuild spaceport A1\nEND")
        refusal = self.mail_to("guard", "1 line refused")
        assert "It costs 800 pts and you have 250 left" in refusal.text and "<li>" in refusal.html

        forum.reply("orks", "ПРИКАЗЫ 1\nдвижение Орда D1\nстроить аванпост Е1\nКОНЕЦ")
        self.mail_to("orks", "приказы получены", "останется 100")
        forum.reply("eldar", "> ORDERS 1\n> build outpost C3\n> END\n\nA bold plan, but not mine.")
        self.tell_eldar("not read as orders")
        forum.reply("watcher", "ORDERS 1\nmove Hammer B1\nEND")
        forum.edit("guard", orders, "We march.\n\nORDERS 1\nmove Hammer B1 C1\nEND")
        assert "move Hammer A2" in self.mail_to("guard", "orders received", "no longer stand").text
        self.reply_to(self.mail_to("guard", "your army"), "ПРИКАЗЫ 1\nдвижение Ghosts E1", "koi8-r")
        self.mail_to("guard", "orders received", "движение Ghosts E1")
        self.post_with("Orders seen in this thread: Guard, Орки")

        # This deadline passes by the clock; the next is brought about by `now`.
        self.command("deadline", (datetime.now(UTC) + timedelta(seconds=6)).isoformat())
        code = self.draft_code(1)
        assert not self.posts_with("Turn 1: results"), "results were posted before approval"
        assert not [mail for mail in self.mail.mails(self.domain) if re.search("report on|донесение", mail.subject)]
        forum.reply("watcher", f"APPROVE 1 {code}")
        forum.reply("gm", f"> APPROVE 1 {code}\n\nNot yet.")
        forum.reply("gm", "APPROVE 1 AAAAAA")
        self.mail_to("gm", "Nothing was approved")
        assert self.status()["draft"] == code
        forum.reply("gm", f"APPROVE 1 {code}")

        results = self.post_with("Turn 1: results")
        assert "Hammer: A1 → B1 → C1" in results, "the edit must count"
        if isinstance(forum, forums.Machina):
            wait_for("the attached map", lambda: re.search(r"map\w*\.png", self.post_with("Turn 1: results")), 60)
        assert "outpost at E1" in results and "outpost at C3" not in results, "the quote must not"
        assert f"{forums.ODD_NAME} at C3" in results, "a name must stay text"
        assert "Механики" in self.mail_to("guard", "report on turn 1", "Ghosts at E1").text
        self.mail_to("orks", "донесение за ход 1")
        self.tell_eldar("report on turn 1")

    def second_turn(self) -> None:
        forum = self.forum
        forum.reply("guard", "ORDERS 2\nmove Hammer D1\nEND")
        self.mail_to("guard", "Turn 2: orders received")
        if forum.has_messages:
            for text in ("ORDERS 2\nhold Ghosts", "ORDERS 2\nmove Ghosts E2"):
                forum.send_message("guard", text)
                self.mail_to("guard", "Turn 2: orders received", text.splitlines()[1])
        else:
            (self.folder / "secret.txt").write_text("ORDERS 2\nmove Ghosts E2\nEND\n")
            self.command("submit", "Guard", "secret.txt")
        self.command("deadline", "now")
        code = self.draft_code(2)
        self.reply_to(self.mail_to("gm", f"draft {code}"), f"APPROVE 2 {code}")
        assert "2-1 at D1" in self.post_with("Turn 2: results")
        self.mail_to("guard", "report on turn 2", "Ghosts, unseen: E1 → E2")
        assert "Парни" in self.mail_to("guard", "report on turn 2", "BATTLE 2-1").text

        forum.reply("guard", "BATTLE 2-1\nwinner Guard\nFirst lost 2\nПарни destroyed by Second\nEND")
        asked = re.search(r"подтверждаю \w+", self.mail_to("orks", "ждёт подтверждения").text)
        assert asked
        forum.reply("orks", f"БОЙ 2-1\n{asked[0]}\nКОНЕЦ")
        self.command("approve", self.draft_code(2))
        assert "victory for Guard" in self.post_with("Turn 2: after the battles")
        self.post_with("D1 (from Орки)")
        assert "8/10" in self.mail_to("guard", "after the battles").text
        wait_for("an empty outbox", lambda: not self.status()["outbox"])

    def check_the_whole(self) -> None:
        for title in ("turn 1 is open", "Turn 1: results", "Turn 2: results", "Turn 2: after the battles"):
            assert len(self.posts_with(title)) == 1, f"{title!r} must be posted once"
        assert len(self.posts_with("Receipts are sent privately")) <= 2, "one acknowledgement to a turn"
        mails = self.mail.mails(self.domain)
        assert all(len(mail.to) == 1 for mail in mails)
        reports = {
            (mail.to[0], mail.subject, mail.id) for mail in mails if re.search("report on|донесение", mail.subject)
        }
        assert len(reports) == len({report[:2] for report in reports}), "a repeated mail must keep its Message-ID"
        for secret, knowers in (("Ghosts", {"guard"}), ("Механики", {"guard", "orks"})):
            assert not self.posts_with(secret), f"{secret} is on the forum"
            told = {mail.to[0].split("@")[0] for mail in mails if secret in mail.text + mail.html}
            assert told - {"gm"} == knowers, (secret, told)
        log = (self.folder / "log").read_text()
        keys = re.findall(r"\[(\w{14})\]$", "\n".join(mail.subject for mail in mails), re.MULTILINE)
        assert keys and all(
            secret not in log for secret in (forums.PASSWORD, mailpit.PASSWORD, dovecot.PASSWORD, *keys)
        )
        assert "3 of 3" in self.command("verify")

    def keep_killing(self, done: threading.Event) -> int:
        """Runs the daemon, and sends it SIGKILL again and again. Returns how often."""
        dice, kills = random.Random(1), 0
        while not done.is_set():
            with background(self.folder / "log", self.binary, "run", env=self.env) as process:
                done.wait(dice.uniform(0.1, 4) + kills / 4)
                process.kill()
            kills += 1
        return kills

    def play(self) -> None:
        assert "may reply" in self.command("check", "--online")
        self.mail_to("gm", "Mail works")
        with background(self.folder / "log", self.binary, "run", env=self.env) as process:
            self.first_turn()
        assert process.returncode == 0, "the daemon must stop cleanly"
        with ThreadPoolExecutor() as pool:
            done = threading.Event()
            kills = pool.submit(self.keep_killing, done)
            try:
                self.second_turn()
            finally:
                done.set()
        print(f"{self.forum.name}: the daemon was killed {kills.result()} times")
        self.check_the_whole()


def play_on(
    kind: type[forums.Forum], binary: Path, scratch: Path, mail: mailpit.Mailpit, inbox: dovecot.Dovecot
) -> bool:
    folder = scratch / f"campaign-{kind.name}"
    try:
        with kind(scratch / kind.name).running() as forum:
            Campaign(binary, folder, forum, mail, inbox).play()
    except Exception:
        logs = [path.read_text()[-3000:] for path in (folder / "log", scratch / kind.name / "log") if path.exists()]
        print(f"{kind.name} failed:", traceback.format_exc(), *logs, sep="\n")
        return False
    print(f"{kind.name}: two turns played")
    return True


def main() -> int:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    binary = Path(sys.argv[1]).resolve()
    known: list[type[forums.Forum]] = [forums.Machina, forums.Spirit]
    kinds = [kind for kind in known if kind.name in sys.argv[2:]] or known
    with (
        tempfile.TemporaryDirectory() as scratch,
        mailpit.start(Path(scratch) / "mailpit") as mail,
        dovecot.start() as inbox,
        ThreadPoolExecutor() as pool,
    ):
        results = list(pool.map(lambda kind: play_on(kind, binary, Path(scratch), mail, inbox), kinds))
    print(f"live: {sum(results)} passed, {results.count(False)} failed")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
