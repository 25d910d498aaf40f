//! The weaker and the stronger players beside those that a playtest is given.

use crate::arena::Entrant;
use crate::arena::entrant::RANDOM;
use serde_json::{Value, json};

/// The time for a move, unless a player has a limit. A playtest needs many games more than it needs deep ones.
pub(crate) const TIME_MS: u64 = 8;
/// The effort of one level against that of the next.
const STEP: u64 = 4;
/// The level between random moves and a search, for someone who has just learned the rules.
const CASUAL_SKILL: u64 = 8;
/// A challenger gets at least this, or two players that both barely search would look equally strong.
const LEAST_EFFORT: [(&str, u64); 3] = [("timeMs", 20), ("nodes", 200), ("depth", 3)];

pub(super) fn name(entrants: &[Entrant]) -> String {
    let is_plain = |entrant: &Entrant| entrant.name == "kibitzer";
    let each = entrants.iter().map(|entrant| if is_plain(entrant) { limits(entrant) } else { entrant.name.clone() });
    Vec::from_iter(each).join(" and ")
}

fn limits(entrant: &Entrant) -> String {
    let words = [("timeMs", "time"), ("nodes", "nodes"), ("depth", "depth"), ("skill", "skill")];
    let given = words.iter().filter_map(|(param, word)| Some(format!("{word}={}", entrant.params.get(*param)?)));
    let clock = entrant.clock.map(|it| format!("clock={}+{}", it.start.as_millis(), it.increment.as_millis()));
    Vec::from_iter(given.chain(clock)).join(",")
}

fn named(entrant: Entrant) -> Entrant {
    Entrant { name: limits(&entrant), ..entrant }
}

fn engine(settings: &str) -> Entrant {
    Entrant::parse_with(TIME_MS, "", settings).expect("these settings are valid")
}

pub(super) fn random() -> Entrant {
    engine(RANDOM)
}

/// The line-ups below the given one, weakest first. Another program has no weaker form.
pub(super) fn weaker(entrants: &[Entrant]) -> Vec<Vec<Entrant>> {
    if entrants.iter().all(Entrant::is_random) {
        return vec![];
    }
    let mut levels = vec![random()];
    if let Some(own) = entrants.iter().rfind(|entrant| is_search(entrant)) {
        if own.params.get("skill").and_then(Value::as_u64).is_none_or(|skill| skill > CASUAL_SKILL) {
            let mut casual = Entrant { name: format!("skill={CASUAL_SKILL}"), ..own.clone() };
            casual.params.insert("skill".into(), json!(CASUAL_SKILL));
            levels.push(casual);
        }
        let hasty = with_effort(own, |param, limit| if param == "depth" { limit / 2 } else { limit / STEP }.max(1));
        let clock = own.clock.map(|clock| clock.scaled(1.0 / STEP as f64));
        levels.extend((hasty.params != own.params || clock.is_some()).then(|| named(Entrant { clock, ..hasty })));
    }
    levels.into_iter().map(|level| vec![level]).collect()
}

/// A player with several times the effort, or against another program, this engine.
pub(super) fn challenger(usual: &Entrant) -> Entrant {
    let usual = if is_search(usual) { usual } else { &engine("") };
    let least = |param: &str| LEAST_EFFORT.iter().find(|(name, _)| *name == param).map_or(0, |(_, least)| *least);
    let more = |param: &str, limit: u64| if param == "depth" { limit + 2 } else { limit * STEP }.max(least(param));
    let mut stronger =
        Entrant { clock: usual.clock.map(|clock| clock.scaled(STEP as f64)), ..with_effort(usual, more) };
    stronger.params.shift_remove("skill");
    named(stronger)
}

fn is_search(entrant: &Entrant) -> bool {
    let searches = |name: &Value| ["auto", "minimax", "mcts", "network"].iter().any(|each| name == each);
    entrant.command.is_none() && entrant.params.get("algorithm").is_none_or(searches)
}

fn with_effort(entrant: &Entrant, change: impl Fn(&str, u64) -> u64) -> Entrant {
    let mut changed = entrant.clone();
    for (param, _) in LEAST_EFFORT {
        let limit = entrant.params.get(param).and_then(Value::as_u64);
        changed.params.extend(limit.map(|limit| (param.into(), json!(change(param, limit.min(1 << 50))))));
    }
    changed
}
