//! A position as its host describes it.

use super::host::parse;
use super::terms::Terms;
use super::{HostDescription, MAX_PLAYERS, Results, mix};
use crate::games::{Player, Step, hash_text as hash};
use crate::input::excerpt;
use crate::input::present;
use crate::model::{Guide, Opinion, Position, Values};
use crate::search::Pooled;
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Number, Value};
use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

/// Search chooses among many moves in two steps. A message has no room for many more.
const MAX_MOVES: usize = Step::LIMIT * Step::LIMIT;
/// A state that clients see is parsed, which can take hundreds of times the memory of its text.
const MAX_SHOWN_STATE_BYTES: usize = 1 << 20;
const MAX_BOARD_BYTES: usize = 32 << 10;
/// Sums and squares of scores must not overflow.
pub(super) const MAX_SCORE: f64 = 1e30;
/// No key has this bit, so a link can use it.
const IS_LITERAL: u64 = 1 << 32;

/// What happens next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Turn {
    Player(Player),
    Chance,
    Over(Results),
}

#[derive(Deserialize)]
struct Name<'a>(#[serde(borrow)] Cow<'a, str>);

/// A node as it comes.
#[derive(Deserialize)]
#[serde(expecting = "a node: an object with a state, and with a player and moves or a result")]
pub(super) struct WireNode<'a> {
    #[serde(borrow, default, deserialize_with = "present")]
    state: Option<&'a RawValue>,
    #[serde(default)]
    player: Value,
    #[serde(borrow)]
    moves: Option<Vec<Name<'a>>>,
    odds: Option<Vec<f64>>,
    result: Option<Vec<f64>>,
    key: Option<Name<'a>>,
    estimate: Option<Vec<f64>>,
    priors: Option<Vec<f64>>,
    pub scores: Option<&'a RawValue>,
    board: Option<&'a RawValue>,
    #[serde(borrow, default, deserialize_with = "present")]
    view: Option<&'a RawValue>,
    pub players: Option<usize>,
    #[serde(rename = "forPoints")]
    pub for_points: Option<bool>,
}

/// What search keeps of a position.
pub(crate) struct Node {
    pub(super) terms: Terms,
    /// Equal for positions that search takes for the same.
    pub key: u64,
    /// Equal for equal states.
    pub state_key: u64,
    /// With hidden hands: equal for positions in which the same player has the same view and the same moves.
    pub(super) sight: u64,
    /// As JSON, exactly as the host wrote it.
    pub state: Box<str>,
    pub turn: Turn,
    /// The names of the moves one after another, and where each ends.
    names: Box<str>,
    ends: Box<[u32]>,
    /// The odds or the priors, adding up to 1. None if all are equal.
    weights: Option<Box<[f64]>>,
    pub(super) estimate: Option<Results>,
    pub scores: Option<Box<[f64]>>,
    /// The `result` of a game for points, at full precision.
    points: Option<Box<[f64]>>,
    /// As JSON. It is kept only if a model may read it.
    board: Option<Box<str>>,
    /// With the number of the guide whose it is.
    opinion: Mutex<Option<Box<(u64, Opinion)>>>,
    /// For minimax: player 0's expected result, less player 1's.
    pub(super) evaluation: OnceLock<f32>,
    /// The key that each move leads to, or 0 until the host has made it.
    links: OnceLock<Box<[AtomicU64]>>,
    was_used: AtomicBool,
}

impl Node {
    pub(super) fn read(
        wire: &WireNode,
        game: &HostDescription,
        terms: Terms,
        keeps_board: bool,
    ) -> Result<Self, String> {
        let (state, salt, players) = (wire.state.ok_or("a node has no state")?.get(), terms.salt, terms.players.into());
        let turn = match (&wire.result, &wire.player) {
            (Some(result), _) => match Results::read(result, terms, "result")? {
                results if results.adds_up_to_1() || game.zero_sum != Some(true) || terms.is_for_points => {
                    Turn::Over(results.ending(players))
                }
                _ => return Err(format!("result is {result:?}, which does not add up to 1 as zeroSum promises")),
            },
            (None, Value::String(word)) if word == "chance" => Turn::Chance,
            (None, Value::Null) => return Err("a node has neither a player nor a result".into()),
            (None, player) => match player.as_u64().filter(|&player| player < players as u64) {
                Some(player) => Turn::Player(Player(player as u8)),
                None => {
                    let found = excerpt(&player.to_string(), 40);
                    return Err(format!("player is {found}; expected 0 to {} or \"chance\"", players - 1));
                }
            },
        };
        let (moves, weights) = match (turn, wire.moves.as_deref()) {
            (Turn::Over(_), _) => (&[][..], None),
            (_, None | Some([])) => return Err("a node has no moves, and no result either".into()),
            (_, Some(moves)) if moves.len() > MAX_MOVES => return Err(format!("a node has over {MAX_MOVES} moves")),
            (Turn::Chance, Some(moves)) => (moves, read_weights(wire.odds.as_deref(), moves.len(), "odds")?),
            (_, Some(moves)) => (moves, read_weights(wire.priors.as_deref(), moves.len(), "priors")?),
        };
        let names: String = moves.iter().map(|name| &*name.0).collect();
        let ends = moves.iter().scan(0, |end, name| {
            *end += name.0.len() as u32;
            Some(*end)
        });
        let state_key = hash(salt, state) & !IS_LITERAL;
        // Edges are numbered by the moves, so positions share a node only if those are alike too.
        let by_key = |key: &Name| {
            let turn = hash(mix(salt, moves.len() as u64), &format!("{turn:?}"));
            hash(hash(turn, &names), &key.0) & !IS_LITERAL
        };
        let sight = match (turn, wire.view.filter(|_| game.has_views())) {
            (Turn::Player(_), None) if game.has_views() => return Err("a node has no view".into()),
            (Turn::Player(player), view) if game.has_hidden_hands() => {
                let sight = hash(mix(salt, player.0.into()), view.map_or("", RawValue::get));
                moves.iter().fold(sight, |sight, name| hash(sight, &name.0))
            }
            _ => 0,
        };
        Ok(Self {
            terms,
            sight,
            points: wire.result.as_deref().filter(|_| terms.is_for_points).map(Box::from),
            // Positions with one key may differ in what their players have seen.
            key: wire.key.as_ref().filter(|_| !game.has_hidden_hands()).map_or(state_key, by_key),
            state_key,
            state: state.into(),
            turn,
            ends: ends.collect(),
            names: names.into(),
            weights,
            estimate: wire.estimate.as_ref().map(|each| Results::read(each, terms, "estimate")).transpose()?,
            scores: wire.scores.filter(|_| terms.has_scores()).map(|json| read_scores(json, players)).transpose()?,
            board: wire
                .board
                .map(RawValue::get)
                .filter(|json| keeps_board && json.len() <= MAX_BOARD_BYTES)
                .map(Box::from),
            opinion: Mutex::default(),
            evaluation: OnceLock::new(),
            links: OnceLock::new(),
            was_used: true.into(),
        })
    }

    /// The same position under a key, without what searches have added.
    pub(super) fn with_key(&self, key: u64) -> Self {
        Self {
            key,
            state: self.state.clone(),
            names: self.names.clone(),
            ends: self.ends.clone(),
            weights: self.weights.clone(),
            scores: self.scores.clone(),
            points: self.points.clone(),
            board: self.board.clone(),
            opinion: Mutex::default(),
            evaluation: OnceLock::new(),
            links: OnceLock::new(),
            was_used: true.into(),
            ..*self
        }
    }

    pub fn players(&self) -> usize {
        self.terms.players.into()
    }

    pub fn is_for_points(&self) -> bool {
        self.terms.is_for_points
    }

    /// Whether two play, each for their lead over the other.
    pub fn is_duel(&self) -> bool {
        self.players() == 2 && !self.is_for_points()
    }

    /// Whether its game's positions have `scores`.
    pub fn is_scored(&self) -> bool {
        self.terms.has_scores()
    }

    /// Results with the margin that a player has here, if the game has scores or is for points.
    pub fn with_lead(&self, results: Results, player: Player) -> Results {
        match self.is_for_points() {
            true => results.as_points(self.points.as_deref(), player, self.players()),
            false if self.is_scored() => results.with_scores(self.scores.as_deref(), player, self.players()),
            false => results,
        }
    }

    /// What is expected where nothing is known: an even share, or the points so far.
    pub(super) fn par(&self) -> Results {
        let so_far = |player| self.scores.as_ref().and_then(|all| all.get(player)).map_or(0.0, |&score| score as f32);
        let players = self.players();
        if self.is_for_points() {
            Results::expected(std::array::from_fn(so_far), players)
        } else {
            Results::par(players)
        }
    }

    /// The most that can be said of its results without asking the host.
    pub fn guess(&self) -> Option<Results> {
        if let Turn::Over(results) = self.turn { Some(results) } else { self.estimate }
    }

    /// Looks at what a model makes of it, unless the game is over or the model cannot tell.
    pub(super) fn with_opinion<T>(&self, guide: &Guide, look: impl FnOnce(&Opinion) -> T) -> Option<T> {
        let mut opinion = self.opinion.lock();
        if self.move_count() > 0 && opinion.as_ref().is_none_or(|known| known.0 != guide.number) {
            *opinion = guide.opinion(self).map(|new| Box::new((guide.number, new)));
        }
        opinion.as_ref().map(|known| look(&known.1))
    }

    /// What it has that minimax cannot search.
    pub fn obstacle_to_minimax(&self) -> Option<&'static str> {
        match self.turn {
            Turn::Chance => Some("chance"),
            Turn::Over(results) if !results.adds_up_to_1() => Some("results that do not add up to 1"),
            _ => None,
        }
    }

    pub fn move_count(&self) -> usize {
        self.ends.len()
    }

    pub fn name(&self, index: usize) -> &str {
        &self.names[index.checked_sub(1).map_or(0, |before| self.ends[before] as usize)..self.ends[index] as usize]
    }

    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.move_count()).map(|index| self.name(index))
    }

    /// A move's probability if chance picks it, and otherwise its prior.
    pub fn weight(&self, index: usize) -> f64 {
        self.weights.as_ref().map_or(1.0 / self.move_count() as f64, |weights| weights[index])
    }

    pub(super) fn has_weights(&self) -> bool {
        self.weights.is_some()
    }

    /// A move drawn by the weights. `fraction` is from 0 up to 1.
    pub fn draw(&self, mut fraction: f64) -> usize {
        let mut possible = (0..self.move_count()).filter(|&index| self.weight(index) > 0.0);
        let last = possible.next_back().unwrap_or(0);
        let reaches = |&index: &usize| {
            fraction -= self.weight(index);
            fraction < 0.0
        };
        possible.find(reaches).unwrap_or(last)
    }

    /// The key that a move leads to, and whether the node of that key has the very state that the move gives.
    pub(super) fn link(&self, index: usize) -> Option<(u64, bool)> {
        self.was_used.store(true, Relaxed);
        let link = self.links.get()?[index].load(Relaxed);
        (link != 0).then_some((link & !IS_LITERAL, link & IS_LITERAL != 0))
    }

    pub(super) fn set_link(&self, index: usize, key: u64, is_literal: bool) {
        let links = self.links.get_or_init(|| self.ends.iter().map(|_| AtomicU64::new(0)).collect());
        links[index].store(if is_literal { key | IS_LITERAL } else { key }, Relaxed);
    }

    /// About the length of its JSON.
    pub(super) fn wire_bytes(&self) -> usize {
        64 + self.board.as_deref().map_or(0, str::len)
            + self.state.len()
            + self.names.len()
            + self.move_count() * if self.has_weights() { 24 } else { 4 }
    }
}

impl Position for Node {
    fn state(&self) -> &str {
        &self.state
    }

    fn board(&self) -> Option<&str> {
        self.board.as_deref()
    }

    fn scores(&self) -> Option<&[f64]> {
        self.scores.as_deref()
    }

    fn estimate(&self) -> Option<Values> {
        self.estimate.map(|estimate| estimate.each)
    }

    fn result(&self) -> Option<Values> {
        if let Turn::Over(results) = self.turn { Some(results.each) } else { None }
    }

    fn is_for_points(&self) -> bool {
        self.is_for_points()
    }

    fn mover(&self) -> Option<Player> {
        if let Turn::Player(player) = self.turn { Some(player) } else { None }
    }

    fn move_count(&self) -> usize {
        self.move_count()
    }

    fn name(&self, index: usize) -> &str {
        self.name(index)
    }

    fn draw(&self, fraction: f64) -> usize {
        self.draw(fraction)
    }
}

impl Pooled for Node {
    fn bytes(&self) -> usize {
        let for_each_move = if self.has_weights() { 22 } else { 14 };
        let text = self.state.len() + self.names.len() + self.board.as_deref().map_or(0, str::len);
        size_of::<Self>() + text + self.move_count() * for_each_move + 280
    }

    fn spare(&self) -> bool {
        self.was_used.swap(false, Relaxed)
    }
}

pub(super) fn read_scores(json: &RawValue, players: usize) -> Result<Box<[f64]>, String> {
    let scores: Box<[f64]> = parse(json.get()).map_err(|cause| format!("scores: {cause}"))?;
    match scores.len() == players && scores.iter().all(|score| score.abs() <= MAX_SCORE) {
        true => Ok(scores),
        false => Err(format!("scores must have a number for each of {players} players, of at most {MAX_SCORE:e}")),
    }
}

fn read_weights(weights: Option<&[f64]>, moves: usize, field: &str) -> Result<Option<Box<[f64]>>, String> {
    let Some(weights) = weights else { return Ok(None) };
    let sum: f64 = weights.iter().sum();
    if weights.len() != moves || weights.iter().any(|&weight| weight < 0.0) || !sum.is_normal() {
        return Err(format!("{field} must have a weight for each of the {moves} moves, none below 0 and not all 0"));
    }
    Ok(Some(weights.iter().map(|weight| weight / sum).collect()))
}

/// A position that clients see.
pub(crate) struct Shown {
    pub node: Arc<Node>,
    pub scores: Vec<Number>,
    pub board: Option<Vec<String>>,
    /// For each player, once it is known: whether the move that led here is hidden from them.
    pub is_unseen: [OnceLock<bool>; MAX_PLAYERS],
}

impl Shown {
    pub(super) fn read(wire: &WireNode, game: &HostDescription, terms: Terms) -> Result<Self, String> {
        fn field<'a, T: Deserialize<'a>>(json: Option<&'a RawValue>, name: &str) -> Result<Option<T>, String> {
            json.map(|json| parse(json.get()).map_err(|cause| format!("{name}: {cause}"))).transpose()
        }
        let (node, players) = (Node::read(wire, game, terms, true)?, usize::from(terms.players));
        let mut seen = HashSet::new();
        if let Some(name) = node.names().find(|name| name.trim().is_empty() || !seen.insert(*name)) {
            return Err(format!("the move {:?} is blank or listed twice", excerpt(name, 80)));
        }
        if node.state.len() > MAX_SHOWN_STATE_BYTES {
            return Err("a state is longer than 1 MiB".into());
        }
        if [wire.board, wire.scores].iter().flatten().any(|json| json.get().len() > MAX_SHOWN_STATE_BYTES) {
            return Err("a board or its scores are longer than 1 MiB".into());
        }
        if has_huge_number(&field(wire.state, "state")?.unwrap_or_default()) {
            return Err("a state has a whole number beyond 64 bits, which JSON does not keep; use a string".into());
        }
        let scores: Option<Vec<Number>> = field(wire.scores, "scores")?;
        if scores.as_ref().is_some_and(|scores| scores.len() != players) {
            return Err(format!("scores must have a number for each of {players} players"));
        }
        let points = node.points.as_ref().map(|all| all.iter().filter_map(|&each| Number::from_f64(each)).collect());
        let (scores, board) = (points.or(scores).unwrap_or_default(), field(wire.board, "board")?);
        Ok(Self { node: node.into(), scores, board, is_unseen: Default::default() })
    }

    /// It is parsed on demand, since a parsed state can take a hundred times the memory.
    pub fn state(&self) -> Value {
        serde_json::from_str(&self.node.state).expect("it was parsed when it was read")
    }

    pub fn bytes(&self) -> usize {
        self.node.bytes() + self.board.iter().flatten().map(|row| row.len() + 56).sum::<usize>() + 256
    }
}

fn has_huge_number(value: &Value) -> bool {
    match value {
        Value::Number(number) => number.is_f64() && number.as_f64().is_some_and(|number| number.abs() >= 2f64.powi(63)),
        Value::Array(items) => items.iter().any(has_huge_number),
        Value::Object(fields) => fields.values().any(has_huge_number),
        _ => false,
    }
}
