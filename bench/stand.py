"""The test stand: a long forum thread on loopback, and a daemon that watches it."""

from __future__ import annotations

import contextlib
import functools
import http.server
import os
import subprocess
import sys
import threading
import time
import urllib.parse
from collections.abc import Iterator
from pathlib import Path

PAGE = "<body id=turnwarden-practice><nav class=pages>{}</nav>{}"
POST = "<article data-post={}><b class=author data-account=3>a</b><div class=body>{}</div></article>"


def binary_to_measure(usage: str | None) -> Path:
    if len(sys.argv) != 2:
        sys.exit(usage)
    os.environ.pop("TURNWARDEN_CONFIG", None)
    return Path(sys.argv[1]).resolve()


class Thread(http.server.BaseHTTPRequestHandler):
    """A guest's view of the practice forum: `posts`, ten to a page."""

    posts = tuple(POST.format(number, f"story {number}") for number in range(1, 5001))
    requests = 0

    def do_GET(self) -> None:
        Thread.requests += 1
        query = dict(urllib.parse.parse_qsl(urllib.parse.urlsplit(self.path).query))
        last = (len(self.posts) + 9) // 10
        page = (int(query["post"]) + 9) // 10 if "post" in query else int(query.get("page", 1))
        links = [("prev", page - 1), ("next", page + 1), ("last", last)]
        bar = "".join(f'<a rel={rel} href="?page={to}"></a>' for rel, to in links if 1 <= to <= last)
        posts = "".join(self.posts[page * 10 - 10 : page * 10])
        self.send_response(200)
        self.end_headers()
        self.wfile.write(PAGE.format(bar, posts).encode())

    def log_message(self, format: str, *args: object) -> None:
        pass


@functools.cache
def thread_address() -> str:
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Thread)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}/thread"


@contextlib.contextmanager
def daemon(binary: Path, folder: Path, poll_seconds: float = 300, more: str = "") -> Iterator[subprocess.Popen[bytes]]:
    """Its mail goes into `folder/mail`. `more` is added to its config."""
    (folder / "config.toml").write_text(
        f'[gm]\nemail = "gm@example.org"\n[web]\nlisten = 0\n[mail]\nfrom = "a@example.org"\nfolder = "mail"\n'
        f'[forum]\nthread = "{thread_address()}"\npoll_seconds = {poll_seconds}\npause_seconds = 0\n'
        f'[schedule]\ndeadlines = "0 20 * * 5"\nzone = "UTC"\n{more}'
    )
    with subprocess.Popen([binary, "run"], cwd=folder, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.terminate()


def wait_for_mail(folder: Path, kind: str, count: int) -> list[Path]:
    limit = time.monotonic() + 30
    while len(found := sorted(folder.glob(f"mail/*-{kind}.eml"))) < count:
        if time.monotonic() > limit:
            sys.exit(f"no {kind} mail came")
        time.sleep(0.005)
    return found


def status_of(process: subprocess.Popen[bytes], key: str) -> int:
    """Summed over its threads, for what is counted by thread."""
    files = list(Path(f"/proc/{process.pid}/task").glob("*/status"))[: None if "ctxt" in key else 1]
    lines = (line for path in files for line in path.read_text().splitlines() if line.startswith(key))
    return sum(int(line.split()[1]) for line in lines)
