//! Nonsense and excess: each gets one clear error, and the session carries on.

use crate::support::*;
use serde_json::{Value, json};

/// A daemon that on Linux has only 2 GiB of address space.
fn capped() -> Client {
    capped_at(2048)
}

fn capped_at(megabytes: usize) -> Client {
    let limit = format!("-v {}", megabytes << 10);
    Client::spawn(&mut if cfg!(target_os = "linux") { limited(&limit) } else { command(&[]) })
}

#[track_caller]
fn assert_one_error(client: &mut Client, message: &[u8], code: i32, cause: &str) {
    client.send_bytes(message);
    let error = client.next().unwrap()["error"].take();
    assert_eq!(error["code"], code, "{error}");
    assert!(error["message"].as_str().unwrap().contains(cause) && error.to_string().len() < 1000, "{error}");
    client.send_bytes(IS_READY.as_bytes());
    assert_eq!(client.next().unwrap()["result"], true);
}

fn with_params(method: &str, params: &str) -> Vec<u8> {
    format!(r#"{{"jsonrpc":"2.0","id":1,"method":"{method}","params":{params}}}"#).into()
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "reads /proc")]
fn each_kind_of_excess_gets_one_error_in_little_memory() {
    let nested = "[".repeat(100_000) + &"]".repeat(100_000);
    let cases = [
        (b"{\"method\":\"\xc3\x28\"}".to_vec(), -32700, "UTF-8"),
        (utf16(IS_READY)[2..].to_vec(), -32700, "UTF-16 needs a byte-order mark"),
        (nested[..100_000].into(), -32700, "invalid JSON"),
        ("{\"a\":".repeat(100_000).into(), -32700, "invalid JSON"),
        (nested.clone().into(), -32700, "nested"),
        (with_params("setPosition", &format!(r#"{{"game":"fill","rules":{nested}}}"#)), -32602, "nested"),
        (vec![b'x'; 64 << 20], 1004, "8 MiB"),
        (with_params("setPosition", &format!("[{}0]", "[0],".repeat(2_000_000))), 1004, "values"),
        (format!("[{}]", [IS_READY; 1001].join(",")).into(), 1004, "1000"),
        (with_params("analyse", r#"{"depth":1e999}"#), -32602, "out of range"),
        (with_params("undo", r#"{"count":99999999999999999999999}"#), -32602, "count"),
        (with_params(&"x".repeat(1 << 20), "{}"), -32601, "unknown method"),
        (with_params("play", &format!(r#"{{"{}":1}}"#, "x".repeat(1 << 20))), -32602, "unknown field"),
    ];
    let (server, mut stdio) = (Server::start(&[]), capped());
    for client in [&mut stdio, &mut server.connect()] {
        cases.iter().for_each(|(message, code, cause)| assert_one_error(client, message, *code, cause));
    }
    assert!(stdio.process().peak_memory_mb() < 60.0 && server.process.peak_memory_mb() < 60.0);
}

#[test]
fn the_largest_message_batch_and_params_are_served() {
    let mut client = capped();
    client.send_bytes((IS_READY.to_owned() + &" ".repeat((8 << 20) - IS_READY.len())).as_bytes());
    assert_eq!(client.next().unwrap()["result"], true);
    client.send_json(&(0..1000).map(|id| request(id, "isReady", json!({}))).collect());
    assert_eq!(items(&client.next().unwrap()).len(), 1000);
    let costliest = (0..99).fold(json!(0), |inner, _| json!({"a": inner}));
    let error = client.refused("setPosition", json!({"game": "fill", "position": {"colors": vec![costliest; 2499]}}));
    assert_eq!(error["code"], 1003);
}

fn import(text: String) -> Vec<u8> {
    with_params("import", &json!({"text": text}).to_string())
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "reads /proc")]
fn a_huge_text_is_refused_in_little_memory() {
    let label = |item: &str, count| format!(r#"{{"game":"fill","x":[{}0]}}"#, item.repeat(count));
    let colors = json!({"game": "fill", "position": {"colors": "1/".repeat(4_000_000)}});
    let cases = [
        (import("12\n".repeat(2_000_000)), 1003, "line 257: the board has more than 256 rows"),
        (import("1 ".repeat(4_000_000)), 1003, "longer than 256 KiB"),
        (import("e6\n".repeat(2_000_000)), 1003, "more than 10000 moves"),
        (import("12\n21\n\n".repeat(200_000)), 1006, "Which rules"),
        (import(format!("[{}[0]]", "[0],".repeat(1_000_000))), 1003, "more than 256 rows"),
        (import(format!("id,game,moves\n{}", ",".repeat(8_000_000))), 1003, "longer than 256 KiB"),
        (import(label("{},", 2_500_000)), 1003, "more than 250000 JSON values"),
        (import(label(r#"{"a":0},"#, 124_000)), 1004, "memory"),
        (import(r#"{"game":"rectangle","rules":{"size":200}}"#.repeat(1000)), 1004, "16 MiB"),
        (with_params("setPosition", &colors.to_string()), 1003, "more than 65536 cells"),
    ];
    let mut client = capped_at(400);
    cases.iter().for_each(|(message, code, cause)| assert_one_error(&mut client, message, *code, cause));
    assert!(client.process().peak_memory_mb() < 120.0, "{}", client.process().peak_memory_mb());
}

#[cfg(target_os = "linux")]
#[test]
fn what_does_not_fit_in_the_memory_left_is_refused() {
    use image::{ExtendedColorType, ImageEncoder, codecs::png::PngEncoder};
    let mut client = capped_at(150);
    let costliest = (0..99).fold(json!(0), |inner, _| json!({"a": inner}));
    let error = client.refused("setPosition", json!({"game": "fill", "record": vec![costliest; 2499]}));
    assert_eq!((&error["code"], &error["data"]["name"]), (&json!(1004), &json!("memoryBytes")));

    let mut png = vec![];
    PngEncoder::new(&mut png).write_image(&vec![0; 3600 * 3600 * 8], 3600, 3600, ExtendedColorType::Rgba16).unwrap();
    let picture = json!({"image": data_encoding::BASE64.encode(&png)}).to_string();
    assert_one_error(&mut client, &with_params("import", &picture), 1003, "MiB of memory");

    let grid = json!({"setup": {"game": "rectangle", "rules": {"size": 200}}});
    client.send_json(&(0..1000).map(|id| request(id, "getPosition", grid.clone())).collect());
    let answers = client.next().unwrap();
    assert!(answers[0]["result"].is_object() && answers[999]["error"]["data"]["name"] == "batchAnswerBytes");

    let moves: Vec<_> = [7, 7, 8, 8, 9, 9].into_iter().cycle().take(120_000).collect();
    let board = json!({"colors": "0123/1234/2345"});
    client.call("setPosition", json!({"game": "fill", "rules": {"colorCount": 10}, "position": board, "moves": moves}));
    assert_eq!(client.refused("review", json!({"nodes": 1}))["data"]["name"], "memoryBytes");
}

#[test]
fn stray_bytes_at_the_very_start_cost_only_their_line() {
    for stray in [&b"\xfe\xfd\xfc"[..], b"\0garbage", b"x\0yz", b"hello: world"] {
        assert_one_error(&mut Client::stdio(&[]), stray, -32700, "line 1");
    }
}

#[test]
fn uci_gets_a_hint() {
    let mut client = Client::stdio(&[]);
    assert_one_error(&mut client, b"uci", -32700, "not UCI");
    assert_one_error(&mut client, b"go depth 5", -32700, "analyse");
}

#[cfg(target_os = "linux")]
#[test]
fn a_terminal_gets_a_hint() {
    let terminal = std::fs::File::open("/dev/ptmx").unwrap();
    let mut daemon = Process(command(&[]).stdin(terminal).stderr(std::process::Stdio::piped()).spawn().unwrap());
    let mut hint = [0; 32];
    std::io::Read::read_exact(daemon.0.stderr.as_mut().unwrap(), &mut hint).unwrap();
    assert_eq!(&hint, b"kibitzer is waiting for JSON-RPC");
}

#[cfg(target_os = "linux")]
#[test]
fn a_table_that_cannot_be_allocated_is_an_error_that_keeps_the_old_one() {
    let mut client = capped();
    let options = client.call("setOptions", json!({"threads": 1}));
    let error = client.refused("setOptions", json!({"hashMb": 4096, "multiPv": 2}));
    assert_eq!((&error["code"], &error["data"]["field"]), (&json!(-32602), &json!("hashMb")));
    assert_eq!(client.call("setOptions", json!({})), options);
    assert_eq!(client.call("analyse", json!({"setup": tiny(), "depth": 99}))["reason"], "solved");
}

/// Every value within `value`, by its JSON pointer.
fn pointers(value: &Value, path: String) -> Vec<String> {
    let inner: Vec<_> = match value {
        Value::Object(fields) => fields.iter().map(|(name, field)| (name.clone(), field)).collect(),
        Value::Array(items) => items.iter().enumerate().map(|(index, item)| (index.to_string(), item)).collect(),
        _ => vec![],
    };
    let below = inner.into_iter().flat_map(|(name, item)| pointers(item, format!("{path}/{name}")));
    below.chain([path.clone()]).collect()
}

#[test]
fn no_odd_value_in_any_param_causes_an_internal_error() {
    let odd = json!([null, true, 0, -1, 0.5, 255, 65_536, 4_294_967_295u64, u64::MAX, 1e300, "", "é,", [], [[]], {}]);
    let fill = json!({"game": "fill", "rules": {"colorCount": 6}, "position": {"width": 4, "height": 4, "seed": 1}});
    let strands = json!({"game": "strands", "position": {"layout": "side4", "turn": 0}, "moves": ["d2"]});
    let rules = json!({"size": 5, "players": 2, "robots": 1, "rounds": 9});
    let rectangle = json!({"game": "rectangle", "rules": rules, "moves": ["0,0/4,4", "E/N"]});
    let limits =
        json!({"depth": 2, "timeMs": 1, "nodes": 9, "clock": {"remainingMs": 9, "incrementMs": 1, "movesToGo": 1}});
    let mut client = Client::stdio(&[]);
    for setup in [fill, strands, rectangle] {
        let state = client.call("setPosition", setup.clone());
        let player = &state["toMove"][0];
        let extras = json!({"multiPv": 2, "skill": 9, "seed": 1, "player": player, "ownership": true, "setup": setup});
        let calls = [
            ("getPosition", json!({"setup": with(&setup, json!({"position": state["position"], "moves": []}))})),
            ("legalMoves", json!({"offset": 0, "limit": 1, "partial": "", "player": player})),
            ("analyse", with(&limits, extras)),
            ("review", limits.clone()),
            ("setOptions", json!({"threads": 1, "moveOverheadMs": 1, "infoIntervalMs": 1, "multiPv": 1, "seed": 1})),
        ];
        for (method, params) in calls {
            for pointer in pointers(&params, String::new()).iter().filter(|pointer| !pointer.is_empty()) {
                for value in items(&odd) {
                    let mut params = params.clone();
                    *params.pointer_mut(pointer).unwrap() = value.clone();
                    let id = client.send(method, params.clone());
                    let answer = client.find(|message| message["id"] == id);
                    assert_ne!(answer["error"]["code"], -32603, "{method} {params}: {answer}");
                    client.forget_passed_over();
                }
            }
        }
    }
}
