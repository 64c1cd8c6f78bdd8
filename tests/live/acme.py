#!/usr/bin/env python3
"""Has the daemon get, keep and renew its own certificate from Pebble, a real ACME server.

usage: tests/live/acme.py BINARY

It needs pebble and openssl on the PATH. All traffic is on loopback.
"""

from __future__ import annotations

import contextlib
import http.client
import json
import os
import socket
import ssl
import urllib.parse
from collections.abc import Iterator
from pathlib import Path

import forums
from campaigns import CONFIG, link_in, with_a_forum
from mailpit import certificates
from processes import background, free_port, run, wait_for, wait_for_port

DOMAIN = "planet.test"
# A certificate is renewed once two thirds of its life have passed.
LIFE_SECONDS = 45


@contextlib.contextmanager
def pebble(folder: Path, tls: tuple[Path, Path, Path], port: int, daemons_port: int) -> Iterator[ssl.SSLContext]:
    """Gives a client that trusts the certificates which it issues."""
    authority, certificate, key = tls
    admin, dns, dns_admin = free_port(), free_port(), free_port()
    settings = {
        "listenAddress": f"127.0.0.1:{port}",
        "managementListenAddress": f"127.0.0.1:{admin}",
        "certificate": str(certificate),
        "privateKey": str(key),
        "tlsPort": daemons_port,
        "httpPort": free_port(),
        "certificateValidityPeriod": LIFE_SECONDS,
    }
    (folder / "pebble.json").write_text(json.dumps({"pebble": settings}))
    unused = ["-http01=", "-https01=", "-tlsalpn01=", "-defaultIPv6="]
    names = ["pebble-challtestsrv", f"-dns01=127.0.0.1:{dns}", f"-management=127.0.0.1:{dns_admin}", *unused]
    server = ["pebble", "-config", "pebble.json", "-dnsserver", f"127.0.0.1:{dns}"]
    prompt = {**os.environ, "PEBBLE_VA_NOSLEEP": "1", "PEBBLE_WFE_NONCEREJECT": "0"}
    with background(folder / "dns.log", *names), background(folder / "pebble.log", *server, env=prompt):
        for one in (port, admin, dns_admin):
            wait_for_port(one)
        asking = http.client.HTTPSConnection("127.0.0.1", admin, context=ssl.create_default_context(cafile=authority))
        asking.request("GET", "/roots/0")
        yield ssl.create_default_context(cadata=asking.getresponse().read().decode())


def connect(client: ssl.SSLContext, port: int) -> ssl.SSLSocket:
    return client.wrap_socket(socket.create_connection(("127.0.0.1", port)), server_hostname=DOMAIN)


def serial(client: ssl.SSLContext, port: int) -> str | None:
    try:
        with connect(client, port) as connection:
            return str((connection.getpeercert() or {})["serialNumber"])
    except OSError:
        return None


def ask(client: ssl.SSLContext, port: int, path: str, form: str | None = None) -> http.client.HTTPResponse:
    connection = http.client.HTTPConnection(DOMAIN, port)
    connection.sock = connect(client, port)
    connection.request("POST" if form else "GET", path, form, {"Content-Type": "application/x-www-form-urlencoded"})
    return connection.getresponse()


def troubles(binary: Path, folder: Path) -> str:
    return json.dumps(json.loads(run(binary, "status", "--json", cwd=folder))["troubles"])


def play(binary: Path, folder: Path, forum: forums.Forum) -> None:
    tls = certificates(folder)
    acme, outside = free_port(), free_port()
    own = f'domain = "{DOMAIN}"\nhttps_listen = {outside}\nacme_directory = "https://127.0.0.1:{acme}/dir"'
    settings = CONFIG.format(thread=forum.thread, password=forums.PASSWORD, port=free_port(), public_url="")
    (folder / "config.toml").write_text(settings.replace('public_url = ""', own))
    (folder / "campaign.toml").write_text(forum.campaign("example.org"))

    def daemon() -> contextlib.AbstractContextManager[object]:
        return background(folder / "log", binary, "run", env={**os.environ, "SSL_CERT_FILE": str(tls[0])})

    with daemon():
        link = urllib.parse.urlsplit(link_in(folder, "guard-welcome"))
        assert (link.scheme, link.netloc) == ("https", f"{DOMAIN}:{outside}")
        wait_for("word that the authority is down", lambda: "certificate" in troubles(binary, folder))
    with pebble(folder, tls, acme, outside) as client:
        with daemon():
            first = wait_for("a certificate", lambda: serial(client, outside))
            assert "Hammer" in ask(client, outside, link.path).read().decode()
            password = json.loads(run(binary, "console", "--json", cwd=folder))["password"]
            assert "Secure" in ask(client, outside, "/login", f"password={password}").headers["Set-Cookie"]
            wait_for("the trouble to clear", lambda: "certificate" not in troubles(binary, folder))
            assert (folder / "certificates").stat().st_mode & 0o077 == 0
        with daemon():
            assert wait_for("the kept certificate", lambda: serial(client, outside)) == first
            wait_for("a renewal", lambda: serial(client, outside) not in (None, first))


if __name__ == "__main__":
    with_a_forum(play, __doc__)
    print("acme: a certificate was got, kept and renewed")
