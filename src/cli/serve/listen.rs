//! The network options of `serve`, and those of `play`.

use super::positive;
use crate::transport::network::{self, Access, parse_origin};
use crate::transport::{Daemon, logging, secret};
use std::io;
use std::net::{SocketAddr, TcpListener, ToSocketAddrs};

const MAX_CONNECTIONS: usize = 4096;
/// The default cap on the table, so that no client can take all of a shared machine's memory.
pub(super) const MAX_HASH_MB: usize = 4096;

#[derive(clap::Args, Default)]
pub(super) struct NetworkArgs {
    /// Serve WebSocket, HTTP and the web board at HOST:PORT, instead of stdio. Port 0 picks a free one
    #[arg(long, value_name = "ADDR", help_heading = "Network")]
    pub listen: Option<String>,
    /// The secret that clients must send. Listening beyond loopback needs one
    #[arg(long, env = "KIBITZER_TOKEN", hide_env_values = true, help_heading = "Network")]
    token: Option<String>,
    /// Also serve web pages from this origin, such as https://example.org, or file:// or null for local files. May be repeated
    #[arg(long, value_name = "ORIGIN", value_parser = parse_origin, requires = "listen", help_heading = "Network")]
    allow_origin: Vec<String>,
    /// The most WebSocket sessions and HTTP calls at one time [default: 4096]
    #[arg(long, value_name = "COUNT", value_parser = positive(), requires = "listen", help_heading = "Network")]
    max_connections: Option<usize>,
    #[arg(skip)]
    opens_browser: bool,
}

#[derive(clap::Args)]
pub(in crate::cli) struct PlayArgs {
    /// Where to serve the board. A browser keeps its games for each address
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:7420")]
    listen: String,
    /// The secret that the page must give. Listening beyond loopback needs one
    #[arg(long, env = "KIBITZER_TOKEN", hide_env_values = true)]
    token: Option<String>,
}

impl From<PlayArgs> for super::Args {
    fn from(PlayArgs { listen, token }: PlayArgs) -> Self {
        let network = NetworkArgs { listen: Some(listen), token, opens_browser: true, ..Default::default() };
        Self { network, ..Default::default() }
    }
}

impl NetworkArgs {
    /// A port alone stands for that port on 127.0.0.1.
    pub fn bind(&self, address: &str) -> Result<TcpListener, String> {
        if self.token() == Some("") {
            return Err("the token is empty; put a secret in --token or KIBITZER_TOKEN, or leave both out".into());
        }
        let port = address.trim_start_matches(':').parse::<u16>();
        let address = port.map_or_else(|_| address.into(), |port| format!("127.0.0.1:{port}"));
        let unusable =
            |error| format!("cannot listen on {address}: {error}; expected HOST:PORT, such as 127.0.0.1:7420");
        let candidates: Vec<SocketAddr> = address.to_socket_addrs().map_err(unusable)?.collect();
        if self.token().is_none() && !candidates.iter().all(|candidate| candidate.ip().is_loopback()) {
            return Err(format!(
                "other machines could reach {address}, so it needs a token: give --token or set KIBITZER_TOKEN"
            ));
        }
        TcpListener::bind(&candidates[..])
            .map_err(|error| format!("cannot listen on {address}: {error}; --listen takes another port"))
    }

    pub fn serve(&self, daemon: &Daemon, listener: TcpListener) -> io::Result<()> {
        let address = listener.local_addr()?;
        self.token().into_iter().for_each(secret::hide);
        let access = Access { token: self.token().map(String::from), origins: self.allow_origin.clone() };
        let announce = || {
            logging::print(&format!("listening on http://{address}"));
            // The page asks for any token, since other users can read a command line.
            let host = if address.ip().is_unspecified() {
                format!("localhost:{}", address.port())
            } else {
                address.to_string()
            };
            if self.opens_browser {
                let _ = open::that_detached(format!("http://{host}/"));
                logging::print("If no browser has opened, open that address in one. Ctrl-C quits.");
            }
        };
        network::serve(daemon, listener, access, self.max_connections.unwrap_or(MAX_CONNECTIONS), announce)
    }

    fn token(&self) -> Option<&str> {
        self.token.as_deref().map(str::trim)
    }
}
