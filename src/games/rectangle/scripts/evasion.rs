//! The tournament player's answer to a chaser: stop, and after a while probe once to see whether it has lost interest.

use crate::games::rectangle::geometry::Cell;

/// The rounds that a robot waits before its probe, and the random steps of the probe.
const WAIT: u8 = 4;
const PROBE: u8 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reaction {
    GoOn,
    Stop,
    Probe,
}

/// One robot's progress in evading a chaser.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Evasion {
    /// The chaser's place among all robots.
    chaser: Option<usize>,
    /// The rounds since it was noticed.
    rounds: u8,
    /// Where the chaser stood when the probe began, and how far off that was.
    chaser_cell: Cell,
    gap: i16,
}

impl Evasion {
    /// `detected` is a rival that is chasing the robot just now, and `range` how far off a chaser still counts.
    pub fn react(&mut self, here: Cell, robots: &[Cell], detected: Option<usize>, range: i16) -> Reaction {
        let is_near = |&chaser: &usize| robots[chaser].distance(here) <= range;
        let Some(chaser) = self.chaser.filter(is_near) else {
            *self = Evasion { chaser: detected, ..Evasion::default() };
            return if detected.is_some() { Reaction::Stop } else { Reaction::GoOn };
        };
        self.rounds = self.rounds.saturating_add(1);
        if self.rounds == WAIT {
            (self.chaser_cell, self.gap) = (robots[chaser], robots[chaser].distance(here));
        }
        let has_followed = robots[chaser] != self.chaser_cell && robots[chaser].distance(here) <= self.gap + 1;
        if self.rounds == WAIT + PROBE && !has_followed {
            *self = Evasion::default();
            return Reaction::GoOn;
        }
        if (WAIT..WAIT + PROBE).contains(&self.rounds) { Reaction::Probe } else { Reaction::Stop }
    }
}
