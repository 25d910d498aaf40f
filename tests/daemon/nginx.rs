//! The nginx configuration of `docs/server.md`, in front of two daemons.
#![cfg(unix)]

use crate::support::*;
use serde_json::json;
use std::net::{TcpListener, TcpStream};
use std::process::Command;

/// Stops nginx with SIGTERM, because its workers would outlive a killed master.
struct Nginx(Process);

impl Drop for Nginx {
    fn drop(&mut self) {
        if self.0.0.try_wait().unwrap().is_none() {
            self.0.terminate();
            self.0.wait();
        }
    }
}

#[test]
fn the_documented_configuration_balances_calls_and_carries_websockets() {
    let program = ["nginx", "/usr/sbin/nginx"].into_iter().find(|name| Command::new(name).arg("-v").output().is_ok());
    let program = program.expect("nginx is not installed; tests/set-up installs it");
    let [first, second] = ["8", "16"].map(|size| Server::start(&["--token", "secret", "--hash-mb", size]));
    // No other test uses this address, so the port stays free until nginx takes it.
    let front = TcpListener::bind("127.0.0.2:0").or_else(|_| TcpListener::bind("127.0.0.1:0"));
    let front = front.unwrap().local_addr().unwrap().to_string();
    let documented = include_str!("../../docs/server.md").split("```").find_map(|block| block.strip_prefix("nginx"));
    let site = documented.unwrap().replace("127.0.0.1:7421", &first.address).replace("127.0.0.1:7422", &second.address);
    let site = site.replace("listen 8080", &format!("listen {front}"));
    let folder = tempfile::tempdir().unwrap();
    let scratch = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(|name| format!("{name}_temp_path {name};"));
    let whole = format!("daemon off; pid pid; events {{}} http {{ access_log off; {} {site} }}", scratch.concat());
    std::fs::write(folder.path().join("nginx.conf"), whole).unwrap();
    let arguments = ["-e", "stderr", "-c", "nginx.conf", "-p", folder.path().to_str().unwrap()];
    let mut nginx = Nginx(Process::spawn(Command::new(program).args(arguments)));
    wait_until("nginx listens", || {
        assert_eq!(nginx.0.0.try_wait().unwrap(), None);
        TcpStream::connect(&front).is_ok()
    });

    let headers = ["Authorization: Bearer secret", "Host: engine.example.org:8", "Origin: http://engine.example.org:8"];
    let post = |method, params| http(&front, "POST /", &headers, request(1, method, params).to_string()).json();
    let sizes = [(); 6].map(|()| post("setOptions", json!({}))["result"]["hashMb"].take());
    assert!(sizes.contains(&json!(8)) && sizes.contains(&json!(16)), "{sizes:?}");
    assert_eq!(http(&front, "POST /", &[], IS_READY).status, 401);

    let mut client = Client::on_socket(websocket(&front, "/?token=secret"));
    client.start(infinite());
    assert_eq!(client.call("stop", json!({})), json!({"stopped": 1}));
    drop((client, first));
    for _ in 0..4 {
        assert_eq!(post("analyse", json!({"setup": tiny(), "depth": 99}))["result"]["reason"], "solved");
    }
}
