"""Real django-machina and django-spirit forums, each with one thread and a few accounts."""

from __future__ import annotations

import contextlib
import json
import os
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from html import unescape
from pathlib import Path
from string import Template
from urllib.error import HTTPError

from browser import Browser
from processes import HERE, background, free_port, python_with, run, wait_for_port

PASSWORD = "forum-s3cret"
ODD_NAME = "<i>[/code]*a*_b_ @gm :x:"
ACCOUNTS = ["gm", "bot", "guard", "orks", "eldar", "watcher"]
ADD_ACCOUNTS = f"""
import json
from django.contrib.auth import get_user_model
users = [get_user_model().objects.create_user(n, n + "@example.org", "{PASSWORD}") for n in {ACCOUNTS}]
"""
SPIRIT_SETTINGS = """
from board.settings.dev import *
# The scripted players post faster than people do, and several at once.
ST_RATELIMIT_ENABLE = False
DATABASES["default"]["OPTIONS"] = {"timeout": 30, "transaction_mode": "IMMEDIATE"}
"""
PRINT_IDS = "print(json.dumps({user.username: user.pk for user in users}))"


def as_seen(html: str) -> str:
    return unescape(re.sub(r"<[^>]*>", "", html)).replace("\u200b", "")


class Forum(ABC):
    name: str
    login_path: str
    # Splits a page into posts: an id, then that post's HTML.
    post_pattern: str
    has_messages = False

    def __init__(self, folder: Path) -> None:
        folder.mkdir()
        self.folder, self.bin, self.port = folder, python_with(self.name), free_port()
        self.site = f"http://127.0.0.1:{self.port}"
        self.thread = ""
        self.ids: dict[str, int] = {}
        self.env = os.environ | {"PATH": f"{self.bin}:{os.environ['PATH']}", "PYTHONDONTWRITEBYTECODE": "1"}
        self.members: dict[str, Browser] = {}

    @abstractmethod
    def install(self) -> str:
        """Makes the database, and returns Python that finishes the accounts."""

    @abstractmethod
    def open_thread(self, text: str) -> str: ...

    @abstractmethod
    def send_reply(self, member: Browser, text: str) -> None: ...

    @abstractmethod
    def edit(self, account: str, post: str, text: str) -> None: ...

    def send_message(self, account: str, text: str) -> None:
        """To the daemon's account."""
        raise NotImplementedError

    def messages(self, account: str) -> str:
        raise NotImplementedError

    def campaign(self, domain: str) -> str:
        return Template((HERE / "campaign.toml").read_text()).substitute(self.ids, domain=domain)

    def django(self, *arguments: str) -> str:
        return run(self.bin / "django-admin", *arguments, cwd=self.folder, env=self.env)

    @contextlib.contextmanager
    def running(self) -> Iterator[Forum]:
        script = "\n".join([ADD_ACCOUNTS, self.install(), PRINT_IDS])
        self.ids = json.loads(self.django("shell", "-c", f"exec({script!r}, {{}})").splitlines()[-1])
        serve = ("runserver", "--noreload", f"127.0.0.1:{self.port}")
        with background(self.folder / "log", self.bin / "django-admin", *serve, env=self.env):
            wait_for_port(self.port)
            self.thread = self.open_thread("The campaign begins.").split("?")[0].split("#")[0]
            yield self

    def member(self, account: str) -> Browser:
        if account not in self.members:
            self.members[account] = Browser()
            self.members[account].submit(self.site + self.login_path, username=account, password=PASSWORD)
        return self.members[account]

    def reply(self, account: str, text: str) -> str:
        self.send_reply(self.member(account), text)
        return list(self.posts(account))[-1]

    def posts(self, account: str) -> dict[str, str]:
        """An account's posts on every page, by id, as the text that a reader sees."""
        found = {}
        for page in range(1, 100):
            try:
                parts = re.split(self.post_pattern, self.member("watcher").get(f"{self.thread}?page={page}").text)
            except HTTPError as error:
                if error.code != 404:
                    raise
                break
            for post, html in zip(parts[1::2], parts[2::2], strict=True):
                author = re.search(r"/(?:user|profile)/(\d+)/", html)
                if author and int(author[1]) == self.ids[account]:
                    found[post] = as_seen(html)
        return found


class Machina(Forum):
    name = "machina"
    login_path = "/accounts/login/"
    post_pattern = r'<div id="(\d+)" class="my-3 card post">'

    def install(self) -> str:
        self.env |= {"PYTHONPATH": str(HERE), "DJANGO_SETTINGS_MODULE": "machina_site.settings"}
        self.django("migrate")
        return "from machina.apps.forum.models import Forum\nForum.objects.create(name='Games', type=0)"

    def open_thread(self, text: str) -> str:
        form = f"{self.site}/forum/games-1/topic/create/"
        return self.member("gm").submit(form, subject="Planet", content=text, topic_type="0").url

    def send_reply(self, member: Browser, text: str) -> None:
        member.submit(f"{self.thread}post/create/", content=text)

    def edit(self, account: str, post: str, text: str) -> None:
        self.member(account).submit(f"{self.thread}{post}/post/update/", content=text)


class Spirit(Forum):
    name = "spirit"
    login_path = "/user/login/"
    post_pattern = r'data-pk="(\d+)"'
    has_messages = True

    def install(self) -> str:
        run(self.bin / "spirit", "startproject", "board", cwd=self.folder, env=self.env)
        project = self.folder / "board"
        (project / "live.py").write_text(SPIRIT_SETTINGS)
        self.env |= {"PYTHONPATH": str(project), "DJANGO_SETTINGS_MODULE": "live"}
        self.django("spiritinstall")
        return (
            "from djconfig.models import Config\nConfig.objects.create(key='comments_per_page', value='4')\n"
            "for user in users:\n    user.st.is_verified = True\n    user.st.save()"
        )

    def open_thread(self, text: str) -> str:
        return self.member("gm").submit(f"{self.site}/topic/publish/", title="Planet", category="2", comment=text).url

    def send_reply(self, member: Browser, text: str) -> None:
        member.submit(f"{self.site}/comment/1/publish/", comment=text)

    def edit(self, account: str, post: str, text: str) -> None:
        self.member(account).submit(f"{self.site}/comment/{post}/update/", comment=text)

    def send_message(self, account: str, text: str) -> None:
        """The first opens a private topic, and the rest are replies in it."""
        member = self.member(account)
        own = re.search(r"/topic/private/(\d+)/secret/", member.get(f"{self.site}/topic/private/").text)
        if own:
            member.submit(f"{self.site}/comment/{own[1]}/publish/", comment=text)
        else:
            member.submit(f"{self.site}/topic/private/publish/", title="Secret", users="bot", comment=text)

    def messages(self, account: str) -> str:
        member = self.member(account)
        topics = set(re.findall(r"/topic/private/\d+/", member.get(f"{self.site}/topic/private/").text))
        return "\n".join(as_seen(member.get(self.site + topic).text) for topic in topics)
