//! The daemon as other processes see it: its lock, the bell that commands ring, and systemd.

use std::fs::{File, TryLockError};
use std::net::{Ipv4Addr, UdpSocket};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail};

use crate::files::source;
use crate::i18n::phrase;
use crate::store::Store;

/// Held for as long as a daemon runs a campaign.
pub struct Presence {
    _lock: File,
    bell: UdpSocket,
}

fn lock_path(database: &Path) -> PathBuf {
    let mut path = database.canonicalize().unwrap_or_else(|_| database.to_owned()).into_os_string();
    path.push(".lock");
    path.into()
}

impl Presence {
    pub fn claim(database: &Path) -> Result<Self> {
        let path = lock_path(database);
        let cannot_write = |error| source::cannot_write(&path, error);
        let lock = File::options().write(true).create(true).truncate(false).open(&path).map_err(cannot_write)?;
        // `status` holds the lock for an instant.
        for _ in 0..10 {
            match lock.try_lock() {
                Ok(()) => return Ok(Self { _lock: lock, bell: UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))? }),
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(50)),
                Err(TryLockError::Error(error)) => bail!(cannot_write(error)),
            }
        }
        bail!(phrase!("database.already_running"))
    }

    pub fn advertise(&self, store: &Store) -> Result<()> {
        let port = self.bell.local_addr()?.port();
        store.write(|store| store.set_bell(Some(port)))
    }

    /// Calls `wake` at each ring, for ever. A ring carries nothing: the news is in the database.
    pub async fn listen(&self, wake: impl Fn()) {
        let socket = self
            .bell
            .try_clone()
            .and_then(|socket| socket.set_nonblocking(true).and_then(|()| tokio::net::UdpSocket::from_std(socket)));
        while let Ok(socket) = &socket
            && socket.recv(&mut [0; 8]).await.is_ok()
        {
            wake();
        }
        std::future::pending().await
    }
}

pub fn is_running(database: &Path) -> bool {
    File::open(lock_path(database)).is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

/// Tells a running daemon that there is something new to do. If this fails, it notices within a minute.
pub fn ring(store: &Store) {
    if let Ok(Some(port)) = store.read(|store| store.bell()) {
        let _ = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))
            .and_then(|socket| socket.send_to(b"!", (Ipv4Addr::LOCALHOST, port)));
    }
}

pub use systemd::{heartbeat, heartbeat_interval, ready, stopping};

/// Each of these does nothing outside systemd.
#[cfg(unix)]
mod systemd {
    use sd_notify::{NotifyState, notify};

    pub fn ready() {
        let _ = notify(&[NotifyState::Ready]);
    }

    pub fn heartbeat() {
        let _ = notify(&[NotifyState::Watchdog]);
    }

    pub fn stopping() {
        let _ = notify(&[NotifyState::Stopping]);
    }

    pub fn heartbeat_interval() -> Option<std::time::Duration> {
        sd_notify::watchdog_enabled().map(|limit| limit / 2)
    }
}

#[cfg(not(unix))]
mod systemd {
    pub fn ready() {}

    pub fn heartbeat() {}

    pub fn stopping() {}

    pub fn heartbeat_interval() -> Option<std::time::Duration> {
        None
    }
}

/// Resolves at Ctrl-C, or when the system asks the daemon to stop. The signals are caught from this call on.
pub fn stop_signal() -> Result<impl Future<Output = ()>> {
    #[cfg(unix)]
    {
        use tokio::signal::unix::{SignalKind, signal};
        let mut interrupt = signal(SignalKind::interrupt())?;
        let mut terminate = signal(SignalKind::terminate())?;
        Ok(async move {
            tokio::select! {
                _ = interrupt.recv() => {}
                _ = terminate.recv() => {}
            }
        })
    }
    #[cfg(not(unix))]
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}
