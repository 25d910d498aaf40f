//! The requests for hidden hands, and a position as one player sees it.

use super::calls::{counted, jobs_per_call};
use super::host::parse;
use super::node::WireNode;
use super::{CallError, HostedGame, Node, Shown, Turn};
use crate::games::{Player, Rng};
use serde_json::{Number, Value};

/// What is the same in so many deals is taken for visible.
const DEALS: usize = 64;

/// What can be shown to one player. Only deals go into it, so it holds nothing of the real hidden cards.
pub(crate) struct Seen {
    pub position: Value,
    pub scores: Vec<Number>,
    pub board: Option<Vec<String>>,
}

fn jobs_text(jobs: &[(&Node, Player)]) -> String {
    let each = jobs.iter().map(|(node, player)| format!(r#"{{"state":{},"player":{}}}"#, node.state, player.0));
    Vec::from_iter(each).join(",")
}

impl HostedGame {
    /// Each position with all that its player cannot see drawn again.
    pub fn redeal(
        &self,
        jobs: &[(&Node, Player)],
        wants_boards: bool,
        rng: &mut Rng,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<Vec<Node>, CallError> {
        // A seed must be exact as a JavaScript number.
        let fields = |jobs: &[(&Node, Player)]| format!(r#""jobs":[{}],"seed":{}"#, jobs_text(jobs), rng.bits() >> 11);
        self.ask_for_nodes("rules/redeal", jobs, fields, wants_boards, keep_going)
    }

    /// What each player sees of their position, in a game that has views.
    pub fn views(&self, jobs: &[(&Node, Player)]) -> Result<Vec<Value>, CallError> {
        let mut views = vec![];
        for jobs in jobs.chunks(jobs_per_call(jobs.iter().map(|job| job.0))) {
            let params = format!(r#"{{"jobs":[{}]}}"#, jobs_text(jobs));
            views.extend(self.call("rules/view", &params, None, |json| counted(parse(json)?, jobs.len(), "jobs"))?);
        }
        Ok(views)
    }

    /// For a game that is not over.
    pub fn seen(&self, node: &Node, player: Player) -> Result<Seen, CallError> {
        let view = self.description.has_views().then(|| self.views(&[(node, player)])).transpose()?;
        let mut deals = vec![];
        // A host need not be able to deal again in the middle of a deal.
        let jobs = vec![(node, player); if node.turn == Turn::Chance { 0 } else { DEALS }];
        for (jobs, seed) in jobs.chunks(jobs_per_call([node].into_iter())).zip(0..) {
            let params = format!(r#"{{"jobs":[{}],"seed":{seed}}}"#, jobs_text(jobs));
            deals.extend(self.call("rules/redeal", &params, None, |json| {
                let wires = counted(parse::<Vec<WireNode>>(json)?, jobs.len(), "jobs")?;
                wires.iter().map(|wire| Shown::read(wire, &self.description, node.terms)).collect::<Result<Vec<_>, _>>()
            })?);
        }
        let by_deals = || deals.iter().map(Shown::state).reduce(common_json).unwrap_or_default();
        let scores =
            deals.first().map(|first| &first.scores).filter(|&first| deals.iter().all(|it| it.scores == *first));
        Ok(Seen {
            position: view.and_then(|mut views| views.pop()).unwrap_or_else(by_deals),
            scores: scores.cloned().unwrap_or_default(),
            board: deals
                .iter()
                .filter_map(|deal| deal.board.clone())
                .reduce(|one, other| common(&one, &other, common_row)),
        })
    }

    /// Whether a player cannot tell that this was the move from `before` to `after`.
    pub fn is_unseen(&self, before: &Node, played: usize, after: &Node, player: Player) -> Result<bool, CallError> {
        if before.turn == Turn::Player(player) || !self.description.has_views() {
            return Ok(before.turn == Turn::Chance);
        }
        let view = self.views(&[(after, player)])?.pop();
        // Another deal may have had other moves, where this one had no choice.
        let is_forced = before.move_count() == 1;
        let jobs = vec![(before, player); if is_forced && before.turn != Turn::Chance { DEALS / 4 } else { 0 }];
        let dealt = self.redeal(&jobs, false, &mut Rng::new(0), &mut || true)?;
        let moves =
            [before].into_iter().chain(&dealt).flat_map(|node| (0..node.move_count()).map(move |at| (node, at)));
        for jobs in Vec::from_iter(moves.filter(|&(node, at)| node.name(at) != before.name(played))).chunks(DEALS) {
            let nodes = self.apply(jobs, false, &mut || true)?;
            let views = self.views(&Vec::from_iter(nodes.iter().map(|node| (node, player))))?;
            if views.iter().any(|other| Some(other) == view.as_ref()) {
                return Ok(true);
            }
        }
        Ok(is_forced && before.turn == Turn::Chance)
    }
}

impl Node {
    /// What is wrong with `dealt` as this position dealt again for a player, as far as the two nodes show.
    pub fn fault_of_deal(&self, dealt: &Node, player: Player) -> Option<String> {
        let what = match () {
            _ if dealt.turn != self.turn => "who is to move",
            _ if self.turn != Turn::Player(player) || dealt.sight == self.sight => return None,
            _ if dealt.names().eq(self.names()) => "that player's view",
            _ => "that player's list of moves",
        };
        Some(format!(
            "a redeal for player {} changes {what}, but may change only what that player cannot see",
            player.0
        ))
    }
}

/// Null for each part that differs.
fn common_json(one: Value, other: Value) -> Value {
    match (one, other) {
        (Value::Array(one), Value::Array(other)) if one.len() == other.len() => {
            one.into_iter().zip(other).map(|(one, other)| common_json(one, other)).collect()
        }
        (Value::Object(one), Value::Object(mut other)) if one.keys().eq(other.keys()) => {
            let field = |(key, value)| {
                let value = common_json(value, other[&key].take());
                (key, value)
            };
            Value::Object(one.into_iter().map(field).collect())
        }
        (one, other) => Some(one).filter(|one| *one == other).unwrap_or_default(),
    }
}

/// Lists of one length are merged item by item. Others keep their common start, and then have a question mark.
fn common<T: AsRef<str>>(one: &[T], other: &[T], merge: fn(&str, &str) -> String) -> Vec<String> {
    let pairs = one.iter().map(T::as_ref).zip(other.iter().map(T::as_ref));
    match one.len() == other.len() {
        true => pairs.map(|(one, other)| merge(one, other)).collect(),
        false => pairs.take_while(|(one, other)| one == other).map(|(one, _)| one.into()).chain(["?".into()]).collect(),
    }
}

fn common_row(one: &str, other: &str) -> String {
    common(&Vec::from_iter(one.split(' ')), &Vec::from_iter(other.split(' ')), common_word).join(" ")
}

fn common_word(one: &str, other: &str) -> String {
    match one.chars().count() == other.chars().count() {
        true => one.chars().zip(other.chars()).map(|(one, other)| if one == other { one } else { '?' }).collect(),
        false => "?".into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn only_what_all_deals_share_is_shown() {
        assert_eq!(common_row("south Ah 10s  x.o", "south Kh 9s  x.x"), "south ?h ?  x.?");
        assert_eq!(common_row("trick 2 7 9", "trick 2 8"), "trick 2 ?");
        let (one, other) =
            (json!({"n": 1, "hands": [[1], [2]], "pile": []}), json!({"n": 1, "hands": [[1], [3]], "pile": [4]}));
        assert_eq!(common_json(one, other), json!({"n": 1, "hands": [[1], [null]], "pile": null}));
    }
}
