"""The test stand: a long forum thread on loopback, a daemon that watches it, and a browser for its pages."""

from __future__ import annotations

import contextlib
import email
import email.policy
import functools
import http.server
import os
import re
import subprocess
import sys
import threading
import time
import urllib.parse
import urllib.request
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPResponse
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
def daemon(
    binary: Path, folder: Path, poll_seconds: float = 300, more: str = "", public_url: str = ""
) -> Iterator[subprocess.Popen[bytes]]:
    """Its mail goes into `folder/mail`. `more` is added to its config."""
    links = f'public_url = "{public_url}"' if public_url else ""
    (folder / "config.toml").write_text(
        f'[gm]\nemail = "gm@example.org"\n[web]\nlisten = 0\n{links}\n[mail]\nfrom = "a@example.org"\nfolder = "mail"\n'
        f'[forum]\nthread = "{thread_address()}"\npoll_seconds = {poll_seconds}\npause_seconds = 0\n'
        f'[schedule]\ndeadlines = "0 20 * * 5"\nzone = "UTC"\n{more}'
    )
    with subprocess.Popen([binary, "run"], cwd=folder, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.terminate()


def wait_for_mail(folder: Path, kind: str, count: int) -> list[Path]:
    limit = time.monotonic() + 30 + count
    while len(found := sorted(folder.glob(f"mail/*-{kind}.eml"))) < count:
        if time.monotonic() > limit:
            sys.exit(f"no {kind} mail came")
        time.sleep(0.002 + count / 5000)
    return found


def find(pattern: str, text: str) -> str:
    found = re.search(pattern, text) or sys.exit(f"nothing is like {pattern} in: {text}")
    return found[1]


def text_of(mail: Path) -> str:
    body = email.message_from_bytes(mail.read_bytes(), policy=email.policy.default).get_body(("plain",))
    return str(body.get_content()) if body else ""


def page_in(mail: Path) -> str:
    return find(r"/(p/\w+/)", text_of(mail))


def code_in(draft: Path) -> str:
    return find(r"turnwarden approve (\w+)", text_of(draft))


class Browser:
    def __init__(self, site: str) -> None:
        self.site = site
        self.opener = urllib.request.build_opener(urllib.request.ProxyHandler({}), NoRedirects)
        self.cookie = ""
        self.token = ""

    def open(self, path: str, **form: str) -> str:
        data = urllib.parse.urlencode(form).encode() if form else None
        with self.opener.open(urllib.request.Request(self.site + path, data, {"Cookie": self.cookie})) as answer:
            self.cookie = answer.headers.get("Set-Cookie", self.cookie).split(";")[0]
            text = str(answer.read().decode())
            if answer.status >= 400:
                sys.exit(f"a page answered {answer.status}: {text}")
            return text

    def log_in(self, password: str) -> None:
        self.open("login", password=password)
        self.token = find(r'name="token" value="(\w+)"', self.open("gm/"))

    def command(self, command: str, **fields: str) -> None:
        """A console form of the first stage."""
        self.open("gm/do", token=self.token, stage="1", command=command, **fields)

    @contextlib.contextmanager
    def keeping_open(self, paths: list[str]) -> Iterator[list[float]]:
        """Loads these pages in turn, twenty times a second at most. The list gains the seconds that each load took."""
        seconds: list[float] = []
        stop = threading.Event()

        def browse() -> None:
            while paths and not stop.wait(0.05):
                began = time.perf_counter()
                self.open(paths[len(seconds) % len(paths)])
                seconds.append(time.perf_counter() - began)

        with ThreadPoolExecutor() as pool:
            browsing = pool.submit(browse)
            try:
                yield seconds
            finally:
                stop.set()
            browsing.result()


class NoRedirects(urllib.request.HTTPErrorProcessor):
    def http_response(self, request: urllib.request.Request, response: HTTPResponse) -> HTTPResponse:
        return response


def status_of(process: subprocess.Popen[bytes], key: str) -> int:
    """In kilobytes."""
    return int(find(rf"{key}:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text()))
