//! Accepts connections, and keeps any number of idle or slow ones from using up the program's files.

use std::collections::HashMap;
use std::net::IpAddr;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinHandle;

/// A quarter of the files that a process may usually have open.
pub const MAX_CONNECTIONS: usize = 256;
/// For a request to begin and its headers to arrive.
const HEADERS_WITHIN: Duration = Duration::from_secs(10);
/// Then a connection takes no further request, and has as long again to finish the one that it has.
const LIFETIME: Duration = Duration::from_secs(60);
const MAX_HEADER_BYTES: usize = 32 << 10;
const PAUSE_AFTER_AN_ERROR: Duration = Duration::from_millis(100);

struct Open {
    peer: IpAddr,
    task: JoinHandle<()>,
}

/// Serves until the runtime ends. The listener outlives that, so no request is turned away while the program reloads.
pub fn start(listener: &std::net::TcpListener, router: Router) -> std::io::Result<()> {
    start_with(listener, router, |stream| std::future::ready(Some(stream)))
}

/// The same, with a handshake before each connection's first request.
pub fn start_with<Greeting, Stream>(
    listener: &std::net::TcpListener,
    router: Router,
    greet: impl Fn(TcpStream) -> Greeting + Send + 'static,
) -> std::io::Result<()>
where
    Greeting: Future<Output = Option<Stream>> + Send + 'static,
    Stream: AsyncRead + AsyncWrite + Unpin + Send + 'static,
{
    listener.set_nonblocking(true)?;
    let listener = TcpListener::from_std(listener.try_clone()?)?;
    tokio::spawn(accept(listener, move |stream| tokio::spawn(converse(greet(stream), router.clone()))));
    Ok(())
}

async fn converse(greeting: impl Future<Output = Option<impl AsyncRead + AsyncWrite + Unpin>>, router: Router) {
    let Ok(Some(stream)) = tokio::time::timeout(HEADERS_WITHIN, greeting).await else { return };
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(HEADERS_WITHIN)
        .max_buf_size(MAX_HEADER_BYTES)
        .serve_connection(TokioIo::new(stream), TowerToHyperService::new(router));
    tokio::pin!(connection);
    if tokio::time::timeout(LIFETIME, connection.as_mut()).await.is_err() {
        connection.as_mut().graceful_shutdown();
        let _ = tokio::time::timeout(LIFETIME, connection).await;
    }
}

async fn accept(listener: TcpListener, serve: impl Fn(TcpStream) -> JoinHandle<()>) {
    let mut open: Vec<Open> = Vec::new();
    loop {
        let Ok((stream, peer)) = listener.accept().await else {
            tokio::time::sleep(PAUSE_AFTER_AN_ERROR).await;
            continue;
        };
        open.retain(|one| !one.task.is_finished());
        open.push(Open { peer: peer.ip(), task: serve(stream) });
        if open.len() > MAX_CONNECTIONS {
            let closed = open.remove(oldest_of_the_busiest(&open)).task;
            closed.abort();
            // Its file is free only once the task has ended.
            let _ = closed.await;
        }
    }
}

/// So that whoever holds the most connections loses one.
fn oldest_of_the_busiest(open: &[Open]) -> usize {
    let mut counts: HashMap<IpAddr, usize> = HashMap::new();
    open.iter().for_each(|one| *counts.entry(one.peer).or_default() += 1);
    let most = counts.values().max();
    open.iter().position(|one| counts.get(&one.peer) == most).unwrap_or(0)
}
