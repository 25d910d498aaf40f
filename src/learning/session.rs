//! The jobs of a course, and the state that its threads share.

use super::calibration::Forecasts;
use super::contest::Standings;
use super::{Course, Progress, Standing};
use crate::games::{Player, Rng, hash_text, mix};
use crate::hosted::{CallError, Failure, HostedGame, Node};
use crate::input::InputError;
use crate::model::{Guide, Identity, Learned, Model, Position, Sample, SelfPlay, Study, Trainer, Usage};
use crate::search::{self, Context, Reason, Worker};
use parking_lot::Mutex;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

/// The random games of the survey, and the most that the first model gets. They end sooner at this part of the course.
const RANDOM_GAMES: (usize, usize, f64) = (48, 400, 0.01);
/// Where a host starts games at random, so many starts are drawn.
const STARTS: usize = 256;
const MAX_STATE_BYTES: usize = 64 << 10;
/// Training ends at this part of the course, and the rest is for the contest. Until then, that gets the second part.
pub(super) const TRAINING: (f64, f64) = (0.88, 0.08);
/// The first model is tried at this part of the course, or after a quarter of the time. The wait for the next doubles,
/// up to the second part or the whole time.
pub(super) const CHECKPOINTS: (f64, f64, Duration) = (0.04, 0.2, Duration::from_secs(120));
/// The moves of self-play between two turns at training, and the most batches in one.
const SHIFT: (u64, usize) = (2000, 200);
/// Every so-manyth job of the contest is a game of the model against itself, and so many of those make a calibration.
pub(super) const CALIBRATION: (u64, usize) = (2, 12);
const REPORT_INTERVAL: Duration = Duration::from_millis(250);

pub(super) struct Session<'a> {
    pub course: &'a Course,
    pub starts: Vec<Arc<Node>>,
    pub identity: Identity,
    report: &'a (dyn Fn(&Progress) + Sync),
    /// The rest is set once the random games are done.
    school: OnceLock<School>,
    failure: OnceLock<Failure>,
}

pub(super) struct School {
    pub first: Arc<Model>,
    /// The length of a random game.
    pub length: usize,
    trainer: Mutex<Trainer>,
    /// Samples that came while another thread was training, and the model that self-play uses.
    inbox: Mutex<Vec<Sample>>,
    pub latest: Mutex<Arc<Model>>,
    pub ledger: Mutex<Ledger>,
}

pub(super) struct Ledger {
    pub champion: Option<Arc<Guide>>,
    /// Whether the champion's weights are from before this course.
    pub is_inherited: bool,
    pub file: Option<Arc<[u8]>>,
    pub standings: Standings,
    pub forecasts: Vec<Forecasts>,
    /// When the next gate is due. None while one is being played, and after the last.
    pub checkpoint: Option<f64>,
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
    let start = || game.start(rules, position).map(|shown| shown.node).map_err(|error| game.start_failure::<E>(error));
    let mut starts = vec![start()?, start()?];
    if starts[0].state != starts[1].state {
        starts.extend((2..STARTS).map(|_| start()).collect::<Result<Vec<_>, _>>()?);
    }
    let refuse = |message: &str| Err(InputError::position("position", message).into());
    match &starts[0] {
        node if node.move_count() == 0 => return refuse("the game is over before it has begun"),
        node if node.state.len() > MAX_STATE_BYTES => {
            return refuse("a model cannot learn from a state of over 64 KiB");
        }
        node if [&course.start, &course.incumbent]
            .into_iter()
            .flatten()
            .any(|it| !it.guide.model.suits(node, node.players())) =>
        {
            return refuse(
                "the model was learned for another board, other seats or other results, so learning can neither go on from it nor replace it",
            );
        }
        _ => {}
    }
    let identity = Identity {
        game: game.description.name.clone(),
        rules: rules.clone(),
        start: hash_text(0, &starts[0].state),
        edition: game.edition,
    };
    if game.description.has_hidden_hands() && starts[0].mover().is_some() {
        starts = dealt_afresh(game, &starts, course.request.seed).map_err(|error| game.failure(error))?;
    }
    let session = Session { course, starts, identity, report, school: OnceLock::new(), failure: OnceLock::new() };
    let (moves, reason) = search::run_workers(&course.request, context, &|worker| session.work(worker));
    if let Some(failure) = session.failure.get() {
        return Err(failure.clone().into());
    }
    let Some(school) = session.school.get() else {
        return match reason {
            Some(Reason::Stopped) => {
                Ok(Progress { done: 0.0, moves, usage: Usage::Unused, standing: None, file: None })
            }
            Some(Reason::Solved) => refuse(
                "random games do not end, so there is nothing to learn from; add a rule that ends them, or an `estimate`",
            ),
            _ => refuse("too few random games came to an end in the time given; learn for longer"),
        };
    };
    let mut ledger = school.ledger.lock();
    session.revise(school, &mut ledger, true);
    Ok(Progress { file: ledger.file.clone(), ..session.progress(school, &ledger, 1.0, moves) })
}

/// Many starts with every hand dealt again, so that a model cannot come to know the cards of the one in the Setup.
fn dealt_afresh(game: &HostedGame, starts: &[Arc<Node>], seed: u64) -> Result<Vec<Arc<Node>>, CallError> {
    let (mut starts, mut rng) = (Vec::from_iter(starts.iter().cycle().take(STARTS).cloned()), Rng::new(seed));
    for player in (0..starts[0].players() as u8).cycle().take(4 * starts[0].players()) {
        let jobs = Vec::from_iter(starts.iter().map(|node| (&**node, Player(player))));
        starts = game.redeal(&jobs, true, &mut rng, &mut || true)?.into_iter().map(Arc::new).collect();
    }
    Ok(starts)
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
        let (mut games, mut engines) =
            (SelfPlay::new(self.starts.clone(), school.first.clone(), school.length, rng.bits()), None);
        while worker.check() {
            let (began, job) = (worker.share_spent(), self.next_job(school, worker.share_spent()));
            let is_contest = matches!(job, Job::Pair(..) | Job::Calibrate(..));
            match job {
                Job::Practise => _ = self.practise(school, &mut games, worker),
                Job::Gate => self.gate(school, &mut rng, worker),
                Job::Pair(champion, usages) => {
                    let (seat, seed) = (rng.below(self.starts[0].players()), rng.bits());
                    let mut play =
                        |usages| Some(self.play(school, &mut engines, &champion, (usages, seat, seed), worker)?.0);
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
    pub fn apply(
        &self,
        jobs: &[(&Arc<Node>, usize)],
        wants_boards: bool,
        worker: &mut Worker,
    ) -> Result<Vec<Arc<Node>>, ()> {
        let (game, jobs): (&HostedGame, _) =
            (&self.course.game, Vec::from_iter(jobs.iter().map(|job| (&**job.0, job.1))));
        let nodes = game.apply(&jobs, wants_boards, &mut || worker.check()).map_err(|error| match error {
            CallError::Halted => (),
            error => self.fail(game.failure(error), worker),
        })?;
        worker.tick(jobs.len() as u64);
        Ok(nodes.into_iter().map(Arc::new).collect())
    }

    pub fn fail(&self, failure: Failure, worker: &Worker) {
        let _ = self.failure.set(failure);
        worker.control.finish(Reason::Stopped);
    }

    /// Plays the random games that the first model comes from.
    fn open_school(&self, worker: &mut Worker) -> Option<()> {
        let Course { request, start, incumbent, .. } = self.course;
        let (mut study, mut started) = (Study::new(self.starts[0].players(), RANDOM_GAMES.0, true, request.seed), 0);
        while study.model().is_none() || (study.ended < RANDOM_GAMES.1 && worker.share_spent() < RANDOM_GAMES.2) {
            for _ in study.games_in_progress()..RANDOM_GAMES.0 / 3 {
                study.start_game(&self.starts[started % self.starts.len()]);
                started += 1;
            }
            let wants_boards = study.needs_boards();
            study.step(&mut |jobs| self.apply(jobs, wants_boards, worker)).ok()?;
            if study.is_hopeless() {
                worker.control.finish(Reason::Solved);
            }
        }
        let first = Arc::new(study.model()?.clone());
        let trainer =
            Trainer::new(Model::clone(start.as_ref().map_or(&first, |given| &given.guide.model)), request.seed);
        let champion = incumbent.as_ref().or(start.as_ref()).map(|given| given.guide.clone());
        let standings = Standings::new(first.link.deviation.into(), champion.is_some());
        let wait = request.limits.time.map_or(1.0, |time| CHECKPOINTS.2.div_duration_f64(4 * time));
        let (checkpoint, is_inherited) = (Some(worker.share_spent() + wait.min(CHECKPOINTS.0)), champion.is_some());
        let mut ledger = Ledger {
            champion,
            is_inherited,
            file: None,
            standings,
            forecasts: vec![],
            checkpoint,
            spent: (0.0, 0.0),
            contest_jobs: 0,
            reported: Instant::now(),
        };
        ledger.file = ledger
            .champion
            .as_ref()
            .filter(|_| incumbent.is_none())
            .map(|given| Learned::write(given, &self.identity).into());
        let (latest, length, is_new) =
            (Arc::new(trainer.model.clone()).into(), study.moves / study.ended, ledger.file.is_some());
        let school = self.school.get_or_init(|| School {
            first,
            length,
            trainer: trainer.into(),
            inbox: Mutex::default(),
            latest,
            ledger: ledger.into(),
        });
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
            // There is no chance to calibrate in what a search expects of points.
            _ if self.starts[0].is_for_points() => Job::Pair(champion, ledger.standings.next_pair()),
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

    fn progress(&self, school: &School, ledger: &Ledger, done: f64, moves: u64) -> Progress {
        let usage = ledger.champion.as_ref().map_or(Usage::Unused, |champion| champion.usage);
        let tried = if usage == Usage::Unused { ledger.standings.leader() } else { usage };
        let (tally, move_time) = (ledger.standings.against_unused(tried), self.move_time(school));
        let standing = (tally.pairs > 0.0).then(|| Standing {
            usage: tried,
            games: 2 * tally.pairs as u32,
            results: tally.means(),
            move_time,
        });
        Progress { done, moves, usage, standing, file: None }
    }

    pub fn tell(&self, school: &School, ledger: &mut Ledger, is_new: bool, worker: &Worker) {
        if is_new || (!worker.control.context.deterministic && ledger.reported.elapsed() >= REPORT_INTERVAL) {
            let progress = self.progress(school, ledger, worker.share_spent().min(1.0), worker.total_nodes());
            (self.report)(&Progress { file: ledger.file.clone().filter(|_| is_new), ..progress });
            ledger.reported = Instant::now();
        }
    }
}
