"""A real IMAP server, with one mailbox for each campaign."""

from __future__ import annotations

import contextlib
import getpass
import grp
import imaplib
import os
import shutil
import ssl
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from mailpit import certificates
from processes import background, free_port, wait_for_port

PASSWORD = "imap-s3cret"

CONFIG = """
base_dir = {folder}/run
state_dir = {folder}/state
log_path = /dev/stderr
protocols = imap
listen = 127.0.0.1
default_login_user = {user}
default_internal_user = {user}
default_internal_group = {group}
first_valid_uid = 1
ssl = required
ssl_cert = <{certificate}
ssl_key = <{key}
mail_location = maildir:{folder}/mail/%u
passdb {{
  driver = static
  args = password={password}
}}
userdb {{
  driver = static
  args = uid={user} gid={group}
}}
service anvil {{
  chroot =
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {starttls}
  }}
  inet_listener imaps {{
    port = {tls}
  }}
}}
"""


@dataclass
class Dovecot:
    # By the name that a config gives to each kind of security.
    ports: dict[str, int]
    authority: Path

    def deliver(self, mailbox: str, mail: bytes) -> None:
        trust = ssl.create_default_context(cafile=self.authority)
        with imaplib.IMAP4_SSL("localhost", self.ports["tls"], ssl_context=trust) as imap:
            imap.login(mailbox, PASSWORD)
            imap.append("INBOX", "", imaplib.Time2Internaldate(time.time()), mail)


@contextlib.contextmanager
def start() -> Iterator[Dovecot]:
    # It does not run as root, so it gets a folder of its own that another user can enter.
    is_root = os.geteuid() == 0
    user, group = ("nobody", "nogroup") if is_root else (getpass.getuser(), grp.getgrgid(os.getgid()).gr_name)
    with tempfile.TemporaryDirectory() as name:
        folder, ports = Path(name), {"starttls": free_port(), "tls": free_port()}
        authority, certificate, key = certificates(folder)
        values = {"folder": folder, "user": user, "group": group, "certificate": certificate, "key": key}
        (folder / "dovecot.conf").write_text(CONFIG.format(password=PASSWORD, **values, **ports))
        (folder / "log").touch()
        for path in [folder, *folder.iterdir()]:
            shutil.chown(path, user, group)
        demote = ("setpriv", "--reuid", user, "--regid", group, "--clear-groups") if is_root else ()
        program = shutil.which("dovecot") or "/usr/sbin/dovecot"
        with background(folder / "log", *demote, program, "-F", "-c", folder / "dovecot.conf"):
            wait_for_port(ports["tls"])
            yield Dovecot(ports, authority)
