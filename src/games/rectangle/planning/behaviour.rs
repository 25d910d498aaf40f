//! Inferring a rival robot's behaviour from its recent steps.
//!
//! Each robot is a hidden Markov model over a few behaviours. These are kinds of movement, not particular players.

use super::params;
use crate::games::rectangle::geometry::{Cell, Heading};
use crate::games::rectangle::state::State;
use crate::games::rectangle::trail::Frame;
use arrayvec::ArrayVec;

/// The rounds that the evidence is taken from.
pub(super) const HISTORY_ROUNDS: usize = 24;
/// How many of the nearest robots a robot may be taken to chase.
const TARGETS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Behaviour {
    /// Goes in straight lines and turns corners.
    Build,
    /// Makes for a robot, given by its place among all robots.
    Chase(usize),
    /// Makes for the nearest paint of another player.
    Raid,
    Rest,
    Wander,
}

/// The probability of each behaviour.
pub(super) type Beliefs = ArrayVec<(Behaviour, f32), { 4 + TARGETS }>;

/// The forward algorithm. `frames` is the recent trail, oldest first.
pub(super) fn beliefs(state: &State, frames: &[&Frame], robot: usize) -> Beliefs {
    let prior = prior(state, robot);
    let mut beliefs = prior.clone();
    let mut earlier = Heading::Stay;
    let change = params::BEHAVIOUR_CHANGE;
    for pair in frames.windows(2) {
        let (from, to) = (pair[0].robots[robot], pair[1].robots[robot]);
        let step = Heading::between(from, to);
        for (behaviour, chance) in &mut beliefs {
            *chance *= match *behaviour {
                Behaviour::Build => builder_likelihood(earlier, step),
                Behaviour::Chase(target) => pursuit_likelihood(from, to, pair[0].robots[target], earlier),
                Behaviour::Raid => pair[0].nearest_rival_paint[robot]
                    .map_or(builder_likelihood(earlier, step), |paint| pursuit_likelihood(from, to, paint, earlier)),
                Behaviour::Rest if step == Heading::Stay => 0.9,
                Behaviour::Rest => 0.01,
                Behaviour::Wander => 0.2,
            };
        }
        let total: f32 = beliefs.iter().map(|belief| belief.1).sum();
        for (belief, prior) in beliefs.iter_mut().zip(&prior) {
            belief.1 = (1.0 - change) * belief.1 / total + change * prior.1;
        }
        earlier = step;
    }
    beliefs
}

fn prior(state: &State, robot: usize) -> Beliefs {
    let mut prior = Beliefs::from_iter([
        (Behaviour::Build, 0.66),
        (Behaviour::Raid, 0.06),
        (Behaviour::Rest, 0.03),
        (Behaviour::Wander, 0.05),
    ]);
    let team = state.rules.team(state.rules.owner(robot));
    let mut targets: Vec<usize> = (0..team.start).chain(team.end..state.rules.all_robots()).collect();
    let gap = |&target: &usize| (state.robots.get(target).map(|cell| cell.distance(state.robots[robot])), target);
    if targets.len() > TARGETS {
        targets.select_nth_unstable_by_key(TARGETS, gap);
        targets.truncate(TARGETS);
    }
    targets.sort_unstable_by_key(gap);
    prior.extend(targets.into_iter().map(Behaviour::Chase).zip([0.12, 0.04, 0.02, 0.02]));
    prior
}

/// The likelihood of a builder's step, given the one before.
fn builder_likelihood(earlier: Heading, step: Heading) -> f32 {
    match earlier {
        Heading::Stay => 0.2,
        _ if step == earlier => 0.74,
        _ if step == Heading::Stay || step == earlier.reversed() => 0.03,
        _ => 0.1,
    }
}

/// The likelihood of a step by a robot that makes for `goal`.
fn pursuit_likelihood(from: Cell, to: Cell, goal: Cell, earlier: Heading) -> f32 {
    let ways = from.ways_to(goal);
    let goes_on = |cell: Cell| earlier != Heading::Stay && Heading::between(from, cell) == earlier;
    match ways {
        _ if !ways.contains(&to) && from.distance(goal) <= 2 => 0.06,
        _ if !ways.contains(&to) => 0.02,
        [one, other] if one == other => 0.92,
        _ if goes_on(to) => 0.64,
        _ if ways.into_iter().any(goes_on) => 0.3,
        _ => 0.46,
    }
}
