//! The jobs of a course, and the state that its threads share.

use super::calibration::{self, Forecasts};
use super::contest::{Broken, Engines, Standings, Table};
use super::tally::Tally;
use super::{Course, Progress, Standing, gate};
use crate::games::{Rng, hash_text, mix};
use crate::hosted::{CallError, Failure, HostedGame, Node};
use crate::input::InputError;
use crate::model::{Calibration, Guide, Identity, Learned, Model, Sample, SelfPlay, Study, Trainer, Usage};
use crate::search::{self, Context, Reason, Request, Worker};
use parking_lot::Mutex;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

/// The random games of the survey, and the most that the first model gets. They end sooner at this part of the course.
const RANDOM_GAMES: (usize, usize, f64) = (48, 400, 0.01);
/// Where a host starts games at random, so many starts are drawn.
const STARTS: usize = 256;
const MAX_STATE_BYTES: usize = 64 << 10;
/// Training ends at this part of the course, and the rest is for the contest. Until then, that gets the second part.
const TRAINING: (f64, f64) = (0.88, 0.08);
/// The first model is tried at this part of the course. The wait for the next doubles, up to the second part or the time.
const CHECKPOINTS: (f64, f64, Duration) = (0.04, 0.2, Duration::from_secs(120));
/// The most rounds of a gate, and the most of the course that it takes.
const GATE: (usize, f64) = (8, 0.015);
/// In standard errors. A model of this course gives way to a later one unless that is clearly worse, and one from
/// before only to one that is clearly better.
const GATE_LEADS: (f64, f64) = (-1.5, 1.5);
/// The moves of self-play between two turns at training, and the most batches in one.
const SHIFT: (u64, usize) = (2000, 200);
/// The pairs of games that a contest is to have room for, and the range of its time for a move.
const CONTEST: (f64, Duration, Duration) = (60.0, Duration::from_millis(4), Duration::from_millis(200));
/// Under a limit on nodes, the nodes for a move.
const CONTEST_NODES: u64 = 32;
/// Every so-manyth job of the contest is a game of the model against itself, and so many of those make a calibration.
const CALIBRATION: (u64, usize) = (2, 12);
const REPORT_INTERVAL: Duration = Duration::from_millis(250);

struct Session<'a> {
    course: &'a Course,
    starts: Vec<Arc<Node>>,
    identity: Identity,
    report: &'a (dyn Fn(&Progress) + Sync),
    /// The rest is set once the random games are done.
    school: OnceLock<School>,
    failure: OnceLock<Failure>,
}

struct School {
    first: Arc<Model>,
    /// The length of a random game.
    length: usize,
    trainer: Mutex<Trainer>,
    /// Samples that came while another thread was training, and the model that self-play uses.
    inbox: Mutex<Vec<Sample>>,
    latest: Mutex<Arc<Model>>,
    ledger: Mutex<Ledger>,
}

struct Ledger {
    champion: Option<Arc<Guide>>,
    /// Whether the champion's weights are from before this course.
    is_inherited: bool,
    file: Option<Arc<[u8]>>,
    standings: Standings,
    forecasts: Vec<Forecasts>,
    /// When the next gate is due. None while one is being played, and after the last.
    checkpoint: Option<f64>,
    /// The parts of the course that threads have spent on the contest, and in all.
    spent: (f64, f64),
    contest_jobs: u64,
    reported: Instant,
}

enum Job {
    Practise,
    Gate,
    Pair(Arc<Guide>, [Usage; 2]),
    Calibrate(Arc<Guide>, Usage),
}

/// Learns until the course's limit or a stop. `report` is called from any thread, one at a time.
pub(crate) fn learn<E: From<Failure> + From<InputError>>(
    course: &Course,
    context: Context,
    report: &(dyn Fn(&Progress) + Sync),
) -> Result<Progress, E> {
    let (game, [rules, position]) = (&course.game, &course.setup);
    let start = || {
        game.start(rules, position).map(|shown| shown.node).map_err(|error| match error {
            CallError::Refused { message, .. } => E::from(InputError::position("position", message)),
            error => game.failure(error).into(),
        })
    };
    let mut starts = vec![start()?, start()?];
    if starts[0].state != starts[1].state {
        starts.extend((2..STARTS).map(|_| start()).collect::<Result<Vec<_>, _>>()?);
    }
    let refuse = |message: &str| Err(InputError::position("position", message).into());
    match &starts[0] {
        node if node.move_count() == 0 => return refuse("the game is over before it has begun"),
        node if node.state.len() > MAX_STATE_BYTES => return refuse("a model cannot learn from a state of over 64 KiB"),
        node if course.start.as_ref().is_some_and(|given| !given.guide.model.layout.fits(&**node)) => {
            return refuse("the model was learned on a board of another shape, so learning cannot go on from it");
        }
        _ => {}
    }
    let identity = Identity { game: game.description.name.clone(), rules: rules.clone(), start: hash_text(0, &starts[0].state), edition: game.edition };
    let session = Session { course, starts, identity, report, school: OnceLock::new(), failure: OnceLock::new() };
    let (moves, reason) = search::run_workers(&course.request, context, &|worker| session.work(worker));
    if let Some(failure) = session.failure.get() {
        return Err(failure.clone().into());
    }
    let Some(school) = session.school.get() else {
        return match reason {
            Some(Reason::Stopped) => Ok(Progress { done: 0.0, moves, usage: Usage::Unused, standing: None, file: None }),
            Some(Reason::Solved) => refuse("random games do not end, so there is nothing to learn from; add a rule that ends them, or an `estimate`"),
            _ => refuse("too few random games came to an end in the time given; learn for longer"),
        };
    };
    let mut ledger = school.ledger.lock();
    session.revise(school, &mut ledger, true);
    Ok(Progress { file: ledger.file.clone(), ..session.progress(school, &ledger, 1.0, moves) })
}

impl Session<'_> {
    fn work(&self, worker: &mut Worker) {
        if worker.number == 0 && self.open_school(worker).is_none() {
            return;
        }
        // Helpers come before the school is open.
        while self.school.get().is_none() && worker.check() {
            std::thread::sleep(Duration::from_millis(1));
        }
        let Some(school) = self.school.get() else { return };
        let mut rng = Rng::new(mix(self.course.request.seed, worker.number));
        let (mut games, mut engines) = (SelfPlay::new(self.starts.clone(), school.first.clone(), school.length, rng.bits()), None);
        while worker.check() {
            let (began, job) = (worker.share_spent(), self.next_job(school, worker.share_spent()));
            let is_contest = matches!(job, Job::Pair(..) | Job::Calibrate(..));
            match job {
                Job::Practise => _ = self.practise(school, &mut games, worker),
                Job::Gate => self.gate(school, &mut rng, worker),
                Job::Pair(champion, usages) => {
                    let (seat, seed) = (rng.below(self.course.game.players()), rng.bits());
                    let mut play = |usages| Some(self.play(school, &mut engines, &champion, (usages, seat, seed), worker)?.0);
                    let results = play(usages).and_then(|own| Some([own, play([usages[1], usages[0]])?]));
                    school.ledger.lock().standings.record(usages, results);
                }
                Job::Calibrate(champion, usage) => {
                    let played = self.play(school, &mut engines, &champion, ([usage; 2], 0, rng.bits()), worker);
                    let mut ledger = school.ledger.lock();
                    let is_current = ledger.champion.as_ref().is_some_and(|now| now.usage == usage);
                    ledger.forecasts.extend(played.map(|played| played.1).filter(|all| is_current && !all.is_empty()));
                }
            }
            let (mut ledger, cost) = (school.ledger.lock(), worker.share_spent() - began);
            ledger.spent = (ledger.spent.0 + if is_contest { cost } else { 0.0 }, ledger.spent.1 + cost);
            let is_new = is_contest && self.revise(school, &mut ledger, false);
            self.tell(school, &mut ledger, is_new, worker);
        }
    }

    /// Has the host make moves. None if the course is at an end, or if this thread must leave.
    fn apply(&self, jobs: &[(&Arc<Node>, usize)], wants_boards: bool, worker: &mut Worker) -> Result<Vec<Arc<Node>>, ()> {
        let (game, jobs): (&HostedGame, _) = (&self.course.game, Vec::from_iter(jobs.iter().map(|job| (&**job.0, job.1))));
        let nodes = game.apply(&jobs, wants_boards, &mut || worker.check()).map_err(|error| match error {
            CallError::Halted => (),
            error => self.fail(game.failure(error), worker),
        })?;
        worker.tick(jobs.len() as u64);
        Ok(nodes.into_iter().map(Arc::new).collect())
    }

    fn fail(&self, failure: Failure, worker: &Worker) {
        let _ = self.failure.set(failure);
        worker.control.finish(Reason::Stopped);
    }

    /// Plays the random games that the first model comes from.
    fn open_school(&self, worker: &mut Worker) -> Option<()> {
        let (Course { game, request, start, incumbent, .. }, mut is_zero_sum) = (self.course, true);
        let (mut study, mut started) = (Study::new(game.players(), RANDOM_GAMES.0, true, request.seed), 0);
        while study.model().is_none() || (study.ended < RANDOM_GAMES.1 && worker.share_spent() < RANDOM_GAMES.2) {
            for _ in study.games_in_progress()..RANDOM_GAMES.0 / 3 {
                study.start_game(&self.starts[started % self.starts.len()]);
                started += 1;
            }
            let wants_boards = study.needs_boards();
            let stepped = study.step(&mut |jobs| {
                let nodes = self.apply(jobs, wants_boards, worker)?;
                is_zero_sum &= nodes.iter().all(|node| node.obstacle_to_minimax().is_none());
                Ok::<_, ()>(nodes)
            });
            stepped.ok()?;
            if study.is_hopeless() {
                worker.control.finish(Reason::Solved);
            }
        }
        let first = Arc::new(study.model()?.clone());
        let trainer = Trainer::new(Model::clone(start.as_ref().map_or(&first, |given| &given.guide.model)), request.seed);
        let fits = |given: &&Arc<Learned>| given.guide.model.layout.fits(&*self.starts[0]);
        let champion = incumbent.as_ref().or(start.as_ref()).filter(fits).map(|given| given.guide.clone());
        let standings = Standings::new(game.players() == 2 && is_zero_sum, first.link.deviation.into());
        let (checkpoint, is_inherited) = (Some(worker.share_spent() + CHECKPOINTS.0), champion.is_some());
        let mut ledger = Ledger { champion, is_inherited, file: None, standings, forecasts: vec![], checkpoint, spent: (0.0, 0.0), contest_jobs: 0, reported: Instant::now() };
        ledger.file = ledger.champion.as_ref().filter(|_| incumbent.is_none()).map(|given| Learned::write(given, &self.identity).into());
        let (latest, length, is_new) = (Arc::new(trainer.model.clone()).into(), study.moves / study.ended, ledger.file.is_some());
        let school = self.school.get_or_init(|| School { first, length, trainer: trainer.into(), inbox: Mutex::default(), latest, ledger: ledger.into() });
        self.tell(school, &mut school.ledger.lock(), is_new, worker);
        Some(())
    }

    fn next_job(&self, school: &School, done: f64) -> Job {
        let mut ledger = school.ledger.lock();
        if ledger.checkpoint.take_if(|due| done >= *due).is_some() {
            return Job::Gate;
        }
        let is_due = done >= TRAINING.0 || ledger.spent.0 < TRAINING.1 * ledger.spent.1;
        let Some(champion) = ledger.champion.clone().filter(|_| is_due) else { return Job::Practise };
        ledger.contest_jobs += 1;
        // The job counts at once, or every thread would take one.
        ledger.spent.0 += 1e-3;
        match champion.usage {
            Usage::Unused => Job::Pair(champion, ledger.standings.next_pair()),
            usage if ledger.contest_jobs.is_multiple_of(CALIBRATION.0) => Job::Calibrate(champion, usage),
            _ => Job::Pair(champion, ledger.standings.next_pair()),
        }
    }

    /// Plays for a while, and then trains unless another thread is doing so.
    fn practise(&self, school: &School, games: &mut SelfPlay<Arc<Node>>, worker: &mut Worker) -> Result<(), ()> {
        let (model, mut moves) = (school.latest.lock().clone(), 0);
        let wants_boards = model.layout.reads_board() || school.first.layout.reads_board();
        while moves < SHIFT.0 {
            let samples = games.step(&model, &mut |jobs| {
                moves += jobs.len() as u64;
                self.apply(jobs, wants_boards, worker)
            })?;
            school.inbox.lock().extend(samples);
        }
        let Some(mut trainer) = school.trainer.try_lock() else { return Ok(()) };
        let samples = std::mem::take(&mut *school.inbox.lock());
        trainer.add(samples);
        // A model that has been trained before starts with shorter steps.
        let skipped = if self.course.start.is_some() { 0.5 } else { 0.0 };
        let progress = (skipped + (1.0 - skipped) * worker.share_spent() / TRAINING.0) as f32;
        if (0..SHIFT.1).take_while(|_| worker.check() && trainer.step(progress)).count() > 0 {
            *school.latest.lock() = Arc::new(trainer.model.clone());
        }
        Ok(())
    }

    fn most_moves(&self, school: &School) -> usize {
        (8 * school.length).clamp(400, 4000)
    }

    /// Makes the latest model the champion, if it does well enough against that.
    fn gate(&self, school: &School, rng: &mut Rng, worker: &mut Worker) {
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
                && let Ok(round) = gate::play_pairs(models, &self.starts, self.most_moves(school), rng, &mut |jobs| self.apply(jobs, wants_boards, worker))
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
        ledger.checkpoint = (began < TRAINING.0).then_some(if next > TRAINING.0 - CHECKPOINTS.0 { TRAINING.0 } else { next });
        let Some(model) = challenger.filter(|_| passes) else { return };
        let (usage, calibration) = ledger.champion.as_ref().map_or((Usage::Unused, Calibration::NONE), |old| (old.usage, old.calibration));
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
    fn revise(&self, school: &School, ledger: &mut Ledger, is_last: bool) -> bool {
        let Some(champion) = ledger.champion.clone() else { return false };
        let usage = ledger.standings.choose(champion.usage);
        // A few games must not overturn what a whole course has shown.
        if ledger.is_inherited && !is_last && usage != champion.usage && ledger.standings.against_unused(usage).pairs < 8.0 {
            return false;
        }
        let is_calibrated = ledger.forecasts.len() >= CALIBRATION.1 && (is_last || champion.calibration == Calibration::NONE);
        let calibration = match usage == champion.usage {
            true if is_calibrated && !ledger.is_inherited => calibration::fit(&ledger.forecasts, school.first.layout.players),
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

    fn move_time(&self, school: &School) -> Option<Duration> {
        let Course { request, move_time, .. } = self.course;
        let share = (1.0 - TRAINING.0 + TRAINING.1) / (CONTEST.0 * 2.0 * school.length as f64);
        let threads = request.threads.min(std::thread::available_parallelism().map_or(1, usize::from));
        let affordable = |time: Duration| Duration::from_millis(time.mul_f64(share * threads as f64).as_millis() as u64).clamp(CONTEST.1, CONTEST.2);
        move_time.or(request.limits.time.map(affordable))
    }

    /// One game of the contest, unless it is cut short.
    fn play(
        &self,
        school: &School,
        engines: &mut Option<Engines>,
        champion: &Guide,
        (usages, seat, seed): ([Usage; 2], usize, u64),
        worker: &mut Worker,
    ) -> Option<(f64, Forecasts)> {
        *engines = engines.take().or_else(Engines::new);
        // Calibration needs many games more than it needs long ones.
        let time = self.move_time(school).map(|time| if usages[0] == usages[1] { (time / 2).max(CONTEST.1) } else { time });
        let request = time.map_or(Request::default().nodes(CONTEST_NODES), |time| Request::default().time(time)).threads(1);
        let (start, stop) = (&self.starts[(seed % self.starts.len() as u64) as usize], worker.control.context.stop);
        let table = Table { game: &self.course.game, model: &champion.model, start, request, most_moves: self.most_moves(school), stop };
        match engines.as_ref()?.play(&table, usages, seat, seed, worker) {
            Ok(played) => return Some(played),
            Err(Broken::Failed(failure)) => self.fail(failure, worker),
            Err(Broken::Halted) => {}
        }
        None
    }

    fn progress(&self, school: &School, ledger: &Ledger, done: f64, moves: u64) -> Progress {
        let usage = ledger.champion.as_ref().map_or(Usage::Unused, |champion| champion.usage);
        let tried = if usage == Usage::Unused { ledger.standings.leader() } else { usage };
        let (tally, move_time) = (ledger.standings.against_unused(tried), self.move_time(school));
        let standing = (tally.pairs > 0.0).then(|| Standing { usage: tried, games: 2 * tally.pairs as u32, results: tally.means(), move_time });
        Progress { done, moves, usage, standing, file: None }
    }

    fn tell(&self, school: &School, ledger: &mut Ledger, is_new: bool, worker: &Worker) {
        if is_new || (!worker.control.context.deterministic && ledger.reported.elapsed() >= REPORT_INTERVAL) {
            let progress = self.progress(school, ledger, worker.share_spent().min(1.0), worker.total_nodes());
            (self.report)(&Progress { file: ledger.file.clone().filter(|_| is_new), ..progress });
            ledger.reported = Instant::now();
        }
    }
}
