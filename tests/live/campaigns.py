"""What the browser tests share: a campaign on a real forum, whose mail goes into a folder."""

from __future__ import annotations

import email
import email.policy
import os
import re
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import forums
from processes import python_with, wait_for

CONFIG = """
[gm]
email = "gm@example.org"
[forum]
thread = "{thread}"
username = "bot"
password = "{password}"
poll_seconds = 1
pause_seconds = 0
[schedule]
deadlines = "0 20 * * 5"
zone = "UTC"
[web]
listen = {port}
public_url = "{public_url}"
[mail]
from = "Campaign <campaign@example.org>"
folder = "mail"
"""


def mails(folder: Path, kind: str) -> list[tuple[str, str]]:
    """The text and the HTML of each."""
    found = []
    for path in sorted(folder.glob(f"mail/*-{kind}.eml")):
        mail = email.message_from_bytes(path.read_bytes(), policy=email.policy.default)
        parts = {part.get_content_type(): part for part in mail.walk()}
        assert "image/png" in parts or kind.endswith(("receipt", "draft")), "a report carries its map"
        text, html = (parts[name].get_payload(decode=True) for name in ("text/plain", "text/html"))
        assert isinstance(text, bytes) and isinstance(html, bytes)
        found.append((text.decode(), html.decode()))
    return found


def link_in(folder: Path, kind: str) -> str:
    return str(re.findall(r"https?://\S+", wait_for(kind, lambda: mails(folder, kind))[-1][0])[0])


def with_a_forum(play: Callable[[Path, Path, forums.Forum], None], usage: str | None) -> None:
    """Calls `play` with the binary and an empty folder, in a Python that has Playwright."""
    if len(sys.argv) != 2:
        sys.exit(usage)
    python = python_with("browser") / "python"
    if Path(sys.prefix) != python.parents[1]:
        os.execv(python, [str(python), *sys.argv])
    with tempfile.TemporaryDirectory() as scratch, forums.Machina(Path(scratch) / "forum").running() as forum:
        try:
            play(Path(sys.argv[1]).resolve(), Path(scratch), forum)
        except Exception:
            print(*(path.read_text()[-3000:] for path in Path(scratch).glob("*log")), sep="\n")
            raise
