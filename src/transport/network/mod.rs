//! WebSocket and HTTP on one port.
//!
//! One tokio thread accepts connections and speaks HTTP. It never runs a method: each session is pumped on a thread
//! of its own, as on stdio, so that a slow request delays no other session.

mod access;
mod board;
mod handshake;
mod http;
mod websocket;
mod ws_frames;

use super::{Daemon, os};
use crate::engine::Error;
use crate::protocol::RpcError;
pub(crate) use access::{Access, parse_origin};
use http_body_util::Full;
use hyper::body::Bytes;
use hyper::header::{CONTENT_TYPE, HeaderName, HeaderValue, X_CONTENT_TYPE_OPTIONS};
use hyper::server::conn::http1;
use hyper::{StatusCode, service::service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use socket2::{SockRef, TcpKeepalive};
use std::convert::Infallible;
use std::io;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, oneshot, watch};
use tracing::Instrument;

/// How long a client may take to send a request's headers.
const HEADER_TIMEOUT: Duration = Duration::from_secs(30);
/// How long a connection may be silent before TCP probes it, and the time between the probes.
const KEEPALIVE_IDLE: Duration = Duration::from_secs(30);
const KEEPALIVE_INTERVAL: Duration = Duration::from_secs(5);
/// How long a stopping daemon waits for its last answers to be taken.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(2);
/// How long a client waits for a connection slot, so that one who reconnects is not refused for its own closing
/// connection.
const ADMISSION_TIMEOUT: Duration = Duration::from_millis(100);

type Response = hyper::Response<Full<Bytes>>;

struct Server {
    daemon: Daemon,
    access: Access,
    max_connections: usize,
    slots: Arc<Semaphore>,
    /// Turns true on a signal. The daemon exits when every receiver is gone.
    stopping: watch::Sender<bool>,
}

impl Server {
    /// Takes one of the `max_connections` slots, until the permit is dropped.
    async fn admit(&self) -> Result<OwnedSemaphorePermit, RpcError> {
        let permit = tokio::time::timeout(ADMISSION_TIMEOUT, self.slots.clone().acquire_owned()).await;
        permit.ok().and_then(Result::ok).ok_or_else(|| {
            tracing::warn!(max_connections = self.max_connections, "no connection slot is free");
            let message = format!("this daemon serves at most {} connections; try again later", self.max_connections);
            Error::past_limit("maxConnections", self.max_connections, message).into()
        })
    }
}

/// Serves until SIGTERM, Ctrl-C or the end of a playback. `on_ready` is called once a signal would stop it cleanly.
pub(crate) fn serve(
    daemon: &Daemon,
    listener: std::net::TcpListener,
    access: Access,
    max_connections: usize,
    on_ready: impl FnOnce(),
) -> io::Result<()> {
    os::allow_many_sockets();
    listener.set_nonblocking(true)?;
    // The standard library's backlog of 128 would make a burst of clients wait for a retransmission.
    let _ = SockRef::from(&listener).listen(4096);
    let (slots, stopping) = (Arc::new(Semaphore::new(max_connections)), watch::Sender::new(false));
    let server = Arc::new(Server { daemon: daemon.clone(), access, max_connections, slots, stopping });
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().max_blocking_threads(max_connections).build()?;
    let served = runtime.block_on(async {
        let (listener, signal) = (TcpListener::from_std(listener)?, stop_signal()?);
        let playback = playback_end(daemon)?;
        on_ready();
        tokio::select! {
            () = accept(listener, &server) => {}
            () = signal => tracing::info!("stopping on a signal"),
            Ok(()) = playback => tracing::info!("stopping at the end of the playback"),
        }
        server.stopping.send_replace(true);
        let _ = tokio::time::timeout(SHUTDOWN_TIMEOUT, server.stopping.closed()).await;
        Ok(())
    });
    runtime.shutdown_background();
    served
}

/// A channel that fires when the playback ends. Without a playback, it is closed from the start.
fn playback_end(daemon: &Daemon) -> io::Result<oneshot::Receiver<()>> {
    let (end, ended) = oneshot::channel();
    if let Some(playback) = daemon.playback.clone() {
        std::thread::Builder::new().name("playback".into()).spawn(move || {
            playback.wait();
            let _ = end.send(());
        })?;
    }
    Ok(ended)
}

async fn accept(listener: TcpListener, server: &Arc<Server>) {
    loop {
        match listener.accept().await {
            Ok((stream, peer)) => {
                let connection = serve_connection(stream, server.clone(), server.stopping.subscribe());
                // The span has the level `warn`, so that warnings name the peer even when nothing else is logged.
                tokio::spawn(connection.instrument(tracing::warn_span!("connection", %peer)));
            }
            // Out of descriptors, most likely. Closing connections will free some.
            Err(error) => {
                tracing::warn!(%error, "cannot accept a connection");
                tokio::time::sleep(Duration::from_millis(20)).await;
            }
        }
    }
}

async fn serve_connection(stream: TcpStream, server: Arc<Server>, mut stopping: watch::Receiver<bool>) {
    tracing::debug!("accepted");
    let _ = stream.set_nodelay(true);
    // Finds a client that vanished without closing, whose infinite search would otherwise never end.
    let probes = TcpKeepalive::new().with_time(KEEPALIVE_IDLE).with_interval(KEEPALIVE_INTERVAL);
    let _ = SockRef::from(&stream).set_tcp_keepalive(&probes);
    let socket = SockRef::from(&stream).try_clone().ok().map(|socket| Arc::new(std::net::TcpStream::from(socket)));
    let service = service_fn(|request| {
        let (server, socket) = (server.clone(), socket.clone());
        async move { Ok::<_, Infallible>(http::answer(&server, request, socket.as_deref()).await) }
    });
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(HEADER_TIMEOUT);
    let mut connection = pin!(builder.serve_connection(TokioIo::new(stream), service).with_upgrades());
    tokio::select! {
        served = connection.as_mut() => return served.unwrap_or_else(|error| tracing::debug!(%error, "HTTP failed")),
        () = signalled(&mut stopping) => connection.as_mut().graceful_shutdown(),
    }
    let _ = connection.await;
}

async fn signalled(stopping: &mut watch::Receiver<bool>) {
    let _ = stopping.wait_for(|&stopping| stopping).await;
}

fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    #[cfg(unix)]
    let (mut end, mut interrupt) = {
        use tokio::signal::unix::{SignalKind, signal};
        (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?)
    };
    #[cfg(windows)]
    let (mut end, mut interrupt) = (tokio::signal::windows::ctrl_close()?, tokio::signal::windows::ctrl_c()?);
    Ok(async move {
        tokio::select! {
            _ = end.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

fn respond(status: StatusCode, media_type: &'static str, body: impl Into<Bytes>) -> Response {
    let mut response = Response::new(Full::new(body.into()));
    *response.status_mut() = status;
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(media_type));
    response.headers_mut().insert(X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    response
}

fn plain(status: StatusCode, message: &str) -> Response {
    respond(status, "text/plain; charset=utf-8", format!("{message}\n"))
}

fn with<const N: usize>(mut response: Response, headers: [(HeaderName, &'static str); N]) -> Response {
    response.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
