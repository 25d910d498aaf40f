//! A position of a game whose rules another program supplies.

use super::any_position::AnyPosition;
use super::turn_based::{check_params, check_player};
use super::warning::warn;
use super::{Error, MoveError};
use crate::games::entry::{Benchmarks, Boards, GameType, SelfPlay, Workload};
use crate::games::{Chance, Description, LegalMoves, MoveQuery, Player, Rng, hash_text};
use crate::hosted::{self, HostedGame, Line, Node, Seen, Shown, Subject, Turn};
use crate::input::{IllegalMove, InputError, excerpt, within};
use crate::model::{Guide, Learned};
use crate::search::{Analysis, Context, Outcome, Perft, Reason, Request};
use serde_json::Value;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

/// What a hosted game declares.
pub(super) struct HostedType(pub Arc<HostedGame>);

impl GameType for HostedType {
    fn name(&self) -> &str {
        &self.0.description.name
    }

    fn algorithms(&self) -> Option<&'static [&'static str]> {
        (self.0.description.players != 2 || self.0.description.has_hidden_hands()).then_some(&["auto", "mcts"])
    }

    fn setup_schemas(&self, _: &mut schemars::SchemaGenerator) -> [schemars::Schema; 2] {
        [true.into(), true.into()]
    }

    fn size_rule(&self) -> Option<&'static str> {
        Some("size")
    }

    fn opening_moves(&self) -> u32 {
        2
    }

    fn has_chance(&self) -> bool {
        self.0.has_chance()
    }

    fn benchmarks(&self) -> Benchmarks {
        let boards = Boards::after(self.opening_moves());
        Benchmarks {
            speed: vec![Workload { boards, nodes: 2000, depth: 3, playouts: 2000 }],
            threads_speed: vec![(boards, "mcts")],
            calibration: vec![SelfPlay { kind: "", boards: vec![boards], algorithm: "mcts", nodes: 200 }],
            ..Benchmarks::default()
        }
    }
}

#[derive(Clone)]
struct HostedPosition {
    game: Arc<HostedGame>,
    /// The Setup's `rules` and `position`, as JSON.
    given: Arc<[String; 2]>,
    line: Line,
    origin: Arc<Node>,
    guide: Option<Arc<Guide>>,
}

pub(super) fn load(game: &Arc<HostedGame>, rules: &Value, position: &Value) -> Result<Box<dyn AnyPosition>, Error> {
    let line = Line::start(game, rules, position).map_err(|error| game.start_failure::<Error>(error))?;
    let (given, origin) = ([rules.to_string(), position.to_string()].into(), line.end.node.clone());
    Ok(Box::new(HostedPosition { game: game.clone(), given, guide: guide_for(game, rules, &origin), line, origin }))
}

/// The game's model for these rules. Rules that only spell out the defaults give the same start.
fn guide_for(game: &HostedGame, rules: &Value, start: &Node) -> Option<Arc<Guide>> {
    let suits = |model: &&Learned| {
        let has_start = model.identity.start == hash_text(0, &start.state);
        (model.has_rules(rules) || has_start) && model.guide.model.suits(start, start.players())
    };
    let found = game.models.iter().map(|model| &**model).find(suits);
    if found.is_none() && !game.models.is_empty() && !game.has_warned.swap(true, Relaxed) {
        let (name, rules) = (&game.description.name, excerpt(&rules.to_string(), 200));
        warn(format!(
            "the model of {name:?} was learned for other rules or another board, so it is not used for the rules {rules}"
        ));
    }
    found.map(|model| model.guide.clone())
}

fn parsed(json: &str) -> Value {
    serde_json::from_str(json).unwrap_or_default()
}

impl HostedPosition {
    /// A move is matched exactly, or else whatever its case and the spaces round it, if that fits only one.
    fn read_move(&self, text: &str) -> Result<usize, IllegalMove> {
        let node = &self.line.end.node;
        if let Some(index) = node.names().position(|name| name == text) {
            return Ok(index);
        }
        let loose = text.trim().to_lowercase();
        let alike: Vec<_> = (0..node.move_count()).filter(|&at| node.name(at).trim().to_lowercase() == loose).collect();
        let list = |indices: &mut dyn Iterator<Item = usize>| {
            indices.take(20).map(|index| excerpt(node.name(index), 40)).collect::<Vec<_>>().join(", ")
        };
        match alike[..] {
            [index] => Ok(index),
            [] if self.is_over() => Err(IllegalMove::new("the game is over")),
            [] => {
                Err(IllegalMove::new(format!("expected a legal move, such as {}", list(&mut (0..node.move_count())))))
            }
            _ => Err(IllegalMove::new(format!("it could be any of {}", list(&mut alike.into_iter())))),
        }
    }

    fn read_search_moves(&self, request: &Request) -> Result<Vec<usize>, Error> {
        let read =
            |(index, text): (usize, &String)| self.read_move(text).map_err(|why| Error::illegal_move(index, text, why));
        let mut moves = request.search_moves.iter().enumerate().map(read).collect::<Result<Vec<_>, _>>()?;
        moves.sort_unstable();
        moves.dedup();
        Ok(moves)
    }

    fn winners(&self) -> Vec<Player> {
        let Turn::Over(results) = self.line.end.node.turn else { return vec![] };
        let players = (0..self.origin.players() as u8).map(Player);
        players.filter(|&player| results.outcome(player) != Some(Outcome::Loss)).collect()
    }
}

impl AnyPosition for HostedPosition {
    fn boxed_clone(&self) -> Box<dyn AnyPosition> {
        Box::new(self.clone())
    }

    fn describe(&self) -> Description {
        let shown @ Shown { node, scores, board, .. } = &*self.line.end;
        let score = |player| scores.get(player).and_then(serde_json::Number::as_f64).unwrap_or(0.0);
        let outcome = |(index, name): (usize, &str)| Chance { r#move: name.into(), probability: node.weight(index) };
        Description {
            to_move: self.to_move(),
            winners: self.winners(),
            chance: if node.turn == Turn::Chance { node.names().enumerate().map(outcome).collect() } else { vec![] },
            board: board.clone(),
            scores: (0..node.players()).map(score).collect(),
            has_scores: !scores.is_empty(),
            ..Description::new(parsed(&self.given[0]), shown.state(), vec![])
        }
    }

    fn setup_json(&self) -> [String; 2] {
        [self.given[0].clone(), self.line.end.node.state.to_string()]
    }

    fn as_given(&self) -> [Value; 2] {
        self.given.each_ref().map(|json| parsed(json))
    }

    fn bytes(&self) -> usize {
        self.line.bytes() + self.origin.state.len() + self.given.iter().map(String::len).sum::<usize>()
    }

    fn to_move(&self) -> Vec<Player> {
        if let Turn::Player(player) = self.line.end.node.turn { vec![player] } else { vec![] }
    }

    fn is_over(&self) -> bool {
        self.line.end.node.move_count() == 0
    }

    fn roll(&self, rng: &mut Rng) -> Option<String> {
        let node = &self.line.end.node;
        (node.turn == Turn::Chance).then(|| node.name(node.draw(rng.fraction())).into())
    }

    fn hosted(&self) -> Option<&HostedGame> {
        Some(&self.game)
    }

    fn has_model(&self) -> bool {
        self.guide.is_some()
    }

    fn is_for_points(&self) -> bool {
        self.origin.is_for_points()
    }

    fn play(&mut self, text: &str) -> Result<String, MoveError> {
        let (node, index) = (self.line.end.node.clone(), self.read_move(text)?);
        self.line = self.line.after(&self.game, index).map_err(|error| self.game.failure(error))?;
        Ok(node.name(index).into())
    }

    fn skip(&mut self, moves: &[&str]) -> usize {
        let Some((count, line)) = self.line.furthest(moves) else { return 0 };
        self.line = line;
        count
    }

    fn legal_moves(&self, query: &MoveQuery) -> Result<LegalMoves, Error> {
        check_player(self, query.player)?;
        let (node, complete) = (&self.line.end.node, !query.partial.trim().is_empty());
        if complete {
            self.read_move(&query.partial).map_err(|reason| Error::illegal_move(0, &query.partial, reason))?;
        }
        let page = node.names().skip(query.offset.try_into().unwrap_or(usize::MAX)).take(query.limit);
        Ok(LegalMoves {
            moves: Some(page.map(String::from).collect()),
            total: Some(node.move_count() as u64),
            choices: if complete { vec![] } else { node.names().map(String::from).collect() },
            complete,
        })
    }

    fn check(&self, request: &Request) -> Result<(), Error> {
        if self.line.end.node.turn == Turn::Chance {
            within(
                request.player.unwrap_or_default().index(),
                0..=self.origin.players() - 1,
                "player",
                InputError::param,
            )?;
            if !request.search_moves.is_empty() {
                return Err(InputError::param("searchMoves", "chance is due, so nobody has a move to choose").into());
            }
            if request.algorithm == "minimax" {
                return Err(
                    InputError::param("algorithm", "minimax cannot search while chance is due; use mcts").into()
                );
            }
        }
        if request.algorithm == "minimax" && !self.origin.is_duel() {
            let message = "minimax is for two players who do not play for plain points; use mcts";
            return Err(InputError::param("algorithm", message).into());
        }
        check_params(self, request)?;
        self.read_search_moves(request).map(drop)
    }

    fn analyse(&self, request: &Request, context: Context) -> Result<Analysis, Error> {
        let Turn::Over(results) = self.line.end.node.turn else {
            let subject = Subject {
                game: &self.game,
                node: &self.line.end.node,
                origin: &self.origin,
                past: &self.line.past,
                guide: self.guide.as_ref(),
            };
            return hosted::analyse(subject, &self.read_search_moves(request)?, request, context);
        };
        let algorithm = if request.algorithm == "auto" { "mcts" } else { &request.algorithm };
        let results = self.line.end.node.with_lead(results, Player(0));
        let score = results.final_score(Player(0), self.origin.players());
        Ok(Analysis { reason: Some(Reason::GameOver), ..Analysis::new(Player(0), algorithm, 0, score, vec![]) })
    }

    /// With hidden hands it also must not be kept under cards that its player cannot see.
    fn depends_on_history(&self) -> bool {
        self.game.description.has_hidden_hands()
    }

    fn seen_by(&self, player: Player) -> Result<Option<Seen>, Error> {
        let is_hiding = self.game.description.has_hidden_hands() && !self.is_over();
        let seen = is_hiding.then(|| self.game.seen(&self.line.end.node, player)).transpose();
        Ok(seen.map_err(|error| self.game.failure(error))?)
    }

    fn play_before(&mut self, text: &str, player: Player) -> Result<bool, MoveError> {
        let (before, index) = (self.line.end.node.clone(), self.read_move(text)?);
        self.play(text)?;
        let Shown { node, is_unseen, .. } = &*self.line.end;
        if let Some(&is_unseen) = is_unseen[player.index()].get() {
            return Ok(!is_unseen);
        }
        let found = self.game.is_unseen(&before, index, node, player).map_err(|error| self.game.failure(error))?;
        Ok(!is_unseen[player.index()].get_or_init(|| found))
    }

    fn is_simultaneous(&self) -> bool {
        false
    }

    fn perft(&self, depth: u32, context: Context) -> Result<Perft, Error> {
        hosted::perft(&self.game, &self.line.end.node, depth, context)
    }
}
