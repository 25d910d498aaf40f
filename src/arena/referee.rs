//! Playing one game: checking every move, and adjudicating games that repeat or run too long.

use super::adjudication::{History, adjudicate, leaders};
use super::driver::Turn;
use super::openings::Opening;
use super::record::{Ending, Forfeit, Record, VERSION};
use super::seat::{Effort, Failure, Seat};
use super::trace::Ply;
use crate::engine::MoveError;
use crate::games::entry::GameType;
use crate::games::{MoveQuery, Player, Rng, hash_text};
use crate::input::{excerpt, json_line};
use crate::terminal::interrupt::interrupted;
use serde_json::{Value, json};

pub(crate) struct PlayedGame {
    setup: Value,
    pub record: Record,
    /// For each player, the entrant's place in the match and what its moves cost.
    pub sides: Vec<(usize, Effort)>,
    /// The moves that its players chose, which leaves out chance and the opening.
    pub length: usize,
    pub has_scores: bool,
    /// Empty unless the games are traced.
    pub trace: Vec<Ply>,
}

impl PlayedGame {
    /// Equal for games that have the same start and moves.
    pub fn key(&self) -> u64 {
        hash_text(0, &self.setup.to_string())
    }

    pub fn line(&self) -> String {
        let mut line = self.setup.clone();
        line["record"] = json!(self.record);
        json_line(&line)
    }
}

pub(super) struct Referee<'a> {
    pub game_type: &'a dyn GameType,
    pub opening: &'a Opening,
    pub number: u64,
    /// The dice follow from this.
    pub seed: u64,
    /// Which of the opening's games it is. Each has its own seeds for the engines, or equal ones would repeat a game.
    pub round: usize,
    pub max_moves: usize,
    pub is_traced: bool,
}

impl Referee<'_> {
    /// Plays a game with `seats[0]` as player 0. None if the match was interrupted meanwhile.
    pub fn play(&self, seats: &mut [Seat]) -> Result<Option<PlayedGame>, String> {
        let (mut game, mut trace) = (self.opening.clone(), vec![]);
        let played = self.play_moves(&mut game, seats, &mut trace);
        seats.iter_mut().for_each(Seat::end_game);
        let (ending, forfeit) = match played {
            Ok(None) => return Ok(None),
            Ok(Some(ending)) => (ending, None),
            Err(_) if interrupted() => return Ok(None),
            Err((_, Failure::Fatal(cause))) => return Err(cause),
            Err((player, Failure::Forfeit(ending, cause))) => {
                seats[player.index()].stop_engine();
                (ending, Some(Forfeit { player, cause }))
            }
        };
        let end = match ending.is_adjudication() {
            true => adjudicate(self.game_type, &*game.position),
            false => game.position.describe(),
        };
        let scores = end.written_scores();
        let winners = forfeit.as_ref().map_or(end.winners, |forfeit| leaders(&end.scores, Some(forfeit.player)));
        let record = Record {
            version: VERSION,
            players: seats.iter().map(|seat| seat.entrant.name.clone()).collect(),
            opening: self.number,
            opening_moves: self.opening.moves().len(),
            scores,
            winners,
            ending,
            forfeit,
        };
        let sides = Vec::from_iter(seats.iter_mut().map(|seat| (seat.side, std::mem::take(&mut seat.effort))));
        let moves = sides.iter().map(|(_, effort)| effort.moves as usize);
        let length = if game.position.is_simultaneous() { moves.max().unwrap_or(0) } else { moves.sum() };
        Ok(Some(PlayedGame { setup: game.setup, record, sides, length, has_scores: end.has_scores, trace }))
    }

    fn play_moves(
        &self,
        game: &mut Opening,
        seats: &mut [Seat],
        trace: &mut Vec<Ply>,
    ) -> Result<Option<Ending>, (Player, Failure)> {
        for (player, seat) in (0..).map(Player).zip(seats.iter_mut()) {
            seat.begin_game(self.game_type).map_err(|failure| (player, failure))?;
        }
        let simultaneous = game.position.is_simultaneous();
        let mut history = History::default();
        let mut dice = Rng::new(!self.seed);
        while !interrupted() {
            game.roll(&mut dice).map_err(|error| (Player(0), Failure::Fatal(error.to_string())))?;
            let movers = game.position.to_move();
            let Some(&first) = movers.first() else { return Ok(Some(Ending::Finished)) };
            // With dice, a position may come again although the game is going somewhere.
            if !simultaneous && !self.game_type.has_chance() {
                history.push(&*game.position);
            }
            if let Some(ending) = history.ending(game.moves().len(), self.max_moves) {
                return Ok(Some(ending));
            }
            for (player, seat) in (0..).map(Player).zip(seats.iter_mut()).filter(|it| !movers.contains(&it.0)) {
                seat.ponder(game).map_err(|failure| (player, failure))?;
            }
            let ask = |player: Player| self.ask(game, seats, player, trace).map_err(|why| (player, why));
            let round = movers.into_iter().map(ask).collect::<Result<Vec<_>, _>>()?.join("/");
            game.play(&round).map_err(|error| match error {
                MoveError::Illegal(reason) => (first, illegal(&round, &reason.to_string())),
                MoveError::Host(failure) => (first, Failure::Fatal(failure.to_string())),
            })?;
        }
        Ok(None)
    }

    fn ask(&self, game: &Opening, seats: &mut [Seat], player: Player, trace: &mut Vec<Ply>) -> Result<String, Failure> {
        let turn = Turn {
            player,
            is_simultaneous: game.position.is_simultaneous(),
            seed: (self.seed >> 33) + (self.round * seats.len() + player.index()) as u64,
            clocks: seats.iter().map(|seat| seat.clock).collect(),
        };
        let (text, expected) = seats[player.index()].choose(game, &turn)?;
        if turn.is_simultaneous {
            // Each part of a round is checked alone, so that the right player gets the blame.
            let query = MoveQuery { partial: text.clone(), player: Some(player), ..MoveQuery::default() };
            if text.contains('/') || !game.position.legal_moves(&query).is_ok_and(|legal| legal.complete) {
                return Err(illegal(&text, "it is not one whole move"));
            }
        }
        trace.extend(self.is_traced.then(|| Ply::new(&*game.position, player, text.clone(), expected)));
        Ok(text)
    }
}

fn illegal(text: &str, reason: &str) -> Failure {
    Failure::Forfeit(Ending::IllegalMove, format!("{:?} is illegal: {reason}", excerpt(text, 40)))
}
