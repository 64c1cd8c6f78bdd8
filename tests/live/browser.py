"""Just enough of a browser to act as a forum's member."""

from __future__ import annotations

import urllib.parse
import urllib.request
from dataclasses import dataclass
from html.parser import HTMLParser
from http.cookiejar import CookieJar


@dataclass
class Page:
    url: str
    text: str


class Forms(HTMLParser):
    """Each form's fields, with the values that they come with."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self.forms: list[dict[str, str]] = []
        self.feed(html)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = dict(attrs)
        name, sent = attributes.get("name"), attributes.get("type") not in ("checkbox", "file", "submit")
        if tag == "form":
            self.forms.append({})
        elif tag in ("input", "textarea") and name and sent and self.forms:
            self.forms[-1][name] = attributes.get("value") or ""


class Browser:
    def __init__(self) -> None:
        cookies = urllib.request.HTTPCookieProcessor(CookieJar())
        self.opener = urllib.request.build_opener(urllib.request.ProxyHandler({}), cookies)

    def get(self, url: str, data: bytes | None = None) -> Page:
        with self.opener.open(url, data, timeout=60) as response:
            return Page(response.url, response.read().decode())

    def submit(self, url: str, **fields: str) -> Page:
        """Fills in the form at `url` that has these fields, and expects to be taken elsewhere."""
        form = next(form for form in Forms(self.get(url).text).forms if set(fields) & set(form))
        page = self.get(url, urllib.parse.urlencode(form | fields).encode())
        assert page.url != url, f"the forum refused the form at {url}"
        return page
