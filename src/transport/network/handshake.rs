//! The opening handshake of a WebSocket (RFC 6455, section 4.2).

use super::{Response, plain, with};
use hyper::header::{self, HeaderName, HeaderValue};
use hyper::{Request, StatusCode};
use tungstenite::error::{Error, ProtocolError};
use tungstenite::handshake::server::create_response_with_body;

pub(super) fn is_upgrade<B>(request: &Request<B>) -> bool {
    let lists = |name, wanted| items(request, name).any(|item| item.eq_ignore_ascii_case(wanted));
    lists(header::CONNECTION, "upgrade") && lists(header::UPGRADE, "websocket")
}

/// The response to a request that [`is_upgrade`]. Its status is 101 if the handshake succeeds.
pub(super) fn response<B>(request: &mut Request<B>) -> Response {
    // tungstenite reads only the first of repeated headers, and no list of protocols.
    request.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("upgrade"));
    request.headers_mut().insert(header::UPGRADE, HeaderValue::from_static("websocket"));
    match create_response_with_body(request, Default::default) {
        Ok(mut response) => {
            // A browser hangs up unless one of its subprotocols is selected. All of them get JSON-RPC.
            let first = items(request, header::SEC_WEBSOCKET_PROTOCOL).find_map(|name| name.parse().ok());
            response.headers_mut().extend(first.map(|name: HeaderValue| (header::SEC_WEBSOCKET_PROTOCOL, name)));
            response
        }
        Err(Error::Protocol(ProtocolError::MissingSecWebSocketVersionHeader)) => with(
            plain(StatusCode::UPGRADE_REQUIRED, "bad WebSocket handshake: Sec-WebSocket-Version must be 13"),
            [(header::SEC_WEBSOCKET_VERSION, "13"), (header::UPGRADE, "websocket"), (header::CONNECTION, "upgrade")],
        ),
        Err(error) => plain(StatusCode::BAD_REQUEST, &format!("bad WebSocket handshake: {error}")),
    }
}

/// The items of a header that holds a list.
fn items<B>(request: &Request<B>, name: HeaderName) -> impl Iterator<Item = &str> {
    let lists = request.headers().get_all(name).into_iter().filter_map(|value| value.to_str().ok());
    lists.flat_map(|list| list.split(',')).map(str::trim).filter(|item| !item.is_empty())
}
