//! Times that are negative or have a fraction, and clocks with a senseless `movesToGo`.

use crate::support::*;
use serde_json::{Value, json};

#[test]
fn an_odd_time_acts_as_the_plain_one_that_it_stands_for() {
    let clock = |fields: Value| json!({"clock": with(&json!({"remainingMs": 150}), fields)});
    let pairs = [
        (json!({"timeMs": 2.5}), json!({"timeMs": 3})),
        (json!({"timeMs": 2.4}), json!({"timeMs": 2})),
        (json!({"timeMs": -1e300}), json!({"timeMs": 0})),
        (clock(json!({"remainingMs": -2, "incrementMs": 20})), clock(json!({"remainingMs": 0, "incrementMs": 20}))),
        (clock(json!({"remainingMs": 287.4, "incrementMs": -7})), clock(json!({"remainingMs": 287}))),
        (clock(json!({"incrementMs": 12.6})), clock(json!({"incrementMs": 13}))),
        (clock(json!({"movesToGo": 0})), clock(json!({}))),
        (clock(json!({"movesToGo": -5})), clock(json!({}))),
        (clock(json!({"movesToGo": 1e30})), clock(json!({}))),
        (clock(json!({"movesToGo": 4.6})), clock(json!({"movesToGo": 5}))),
    ];
    let mut client = Client::stdio(&["--deterministic"]);
    client.call("setPosition", json!({"game": "strands", "moves": ["e6"]}));
    for (odd, plain) in pairs {
        for (method, best_move) in [("analyse", "/bestMove"), ("review", "/moves/0/bestMove")] {
            let [got, expected] = [&odd, &plain].map(|limits| {
                client.call("clearTable", json!({}));
                client.call(method, limits.clone())
            });
            assert_eq!(got, expected, "{method} {odd}");
            assert!(got.pointer(best_move).is_some_and(Value::is_string), "{method} {odd}: {got}");
        }
    }
}

#[test]
fn options_are_rounded_too_and_what_is_no_time_is_refused() {
    let mut client = Client::stdio(&[]);
    let options = client.call("setOptions", json!({"moveOverheadMs": -3, "infoIntervalMs": 16.7}));
    assert_eq!([&options["moveOverheadMs"], &options["infoIntervalMs"]], [0, 17]);
    for (method, params, field) in [
        ("setOptions", json!({"infoIntervalMs": 2e12}), "infoIntervalMs"),
        ("analyse", json!({"timeMs": "soon"}), "timeMs"),
        ("review", json!({"clock": {"remainingMs": 1e30}}), "clock.remainingMs"),
    ] {
        let error = client.refused(method, params);
        assert_eq!((&error["code"], &error["data"]["field"]), (&json!(-32602), &json!(field)));
    }
}
