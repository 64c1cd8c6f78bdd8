#!/usr/bin/env python3
"""Measures how a release build meets input that is past its limits: each answer must come within 2 s and 200 MB.

usage: bench/limits.py BINARY

It needs Linux, GNU time, Python 3.11, openssl and Dovecot, and sends traffic to loopback only.
"""

from __future__ import annotations

import email
import email.policy
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import stand

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests" / "live"))
import dovecot

SECONDS, MEGABYTES = 2, 200
NEIGHBOUR = "the next post"
NESTED, MANY_ATTRIBUTES = "<div>" * 100_000, f"<i {' '.join(f'a{n}' for n in range(200_000))}>"
MISNESTED = "".join(f"<b a={n}>" for n in range(20_000)) + "<p>x</b>" * 20_000
MISSES: list[str] = []


def page(body: str) -> str:
    return stand.PAGE.format("", stand.POST.format(1, body) + stand.POST.format(2, NEIGHBOUR))


def scenario(side: int = 4, players: int = 1, orders: str = "") -> str:
    text = 'map = """\n' + ("field " * side + "\n") * side + '"""\n'
    text += "".join(f'[[player]]\nname = "P{player}"\ncitadel = "A1"\n' for player in range(players))
    return text + f"[[turn]]\norders.P0 = '''\n{orders}\n'''\n"


def files() -> Iterator[tuple[str, str, str, str]]:
    """What it is, the command, its input, and words that the answer must hold."""
    yield "a saved page of 40 MB", "scan", page("word " * 8_000_000), "16 MB"
    yield "a post of a million tags", "scan", page("<i id=a>a</i>" * 1_000_000), "300000 tags"
    yield "a post of misnested tags", "scan", page(MISNESTED), NEIGHBOUR
    yield "a post of 10 MB", "scan", page("word " * 2_000_000), NEIGHBOUR
    yield "a post nested 100,000 deep", "scan", page(NESTED + "</div>" * 100_000), NEIGHBOUR
    yield "a tag with 200,000 attributes", "scan", page(MANY_ATTRIBUTES), NEIGHBOUR
    yield "a file of 40 MB", "simulate", "# word\n" * 6_000_000, "16 MB"
    yield "a file nested 100,000 deep", "simulate", "map = " + "[" * 100_000, "line 1"
    yield "a map of a million territories", "simulate", scenario(side=1000), "20000"
    yield "100,000 players", "simulate", scenario(players=100_000), "500"
    yield "a block of a million lines", "simulate", scenario(orders="hold\n" * 1_000_000), "1000"
    yield "a line of 10 MB", "simulate", scenario(orders="move " * 2_000_000), "500"


def mails() -> Iterator[tuple[str, str, str, str]]:
    """What it is, its content type, its body, and words that the answer to it must hold."""
    orders, mixed, too_long = "ORDERS 1\nhold\nEND\n", "multipart/mixed; boundary=b", "too long"
    text_part, photo = f"--b\nContent-Type: text/plain\n\n{orders}", ("A" * 76 + "\n") * 400_000
    checks = "".join(f"CHECK {turn}\nhold\n" for turn in range(40_000))
    yield "a mail of 40 MB", "text/plain", orders + "a few words\n" * 3_500_000, too_long
    yield "a mail with a photo of 30 MB", mixed, f"--b\nContent-Type: image/jpeg\n\n{photo}{text_part}--b--", "✓"
    yield "a mail of 300,000 lines", "text/plain", "ORDERS 1\n" + "x\n" * 300_000, too_long
    yield "a mail of 40,000 blocks", "text/plain", checks, "50 blocks"
    yield "a mail nested 100,000 deep", "text/html", f"<pre>{orders}</pre>{NESTED}", too_long
    yield "a mail of misnested tags", "text/html", MISNESTED, too_long
    yield "a mail of a million tags", "text/html", "<i id=a>a</i>" * 1_000_000, too_long
    yield "a mail with 200,000 attributes", "text/html", MANY_ATTRIBUTES, too_long
    yield "a mail of 300,000 parts", mixed, text_part + "--b\n\n" * 300_000, "✓"
    inner = "Content-Type: message/rfc822\n\n"
    yield "a mail inside 100,000 mails", mixed, f"{text_part}--b\n{inner * 100_000}", "✓"


def report(what: str, seconds: float, kilobytes: float, answer: str, expected: str) -> None:
    missed = seconds > SECONDS or kilobytes / 1024 > MEGABYTES or expected not in answer
    MISSES.extend([what] * missed)
    print(f"{what:34} {seconds:5.2f} s {kilobytes / 1024:5.0f} MB", f"MISSED: {answer[:300]}" * missed)


def measure_files(binary: Path, folder: Path) -> None:
    given, usage = folder / "input", folder / "usage"
    for what, command, text, expected in files():
        given.write_text(text)
        timed: list[str | Path] = ["time", "-f", "%e %M", "-o", usage, binary, command, given]
        answer = subprocess.run(timed, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        seconds, kilobytes = map(float, usage.read_text().split()[-2:])
        report(what, seconds, kilobytes, answer.stdout, expected)


def read_mail(path: Path) -> tuple[str, str]:
    """Its subject and its text."""
    mail = email.message_from_bytes(path.read_bytes(), policy=email.policy.default)
    return mail["Subject"], next(part for part in mail.walk() if part.get_content_type() == "text/plain").get_content()


def measure_mails(binary: Path, scratch: Path, server: dovecot.Dovecot) -> None:
    """From the daemon's start until it has answered the mail, and an ordinary one that was waiting behind it."""
    for number, (what, kind, body, expected) in enumerate(mails()):
        folder = scratch / f"mailbox{number}"
        folder.mkdir()
        player = '[[player]]\nname = "{0}"\ncitadel = "{0}"\nemail = "{0}@example.org"\n'
        (folder / "campaign.toml").write_text('map = "field field"\n' + player.format("A1") + player.format("B1"))
        imap = (
            f'[mail.imap]\nhost = "localhost"\nport = {server.ports["tls"]}\nsecurity = "tls"\n'
            f'ca_file = "{server.authority}"\nusername = "{folder.name}"\npassword = "{dovecot.PASSWORD}"\n'
        )
        with stand.daemon(binary, folder, more=imap):
            subjects = [read_mail(path)[0] for path in stand.wait_for_mail(folder, "welcome", 2)]
        for subject, content in zip(subjects, [f"{kind}\n\n{body}", "text/plain\n\nORDERS 1\nhold"], strict=True):
            server.deliver(folder.name, f"Subject: Re: {subject}\nContent-Type: {content}".encode())
        began = time.perf_counter()
        with stand.daemon(binary, folder, more=imap) as daemon:
            stand.wait_for_mail(folder, "b1-receipt", 1)
            seconds, kilobytes = time.perf_counter() - began, stand.status_of(daemon, "VmHWM")
        answer = " ".join(read_mail(path)[1] for path in folder.glob("mail/*-a1-*") if "welcome" not in path.name)
        report(what, seconds, kilobytes, re.sub(r"\s+", " ", answer), expected)


def main() -> int:
    binary = stand.binary_to_measure(__doc__)
    with tempfile.TemporaryDirectory() as scratch, dovecot.start() as server:
        measure_files(binary, Path(scratch))
        measure_mails(binary, Path(scratch), server)
    return 1 if MISSES else 0


if __name__ == "__main__":
    sys.exit(main())
