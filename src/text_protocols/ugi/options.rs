//! The options that `ugi` declares and `setoption` changes.

use super::Outcome;
use crate::input::unknown_name;
use crate::protocol::words::{first_word, is_same_name};
use crate::search::{FULL_SKILL, MAX_MULTI_PV, MAX_THREADS};
use crate::text_protocols::shell::Shell;
use serde_json::json;

/// Each option, and its name in `setOptions`.
const NAMES: [(&str, &str); 7] = [
    ("hash", "hashMb"),
    ("threads", "threads"),
    ("multipv", "multiPv"),
    ("skill", "skill"),
    ("seed", "seed"),
    ("moveoverhead", "moveOverheadMs"),
    ("algorithm", "algorithm"),
];
/// The declared maximum of an option that has none: what a controller's `int` holds.
const UNBOUNDED: usize = i32::MAX as usize;

pub(super) fn declare(shell: &Shell) -> Vec<String> {
    let now = json!(shell.options);
    let declaration = |(name, field): (&str, &str)| {
        let (least, most) = match name {
            "algorithm" => {
                let (default, all) = (&shell.options.algorithm, shell.entry.algorithms.join(" var "));
                return format!("option name {name} type combo default {default} var {all}");
            }
            "hash" => (1, shell.engine.shared().config.max_hash_mb),
            "threads" => (1, MAX_THREADS),
            "multipv" => (1, MAX_MULTI_PV),
            "skill" => (0, FULL_SKILL.into()),
            _ => (0, UNBOUNDED),
        };
        format!("option name {name} type spin default {} min {least} max {most}", now[field])
    };
    NAMES.map(declaration).into()
}

/// Reads `name NAME value VALUE`.
pub(super) fn set(shell: &mut Shell, text: &str) -> Outcome {
    let ("name", rest) = first_word(text) else { return Err("expected \"setoption name NAME value VALUE\"".into()) };
    let mut words = rest.split_whitespace();
    let name = words.by_ref().take_while(|&word| word != "value").collect::<Vec<_>>().join(" ");
    let value = words.collect::<Vec<_>>().join(" ");
    let Some((_, field)) = NAMES.into_iter().find(|(known, _)| is_same_name(known, &name)) else {
        return Err(unknown_name("option", &name, &NAMES.map(|(name, _)| name)).into());
    };
    let value = value.parse::<serde_json::Number>().map_or(json!(value), |number| json!(number));
    Ok(shell.set_options(&json!({field: value}))?)
}
