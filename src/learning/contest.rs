//! Games between the ways to search with a model, one of which is not to use it.

use super::calibration::Forecasts;
use super::tally::Tally;
use crate::games::Rng;
use crate::hosted::{self, CallError, Failure, HostedGame, Line, Node, Subject};
use crate::input::InputError;
use crate::model::{Calibration, Guide, Model, Position, Usage};
use crate::search::{Context, Request, Resources, StopSignal, Worker};
use std::sync::Arc;

/// For each side's table, and as much again for its trees.
const HASH_MB: usize = 16;
const OPENING_MOVES: usize = 2;
/// What the games of one model count for once the next has come.
const CARRY_OVER: f64 = 0.4;
/// In standard errors: the lead at which a usage replaces another.
const CLEAR_LEAD: f64 = 1.0;
/// The same for a usage that an earlier course has settled, and the fewest pairs of games that can unsettle it.
const OVERTURNING: (f64, f64) = (2.0, 8.0);
/// Minimax is not among them: with a network it fetches every child, and is far weaker than MCTS with the policy.
const USAGES: [Usage; 3] = [Usage::Unused, Usage::Mcts, Usage::Blend];

#[derive(Default)]
pub(super) struct Standings {
    /// For each two usages, from the first one's side.
    tallies: [[Tally; USAGES.len()]; USAGES.len()],
    /// The games against the engine without a model: with the model before the latest, and with the latest.
    recent: [[Tally; USAGES.len()]; 2],
    /// The pairs that are being played.
    pending: [[f64; USAGES.len()]; USAGES.len()],
    pub deviation: f64,
    is_settled: bool,
}

impl Standings {
    pub fn new(deviation: f64, is_settled: bool) -> Self {
        Self { deviation, is_settled, ..Self::default() }
    }

    fn lead(&self, one: Usage, other: Usage) -> f64 {
        self.tallies[one as usize][other as usize].confidence(self.deviation)
    }

    /// The way to use the model that does best against its worst rival.
    pub fn leader(&self) -> Usage {
        let worst = |one: Usage| {
            USAGES.iter().filter(|&&other| other != one).map(|&other| self.lead(one, other)).fold(f64::MAX, f64::min)
        };
        USAGES[1..]
            .iter()
            .rev()
            .copied()
            .max_by(|&one, &other| worst(one).total_cmp(&worst(other)))
            .unwrap_or(Usage::Mcts)
    }

    /// The next two to play: the leader, and the rival of whom it is least sure for the games that they have had.
    pub fn next_pair(&mut self) -> [Usage; 2] {
        let leader = self.leader();
        let certainty = |other: Usage| {
            let pairs =
                self.tallies[leader as usize][other as usize].pairs + self.pending[leader as usize][other as usize];
            // The game against no model is the one that is reported.
            (self.lead(leader, other).abs() + 0.5 * pairs.sqrt()) * if other == Usage::Unused { 0.7 } else { 1.0 }
        };
        let rivals = USAGES.iter().copied().filter(|&other| other != leader);
        let rival = rivals.min_by(|&one, &other| certainty(one).total_cmp(&certainty(other))).unwrap_or(Usage::Unused);
        self.pending[leader as usize][rival as usize] += 1.0;
        [leader, rival]
    }

    pub fn record(&mut self, [one, other]: [Usage; 2], results: Option<[f64; 2]>) {
        self.pending[one as usize][other as usize] -= 1.0;
        let Some([own, theirs]) = results else { return };
        self.tallies[one as usize][other as usize].add(own, theirs);
        self.tallies[other as usize][one as usize].add(theirs, own);
        if other == Usage::Unused {
            self.recent[1][one as usize].add(own, theirs);
        }
    }

    pub fn begin_model(&mut self) {
        self.recent = [self.recent[1], Default::default()];
        for tally in self.tallies.iter_mut().flatten() {
            let earlier = std::mem::take(tally);
            tally.merge(earlier, CARRY_OVER);
        }
    }

    /// The usage to go on with. The present one stays unless the games speak against it, and the model is used only
    /// while they speak for that.
    pub fn choose(&self, present: Usage) -> Usage {
        if self.is_settled {
            let overturns = |&other: &Usage| {
                self.tallies[other as usize][present as usize].pairs >= OVERTURNING.1
                    && self.lead(other, present) > OVERTURNING.0
            };
            return USAGES.into_iter().find(overturns).unwrap_or(present);
        }
        let leader = self.leader();
        let (over_present, over_unused) = (self.lead(leader, present), self.lead(leader, Usage::Unused));
        match present {
            Usage::Unused if over_unused > CLEAR_LEAD => leader,
            Usage::Unused => present,
            _ if over_present > CLEAR_LEAD / 2.0 && over_unused > 0.0 => leader,
            _ if self.lead(present, Usage::Unused) < -CLEAR_LEAD / 2.0 => Usage::Unused,
            _ => present,
        }
    }

    pub fn against_unused(&self, usage: Usage) -> Tally {
        let mut tally = self.recent[1][usage as usize];
        tally.merge(self.recent[0][usage as usize], 1.0);
        tally
    }
}

/// One thread's engines: the first has no model, and keeps what it learns by itself from game to game.
pub(super) struct Engines([Resources; 3]);

pub(super) struct Table<'a> {
    pub game: &'a Arc<HostedGame>,
    pub model: &'a Arc<Model>,
    pub start: &'a Arc<Node>,
    pub request: Request,
    pub most_moves: usize,
    pub stop: &'a StopSignal,
}

/// Why a game has no result.
pub(super) enum Broken {
    Halted,
    Failed(Failure),
}

impl From<Failure> for Broken {
    fn from(failure: Failure) -> Self {
        Broken::Failed(failure)
    }
}

/// A search that does not fit its memory costs only its game.
impl From<InputError> for Broken {
    fn from(_: InputError) -> Self {
        Broken::Halted
    }
}

impl Engines {
    pub fn new() -> Option<Self> {
        let new = || Resources::new(HASH_MB, 1).ok();
        Some(Self([new()?, new()?, new()?]))
    }

    /// A game in which `usages[0]` has `seat`, and `usages[1]` the others. Gives that seat's result.
    pub fn play(
        &self,
        table: &Table,
        usages: [Usage; 2],
        seat: usize,
        seed: u64,
        worker: &mut Worker,
    ) -> Result<(f64, Forecasts), Broken> {
        let guides = usages.map(|usage| Arc::new(Guide::new(table.model.clone(), usage, Calibration::NONE)));
        self.0.iter().for_each(|resources| resources.clear(true));
        let (mut rng, mut at, mut forecasts, mut choices) = (Rng::new(seed), table.start.clone(), vec![], 0);
        let mut past = vec![];
        for _ in 0..table.most_moves {
            let mut index = if at.move_count() > 0 { at.draw(rng.fraction()) } else { break };
            choices += usize::from(at.mover().is_some() && at.move_count() > 1);
            if let Some(player) = at.mover().filter(|_| at.move_count() > 1 && choices > OPENING_MOVES) {
                let side = usize::from(player.index() != seat);
                let resources = &self.0[if usages[side] == Usage::Unused { 0 } else { 1 + side }];
                let (session, deterministic) = (player.0.into(), worker.control.context.deterministic);
                let context = Context { resources, session, stop: table.stop, deterministic, on_report: &|_, _| () };
                let subject = Subject {
                    game: table.game,
                    node: &at,
                    origin: table.start,
                    past: &past,
                    guide: Some(&guides[side]),
                };
                let analysis = hosted::analyse::<Broken>(subject, &[], &table.request.clone().seed(seed), context)?;
                index = at.names().position(|name| Some(name) == analysis.best_move()).unwrap_or(index);
                forecasts.extend(analysis.score.outcome.is_none().then_some((player, analysis.score.win_probability)));
                worker.tick(analysis.nodes);
            }
            past = Line::past_after(table.game, &at, &past);
            at = match table.game.apply(&[(&at, index)], table.model.layout.reads_board(), &mut || worker.check()) {
                Ok(mut next) => next.remove(0).into(),
                Err(CallError::Halted) => return Err(Broken::Halted),
                Err(error) => return Err(table.game.failure(error).into()),
            };
            worker.tick(1);
        }
        let Some(results) = at.result() else { return Ok((0.5, vec![])) };
        let forecasts = forecasts.into_iter().map(|(player, chance)| (chance, results[player.index()].into()));
        Ok((results[seat].into(), forecasts.collect()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn choice_after(is_settled: bool, present: Usage, results: [f64; 2], pairs: usize) -> Usage {
        let mut standings = Standings::new(0.5, is_settled);
        for usage in [Usage::Mcts, Usage::Blend] {
            (0..pairs).for_each(|_| standings.record([usage, Usage::Unused], Some(results)));
        }
        standings.choose(present)
    }

    #[test]
    fn a_model_is_used_only_while_games_speak_for_it() {
        assert_eq!(choice_after(false, Usage::Unused, [0.5, 0.5], 50), Usage::Unused);
        assert_eq!(choice_after(false, Usage::Unused, [1.0, 0.0], 3), Usage::Mcts);
        assert_eq!(choice_after(false, Usage::Mcts, [0.0, 1.0], 3), Usage::Unused);
    }

    #[test]
    fn a_few_games_do_not_overturn_an_earlier_course() {
        assert_eq!(choice_after(true, Usage::Mcts, [0.0, 1.0], 3), Usage::Mcts);
        assert_eq!(choice_after(true, Usage::Mcts, [0.0, 1.0], 8), Usage::Unused);
    }
}
