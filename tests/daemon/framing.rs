//! Both framings, and request scripts as people save them.

use crate::support::*;
use crate::transcripts::scripts;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};

fn serve(input: impl AsRef<[u8]>) -> String {
    let output = run(&["serve", "--deterministic"], input);
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn framed(body: &str) -> String {
    format!("Content-Length: {}\r\n\r\n{body}", body.len())
}

fn read_framed(input: &mut impl BufRead) -> Option<Value> {
    let mut head = String::new();
    while input.read_line(&mut head).unwrap() > 2 {}
    let length = head.strip_prefix("Content-Length: ")?.strip_suffix("\r\n\r\n").unwrap().parse().unwrap();
    Some(serde_json::from_reader(input.take(length)).unwrap())
}

fn unframed(output: &str) -> Vec<Value> {
    let mut rest = output.as_bytes();
    std::iter::from_fn(|| read_framed(&mut rest)).collect()
}

fn script(name: &str) -> String {
    scripts().into_iter().find(|(found, _)| found == name).unwrap().1
}

#[test]
fn headers_carry_the_same_messages_as_lines() {
    let script = script("batches") + &request("é🎲", "isReady", json!({})).to_string();
    let expected = parse_lines(&serve(&script));
    let styles = [
        "Content-Length: N\r\n\r\nBODY",
        "content-length:N\n\nBODY\n",
        "Content-Length: N\r\nContent-Type: application/vscode-jsonrpc; charset=utf8\r\n\r\nBODY",
        "Content-Type: application/json\r\nContent-Length: N\r\n\r\nBODY\r\n",
    ];
    for style in styles {
        let wrap = |line: &str| style.replace('N', &line.len().to_string()).replace("BODY", line);
        assert_eq!(unframed(&serve(script.lines().map(wrap).collect::<String>())), expected, "{style}");
    }
}

#[test]
fn a_script_gives_the_same_bytes_however_it_was_saved() {
    let clean = script("fill") + &script("batches");
    let pretty: String = parse_lines(&clean).iter().map(|message| format!("{message:#}\n")).collect();
    let texts = [
        format!("\u{feff}{clean}"),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace('\n', " \t\n\n  \n"),
        clean.trim_end().into(),
        pretty.replace("  ", "\t").replace('\n', "\r\n"),
        pretty.clone(),
    ];
    let big_endian = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_be_bytes).collect();
    let others = [utf16(&pretty.replace('\n', "\r\n")), big_endian];
    let expected = serve(&clean);
    for (number, saved) in texts.map(String::into_bytes).into_iter().chain(others).enumerate() {
        assert_eq!(serve(saved), expected, "variant {number}");
    }
}

#[test]
fn a_slip_in_a_pretty_printed_request_gets_one_error_that_names_the_line() {
    let pretty = format!("{IS_READY}\n{:#}\n{IS_READY}\n", request(1, "setPosition", tiny()));
    for (from, to, line) in [("\"id\": 1,", "\"id\": 1", 5), ("\"fill\"", "\"fill", 7), ("\"fill\"", "'fill'", 7)] {
        let answers = parse_lines(&serve(pretty.replace(from, to)));
        assert_eq!((answers.len(), &answers[2]["result"]), (3, &json!(true)), "{answers:?}");
        assert!(answers[1]["error"]["message"].to_string().contains(&format!("line {line},")), "{}", answers[1]);
    }
}

#[test]
fn a_wrong_content_length_gets_one_error_without_more_input() {
    let mut daemon = Process::spawn(&mut command(&[]));
    let (mut stdin, mut stdout) = (daemon.0.stdin.take().unwrap(), BufReader::new(daemon.0.stdout.take().unwrap()));
    let mut lengths = vec![("10", -32700), ("-1", -32700), ("ten", -32700), ("", -32700), ("0", -32700)];
    lengths.extend([("8388609", 1004), ("99999999999999999999999", 1004), ("500", -32700)]);
    for (length, code) in lengths {
        write!(stdin, "Content-Length: {length}\r\n\r\n{IS_READY}").unwrap();
        assert_eq!(read_framed(&mut stdout).unwrap()["error"]["code"], code, "{length}");
        stdin.write_all(framed(IS_READY).as_bytes()).unwrap();
        assert_eq!(read_framed(&mut stdout).unwrap()["result"], true, "{length}");
    }
}

/// A request with a few bytes changed, added or removed.
fn damaged(rng: &mut Rng) -> Vec<u8> {
    let batch = json!([request(1, "play", json!({"move": "1"})), request("x", "undo", json!({"count": 1}))]);
    let mut bytes = rng.pick(&[request(0, "setPosition", tiny()), batch]).to_string().into_bytes();
    for _ in 0..=rng.below(3) {
        let (at, byte) = (rng.below(bytes.len()), *rng.pick(b"{}[]\",:\\ 019-e.\0\xff\xfe\xc3"));
        match rng.below(4) {
            0 => bytes[at] = byte,
            1 => bytes.insert(at, byte),
            2 if at > 0 => bytes.truncate(at),
            _ if at > 0 => _ = bytes.remove(at),
            _ => {}
        }
    }
    bytes
}

#[test]
fn a_damaged_message_gets_at_most_one_answer_and_never_costs_the_next() {
    for has_headers in [false, true] {
        let (mut rng, mut input) = (Rng::new(has_headers.into()), vec![]);
        for _ in 0..3000 {
            for body in [IS_READY.into(), damaged(&mut rng)] {
                let header = format!("Content-Length: {}\r\n\r\n", body.len());
                input.extend(if has_headers { [header.as_bytes(), &body] } else { [&body, &b"\n"[..]] }.concat());
            }
        }
        let answers = if has_headers { unframed(&serve(input)) } else { parse_lines(&serve(input)) };
        let between: Vec<_> = answers.split(|answer| answer["id"] == "ready").collect();
        assert_eq!(between.len(), 3001);
        assert_eq!(between.iter().find(|answers| answers.len() > 1), None);
        assert_eq!(answers.iter().find(|answer| answer["error"]["code"] == -32603), None);
    }
}

#[test]
fn messages_may_arrive_in_pieces_of_any_size() {
    let (script, mut rng) = (script("spellings"), Rng::new(1));
    for input in [script.replace('\n', "\r\n").into_bytes(), script.lines().map(framed).collect::<String>().into()] {
        let mut daemon = Process::spawn(&mut command(&["serve", "--deterministic"]));
        let (mut stdin, mut rest) = (daemon.0.stdin.take().unwrap(), &input[..]);
        let stdout = daemon.0.stdout.take().unwrap();
        let reading = std::thread::spawn(|| std::io::read_to_string(stdout).unwrap());
        while let Some(piece) = rest.split_off(..rest.len().min(1 + rng.below(9))).filter(|piece| !piece.is_empty()) {
            stdin.write_all(piece).unwrap();
            std::thread::sleep(std::time::Duration::from_micros(200));
        }
        drop(stdin);
        assert_eq!(reading.join().unwrap(), serve(input));
    }
}
