//! Playing games to their end: by the host if it offers that, and otherwise move by move.

use super::calls::{MESSAGE_TARGET_BYTES, counted, jobs_per_call};
use super::host::parse;
use super::node::read_scores;
use super::terms::Terms;
use super::{CallError, HostedGame, Node, Results, Turn, hash, mix};
use crate::games::{Player, Rng};
use serde::Deserialize;
use serde_json::value::RawValue;
use std::borrow::Cow;
use std::sync::Arc;

/// What a playout with its moves is taken to add to an answer.
const PLAYOUT_BYTES: usize = 1024;

pub(crate) struct Playout {
    /// None if it was cut short, with no estimate.
    pub result: Option<Results>,
    pub(super) is_cut: bool,
    pub(super) scores: Option<Box<[f64]>>,
    /// The players' moves by [`move_id`], if they were told.
    pub(super) moves: Option<Vec<(Player, u64)>>,
}

/// What is asked of the playouts from each position.
#[derive(Clone, Copy)]
pub(crate) struct Order {
    pub count: usize,
    pub wants_moves: bool,
    /// The moves after which a playout may be cut short.
    pub limit: u32,
}

/// The same for the same move by the same player, wherever it is made.
pub(super) fn move_id(player: Player, name: &str) -> u64 {
    hash(mix(0, player.0.into()), name)
}

#[derive(Deserialize)]
#[serde(expecting = "a playout: an object with a result")]
struct WirePlayout<'a> {
    result: Option<Vec<f64>>,
    #[serde(default)]
    cut: bool,
    #[serde(borrow)]
    scores: Option<&'a RawValue>,
    #[serde(borrow)]
    moves: Option<Vec<WireMove<'a>>>,
}

/// The player may be `"chance"`.
#[derive(Deserialize)]
#[serde(expecting = "a player and a move")]
struct WireMove<'a>(&'a RawValue, #[serde(borrow)] Cow<'a, str>);

impl HostedGame {
    pub fn offers_playouts(&self) -> bool {
        self.description.play_out == Some(true)
    }

    /// Playouts from each of the positions, none of which is over.
    pub fn play_out(
        &self,
        nodes: &[&Arc<Node>],
        Order { count, wants_moves, limit }: Order,
        rng: &mut Rng,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<Vec<Vec<Playout>>, CallError> {
        if !self.offers_playouts() {
            let starts: Vec<_> = nodes.iter().flat_map(|&node| std::iter::repeat_n(node.clone(), count)).collect();
            let mut all = vec![];
            // No more games are in progress than one request can take, which bounds the memory that they hold.
            for starts in starts.chunks(jobs_per_call(nodes.iter().map(|node| &***node))) {
                all.extend(self.play_move_by_move(starts.into(), limit, rng, keep_going)?);
            }
            let mut all = all.into_iter();
            return Ok(nodes.iter().map(|_| all.by_ref().take(count).collect()).collect());
        }
        let largest = nodes.iter().map(|node| node.state.len()).max().unwrap_or(0) + count * PLAYOUT_BYTES;
        let omits_moves = !wants_moves && self.description.optional_moves == Some(true);
        let wants_scores = nodes.iter().any(|node| node.is_scored()) && self.description.optional_scores == Some(true);
        let options = [
            omits_moves.then(|| r#","moves":false"#.into()),
            wants_scores.then(|| r#","scores":true"#.into()),
            (self.description.optional_limit == Some(true)).then(|| format!(r#","limit":{limit}"#)),
        ];
        let (mut all, options) = (vec![], options.into_iter().flatten().collect::<String>());
        for nodes in nodes.chunks((MESSAGE_TARGET_BYTES / largest).max(1)) {
            let states: Vec<&str> = nodes.iter().map(|node| &*node.state).collect();
            // A seed must be exact as a JavaScript number.
            let (states, seed) = (states.join(","), rng.bits() >> 11);
            let params = format!(r#"{{"states":[{states}],"count":{count},"seed":{seed}{options}}}"#);
            all.extend(self.call("rules/playOut", &params, Some(keep_going), |json| {
                let read_all = |each| {
                    counted(each, count, "playouts")?
                        .iter()
                        .map(|each| Self::read_playout(each, nodes[0].terms, wants_scores))
                        .collect()
                };
                let lists = counted(parse::<Vec<Vec<WirePlayout>>>(json)?, nodes.len(), "states")?;
                lists.into_iter().map(read_all).collect::<Result<Vec<Vec<_>>, String>>()
            })?);
        }
        Ok(all)
    }

    fn read_playout(wire: &WirePlayout, terms: Terms, wants_scores: bool) -> Result<Playout, String> {
        let by_player = |WireMove(player, name): &WireMove| {
            let player = player.get().parse().ok().filter(|&player: &u8| player < terms.players).map(Player)?;
            Some((player, move_id(player, name)))
        };
        let moves = wire.moves.as_ref().map(|moves| moves.iter().filter_map(by_player).collect());
        let result = wire.result.as_ref().map(|result| Results::read(result, terms, "result")).transpose()?;
        if result.is_none() && !wire.cut {
            return Err("a playout has no result".into());
        }
        let scores =
            wire.scores.filter(|_| wants_scores).map(|json| read_scores(json, terms.players.into())).transpose()?;
        Ok(Playout { result, is_cut: wire.cut, scores, moves })
    }

    /// All the games go forward in step, so that each request makes a move in every one.
    fn play_move_by_move(
        &self,
        mut nodes: Vec<Arc<Node>>,
        limit: u32,
        rng: &mut Rng,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<Vec<Playout>, CallError> {
        let mut moves = vec![vec![]; nodes.len()];
        for _ in 0..limit {
            let open = (0..nodes.len()).filter(|&game| nodes[game].move_count() > 0);
            let chosen: Vec<_> = open.map(|game| (game, nodes[game].draw(rng.fraction()))).collect();
            if chosen.is_empty() {
                break;
            }
            let jobs: Vec<_> = chosen.iter().map(|&(game, index)| (&*nodes[game], index)).collect();
            for (next, (game, index)) in self.apply(&jobs, false, keep_going)?.into_iter().zip(chosen) {
                if let Turn::Player(player) = nodes[game].turn {
                    moves[game].push((player, move_id(player, nodes[game].name(index))));
                }
                nodes[game] = next.into();
            }
        }
        let playout = |(node, moves): (&Arc<Node>, _)| Playout {
            result: node.guess(),
            is_cut: node.move_count() > 0,
            scores: node.scores.clone(),
            moves: Some(moves),
        };
        Ok(nodes.iter().zip(moves).map(playout).collect())
    }
}
