//! Running a search or a script for one player, and reporting on it.

use super::question::Question;
use super::recall::Seat;
use crate::games::Rng;
use crate::games::rectangle::{Brief, Insights, Planner, State, chases};
use crate::search::simultaneous::{self, Inquiry, Method, Tested};
use crate::search::{Analysis, Control, FULL_SKILL, Findings, Job, Line, Outcome, Request, Score, Tempo};
use std::sync::Arc;

/// A deterministic search takes a millisecond to be this many steps of one robot.
const ROBOT_STEPS_PER_MS: u64 = 12_000;
/// The nodes that skill 0 searches. They double every five levels.
const WEAKEST_NODES: f64 = 1500.0;

/// The game is not over.
pub(super) fn analyse(state: &State, question: &Question, request: &Request, mut job: Job) -> Analysis {
    let Question { player, algorithm, method, script, ref allowed, thresholds } = *question;
    if request.skill < FULL_SKILL {
        let most = (WEAKEST_NODES * libm::exp2(f64::from(request.skill) / 5.0)) as u64;
        job.limits.nodes = Some(job.limits.nodes.map_or(most, |nodes| nodes.min(most)));
    }
    if request.skill < FULL_SKILL || script.is_some() {
        job.threads = 1;
    }
    let nodes_per_ms = ROBOT_STEPS_PER_MS / state.rules.all_robots().max(8) as u64;
    let control = Control::new(job, Tempo { moves_left: state.rounds_left(), nodes_per_ms });

    let seat = Seat { player, algorithm, skill: request.skill };
    let mut memory = seat.recall(state, &job);
    let seed = Rng::new(request.seed).bits() ^ u64::from(state.rounds_left()) << 8 ^ u64::from(player.0);
    let scripted = script.map(|script| script.plan((state, player), &mut memory, allowed, thresholds, seed));
    let (lines, strength) = (request.multi_pv.max(1), f32::from(request.skill) / f32::from(FULL_SKILL));
    let brief = Brief { player, allowed, lines, depth: job.limits.depth, strength, wants_ownership: request.ownership };
    let planner = Planner::new(state, brief, &memory);
    let chasers = chases(&state.rules, &state.trail, player, thresholds);
    let report = |best: &[Arc<Tested<Planner>>]| {
        let insights = Insights { plans: planner.outlines(&best[0].plan), chasers: chasers.clone() };
        let lines = lines_of(&planner, method, best);
        Findings {
            player,
            algorithm,
            depth: planner.depth as u32,
            score: lines[0].score,
            lines,
            ownership: request.ownership.then(|| planner.ownership(&best[0].endings)),
            insights: serde_json::to_value(insights).ok(),
        }
    };
    let openings = scripted.map_or_else(|| planner.openings(&memory, &mut Rng::new(seed)), |plan| vec![plan]);
    let inquiry = Inquiry { planning: &planner, method, openings, lines, seed, nodes_per_ms, report: &report };
    let (analysis, plans) = simultaneous::analyse(inquiry, &control);

    // A choice among given moves is a side question: the player's own plan stays as it was.
    if allowed.is_empty() {
        let (chosen, watched) = (plans[0].orders.clone(), planner.watched());
        (memory.plans, memory.watched) = (plans, watched);
        seat.remember(state, &chosen, memory, &job);
    }
    analysis
}

fn lines_of(planner: &Planner, method: Method, best: &[Arc<Tested<Planner>>]) -> Vec<Line> {
    // Plans are ranked on more than the lead, such as haste. A line never shows a better guess than the one above it.
    let mut ceiling = (f64::INFINITY, 1.0);
    let line = |tested: &Arc<Tested<Planner>>| {
        let worst = (0..tested.values.len()).min_by(|&one, &other| tested.values[one].total_cmp(&tested.values[other]));
        let (margin, chance) = match worst.filter(|_| method == Method::Minimax) {
            Some(worst) => planner.prospects(&tested.endings[worst..=worst]),
            None => planner.prospects(&tested.endings),
        };
        let (least, most) = planner.lead_bounds(&tested.plan.orders).into_inner();
        ceiling = (margin.min(ceiling.0).clamp(least.into(), most.into()), chance.min(ceiling.1));
        let score = match Outcome::between(least, most) {
            Some(outcome) => Score::proven(outcome, ceiling.0, least == most),
            None => Score::estimate(ceiling.0, ceiling.1),
        };
        let pv: Vec<String> = planner.line(&tested.plan).iter().map(ToString::to_string).collect();
        Line { first_move: pv[0].clone(), score, pv }
    };
    best.iter().map(line).collect()
}
