//! A check of what the host of a game answers.

use crate::engine::Origin;
use crate::hosted::{Call, CallError, Host, HostDescription, HostedGame};
use crate::{Config, Engine, Error, Registry, Request};
use serde_json::Value;
use std::sync::Arc;

/// A game as a table of answers: the description, and then a node on each line, the start first. A move leads to the
/// line that its first byte names, counting from `0`, and the last line is also every playout.
struct Table(Vec<String>);

impl Table {
    fn answer(&self, method: &str, params: &Value) -> Option<String> {
        let (description, nodes) = self.0.split_first()?;
        let (first, last) = nodes.first().zip(nodes.last())?;
        let list = |items: Vec<&str>| format!("[{}]", items.join(","));
        let after = |job: &Value| {
            let byte = job["move"].as_str().and_then(|name| name.bytes().next()).unwrap_or(b'0');
            &*nodes[usize::from(byte.wrapping_sub(b'0')) % nodes.len()]
        };
        Some(match method {
            "rules/describe" => description.clone(),
            "rules/start" => first.clone(),
            "rules/apply" => list(params["jobs"].as_array()?.iter().map(after).collect()),
            _ => list(vec![&list(vec![last; params["count"].as_u64()? as usize]); params["states"].as_array()?.len()]),
        })
    }
}

impl Host for Table {
    fn call(&self, call: Call) -> Result<(), CallError> {
        if !(call.keep_going)() {
            return Err(CallError::Halted);
        }
        let answer = serde_json::from_str(call.params).ok().and_then(|params| self.answer(call.method, &params));
        (call.read)(&answer.unwrap_or_default()).map_err(CallError::Broken)
    }
}

/// Whatever a host answers, each search ends with a legal move and a chance, or with an error that is not internal.
pub fn hosts(input: &[u8]) {
    let host = Arc::new(Table(String::from_utf8_lossy(input).lines().map(String::from).collect()));
    let Ok(description) = HostDescription::ask(|call| host.call(call), &mut || true) else { return };
    let (name, mut registry) = (description.name.clone(), Registry::default());
    registry.add_hosted(HostedGame::new(description, host, None).into(), &Origin::Command(String::new()));
    let engine = Engine::new(registry, Config::default().hash_mb(1).cores(1)).unwrap();
    let Ok(position) = engine.position(&name, Value::Null, Value::Null) else { return };
    let legal = position.legal_moves(usize::MAX).unwrap();
    for (algorithm, lines) in [("mcts", 1), ("mcts", 2), ("minimax", 2)] {
        match engine.analyse(&position, Request::default().algorithm(algorithm).multi_pv(lines).nodes(40), |_| ()) {
            Ok(analysis) => {
                assert_eq!(analysis.best_move().is_none(), legal.is_empty());
                assert!(analysis.lines.iter().all(|line| legal.contains(&line.pv[0])), "{analysis:?}");
                assert!((0.0..=1.0).contains(&analysis.score.win_probability), "{analysis:?}");
            }
            Err(error) => assert!(!matches!(error, Error::Internal(_)), "{error}"),
        }
    }
}
