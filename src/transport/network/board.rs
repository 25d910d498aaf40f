//! The web board's files, embedded at build time.

use super::{Response, respond, with};
use hyper::StatusCode;
use hyper::body::Bytes;
use hyper::header;
use std::borrow::Cow;

/// Cargo does not notice a new file here until one that is already embedded changes.
#[derive(rust_embed::Embed)]
#[folder = "clients/web/src"]
#[prefix = "/src/"]
struct Sources;

const POLICY: &str = "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; \
                      form-action 'none'; frame-ancestors 'none'";

pub(super) fn file(path: &str) -> Option<Response> {
    let path = if path == "/" { "/index.html" } else { path };
    let content: Cow<[u8]> = match path {
        "/index.html" => include_bytes!("../../../clients/web/index.html").into(),
        "/kibitzer.js" => include_bytes!("../../../clients/js/kibitzer.js").into(),
        // Hidden files, such as an editor's, are no part of the board.
        _ if path.contains("/.") || path.contains('\\') => return None,
        _ => Sources::get(path)?.data,
    };
    let media_type = match path.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("json") => "application/json",
        Some("svg") => "image/svg+xml",
        Some("png") => "image/png",
        _ => "application/octet-stream",
    };
    let response = respond(StatusCode::OK, media_type, Bytes::from_owner(content));
    // The page's address may hold the token, so it is never passed on as a referrer.
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::CACHE_CONTROL, "no-cache"),
    ];
    Some(with(response, headers))
}
