//! Who may use the daemon. Any web page can send requests to a loopback port, so `Host` and `Origin` are checked.

use hyper::Request;
use hyper::header::{AUTHORIZATION, HOST, HeaderValue, ORIGIN};
use hyper::http::uri::Authority;
use percent_encoding::percent_decode_str;
use std::net::IpAddr;
use subtle::ConstantTimeEq;

#[derive(Clone, Debug, Default)]
pub(crate) struct Access {
    pub token: Option<String>,
    /// Origins beyond the loopback ones and the daemon's own.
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
        let bearer = request.headers().get(AUTHORIZATION).and_then(|value| text(value).split_once(' '));
        let bearer = bearer.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        let mut in_query =
            request.uri().query().unwrap_or("").split('&').filter_map(|pair| pair.strip_prefix("token="));
        bearer.is_some_and(|(_, given)| is_same_secret(given.trim().as_bytes(), token))
            || in_query
                .next()
                .is_some_and(|given| is_same_secret(&percent_decode_str(given).collect::<Vec<_>>(), token))
    }

    fn allows(&self, origin: &str, host: Option<&str>) -> bool {
        let is_near = |site: &str| is_loopback(site) || host.is_some_and(|host| host.eq_ignore_ascii_case(site));
        self.origins.iter().any(|named| named.eq_ignore_ascii_case(origin))
            || origin.split_once("://").is_some_and(|(_, site)| is_near(site))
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
