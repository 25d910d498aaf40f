//! The routes, and JSON-RPC over POST.

use super::{Response, Server, board, handshake, plain, respond, signalled, websocket, with};
use crate::input::excerpt;
use crate::protocol::envelope::refusal;
use crate::protocol::{RpcError, limits};
use crate::transport::framing::Frame;
use crate::transport::inbox::HANGUP_POLL_INTERVAL;
use crate::transport::pump::{Link, Pump};
use crate::transport::{os, text};
use http_body_util::BodyExt;
use hyper::body::{Body, Incoming};
use hyper::header::{self, HeaderName};
use hyper::{Method, Request, StatusCode};
use std::net::TcpStream;
use std::sync::{Arc, mpsc};
use std::time::Duration;

/// How long a client may take to send a request's body.
const BODY_TIMEOUT: Duration = Duration::from_secs(30);
const JSON: &str = "application/json";
const METHODS: &str = "GET, HEAD, POST, OPTIONS";

/// `socket` is a copy of the connection, if the system had a descriptor for one.
pub(super) async fn answer(server: &Arc<Server>, request: Request<Incoming>, socket: Option<&TcpStream>) -> Response {
    if let Err(reason) = server.access.check_site(&request) {
        tracing::warn!(reason, "request forbidden");
        return plain(StatusCode::FORBIDDEN, reason);
    }
    let (origin, method) = (request.headers().get(header::ORIGIN).cloned(), request.method().clone());
    let mut response = with(route(server, request, socket).await, [(header::VARY, "Origin")]);
    response.headers_mut().extend(origin.map(|origin| (header::ACCESS_CONTROL_ALLOW_ORIGIN, origin)));
    // The URL is left out, since it may hold the token.
    tracing::debug!(method = excerpt(method.as_str(), 20), status = response.status().as_u16(), "HTTP request");
    response
}

/// Only sessions need the token: a page cannot send it for its own files, and they hold no secret.
async fn route(server: &Arc<Server>, request: Request<Incoming>, socket: Option<&TcpStream>) -> Response {
    let is_upgrade = handshake::is_upgrade(&request);
    let not_found = || plain(StatusCode::NOT_FOUND, "not found; JSON-RPC and the web board are at /");
    match (request.method(), request.uri().path()) {
        (&Method::OPTIONS, _) => preflight(),
        (method, "/") if (method == Method::POST || is_upgrade) && !server.access.has_token(&request) => {
            tracing::warn!("the token is missing or wrong");
            let message = "the token is missing or wrong; send \"Authorization: Bearer TOKEN\" or add ?token=TOKEN";
            with(plain(StatusCode::UNAUTHORIZED, message), [(header::WWW_AUTHENTICATE, "Bearer")])
        }
        (&Method::POST, "/") => post(server, request.into_body(), socket).await,
        (&Method::GET, "/") if is_upgrade => websocket::upgrade(server, request).await,
        (&Method::GET | &Method::HEAD, "/health") => plain(StatusCode::OK, "ok"),
        (&Method::GET | &Method::HEAD, path) => board::file(path).unwrap_or_else(not_found),
        (&Method::POST, _) => not_found(),
        _ => with(plain(StatusCode::METHOD_NOT_ALLOWED, "send JSON-RPC with POST"), [(header::ALLOW, METHODS)]),
    }
}

fn preflight() -> Response {
    let headers = [
        (header::ACCESS_CONTROL_ALLOW_METHODS, METHODS),
        (header::ACCESS_CONTROL_ALLOW_HEADERS, "Authorization, Content-Type"),
        (header::ACCESS_CONTROL_MAX_AGE, "600"),
        (HeaderName::from_static("access-control-allow-private-network"), "true"),
    ];
    with(respond(StatusCode::NO_CONTENT, JSON, ""), headers)
}

/// hyper drops a request's future when its client goes, and dropping this stops the session's searches.
struct AbandonOnDrop(Arc<Pump>);

impl Drop for AbandonOnDrop {
    fn drop(&mut self) {
        self.0.abandon();
    }
}

/// hyper sees a client go only if nothing came after its request, so the socket is watched too.
async fn hung_up(socket: Option<&TcpStream>) {
    loop {
        tokio::time::sleep(HANGUP_POLL_INTERVAL).await;
        if socket.is_some_and(os::peer_has_closed) {
            return;
        }
    }
}

async fn post(server: &Server, body: Incoming, socket: Option<&TcpStream>) -> Response {
    let refuse = |status, error: RpcError| respond(status, JSON, refusal(error) + "\n");
    let permit = server.admit().await;
    let most = if permit.is_ok() { limits::MESSAGE_BYTES } else { 0 };
    let bytes = match (tokio::time::timeout(BODY_TIMEOUT, read_body(body, most)).await, &permit) {
        (_, Err(error)) => return refuse(StatusCode::SERVICE_UNAVAILABLE, error.clone()),
        (Ok(Ok(Some(bytes))), _) => bytes,
        (Ok(Ok(None)), _) => return refuse(StatusCode::PAYLOAD_TOO_LARGE, limits::message_too_long()),
        (Ok(Err(error)), _) => return plain(StatusCode::BAD_REQUEST, &error.to_string()),
        (Err(_), _) => return plain(StatusCode::REQUEST_TIMEOUT, "the body took more than 30 s to arrive"),
    };
    let (sink, answers) = mpsc::channel::<String>();
    let session = AbandonOnDrop(Arc::new(Pump::new(&server.daemon, Link::Exchange, Arc::new(sink))));
    let (pump, mut stopping) = (session.0.clone(), server.stopping.subscribe());
    let mut served = tokio::task::spawn_blocking(move || {
        pump.receive(Frame::Message { bytes: text::as_utf8(&bytes), line: 1 });
        pump.finish();
    });
    let is_served = tokio::select! {
        _ = &mut served => true,
        () = signalled(&mut stopping) => false,
        // The client may have closed only its own half, so it still gets the answer.
        () = hung_up(socket) => false,
    };
    if !is_served {
        session.0.close();
        let _ = served.await;
    }
    match answers.try_recv() {
        Ok(answer) => respond(StatusCode::OK, JSON, answer + "\n"),
        Err(_) => respond(StatusCode::NO_CONTENT, JSON, ""),
    }
}

/// None as soon as it is known to be longer than `most`.
async fn read_body(mut body: Incoming, most: usize) -> hyper::Result<Option<Vec<u8>>> {
    let mut bytes = vec![];
    while body.size_hint().lower().saturating_add(bytes.len() as u64) <= most as u64 {
        let Some(frame) = body.frame().await else { return Ok(Some(bytes)) };
        bytes.extend_from_slice(&frame?.into_data().unwrap_or_default());
    }
    // Many clients read no answer until they have sent everything, so the rest is taken and dropped.
    tokio::spawn(tokio::time::timeout(BODY_TIMEOUT, async move { while let Some(Ok(_)) = body.frame().await {} }));
    Ok(None)
}
