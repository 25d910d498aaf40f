//! The Host, Origin and token rules, for HTTP and for WebSocket.

use crate::support::*;

/// The status of a POST, which a WebSocket handshake must agree with.
#[track_caller]
fn status(server: &Server, target: &str, headers: &[&str]) -> u16 {
    let posted = http(&server.address, &format!("POST {target}"), headers, IS_READY).status;
    let upgraded = http(&server.address, &format!("GET {target}"), &[headers, &UPGRADE].concat(), "").status;
    assert_eq!(upgraded, if posted == 200 { 101 } else { posted }, "{headers:?}");
    posted
}

#[test]
fn without_a_token_only_loopback_hosts_are_served() {
    let server = Server::start(&[]);
    for host in ["localhost", "LOCALHOST:7420", "127.0.0.1", "127.1.2.3:80", "[::1]:7420"] {
        assert_eq!(status(&server, "/", &[&format!("Host: {host}")]), 200, "{host}");
    }
    for host in ["example.org", "localhost.example.org", "127.0.0.1.example.org", "example.org@localhost", "0.0.0.0"] {
        assert_eq!(status(&server, "/", &[&format!("Host: {host}")]), 403, "{host}");
        assert_eq!(http(&server.address, "GET /", &[&format!("Host: {host}")], "").status, 403, "{host}");
    }
}

#[test]
fn only_loopback_own_and_named_origins_are_served_and_get_cors() {
    let server = Server::start(&["--allow-origin", "https://gui.example.org/"]);
    for origin in ["http://localhost:5173", "https://127.0.0.1", "http://[::1]:80", "https://gui.example.org"] {
        let header = format!("Origin: {origin}");
        assert_eq!(status(&server, "/", &[&header]), 200, "{origin}");
        let reply = http(&server.address, "POST /", &[&header], IS_READY);
        assert_eq!(reply.header("Access-Control-Allow-Origin"), Some(origin));
        let preflight = http(&server.address, "OPTIONS /", &[&header, "Access-Control-Request-Method: POST"], "");
        assert_eq!((preflight.status, preflight.header("Access-Control-Allow-Origin")), (204, Some(origin)));
        assert_eq!(preflight.header("Access-Control-Allow-Headers"), Some("Authorization, Content-Type"));
    }
    for origin in ["null", "", "http://gui.example.org", "https://gui.example.org:8", "http://localhost.example.org"] {
        let header = format!("Origin: {origin}");
        assert_eq!(status(&server, "/", &[&header]), 403, "{origin}");
        let preflight = http(&server.address, "OPTIONS /", &[&header], "");
        assert_eq!((preflight.status, preflight.header("Access-Control-Allow-Origin")), (403, None));
    }
    assert_eq!(status(&Server::start(&["--allow-origin", "null"]), "/", &["Origin: null"]), 200);
}

#[test]
fn a_token_guards_sessions_and_lifts_the_host_rule_but_not_the_origin_rule() {
    let from_variable = Server::spawn(command(&["serve", "--listen", "127.0.0.1:0"]).env("KIBITZER_TOKEN", "a&b"));
    for server in [Server::start(&["--token", "a&b"]), from_variable] {
        let bearer = "Authorization: Bearer a&b";
        assert_eq!(status(&server, "/", &[bearer]), 200);
        assert_eq!(status(&server, "/?x=1&token=a%26b", &[]), 200);
        for (target, headers) in [("/", &[][..]), ("/?token=a", &[]), ("/?token=", &["Authorization: Bearer a&bc"])] {
            assert_eq!(status(&server, target, headers), 401, "{target}");
        }
        let host = "Host: engine.example.org";
        assert_eq!(status(&server, "/", &[bearer, host, "Origin: https://engine.example.org"]), 200);
        assert_eq!(status(&server, "/", &[bearer, host, "Origin: https://example.org"]), 403);
        assert_eq!(http(&server.address, "GET /health", &[host], "").status, 200);
    }
}

#[test]
fn listening_beyond_loopback_needs_a_token() {
    let output = run(&["serve", "--listen", "0.0.0.0:0"], "");
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("needs a token"));
}

#[test]
fn an_empty_token_is_refused() {
    let listen = || command(&["serve", "--listen", "127.0.0.1:0"]);
    for token in ["", " \t"] {
        for output in [listen().args(["--token", token]).output(), listen().env("KIBITZER_TOKEN", token).output()] {
            let output = output.unwrap();
            assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("token is empty"));
        }
    }
}

#[cfg(unix)]
#[test]
fn a_token_is_in_no_transcript_or_log_even_if_a_client_quotes_it() {
    for token in ["s3cr3t", "a-long-s3cr3t-token"] {
        let mut command = command(&["serve", "--listen", "127.0.0.1:0", "--token", token, "--record", "-"]);
        let mut process = Process::spawn(command.env("KIBITZER_LOG", "trace").stderr(std::process::Stdio::piped()));
        let mut lines =
            std::io::BufRead::lines(std::io::BufReader::new(process.0.stderr.take().unwrap())).map_while(Result::ok);
        let address = lines.find_map(|line| line.strip_prefix("listening on http://").map(String::from)).unwrap();
        let (target, bearer) = (format!("/?token={token}"), format!("Authorization: Bearer {token}"));
        let mut client = Client::on_socket(websocket(&address, &target));
        client.refused("setPosition", serde_json::json!({"game": target}));
        client.send_bytes(bearer.as_bytes());
        client.call("isReady", serde_json::json!({}));
        assert_eq!(http(&address, "POST /", &[&bearer], IS_READY).status, 200);
        process.terminate();
        let written: String = lines.collect();
        assert!(written.contains("/?token=(hidden)") && !written.contains("s3cr3t"), "{written}");
    }
}

#[test]
fn local_files_and_default_ports_can_be_allowed() {
    for (named, allowed, forbidden) in [
        ("file://", "file://", "null"),
        ("null", "file://", "file://example.org"),
        ("https://Example.org:443", "https://example.org", "http://example.org:443"),
        ("http://example.org", "http://example.org:80", "http://example.org:443"),
    ] {
        let server = Server::start(&["--allow-origin", named]);
        assert_eq!(
            [allowed, forbidden].map(|origin| status(&server, "/", &[&format!("Origin: {origin}")])),
            [200, 403]
        );
    }
    let server = Server::start(&["--token", "t"]);
    assert_eq!(status(&server, "/?token=t", &["Origin: file://"]), 403);
    assert_eq!(status(&server, "/?token=t", &["Host: example.org:443", "Origin: https://example.org"]), 200);
}

#[test]
fn a_token_beyond_ascii_is_read_as_utf8_or_latin_1() {
    let server = Server::start(&["--token", "clé"]);
    assert_eq!(status(&server, "/?token=cl%C3%A9", &[]), 200);
    for (token, expected) in [("clé".as_bytes(), 200), (b"cl\xe9", 200), (b"cl\xe8", 401), (b"cl", 401)] {
        let mut stream = std::net::TcpStream::connect(&server.address).unwrap();
        let head = [b"POST / HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer ", token, b"\r\n\r\n"].concat();
        std::io::Write::write_all(&mut stream, &head).unwrap();
        assert_eq!(Reply::read(&stream).status, expected, "{token:?}");
    }
}
