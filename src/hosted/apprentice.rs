//! Learning a game while searching it. Each search that needs to know more spends a shrinking part of its limits on
//! random games, which show whether the host's estimate is any good, and otherwise give a first model.

use super::game::Hosted;
use super::{CallError, Node};
use crate::model::{Calibration, EPISODE_BYTES, Guide, Study, Usage};
use crate::search::{Pooled, Worker};
use parking_lot::Mutex;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// So many games go on side by side, and so many make the survey.
const GAMES: usize = 8;
/// A larger position would make learning slow, and its games would not fit.
const MAX_STATE_BYTES: usize = 16 << 10;
/// A game that is shorter than this is searched well enough without a model.
const LEAST_MOVES: usize = 10;
/// The agreement of its counts that a model needs. It is put aside once that is `.1` standard errors too low, and given
/// up at `.2`.
const MODEL_LEVELS: (f32, f32, f32) = (0.55, 0.7, 1.6);
/// The author wrote the estimate for this, so it is used until its agreement is below `.1` over `.2` games. From `.0` up
/// it is checked no further.
const ESTIMATE_LEVELS: (f32, f32, f32) = (0.5, 0.15, 24.0);
/// Fewer games than this settle nothing.
const LEAST_EVIDENCE: f32 = 8.0;
/// Learning ends after so many games or moves, and the check of an estimate after the third number of games.
const ENOUGH: (usize, usize, usize) = (2000, 200_000, 64);
/// The first lesson takes one of `.0` parts of its search, and each later search has `.1` parts more: until a model is
/// trusted, after that, and while an estimate is checked.
const PARTS: [(f64, f64); 3] = [(2.0, 0.25), (2.5, 0.5), (12.0, 1.0)];
/// The most games that one search starts, and the most moves that it makes unless it follows the clock.
const LESSON: (usize, usize) = (128, 4000);
/// The most moves that a node of the limit pays for.
const MOVES_PER_GAME: usize = 128;
/// A search with no limit may be stopped at any time, so it learns for no longer than the first. Others may take the
/// second, or an eighth of their time.
const LONGEST_LESSONS: (Duration, Duration) = (Duration::from_millis(50), Duration::from_millis(250));

/// What has been learned of a game under one set of rules.
#[derive(Default)]
pub(super) struct Apprentice {
    /// One search at a time adds to it.
    lessons: Mutex<Lessons>,
    pub findings: Mutex<Findings>,
    pub was_used: AtomicBool,
}

#[derive(Clone, Default)]
pub(super) struct Findings {
    /// The first model, once it is trusted.
    pub guide: Option<Arc<Guide>>,
    pub is_estimate_useless: bool,
    /// Whether the game has dice, or results that do not add up to 1.
    pub defies_minimax: bool,
}

#[derive(Default)]
struct Lessons {
    study: Option<Study<Arc<Node>>>,
    is_over: bool,
    count: u64,
    /// The seconds by which slow answers have overrun earlier lessons.
    debt: f64,
    /// The games behind the guide.
    published: usize,
}

impl Pooled for Apprentice {
    const IS_LEARNED: bool = true;

    fn bytes(&self) -> usize {
        2 * EPISODE_BYTES
    }

    fn spare(&self) -> bool {
        self.was_used.swap(false, Relaxed)
    }
}

impl Hosted {
    /// Plays random games from `origin`, within the limits of the search at `root`.
    pub fn learn(&self, origin: &Arc<Node>, root: &Node, is_open_ended: bool, worker: &mut Worker) {
        let Some(mut lessons) = self.apprentice.lessons.try_lock() else { return };
        let model = lessons.study.as_ref().and_then(Study::model);
        let guide = self.apprentice.findings.lock().guide.clone();
        // The Setup's position may give a board of another size.
        if model.or(guide.as_ref().map(|guide| &*guide.model)).is_some_and(|model| !model.layout.fits(root)) {
            (*lessons, self.apprentice.findings.lock().guide) = Default::default();
        }
        if lessons.is_over || root.state.len() > MAX_STATE_BYTES {
            return;
        }
        let checks_estimate = root.estimate.is_some() && !self.apprentice.findings.lock().is_estimate_useless;
        let (first, growth) = PARTS[if checks_estimate { 2 } else { usize::from(guide.is_some()) }];
        let parts = first + growth * lessons.count as f64;
        lessons.count += 1;
        let longest = |time: Duration| if is_open_ended { LONGEST_LESSONS.0 } else { LONGEST_LESSONS.1.max(time / 8) };
        let seconds = self.time.map(|time| time.div_f64(parts).min(longest(time)).as_secs_f64() - lessons.debt);
        // A random game counts as a node, as a playout does. Beside an estimate, which needs none, each move does.
        let nodes = (worker.nodes_allowed() as f64 / parts) as usize;
        let (mut games, moves_per_node) = (nodes.min(LESSON.0), if checks_estimate { 1 } else { MOVES_PER_GAME });
        let (started, mut moves) = (Instant::now(), LESSON.1.min(nodes.saturating_mul(moves_per_node)));
        let has_time =
            |moves: usize| seconds.map_or(moves >= GAMES, |seconds| started.elapsed().as_secs_f64() < seconds);
        while !lessons.is_over && has_time(moves) {
            let study = lessons.study.get_or_insert_with(|| Study::new(self.players, GAMES, false, self.seed));
            let new = games.min(GAMES - study.games_in_progress());
            (0..new).for_each(|_| study.start_game(origin));
            games -= new;
            if study.games_in_progress() == 0 || !worker.check() {
                break;
            }
            let (wants_boards, mut is_too_large) = (study.needs_boards(), false);
            let outcome = study.step(&mut |jobs| {
                moves = moves.saturating_sub(jobs.len());
                let made = self.make_for_study(jobs, wants_boards, worker)?;
                worker.tick(if checks_estimate { jobs.len() } else { new } as u64);
                is_too_large |= made.iter().any(|node| node.state.len() > MAX_STATE_BYTES);
                Ok::<_, CallError>(made)
            });
            self.judge(&mut lessons, root, false);
            // A fault in the rules is the search's to report, if it lies in the search's way.
            if is_too_large || outcome.is_err_and(|error| error != CallError::Halted) {
                (lessons.study, lessons.is_over) = (None, true);
            }
        }
        lessons.debt = seconds.map_or(0.0, |seconds| (started.elapsed().as_secs_f64() - seconds).max(0.0));
        self.judge(&mut lessons, root, true);
    }

    fn make_for_study(
        &self,
        jobs: &[(&Arc<Node>, usize)],
        wants_boards: bool,
        worker: &mut Worker,
    ) -> Result<Vec<Arc<Node>>, CallError> {
        let jobs = Vec::from_iter(jobs.iter().map(|&(node, index)| (&**node, index)));
        let nodes = self.make(&jobs, wants_boards, &mut || worker.check())?;
        nodes.iter().for_each(|node| _ = self.obstacle_to_minimax(node));
        Ok(nodes.into_iter().map(Arc::new).collect())
    }

    /// What a position has that minimax cannot search. Later searches then start with MCTS.
    pub fn obstacle_to_minimax(&self, node: &Node) -> Option<&'static str> {
        node.obstacle_to_minimax().inspect(|_| self.apprentice.findings.lock().defies_minimax = true)
    }

    /// Draws what conclusions the games so far allow. The guide changes seldom, since the table holds its values.
    fn judge(&self, lessons: &mut Lessons, root: &Node, is_pause: bool) {
        let (Some(study), mut findings) = (&lessons.study, self.apprentice.findings.lock()) else { return };
        let ((by_counts, by_estimate), is_short) = (study.agreements(), study.moves < LEAST_MOVES * study.ended);
        let mut is_over = study.is_hopeless() || study.ended >= ENOUGH.0 || study.moves >= ENOUGH.1;
        if root.estimate.is_some() && !findings.is_estimate_useless {
            let is_late = study.ended >= ENOUGH.2;
            let is_shown =
                by_estimate.games() >= ESTIMATE_LEVELS.2 || (is_late && by_counts.games() >= ESTIMATE_LEVELS.2);
            findings.is_estimate_useless = is_shown && by_estimate.level() < ESTIMATE_LEVELS.1;
            let is_good = by_estimate.games() >= LEAST_EVIDENCE && by_estimate.level() >= ESTIMATE_LEVELS.0;
            is_over |= !findings.is_estimate_useless && (is_good || is_late);
        } else if let Some(model) = study.model() {
            // Where playouts are mostly drawn, a model has nothing to beat.
            let needed = if study.is_drawish() { -1.0 } else { MODEL_LEVELS.0 };
            let falls_short = |errors: f32| by_counts.bound(errors) < needed;
            // Where the score is the result, that counts foretell it is no evidence for the rest of the sum.
            let is_needless = is_short || model.link.follows_scores();
            let is_useless = is_needless || falls_short(MODEL_LEVELS.1);
            is_over |= is_needless || (falls_short(MODEL_LEVELS.2) && by_counts.games() >= LEAST_EVIDENCE);
            if is_useless {
                (findings.guide, lessons.published) = (None, 0);
            } else if (is_over || (is_pause && 4 * study.ended >= 5 * lessons.published))
                && (findings.guide.is_some() || by_counts.level() >= needed)
            {
                let usage = if self.is_duel() && !findings.defies_minimax { Usage::Minimax } else { Usage::Blend };
                findings.guide = Some(Guide::new(model.clone().into(), usage, Calibration::NONE).into());
                lessons.published = study.ended;
            }
        }
        if is_over {
            (lessons.study, lessons.is_over) = (None, true);
        }
    }
}
