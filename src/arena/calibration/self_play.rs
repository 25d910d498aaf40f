//! Seeded games of one algorithm against itself. Node limits make them the same on every machine.

use crate::arena::adjudication::adjudicate;
use crate::arena::openings::{Openings, nth_seed};
use crate::arena::workers;
use crate::games::entry::SelfPlay;
use crate::games::{Description, Player, Rng};
use crate::protocol::types::Setup;
use crate::terminal::progress_bar;
use crate::{Config, Engine, Position, Registry, Request, Score};
use std::error::Error;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A game is scored as it stands after this many moves.
const MAX_MOVES: usize = 1000;
/// The table is small, so that clearing it for each game is cheap.
const HASH_MB: usize = 32;

/// A number of games with the same settings.
pub(crate) struct Series<'a> {
    pub registry: &'a Registry,
    pub game: &'a str,
    pub self_play: &'a SelfPlay,
    /// The games start from each of these in turn.
    pub openings: Vec<Openings>,
    pub nodes: u64,
    pub count: u64,
    pub seed: u64,
    /// How many games are played at once; by default, one for each core.
    pub jobs: Option<u16>,
}

/// One position, and its score for each player to move.
pub(crate) struct Turn {
    pub position: Position,
    pub scores: Vec<(Player, Score)>,
}

impl Turn {
    /// The players whose outcome is not proven, with their scores.
    pub fn estimates(&self) -> impl Iterator<Item = (Player, Score)> {
        self.scores.iter().copied().filter(|(_, score)| score.outcome.is_none())
    }
}

/// A finished game.
pub(crate) struct Played {
    pub seed: u64,
    pub turns: Vec<Turn>,
    /// The last position, with its scores and winners.
    pub end: Description,
}

impl Played {
    /// The player's share of the point.
    pub fn points(&self, player: Player) -> f64 {
        f64::from(self.end.winners.contains(&player)) / self.end.winners.len().max(1) as f64
    }
}

impl Series<'_> {
    /// The request for each move of the game with this seed.
    pub fn request(&self, seed: u64) -> Request {
        Request::default().algorithm(self.self_play.algorithm).nodes(self.nodes).threads(1).seed(seed)
    }

    /// Plays the games, and returns in their order what `digest` makes of each. `digest` also gets the engine that
    /// played.
    pub fn play<T: Send>(
        &self,
        digest: impl Fn(&Played, &Engine) -> Result<T, crate::Error> + Sync,
    ) -> Result<Vec<T>, Box<dyn Error>> {
        let jobs = workers(self.jobs, 1).min(self.count as usize);
        let bar = progress_bar(self.count, "games").with_message(self.name());
        let next = AtomicU64::new(0);
        let work = || -> Result<Vec<(u64, T)>, crate::Error> {
            let engine = Engine::new(self.registry.clone(), Config::default().cores(1).hash_mb(HASH_MB))?;
            let numbers = std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&at| at < self.count);
            let play = |number| Ok((number, digest(&self.play_game(&engine, number)?, &engine)?));
            numbers.map(play).inspect(|_| bar.inc(1)).collect()
        };
        let mut digests = std::thread::scope(|scope| -> Result<_, Box<dyn Error>> {
            let spawn = |_| std::thread::Builder::new().name("worker".into()).spawn_scoped(scope, work);
            let mut digests = vec![];
            for worker in (0..jobs).map(spawn).collect::<Result<Vec<_>, _>>()? {
                digests.extend(worker.join().map_err(|_| "a game of self-play panicked")??);
            }
            Ok(digests)
        })?;
        digests.sort_by_key(|&(number, _)| number);
        Ok(digests.into_iter().map(|(_, digest)| digest).collect())
    }

    /// The game, the kind of board and the algorithm.
    pub fn name(&self) -> String {
        format!("{}, {}", [self.game, self.self_play.kind].join(" ").trim_end(), self.self_play.algorithm)
    }

    fn play_game(&self, engine: &Engine, number: u64) -> Result<Played, crate::Error> {
        let seed = nth_seed(self.seed, number);
        let opening = self.openings[number as usize % self.openings.len()].generate(seed, self.registry)?;
        let (mut position, mut turns) = (Setup::read(&opening.setup, self.registry)?, vec![]);
        engine.clear()?;
        let mut dice = Rng::new(!seed);
        while !position.current().is_over() && position.moves().len() < MAX_MOVES {
            if let Some(text) = position.current().roll(&mut dice) {
                position.play(&text)?;
                continue;
            }
            let (mut scores, mut round) = (vec![], vec![]);
            for player in position.to_move() {
                let analysis = engine.analyse(&position, self.request(seed).player(player), |_| ())?;
                scores.push((player, analysis.score));
                round.extend(analysis.best_move().map(String::from));
            }
            turns.push(Turn { position: position.clone(), scores });
            position.play(&round.join("/"))?;
        }
        let (game_type, last) = (&*self.registry.game(self.game)?.game_type, &***position.current());
        let end = if last.is_over() { last.describe() } else { adjudicate(game_type, last) };
        Ok(Played { seed, turns, end })
    }
}
