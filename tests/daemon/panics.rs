//! A user's binary with a game that panics. With `serve` as its argument this program is that binary, and otherwise
//! the test of it, so it has no test harness.

#[allow(dead_code, unused_imports)]
mod support;

use kibitzer::{Description, Game, Player, Registry, Step, Steps, Value};
use serde_json::json;
use std::process::{Command, ExitCode, Stdio};
use support::*;

/// A game of many moves. It panics once it is looked at more than `safe_moves` ahead.
struct Fragile {
    safe_moves: u64,
}

impl Game for Fragile {
    /// The moves made, and a hash of them.
    type State = (u64, u64);

    fn player(&self, &(moves, _): &Self::State) -> Player {
        Player(moves as u8 % 2)
    }

    fn is_over(&self, &(moves, _): &Self::State) -> bool {
        moves == 40
    }

    fn steps(&self, _: &Self::State, steps: &mut Steps) {
        (0..4).for_each(|step| steps.push(Step(step), 0));
    }

    fn apply(&self, &(moves, hash): &Self::State, step: Step) -> Self::State {
        assert!(moves < self.safe_moves, "the game broke");
        (moves + 1, Rng::new(hash + u64::from(step.0)).bits() >> 1)
    }

    fn bounds(&self, state: &Self::State) -> (Value, Value) {
        if self.is_over(state) { (0, 0) } else { (-100, 100) }
    }

    fn evaluate(&self, &(_, hash): &Self::State) -> Value {
        (hash % 100) as Value - 50
    }

    fn key(&self, &(_, hash): &Self::State) -> u64 {
        hash
    }

    fn describe(&self, state: &Self::State) -> Description {
        Description::new(json!({"safeMoves": self.safe_moves}), json!({"state": state}), vec![0, 0])
    }

    fn format_move(&self, steps: &[Step]) -> String {
        steps[0].0.to_string()
    }
}

fn main() -> ExitCode {
    match std::env::args().nth(1).as_deref() {
        Some("serve") => {
            let load = |rules: &serde_json::Value, _: &_| {
                Ok((Fragile { safe_moves: rules["safeMoves"].as_u64().unwrap() }, (0, 0)))
            };
            return kibitzer::run(Registry::default().register("fragile", load));
        }
        Some("--list") => {}
        _ => a_panic_fails_its_own_request_and_harms_nothing_else(),
    }
    ExitCode::SUCCESS
}

fn a_panic_fails_its_own_request_and_harms_nothing_else() {
    let mut daemon = Command::new(std::env::current_exe().unwrap());
    daemon.env_remove("KIBITZER_TOKEN").env_remove("RUST_BACKTRACE").stdin(Stdio::null());
    let server = Server::spawn(daemon.args(["serve", "--listen", "127.0.0.1:0"]));
    let fragile = |safe_moves| json!({"game": "fragile", "rules": {"safeMoves": safe_moves}});
    let (mut client, mut bystander) = (server.connect(), server.connect());
    let fail_every_way = |client: &mut Client| {
        let state = client.call("setPosition", fragile(0));
        let calls = [
            ("setPosition", json!({"game": "fragile"})),
            ("play", json!({"move": "1"})),
            ("getBestMove", json!({})),
            ("perft", json!({"depth": 3})),
            ("review", json!({"setup": after(&fragile(3), &[json!("1")]), "depth": 9})),
            ("analyse", json!({"setup": fragile(9), "infinite": true, "algorithm": "minimax"})),
            ("analyse", json!({"setup": fragile(9), "depth": 20, "algorithm": "mcts"})),
        ];
        for (method, params) in calls {
            assert_eq!(client.refused(method, params)["code"], -32603, "{method}");
        }
        assert_eq!(client.call("getPosition", json!({})), state);
    };
    // The failing search runs first with helper threads, and then while it shares the cores with another.
    fail_every_way(&mut client);
    let search = bystander.start(infinite());
    fail_every_way(&mut client);
    assert_eq!(client.call("analyse", json!({"setup": fragile(40), "depth": 3}))["reason"], "depth");
    assert_eq!(bystander.call("stop", json!({})), json!({"stopped": 1}));
    assert_eq!(bystander.result(search)["reason"], "stopped");
    #[cfg(target_os = "linux")]
    server.process.wait_until_idle();
    println!("test a_panic_fails_its_own_request_and_harms_nothing_else ... ok");
}
