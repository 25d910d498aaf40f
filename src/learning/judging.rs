//! Deciding which of a course's models to keep, and how to search with it.

use super::calibration::{self, Forecasts};
use super::contest::{Broken, Engines, Table};
use super::session::{CALIBRATION, CHECKPOINTS, Ledger, School, Session, TRAINING};
use super::tally::Tally;
use super::{Course, gate};
use crate::games::Rng;
use crate::model::{Calibration, Guide, Learned, Usage};
use crate::search::{Request, Worker};
use std::time::Duration;

/// The most rounds of a gate, and the most of the course that it takes.
const GATE: (usize, f64) = (8, 0.015);
/// In standard errors. A model of this course gives way to a later one unless that is clearly worse, and one from
/// before only to one that is clearly better.
const GATE_LEADS: (f64, f64) = (-1.5, 1.5);
/// The pairs of games that a contest is to have room for, and the range of its time for a move.
const CONTEST: (f64, Duration, Duration) = (60.0, Duration::from_millis(4), Duration::from_millis(200));
/// Under a limit on nodes, the nodes for a move.
const CONTEST_NODES: u64 = 32;

impl Session<'_> {
    fn most_moves(&self, school: &School) -> usize {
        (8 * school.length).clamp(400, 4000)
    }

    /// Makes the latest model the champion, if it does well enough against that.
    pub fn gate(&self, school: &School, rng: &mut Rng, worker: &mut Worker) {
        let (began, latest) = (worker.share_spent(), school.latest.lock().clone());
        // It plays as its file will have it.
        let file = Learned::write(&Guide::new(latest, Usage::Unused, Calibration::NONE), &self.identity);
        let challenger = Learned::read(&file).ok().map(|learned| learned.guide.model.clone());
        let (champion, is_inherited, deviation) = {
            let ledger = school.ledger.lock();
            (ledger.champion.clone(), ledger.is_inherited, ledger.standings.deviation)
        };
        let (mut tally, effort) = (Tally::default(), if is_inherited { 3 } else { 1 });
        if let Some(models) = challenger.as_deref().zip(champion.as_ref()).map(|(new, old)| [new, &*old.model]) {
            let wants_boards = models.iter().any(|model| model.layout.reads_board());
            while tally.pairs < (16 * GATE.0 * effort) as f64
                && worker.share_spent() - began < GATE.1 * effort as f64
                && tally.confidence(deviation).abs() < 3.0
                && (is_inherited || tally.confidence(deviation) <= 0.5)
                && let Ok(round) = gate::play_pairs(models, &self.starts, self.most_moves(school), rng, &mut |jobs| {
                    self.apply(jobs, wants_boards, worker)
                })
            {
                tally.merge(round, 1.0);
            }
        }
        tracing::debug!(tally.pairs, lead = tally.confidence(deviation), began, "gate");
        let needed = if is_inherited { GATE_LEADS.1 } else { GATE_LEADS.0 };
        let passes = champion.is_none() || (tally.pairs > 0.0 && tally.confidence(deviation) > needed);
        let mut ledger = school.ledger.lock();
        let longest = self.course.request.limits.time.map_or(1.0, |time| CHECKPOINTS.2.div_duration_f64(time));
        let next = began + began.min(CHECKPOINTS.1).min(longest);
        ledger.checkpoint =
            (began < TRAINING.0).then_some(if next > TRAINING.0 - CHECKPOINTS.0 { TRAINING.0 } else { next });
        let Some(model) = challenger.filter(|_| passes) else { return };
        let (usage, calibration) =
            ledger.champion.as_ref().map_or((Usage::Unused, Calibration::NONE), |old| (old.usage, old.calibration));
        ledger.standings.begin_model();
        let stale = ledger.forecasts.len() / 2;
        ledger.forecasts.drain(..stale);
        ledger.is_inherited = false;
        self.crown(&mut ledger, Guide::new(model, usage, calibration));
        self.tell(school, &mut ledger, true, worker);
    }

    fn crown(&self, ledger: &mut Ledger, guide: Guide) {
        (ledger.file, ledger.champion) = (Some(Learned::write(&guide, &self.identity).into()), Some(guide.into()));
    }

    /// Changes the champion's usage, and at the end its calibration, if the contest calls for that. Says whether it did.
    pub fn revise(&self, school: &School, ledger: &mut Ledger, is_last: bool) -> bool {
        let Some(champion) = ledger.champion.clone() else { return false };
        let usage = ledger.standings.choose(champion.usage);
        let is_calibrated =
            ledger.forecasts.len() >= CALIBRATION.1 && (is_last || champion.calibration == Calibration::NONE);
        let calibration = match usage == champion.usage {
            true if is_calibrated && !ledger.is_inherited => {
                calibration::fit(&ledger.forecasts, school.first.layout.players)
            }
            true => return false,
            false => {
                ledger.forecasts.clear();
                Calibration::NONE
            }
        };
        tracing::debug!(?usage, ?calibration, games = ledger.forecasts.len(), "usage");
        self.crown(ledger, Guide::new(champion.model.clone(), usage, calibration));
        true
    }

    pub fn move_time(&self, school: &School) -> Option<Duration> {
        let Course { request, move_time, .. } = self.course;
        let share = (1.0 - TRAINING.0 + TRAINING.1) / (CONTEST.0 * 2.0 * school.length as f64);
        let threads = request.threads.min(std::thread::available_parallelism().map_or(1, usize::from));
        let affordable = |time: Duration| {
            Duration::from_millis(time.mul_f64(share * threads as f64).as_millis() as u64).clamp(CONTEST.1, CONTEST.2)
        };
        move_time.or(request.limits.time.map(affordable))
    }

    /// One game of the contest, unless it is cut short.
    pub fn play(
        &self,
        school: &School,
        engines: &mut Option<Engines>,
        champion: &Guide,
        (usages, seat, seed): ([Usage; 2], usize, u64),
        worker: &mut Worker,
    ) -> Option<(f64, Forecasts)> {
        *engines = engines.take().or_else(Engines::new);
        // Calibration needs many games more than it needs long ones.
        let time =
            self.move_time(school).map(|time| if usages[0] == usages[1] { (time / 2).max(CONTEST.1) } else { time });
        let request =
            time.map_or(Request::default().nodes(CONTEST_NODES), |time| Request::default().time(time)).threads(1);
        let (start, stop) = (&self.starts[(seed % self.starts.len() as u64) as usize], worker.control.context.stop);
        let table = Table {
            game: &self.course.game,
            model: &champion.model,
            start,
            request,
            most_moves: self.most_moves(school),
            stop,
        };
        match engines.as_ref()?.play(&table, usages, seat, seed, worker) {
            Ok(played) => return Some(played),
            Err(Broken::Failed(failure)) => self.fail(failure, worker),
            Err(Broken::Halted) => {}
        }
        None
    }
}
