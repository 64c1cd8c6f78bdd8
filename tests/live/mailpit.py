"""A real SMTP server that insists on STARTTLS and a login."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from browser import Browser
from processes import background, conda_program, free_port, run, wait_for, wait_for_port

PASSWORD = "smtp-s3cret"


@dataclass
class Mail:
    id: str
    to: list[str]
    subject: str
    text: str
    html: str


@dataclass
class Mailpit:
    smtp_port: int
    api: str
    authority: Path

    def _get(self, path: str) -> Any:
        return json.loads(Browser().get(f"{self.api}/{path}").text)

    def mails(self, domain: str) -> list[Mail]:
        """Everything sent to a domain, oldest first."""
        found = []
        for summary in reversed(self._get("messages?limit=1000")["messages"]):
            to = [person["Address"] for key in ("To", "Cc", "Bcc") for person in summary[key] or []]
            if any(address.endswith(domain) for address in to):
                whole = self._get(f"message/{summary['ID']}")
                found.append(Mail(summary["MessageID"], to, summary["Subject"], whole["Text"], whole["HTML"]))
        return found

    def wait(self, address: str, subject: str, holding: str = "") -> Mail:
        def latest() -> Mail | None:
            return next((m for m in reversed(self.mails(address)) if subject in m.subject and holding in m.text), None)

        return wait_for(f"mail to {address} about {subject!r} holding {holding!r}", latest)


def certificates(folder: Path) -> tuple[Path, Path, Path]:
    """A throwaway authority, and a certificate and key from it for localhost."""
    authority, signer, certificate, key = (folder / name for name in ("ca.pem", "ca.key", "cert.pem", "cert.key"))
    new = ("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "2")
    run(*new, "-subj", "/CN=test authority", "-keyout", signer, "-out", authority)
    names = ("-addext", "subjectAltName=DNS:localhost,IP:127.0.0.1", "-addext", "basicConstraints=CA:FALSE")
    run(*new, "-subj", "/CN=localhost", *names, "-CA", authority, "-CAkey", signer, "-keyout", key, "-out", certificate)
    return authority, certificate, key


@contextlib.contextmanager
def start(folder: Path) -> Iterator[Mailpit]:
    folder.mkdir()
    authority, certificate, key = certificates(folder)
    (folder / "logins").write_text(f"campaign:{PASSWORD}\n")
    web, smtp = free_port(), free_port()
    flags = (
        f"--disable-version-check --smtp-disable-rdns --block-remote-css-and-fonts --max 0 -d mail.db "
        f"-l 127.0.0.1:{web} -s 127.0.0.1:{smtp} --smtp-tls-cert {certificate.name} --smtp-tls-key {key.name} "
        f"--smtp-require-starttls --smtp-auth-file logins"
    )
    with background(folder / "log", conda_program("mailpit"), *flags.split()):
        wait_for_port(web)
        wait_for_port(smtp)
        yield Mailpit(smtp, f"http://127.0.0.1:{web}/api/v1", authority)
