//! Telling from the moves which rival robots are chasing ours.

use super::geometry::Heading;
use super::rules::Rules;
use super::trail::{Frame, Trail};
use crate::games::Player;
use crate::input::{InputError, parse, within};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The most distances that one detection works out. It shortens the look back only when there are very many robots.
const DISTANCE_BUDGET: usize = 2_000_000;

/// When a rival robot counts as a chaser.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "ChaserThresholds")]
pub(crate) struct Thresholds {
    /// It must have been the nearest rival for more than this many rounds.
    #[schemars(range(max = 10_000))]
    pub rounds: u32,
    /// It must be at most this many steps away.
    #[schemars(range(max = 400))]
    pub distance: u16,
}

impl Default for Thresholds {
    fn default() -> Self {
        Self { rounds: 3, distance: 4 }
    }
}

impl Thresholds {
    /// Reads the `chaser` param.
    pub fn read(value: &serde_json::Value) -> Result<Self, InputError> {
        let thresholds: Thresholds = parse(value, "chaser")?;
        within(thresholds.rounds, 0..=10_000, "chaser.rounds", InputError::param)?;
        within(thresholds.distance, 0..=400, "chaser.distance", InputError::param)?;
        Ok(thresholds)
    }
}

/// A rival robot that is chasing one of the analysed player's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub(crate) struct Chase {
    /// The chased robot.
    pub robot: usize,
    /// The chaser.
    pub by: RivalRobot,
    /// For how many rounds it has been the nearest rival.
    pub rounds: u32,
}

/// One robot of another player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub(crate) struct RivalRobot {
    /// Its owner.
    pub player: Player,
    /// Its place in the owner's list.
    pub robot: usize,
}

/// The chases of a player's robots: for each robot, at most the one of longest standing.
pub(crate) fn chases(rules: &Rules, trail: &Trail, player: Player, thresholds: Thresholds) -> Vec<Chase> {
    let Some(now) = trail.frames().next() else { return vec![] };
    let team = rules.team(player);
    let look_back = DISTANCE_BUDGET / (team.len() * now.robots.len());
    let rivals = || (0..team.start).chain(team.end..now.robots.len());
    let chase_of = |robot: usize| {
        let gap = |frame: &Frame, rival: usize| frame.robots[robot].distance(frame.robots[rival]);
        // The least gap after each round, latest first, shared by all rivals and worked out only as far as needed.
        let mut least_gaps = vec![];
        let mut chase_by = |rival: usize| {
            if !still_chasing(trail, robot, rival, thresholds, look_back) {
                return None;
            }
            let nearest = trail.rounds().take(look_back).enumerate().take_while(|&(ago, (_, after))| {
                if ago == least_gaps.len() {
                    least_gaps.push(rivals().map(|other| gap(after, other)).min());
                }
                Some(gap(after, rival)) == least_gaps[ago]
            });
            let rounds = nearest.count() as u32;
            let since_same_step = trail.rounds().position(|round| is_same_step(round, robot, rival))? as u32;
            let by = RivalRobot { player: rules.owner(rival), robot: rival % team.len() };
            (rounds > thresholds.rounds + since_same_step).then_some(Chase { robot: robot - team.start, by, rounds })
        };
        rivals().rev().filter_map(&mut chase_by).max_by_key(|chase| chase.rounds)
    };
    team.clone().filter_map(chase_of).collect()
}

fn step((before, after): (&Frame, &Frame), robot: usize) -> Heading {
    Heading::between(before.robots[robot], after.robots[robot])
}

fn is_same_step(round: (&Frame, &Frame), robot: usize, rival: usize) -> bool {
    step(round, robot) != Heading::Stay && step(round, robot) == step(round, rival)
}

/// Whether the rival is in range and has just made the robot's move. Both staying counts if they last made the same
/// step, and since then the robot has waited while the rival stayed or closed in.
fn still_chasing(trail: &Trail, robot: usize, rival: usize, thresholds: Thresholds, look_back: usize) -> bool {
    let gap = |frame: &Frame| frame.robots[robot].distance(frame.robots[rival]);
    for (ago, round @ (before, after)) in trail.rounds().take(look_back).enumerate() {
        if gap(after) > thresholds.distance as i16 {
            return false;
        }
        if is_same_step(round, robot, rival) {
            return true;
        }
        let waits = step(round, rival) == Heading::Stay || ago > 0 && gap(after) < gap(before);
        if step(round, robot) != Heading::Stay || !waits {
            return false;
        }
    }
    false
}
