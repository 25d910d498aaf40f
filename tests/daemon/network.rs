//! WebSocket and HTTP on one port.

use crate::support::*;
use crate::transcripts::scripts;
use serde_json::{Value, json};
use std::io::Write;
use std::net::TcpStream;
use tungstenite::Message;
use tungstenite::protocol::frame::Frame;
use tungstenite::protocol::frame::coding::{Data, OpCode};

#[test]
fn a_websocket_gives_the_same_messages_as_stdio() {
    for (name, script) in scripts().into_iter().filter(|(name, _)| !["envelopes", "lifecycle"].contains(&&**name)) {
        let options = ["--deterministic", "--max-hash-mb", "128"];
        let expected = run(&[&["serve"][..], &options].concat(), &script).stdout;
        let server = Server::start(&options);
        let mut client = server.connect();
        script.lines().for_each(|line| client.send_bytes(line.as_bytes()));
        client.notify("exit", json!({}));
        let mut messages: Vec<_> = std::iter::from_fn(|| client.next()).collect();
        assert_eq!(messages.pop(), Some(json!({"closed": 1000})), "{name}");
        assert_eq!(messages, parse_lines(str::from_utf8(&expected).unwrap()), "{name}");
    }
}

#[test]
fn a_websocket_message_may_come_in_fragments_with_pings_between() {
    let server = Server::start(&[]);
    let mut socket = websocket(&server.address, "/");
    let excess = vec![b' '; 5 << 20];
    let (head, tail) = IS_READY.as_bytes().split_at(9);
    for pieces in [[&excess[..], &excess, &excess], [head, b"", tail]] {
        for (index, piece) in pieces.into_iter().enumerate() {
            let opcode = OpCode::Data(if index == 0 { Data::Text } else { Data::Continue });
            socket.send(Message::Frame(Frame::message(piece.to_vec(), opcode, index == 2))).unwrap();
            socket.send(Message::Ping("still there?".into())).unwrap();
        }
    }
    let (pongs, answers): (Vec<_>, Vec<_>) = (0..8).map(|_| socket.read().unwrap()).partition(Message::is_pong);
    assert_eq!(pongs, vec![Message::Pong("still there?".into()); 6]);
    let [refusal, answer] = [0, 1].map(|index| parse_lines(answers[index].to_text().unwrap()).remove(0));
    assert_eq!((&refusal["error"]["code"], &answer["result"]), (&json!(1004), &json!(true)));
}

#[test]
fn a_frame_that_breaks_the_protocol_closes_the_websocket_with_1002() {
    let server = Server::start(&[]);
    let frames: [(&str, &[u8]); 6] = [
        ("unmasked", b"\x81\x02{}"),
        ("reserved bit", b"\xc1\x82\0\0\0\0{}"),
        ("reserved opcode", b"\x83\x80\0\0\0\0"),
        ("continuation of nothing", b"\x80\x80\0\0\0\0"),
        ("fragmented ping", b"\x09\x80\0\0\0\0"),
        ("long ping", b"\x89\xfe\0\x7e\0\0\0\0"),
    ];
    for (fault, frame) in frames {
        let mut socket = websocket(&server.address, "/");
        socket.get_mut().write_all(frame).unwrap();
        assert_eq!(Client::on_socket(socket).next(), Some(json!({"closed": 1002})), "{fault}");
    }
}

#[test]
fn a_text_message_that_is_not_utf8_gets_an_error_and_the_session_goes_on() {
    let server = Server::start(&[]);
    let mut socket = websocket(&server.address, "/");
    socket.send(Message::Frame(Frame::message(b"\xff".to_vec(), OpCode::Data(Data::Text), true))).unwrap();
    let mut client = Client::on_socket(socket);
    assert_eq!(client.next().unwrap()["error"]["code"], -32700);
    assert_eq!(client.call("isReady", json!({})), true);
}

#[test]
fn the_handshake_selects_a_subprotocol_and_names_the_version_that_it_speaks() {
    let server = Server::start(&[]);
    let get = |headers: &[&[&str]]| http(&server.address, "GET /", &headers.concat(), "");
    let [connection, upgrade, version, key] = UPGRADE;
    let reply = get(&[&["Connection: keep-alive"], &UPGRADE]);
    assert_eq!((reply.status, reply.header("Sec-WebSocket-Protocol")), (101, None));
    let reply = get(&[&UPGRADE, &["Sec-WebSocket-Protocol: jsonrpc, chat"]]);
    assert_eq!((reply.status, reply.header("Sec-WebSocket-Protocol")), (101, Some("jsonrpc")));
    let reply = get(&[&[connection, upgrade, key, "Sec-WebSocket-Version: 8"]]);
    assert_eq!((reply.status, reply.header("Sec-WebSocket-Version")), (426, Some("13")));
    assert_eq!(get(&[&[connection, upgrade, version]]).status, 400);
}

#[test]
fn the_web_board_is_embedded() {
    let server = Server::start(&[]);
    for (action, source) in [
        ("GET /", include_str!("../../clients/web/index.html")),
        ("GET /src/main.js", include_str!("../../clients/web/src/main.js")),
        ("GET /kibitzer.js", include_str!("../../clients/js/kibitzer.js")),
    ] {
        assert_eq!(http(&server.address, action, &[], "").body, source, "{action}");
    }
}

#[test]
fn an_answer_spells_its_id_as_the_request_did() {
    let server = Server::start(&[]);
    for id in ["7", "-0", "1e2", "18446744073709551616", "null", r#""""#, r#""é""#, r#""\u00e9\"""#] {
        for method in ["isReady", "clearTable", "nothing"] {
            let body = format!(r#"{{"jsonrpc":"2.0","id":{id},"method":"{method}"}}"#);
            let answer = http(&server.address, "POST /", &[], body).body;
            assert!(answer.starts_with(&format!(r#"{{"jsonrpc":"2.0","id":{id},"#)), "{answer}");
        }
    }
}

#[test]
fn sessions_have_their_own_position_options_and_searches() {
    let server = Server::start(&[]);
    let (mut first, mut second) = (server.connect(), server.connect());
    first.call("setPosition", tiny());
    first.call("setOptions", json!({"multiPv": 3, "hashMb": 8}));
    let search = first.start(infinite());
    assert_eq!(second.refused("getPosition", json!({}))["code"], 1001);
    let options = second.call("setOptions", json!({}));
    assert_eq!((&options["multiPv"], &options["hashMb"]), (&json!(1), &json!(8)));
    assert_eq!(second.call("stop", json!({"id": search})), json!({"stopped": 0}));
    second.call("clearTable", json!({}));
    second.call("shutdown", json!({}));
    second.notify("exit", json!({}));
    while second.next().is_some() {}
    assert_eq!(first.call("stop", json!({})), json!({"stopped": 1}));
}

#[test]
fn every_search_makes_progress_when_there_are_more_than_cores() {
    let server = Server::start(&[]);
    let cores = server.connect().call("setOptions", json!({}))["threads"].as_u64().unwrap();
    let mut others: Vec<_> = (0..cores + 2).map(|_| server.connect()).collect();
    let searches: Vec<_> = others.iter_mut().map(|client| client.start(infinite())).collect();
    let mut client = server.connect();
    assert_eq!(client.call("analyse", json!({"setup": vast(1), "nodes": 5000}))["reason"], "nodes");
    assert_eq!(client.call("analyse", json!({"setup": vast(2), "timeMs": 100}))["reason"], "time");
    for (client, search) in others.iter_mut().zip(searches) {
        assert!(!client.is_answered(search));
        client.forget_passed_over();
        let nodes = client.info(search)["nodes"].clone();
        while client.info(search)["nodes"] == nodes {}
    }
}

#[test]
fn an_http_request_or_batch_is_a_session_of_its_own() {
    let server = Server::start(&[]);
    let analyse = request(2, "analyse", json!({"depth": 99}));
    let reply = server.post(&json!([request(1, "setPosition", tiny()), analyse]));
    assert_eq!((reply.status, reply.header("Content-Type")), (200, Some("application/json")));
    assert_eq!(reply.json()[1]["result"]["reason"], "solved");
    assert_eq!(server.post(&analyse).json()["error"]["code"], 1001);
    assert_eq!(server.post(&request(-1, "analyse", json!({"setup": tiny()}))).json()["result"]["cached"], true);
    let error = server.post(&request(1, "analyse", infinite())).json()["error"].take();
    assert_eq!((&error["code"], &error["data"]["field"]), (&json!(-32602), &json!("infinite")));
    assert_eq!(server.post(&json!({"jsonrpc": "2.0", "method": "exit"})).status, 204);
    let post = |body: &[u8]| http(&server.address, "POST /", &[], body);
    assert_eq!(post(&utf16(IS_READY)).json()["result"], true);
    assert_eq!(post(b"").json()["error"]["code"], -32700);
}

#[test]
fn a_body_that_is_too_long_is_refused_whether_or_not_it_is_sent() {
    let server = Server::start(&[]);
    let mut announced = TcpStream::connect(&server.address).unwrap();
    announced.write_all(b"POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99999999999\r\n\r\n").unwrap();
    let sent = |header| http(&server.address, "POST /", &[header], vec![b' '; 32 << 20]);
    for reply in [Reply::read(&announced), sent("Connection: close"), sent("Connection: keep-alive")] {
        assert_eq!((reply.status, &reply.json()["error"]["code"]), (413, &json!(1004)));
    }
}

#[test]
fn there_is_a_health_route_and_no_way_to_other_files() {
    let server = Server::start(&[]);
    let status = |action| http(&server.address, action, &[], "").status;
    let actions = ["GET /health", "GET /nothing", "GET /src/../../Cargo.toml", "POST /health", "PUT /"];
    assert_eq!(actions.map(status), [200, 404, 404, 404, 405]);
}

#[test]
fn past_max_connections_a_client_is_told_so_until_another_leaves() {
    let server = Server::start(&["--max-connections", "1"]);
    let mut seated = server.connect();
    seated.call("isReady", json!({}));
    let is_refusal = |answer: &Value| answer["error"]["code"] == 1004 && answer["error"]["data"]["limit"] == 1;
    let mut refused = server.connect();
    assert!(is_refusal(&refused.next().unwrap()));
    assert_eq!(refused.next(), Some(json!({"closed": 1013})));
    let reply = http(&server.address, "POST /", &[], IS_READY);
    assert!(reply.status == 503 && is_refusal(&reply.json()));
    assert_eq!(http(&server.address, "GET /health", &[], "").status, 200);
    drop(seated);
    wait_until("the seat is free", || http(&server.address, "POST /", &[], IS_READY).status == 200);
}

#[test]
fn max_hash_mb_caps_the_table_from_the_start() {
    let server = Server::start(&["--max-hash-mb", "32"]);
    let mut client = server.connect();
    let error = client.refused("setOptions", json!({"hashMb": 33}));
    assert_eq!((&error["code"], &error["data"]["limit"]), (&json!(1004), &json!(32)));
    assert_eq!(client.call("setOptions", json!({}))["hashMb"], 32);
}

#[cfg(unix)]
#[test]
fn sigterm_answers_every_search_and_exits_with_success() {
    let folder = tempfile::tempdir().unwrap();
    let log = folder.path().join("log");
    let mut server = Server::start(&["--record", log.to_str().unwrap()]);
    let mut client = server.connect();
    let searches = [client.start(lengthy()), client.send("analyse", infinite())];
    client.call("isReady", json!({}));
    let posted =
        send_http(&server.address, "POST /", &[], request("post", "analyse", lengthy()).to_string().as_bytes());
    wait_until("the POST has arrived", || std::fs::read_to_string(&log).unwrap().contains("\"post\""));
    server.process.terminate();
    assert_eq!(searches.map(|search| client.result(search)["reason"].take()), ["stopped", "stopped"]);
    assert_eq!(client.find(|message| message.get("closed").is_some())["closed"], 1001);
    assert_eq!(Reply::read(&posted).json()["result"]["reason"], "stopped");
    assert!(server.process.wait().success());
}
