//! Having the host search the last plies of alpha-beta, where a node costs no JSON.

use super::choice::Measure;
use super::game::Hosted;
use super::host::parse;
use super::state::{Part, State};
use super::{CallError, HostedGame, Node, Turn};
use crate::games::{Interrupted, KeepGoing, Player, Step, Value};
use crate::input::excerpt;
use crate::search::{LookAhead, Sighting};
use serde::Deserialize;
use serde_json::value::RawValue;
use std::time::Instant;

/// What a whole win counts as in a request, and a bound that only such a win passes.
pub(crate) const WIN: f64 = 1e9;
const NEAR_WIN: f64 = 1e8;
/// The depth is raised if a request takes fewer microseconds than the first, so that round trips cost little. It is
/// lowered above the second, since the host has no table and orders its moves less well.
const MICROS: (f64, f64) = (200.0, 1600.0);
/// What a node is taken to cost in a search that does not follow the clock.
const MICROS_PER_NODE: f64 = 4.0;
/// The depth is judged by so many requests.
const SAMPLES: f64 = 32.0;
const MAX_DEPTH: u32 = 8;
/// A request is given up after the second number of nodes, and not made if fewer than the first are left.
const NODES: (u64, u64) = (16, 4096);
/// With slower moves than this, JSON costs nothing to speak of, and it pays to keep every position.
const MAX_MOVE_SECONDS: f64 = 0.0005;

/// How deep the host is asked to search.
#[derive(Default)]
pub(super) struct Outlook {
    /// Beyond one ply.
    extra_depth: u32,
    /// The count and the cost of the requests for the full depth since that was last judged.
    costs: (f64, f64),
    /// What the host wants to be told again, such as its killer moves.
    memo: Option<Box<str>>,
}

impl Outlook {
    pub const MEMO_BYTES: usize = 4096;

    fn record(&mut self, depth: u32, micros: f64) {
        if depth > self.extra_depth {
            self.costs = (self.costs.0 + 1.0, self.costs.1 + micros);
        }
        let (low, high) = MICROS;
        if self.costs.0 >= SAMPLES || self.costs.1 > SAMPLES * high / 2.0 {
            let (count, total) = std::mem::take(&mut self.costs);
            let change = i32::from(total < low * count) - i32::from(total > high * count);
            self.extra_depth = self.extra_depth.saturating_add_signed(change).min(MAX_DEPTH - 1);
        }
    }
}

/// The params of `rules/search`. Values are player 0's.
pub(crate) struct Question<'a> {
    /// As JSON. Without one, leaves are worth their estimates.
    pub model: Option<&'a str>,
    pub depth: u32,
    pub window: (f64, f64),
    /// The weight, and each player's logarithm so far.
    pub mobility: (f64, [f64; 2]),
    pub most_nodes: u64,
    pub first: Option<usize>,
    pub memo: Option<&'a str>,
}

pub(crate) struct Answer {
    /// The value, and the index of the move.
    pub best: Option<(f64, usize)>,
    nodes: u64,
    memo: Option<Box<str>>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with a value, a move and nodes")]
struct WireAnswer<'a> {
    value: Option<f64>,
    r#move: Option<String>,
    nodes: u64,
    #[serde(borrow)]
    memo: Option<&'a RawValue>,
}

impl HostedGame {
    pub fn search(&self, node: &Node, question: Question, keep_going: KeepGoing) -> Result<Answer, CallError> {
        let Question { model, depth, window: (alpha, beta), mobility: (weight, [own, other]), most_nodes, first, memo } =
            question;
        let (state, memo) = (&node.state, memo.unwrap_or("null"));
        let model = model.unwrap_or("null");
        let first = serde_json::Value::from(first.map(|index| node.name(index)));
        let options = format!(
            r#""weight":{weight},"mobility":[{own},{other}],"nodes":{most_nodes},"first":{first},"memo":{memo}"#
        );
        let params =
            format!(r#"{{"state":{state},"model":{model},"depth":{depth},"alpha":{alpha},"beta":{beta},{options}}}"#);
        self.call("rules/search", &params, Some(keep_going), |json| {
            let WireAnswer { value, r#move, nodes, memo } = parse(json)?;
            let name = r#move.unwrap_or_default();
            let index = || node.names().position(|each| each == name);
            let best = value.map(|value| index().map(|index| (value, index)).ok_or(()));
            let best = best.transpose().map_err(|()| format!("{:?} is not a legal move", excerpt(&name, 80)))?;
            let memo = memo.map(RawValue::get).filter(|memo| memo.len() <= Outlook::MEMO_BYTES).map(Box::from);
            Ok(Answer { best, nodes: nodes.min(most_nodes), memo })
        })
    }
}

impl Hosted {
    pub fn ask_host(&self, state: &State, asked: LookAhead, keep_going: KeepGoing) -> Result<Sighting, Interrupted> {
        let (LookAhead { depth, window: (alpha, beta), hint, most_nodes }, node) = (asked, &*state.node);
        let (measure, outlook) = (&self.choice().measure, self.experience.outlook.lock());
        let is_wanted = self.game.description.search == Some(true)
            && depth <= outlook.extra_depth + 1
            && most_nodes >= NODES.0
            && state.part == Part::Whole
            && state.step_size() == 1
            && !(self.time.is_some() && self.game.pace.lock().move_seconds() > MAX_MOVE_SECONDS);
        let model = match measure {
            Measure::Estimate if is_wanted => None,
            Measure::Model(guide) if is_wanted && guide.terms.is_some() => guide.terms.as_deref(),
            _ => return Ok(Sighting::default()),
        };
        let memo = outlook.memo.clone();
        drop(outlook);

        // Values are rounded, so the window's ends lie halfway between two of them.
        let (sign, edge) =
            (if node.turn == Turn::Player(Player(0)) { 1.0 } else { -1.0 }, self.scale.surest_estimate());
        let for_host = |value: f64| match value.abs() < edge {
            true => sign * measure.figure(value / edge),
            false => sign * NEAR_WIN.copysign(value),
        };
        let ends = (for_host(f64::from(alpha) + 0.5), for_host(f64::from(beta) - 0.5));
        let question = Question {
            model,
            depth,
            window: (ends.0.min(ends.1), ends.0.max(ends.1)),
            mobility: (self.mobility_weight(), state.mobility.each()),
            most_nodes: most_nodes.min(NODES.1),
            first: hint.map(|step| usize::from(step.0)).filter(|&index| index < node.move_count()),
            memo: memo.as_deref(),
        };
        let started = Instant::now();
        let Answer { best, nodes, memo } =
            self.game.search(node, question, keep_going).map_err(|it| self.interrupted(it))?;
        let micros = self.time.map_or(nodes as f64 * MICROS_PER_NODE, |_| started.elapsed().as_secs_f64() * 1e6);
        let mut outlook = self.experience.outlook.lock();
        outlook.record(depth, micros);
        outlook.memo = memo;

        // The host tells neither the distance nor the margin of a win. If those matter, the daemon searches itself.
        let beyond = edge as Value + 1;
        let for_mover = |value: f64| match sign * value {
            NEAR_WIN.. => (beyond >= beta).then_some(beyond),
            value if value <= -NEAR_WIN => (-beyond <= alpha).then_some(-beyond),
            value => Some(self.scale.of_estimate(measure.lead(value))),
        };
        Ok(Sighting { best: best.and_then(|(value, index)| Some((for_mover(value)?, Step(index as u16)))), nodes })
    }
}
