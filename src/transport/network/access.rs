//! Who may use the daemon. Any web page can send requests to a loopback port, so `Host` and `Origin` are checked.

use hyper::Request;
use hyper::header::{AUTHORIZATION, HOST, HeaderValue, ORIGIN};
use hyper::http::uri::Authority;
use percent_encoding::percent_decode_str;
use std::net::IpAddr;
use subtle::ConstantTimeEq;

const BEARER: &[u8] = b"bearer ";
const LOCAL_FILE: &str = "file://";

#[derive(Clone, Debug, Default)]
pub(crate) struct Access {
    pub token: Option<String>,
    /// Origins beyond the loopback ones and the daemon's own, from [`parse_origin`].
    pub origins: Vec<String>,
}

impl Access {
    /// The error says why the request is forbidden.
    pub(super) fn check_site<B>(&self, request: &Request<B>) -> Result<(), &'static str> {
        let (host, origin) = (request.headers().get(HOST).map(text), request.headers().get(ORIGIN).map(text));
        if self.token.is_none() && host.is_some_and(|host| !is_loopback(host)) {
            return Err("this Host is not a loopback one; to serve other hosts, start the daemon with --token");
        }
        if origin.is_some_and(|origin| !self.allows(origin, host)) {
            return Err("this Origin is not allowed; to allow it, start the daemon with --allow-origin");
        }
        Ok(())
    }

    pub(super) fn has_token<B>(&self, request: &Request<B>) -> bool {
        let Some(token) = &self.token else { return true };
        let bearer = request.headers().get(AUTHORIZATION).and_then(|value| {
            let (scheme, given) = value.as_bytes().split_at_checked(BEARER.len())?;
            scheme.eq_ignore_ascii_case(BEARER).then_some(given.trim_ascii())
        });
        // A header names no encoding. Beyond ASCII, some libraries send UTF-8 and others Latin-1.
        let from_latin_1 = bearer.map(|given| given.iter().copied().map(char::from).collect::<String>().into_bytes());
        let in_query = request.uri().query().unwrap_or("").split('&').find_map(|pair| pair.strip_prefix("token="));
        let in_query = in_query.map(|given| percent_decode_str(given).collect::<Vec<_>>());
        let spellings = [bearer, from_latin_1.as_deref(), in_query.as_deref()];
        spellings.into_iter().flatten().any(|given| is_same_secret(given, token))
    }

    fn allows(&self, origin: &str, host: Option<&str>) -> bool {
        let Ok(origin) = parse_origin(origin) else { return false };
        let is_own =
            |scheme| host.is_some_and(|host| parse_origin(&format!("{scheme}://{host}")).as_ref() == Ok(&origin));
        // Browsers call a local file's origin null, and Electron calls it `file://`.
        self.origins.iter().any(|named| *named == origin || (named == "null" && origin == LOCAL_FILE))
            || origin.split_once("://").is_some_and(|(scheme, site)| is_loopback(site) || is_own(scheme))
    }
}

/// The origin in one spelling: in lower case, and without a final slash or its scheme's default port.
pub(crate) fn parse_origin(text: &str) -> Result<String, &'static str> {
    let text = text.to_ascii_lowercase();
    match text.trim_end_matches('/') {
        "null" => Ok("null".into()),
        "file:" => Ok(LOCAL_FILE.into()),
        text => {
            let parts = text.split_once("://").filter(|(_, site)| !site.contains(['/', '*']));
            let (scheme, site) =
                parts.ok_or("expected one scheme and host, such as https://example.org, or file:// or null")?;
            let site = match (scheme, site.rsplit_once(':')) {
                ("http" | "ws", Some((host, "80"))) | ("https" | "wss", Some((host, "443"))) => host,
                _ => site,
            };
            Ok(format!("{scheme}://{site}"))
        }
    }
}

/// A value that is not text matches nothing.
fn text(value: &HeaderValue) -> &str {
    value.to_str().unwrap_or("")
}

/// `site` is a host, with or without a port.
fn is_loopback(site: &str) -> bool {
    let Ok(authority) = site.parse::<Authority>() else { return false };
    let host = authority.host().trim_matches(['[', ']']).to_ascii_lowercase();
    let is_local = host == "localhost" || host.ends_with(".localhost");
    !site.contains('@') && (is_local || host.parse::<IpAddr>().is_ok_and(|ip| ip.to_canonical().is_loopback()))
}

/// Compares in constant time, so that timing does not reveal the secret.
fn is_same_secret(given: &[u8], secret: &str) -> bool {
    given.ct_eq(secret.as_bytes()).into()
}
