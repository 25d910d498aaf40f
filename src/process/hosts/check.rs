//! Playing random games with a host, to tell its author what is wrong.

use super::Hosts;
use crate::games::{Player, Rng};
use crate::hosted::{HostedGame, Node, Order, Question, Shown, Turn, WIN};
use crate::input::excerpt;
use crate::search::Pooled;
use crate::terminal::interrupt::interrupted;
use crate::terminal::{counted, progress_bar};
use serde_json::Value;
use std::collections::HashMap;
use std::sync::Arc;

/// At each position, about this many moves are tried besides the one played.
const TRIED_MOVES: usize = 16;
/// Playouts and searches are checked at one position in this many.
const PLAYOUT_INTERVAL: usize = 8;
/// A search is checked only where there are at most this many moves.
const MOST_SEARCHED_MOVES: usize = 256;
/// In each game, this many pairs of states that share a key are played on, and this much memory holds the keys.
const KEY_COMPARISONS: usize = 8;
const KEY_BYTES: usize = 32 << 20;
/// A fault is shown with at most this many of the moves before it.
const SHOWN_MOVES: usize = 60;
const HIDDEN_ORDER: &str = " But one seed gives other deals where the hidden cards lie otherwise, so answers will not \
    repeat across those. Sort the cards before shuffling them, as the helpers' own `shuffle` does.";

pub(crate) struct Check {
    pub games: u64,
    /// A game that is longer than this is taken not to end.
    pub max_moves: usize,
    pub rules: Value,
    pub seed: u64,
}

impl Check {
    /// Checks each host in turn, and gives whether it passed and what to tell its author. An error is a host that
    /// could not be started a second time.
    pub fn run(&self, hosts: &Hosts) -> impl Iterator<Item = Result<(bool, String), String>> {
        hosts.all.iter().map(|(host, game)| {
            let ((_, twin), rng) = (super::start(&host.line, hosts.timeout)?, Rng::new(self.seed));
            let mut checker = Checker {
                game,
                twin: &twin,
                rules: &self.rules,
                rng,
                moves: vec![],
                keys: Keys::default(),
                follows_hidden_order: false,
            };
            let played = checker.play_all(self).map_err(|fault| format!("{fault}\n{}", checker.place()));
            Ok((played.is_ok(), format!("{}: {}", game.description.name, played.unwrap_or_else(|fault| fault))))
        })
    }
}

struct Checker<'a> {
    game: &'a HostedGame,
    /// Another copy of the host, which has seen only what it is sent.
    twin: &'a HostedGame,
    rules: &'a Value,
    rng: Rng,
    /// Only for the game in progress.
    moves: Vec<String>,
    keys: Keys,
    /// Whether a redeal's result for a seed has depended on where the hidden cards really were.
    follows_hidden_order: bool,
}

/// The first state that was seen with each of the host's keys.
#[derive(Default)]
struct Keys {
    nodes: HashMap<u64, Arc<Node>>,
    bytes: usize,
    /// How many more pairs are compared in the game in progress.
    comparisons_left: usize,
}

fn show(what: &str, one: &str, other: &str) -> String {
    format!("{what} was {} and then {}", excerpt(one, 300), excerpt(other, 300))
}

fn weights_differ(one: &Node, other: &Node) -> bool {
    (0..one.move_count()).any(|index| (one.weight(index) - other.weight(index)).abs() > 1e-6)
}

/// The first way in which two nodes differ.
fn difference(one: &Node, other: &Node) -> Option<String> {
    let state = |node: &Node| serde_json::from_str::<Value>(&node.state).ok();
    if state(one) != state(other) {
        return Some(show("the state", &one.state, &other.state));
    }
    difference_in_play(one, other).or_else(|| weights_differ(one, other).then(|| "the priors differ".into()))
}

/// The first way in which two nodes differ for a player.
fn difference_in_play(one: &Node, other: &Node) -> Option<String> {
    let moves = |node: &Node| format!("{:?}", node.names().collect::<Vec<_>>());
    if one.turn != other.turn {
        Some("the player or the result differs".into())
    } else if moves(one) != moves(other) {
        Some(show("the list of moves", &moves(one), &moves(other)))
    } else {
        (one.turn == Turn::Chance && weights_differ(one, other)).then(|| "the odds differ".into())
    }
}

impl Checker<'_> {
    fn play_all(&mut self, check: &Check) -> Result<String, String> {
        let (bar, mut lengths) = (progress_bar(check.games, "games"), vec![]);
        for _ in (0..check.games).take_while(|_| !interrupted()) {
            self.play_game(check.max_moves)?;
            lengths.push(self.moves.len());
            self.check_reloading(check.max_moves)?;
            bar.inc(1);
        }
        let (games, longest) =
            (counted(lengths.len() as u64, "random game"), lengths.iter().max().copied().unwrap_or(0));
        let advice = if self.game.offers_playouts() { "" } else { " Search would be much faster with rules/playOut." };
        let hint = if self.follows_hidden_order { HIDDEN_ORDER } else { "" };
        Ok(format!("ok. Nothing is wrong in {games} of up to {}.{advice}{hint}", counted(longest as u64, "move")))
    }

    fn play_game(&mut self, max_moves: usize) -> Result<(), String> {
        self.moves.clear();
        self.keys.comparisons_left = KEY_COMPARISONS;
        let mut shown = self.game.start(self.rules, &Value::Null).map_err(|error| error.to_string())?;
        while !interrupted() {
            self.check_loads_back(&shown)?;
            let node = shown.node.clone();
            if node.move_count() == 0 {
                break;
            }
            if self.moves.len() >= max_moves {
                return Err(format!("a game does not end: it still goes on after {max_moves} random moves."));
            }
            if self.game.offers_playouts() && self.moves.len().is_multiple_of(PLAYOUT_INTERVAL) {
                self.check_playouts(&shown, max_moves)?;
            }
            if self.game.description.search == Some(true) && self.moves.len() % PLAYOUT_INTERVAL == 1 {
                self.check_search(&node)?;
            }
            if self.game.description.has_hidden_hands() && node.turn != Turn::Chance {
                (0..node.players() as u8).try_for_each(|player| self.check_redeal(&node, Player(player)))?;
            }
            let index = node.draw(self.rng.fraction());
            shown = self.game.play(&node, index).map_err(|error| format!("{:?}: {error}", node.name(index)))?;
            let children = self.check_moves_repeat(&node, index, &shown.node)?;
            children.into_iter().try_for_each(|child| self.check_key(child.into(), max_moves))?;
            self.moves.push(node.name(index).into());
        }
        Ok(())
    }

    fn check_loads_back(&self, shown: &Shown) -> Result<(), String> {
        let fault = |detail: String| format!("a state does not load back through rules/start: {detail}");
        let loaded = self.twin.start(self.rules, &shown.state()).map_err(|error| fault(error.to_string()))?;
        difference(&shown.node, &loaded.node).map_or(Ok(()), |detail| Err(fault(detail)))
    }

    fn check_reloading(&mut self, max_moves: usize) -> Result<(), String> {
        if self.game.description.check == Some(true) {
            self.moves.clear();
            let found =
                self.game.self_check(self.rules, self.rng.bits(), max_moves).map_err(|error| error.to_string())?;
            if let Some((fault, moves)) = found {
                self.moves = moves;
                return Err(format!("{}.", excerpt(&fault, 2000)));
            }
        }
        Ok(())
    }

    fn check_redeal(&mut self, node: &Node, player: Player) -> Result<(), String> {
        let deal = |game: &HostedGame, node: &Node, seed| {
            let dealt = game.redeal(&[(node, player)], false, &mut Rng::new(seed), &mut || true);
            dealt.map(|mut nodes| nodes.remove(0)).map_err(|error| error.to_string())
        };
        let (seed, other_seed) = (self.rng.bits(), self.rng.bits());
        let dealt = deal(self.game, node, seed)?;
        if self.game.description.has_views() {
            let views = self.game.views(&[(node, player), (&dealt, player)]).map_err(|error| error.to_string())?;
            if views[0] != views[1] {
                let detail = show("it", &views[0].to_string(), &views[1].to_string());
                return Err(format!("a redeal for player {} changes that player's view: {detail}.", player.0));
            }
        }
        node.fault_of_deal(&dealt, player).map_or(Ok(()), |fault| Err(fault + "."))?;
        if let Some(detail) = difference(&dealt, &deal(self.twin, node, seed)?) {
            return Err(format!(
                "a redeal is not repeatable: {detail}. It must use no randomness but what it is given."
            ));
        }
        let again = deal(self.game, &deal(self.game, node, other_seed)?, seed)?;
        self.follows_hidden_order |= difference(&dealt, &again).is_some();
        Ok(())
    }

    /// Makes some moves on both copies of the host, and the one played once more. Gives what they lead to.
    fn check_moves_repeat(&mut self, node: &Node, played: usize, after: &Node) -> Result<Vec<Node>, String> {
        let stride = node.move_count().div_ceil(TRIED_MOVES);
        let tried = (self.rng.below(stride)..node.move_count()).step_by(stride);
        let jobs: Vec<_> = tried.chain([played]).map(|index| (node, index)).collect();
        let [ours, theirs] = [self.game, self.twin]
            .map(|game| game.apply(&jobs, false, &mut || true).map_err(|error| error.to_string()));
        let (ours, theirs) = (ours?, theirs?);
        let pairs = ours.iter().zip(&theirs).chain(ours.last().map(|last| (after, last)));
        for ((one, other), index) in pairs.zip(jobs.iter().map(|job| job.1).chain([played])) {
            if let Some(detail) = difference(one, other) {
                let advice =
                    "A move must depend on the state alone and leave it unchanged, and dice must be chance moves";
                return Err(format!("the move {:?} is not repeatable: {detail}. {advice}.", node.name(index)));
            }
        }
        Ok(ours)
    }

    /// If another state has had the node's key, plays the same random moves from both.
    fn check_key(&mut self, node: Arc<Node>, max_moves: usize) -> Result<(), String> {
        let Some(first) = self.keys.nodes.get(&node.key).cloned() else {
            if node.key != node.state_key && self.keys.bytes < KEY_BYTES {
                self.keys.bytes += node.bytes();
                self.keys.nodes.insert(node.key, node);
            }
            return Ok(());
        };
        if first.state_key == node.state_key || node.move_count() == 0 || self.keys.comparisons_left == 0 {
            return Ok(());
        }
        self.keys.comparisons_left -= 1;
        let (mut pair, mut moves) = (vec![first.clone(), node.clone()], vec![]);
        while moves.len() < max_moves && !interrupted() {
            if let Some(detail) = difference_in_play(&pair[0], &pair[1]) {
                let [one, other] = [&first, &node].map(|node| excerpt(&node.state, 300));
                let moves = excerpt(&format!("{moves:?}"), 300);
                return Err(format!(
                    "the states {one} and {other} share a key, but after the moves {moves} {detail}. \
                     A key must cover all that affects the rest of the game."
                ));
            }
            if pair[0].move_count() == 0 {
                break;
            }
            let index = pair[0].draw(self.rng.fraction());
            moves.push(pair[0].name(index).to_owned());
            let next = self.game.apply(&[(&pair[0], index), (&pair[1], index)], false, &mut || true);
            pair = next.map_err(|error| error.to_string())?.into_iter().map(Arc::new).collect();
        }
        Ok(())
    }

    fn check_playouts(&mut self, shown: &Shown, max_moves: usize) -> Result<(), String> {
        let (seed, limit) = (self.rng.bits(), u32::try_from(max_moves).unwrap_or(u32::MAX));
        let results = |game: &HostedGame, wants_moves| {
            let playouts =
                game.play_out(&[&shown.node], Order { count: 4, wants_moves, limit }, &mut Rng::new(seed), &mut || {
                    true
                });
            Ok::<Vec<_>, String>(
                playouts.map_err(|error| error.to_string())?.iter().flatten().map(|playout| playout.result).collect(),
            )
        };
        if results(self.game, true)? != results(self.twin, true)? {
            return Err("playouts are not repeatable: the same seed gave other results.".into());
        }
        results(self.game, false).map(drop)
    }

    /// Compares a search of one ply with the positions that `rules/apply` gives.
    fn check_search(&self, node: &Node) -> Result<(), String> {
        let (Turn::Player(mover), true, Some(_)) = (node.turn, node.is_duel(), node.guess()) else { return Ok(()) };
        if node.move_count() > MOST_SEARCHED_MOVES {
            return Ok(());
        }
        let jobs: Vec<_> = (0..node.move_count()).map(|index| (node, index)).collect();
        let value = |child: Node| {
            let lead = child.guess().map(|results| f64::from(results.each[0]) - f64::from(results.each[1]))?;
            Some(if lead.abs() == 1.0 && child.move_count() == 0 { lead * WIN } else { lead })
        };
        let children = self.game.apply(&jobs, false, &mut || true).map_err(|error| error.to_string())?;
        let best = if mover.index() == 0 { f64::max } else { f64::min };
        let values: Option<Vec<_>> = children.into_iter().map(value).collect();
        let (window, mobility, most_nodes) = ((-2.0 * WIN, 2.0 * WIN), (0.0, [0.0; 2]), jobs.len() as u64);
        let question = Question { model: None, depth: 1, window, mobility, most_nodes, first: None, memo: None };
        let answer = self.game.search(node, question, &mut || true).map_err(|error| error.to_string())?;
        match values.and_then(|values| values.into_iter().reduce(best)).zip(answer.best) {
            Some((expected, (found, _))) if (expected - found).abs() > 1e-4 => Err(format!(
                "rules/search gives {found} at depth 1, where the moves one by one give {expected}. \
                 A `clone` must share nothing with its copy that `play` changes."
            )),
            _ => Ok(()),
        }
    }

    fn place(&self) -> String {
        let skipped = self.moves.len().saturating_sub(SHOWN_MOVES);
        match (self.moves.len(), skipped) {
            (0, _) => "That was at the start of a game.".into(),
            (_, 0) => format!("That was after the moves {:?}.", self.moves),
            (count, _) => format!("That was after {count} moves, of which the last were {:?}.", &self.moves[skipped..]),
        }
    }
}
