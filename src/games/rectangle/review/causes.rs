//! What went wrong for a player in some rounds. Each cause is something that the record shows to have happened.

use super::chronicle::{Chronicle, Erasure, Work};
use crate::games::rectangle::board::Claim;
use crate::games::rectangle::geometry::{Cell, Rect};
use crate::games::{Cause, Player};
use std::ops::Range;

const MAX_CAUSES: usize = 3;
/// A cause is named if it cost this part of the loss.
const LEAST_SHARE: f64 = 0.1;
/// A robot has gone back for a cell if it took so many steps that painted nothing on the way.
const ROLLBACK_STEPS: usize = 2;
/// A chase went unanswered if the robot moved on for so many rounds of it, and lost so many cells of paint.
const UNANSWERED: usize = 3;

struct Inquiry<'a> {
    chronicle: &'a Chronicle,
    player: Player,
    plies: Range<usize>,
    /// As [`Chronicle::going_rate`].
    rate: f64,
}

pub(super) fn of(chronicle: &Chronicle, player: Player, plies: Range<usize>, loss: f64) -> Vec<Cause> {
    let inquiry = Inquiry { chronicle, player, plies, rate: chronicle.going_rate() };
    let robots = || chronicle.rules.team(player);
    let costliest =
        |causes: &mut dyn Iterator<Item = Cause>| causes.max_by(|one, other| one.cells.total_cmp(&other.cells));
    let own = [
        costliest(&mut inquiry.erasures().filter_map(|(ply, erasure)| inquiry.broken_outline(ply, erasure))),
        costliest(&mut robots().flat_map(|robot| inquiry.rollbacks(robot))),
        costliest(&mut robots().filter_map(|robot| inquiry.chase(robot))),
    ];
    let general = [costliest(&mut inquiry.rival_claims()), inquiry.idleness()];
    let ranked = |found: &[Option<Cause>]| {
        let mut causes = Vec::from_iter(found.iter().flatten().filter(|it| it.cells >= LEAST_SHARE * loss).cloned());
        causes.sort_by(|one, other| other.cells.total_cmp(&one.cells));
        causes
    };
    // What a player could have done otherwise says more than that a rival did well.
    ranked(&own).into_iter().chain(ranked(&general)).take(MAX_CAUSES).collect()
}

fn cause(kind: &str, ply: usize, cells: f64, cell: Option<Cell>, rect: Option<Rect>, text: String) -> Cause {
    let (cell, rect) = (cell.map(|cell| [cell.x, cell.y]), rect.map(|rect| [rect.x0, rect.y0, rect.x1, rect.y1]));
    Cause { kind: kind.into(), ply, cells: (10.0 * cells).round() / 10.0, cell, rect, text }
}

fn corners(Rect { x0, y0, x1, y1 }: Rect) -> String {
    format!("from {x0},{y0} to {x1},{y1}")
}

fn cells(count: f64) -> String {
    format!("{count:.0} cell{}", if count.round() == 1.0 { "" } else { "s" })
}

impl Inquiry<'_> {
    fn erasures(&self) -> impl Iterator<Item = (usize, &Erasure)> {
        let all =
            self.plies.clone().flat_map(|ply| self.chronicle.rounds[ply].erasures.iter().map(move |it| (ply, it)));
        all.filter(|(_, erasure)| erasure.victim == self.player)
    }

    fn claims(&self, plies: Range<usize>) -> impl Iterator<Item = (usize, &Claim)> {
        let rounds = self.chronicle.rounds.iter().enumerate().skip(plies.start).take(plies.len());
        rounds.flat_map(|(ply, round)| round.claims.iter().map(move |claim| (ply, claim)))
    }

    /// The cells that a player claimed soon after a ply, with outlines that pass a test.
    fn claimed_after(&self, ply: usize, player: Player, concerns: impl Fn(Rect) -> bool) -> f64 {
        let later = self.claims(ply..ply + 2 * self.chronicle.span).map(|(_, claim)| claim);
        later
            .filter(|claim| claim.player == player && concerns(claim.rect))
            .fold(0.0, |sum, it| sum + f64::from(it.cells))
    }

    fn broken_outline(&self, ply: usize, &Erasure { robot, cell, outline, .. }: &Erasure) -> Option<Cause> {
        let ((rect, gain, painted), rival) = (outline?, self.chronicle.rules.owner(robot).0);
        let saved = self.claimed_after(ply, self.player, |other| other.inside().meets(rect.inside()));
        let text = format!(
            "Player {rival} broke the outline {} at {},{}. It was {:.0}% painted and worth {}, {}.",
            corners(rect),
            cell.x,
            cell.y,
            100.0 * painted,
            cells(gain),
            if saved > 0.0 { format!("and only {saved:.0} came of it") } else { "and nothing came of it".into() },
        );
        (saved < gain / 2.0)
            .then(|| cause("brokenOutline", ply, painted * (gain - saved), Some(cell), Some(rect), text))
    }

    /// The robot's ways back to a cell that it had lost, and out again, that took longer than the cell was worth.
    fn rollbacks(&self, robot: usize) -> impl Iterator<Item = Cause> {
        let steps = Vec::from_iter(self.chronicle.rounds.iter().map(|round| round.steps[robot]));
        self.plies.clone().filter_map(move |ply| {
            let there = steps[..ply].iter().rev().take_while(|step| step.has_moved && step.work == Work::None).count();
            (steps[ply].work == Work::Repair && there >= ROLLBACK_STEPS).then_some(())?;
            let back = steps[ply + 1..].iter().take_while(|step| step.has_moved && step.work == Work::None).count();
            let (cell, rounds) = (steps[ply].to, there + 1 + back.min(there));
            let saved = self.claimed_after(ply, self.player, |rect| rect.distance_to_outline(cell) == 0);
            let cost = rounds as f64 * self.rate;
            let text = format!(
                "A robot spent {rounds} rounds, worth about {}, on going back to repair {},{}. That saved {}.",
                cells(cost),
                cell.x,
                cell.y,
                if saved > 0.0 { cells(saved) } else { "nothing".into() },
            );
            (cost > saved).then(|| cause("rollback", ply, cost - saved, Some(cell), None, text))
        })
    }

    fn chase(&self, robot: usize) -> Option<Cause> {
        let steps = || self.plies.clone().map(|ply| (ply, self.chronicle.rounds[ply].steps[robot]));
        let (ply, first, chaser) = steps().find_map(|(ply, step)| Some((ply, step.to, step.chaser?)))?;
        let rounds = steps().filter(|(_, step)| step.has_moved && step.chaser == Some(chaser)).count();
        let erased = Vec::from_iter(self.erasures().filter(|it| it.1.robot == usize::from(chaser)).map(|it| it.1.cell));
        let rival = self.chronicle.rules.owner(chaser.into());
        let taken =
            self.claimed_after(ply, rival, |rect| erased.iter().any(|&cell| rect.distance_to_outline(cell) == 0));
        let text = format!(
            "The robot at {},{} moved on for {rounds} rounds with a chaser of player {} behind it, which painted over {}{}.",
            first.x,
            first.y,
            rival.0,
            cells(erased.len() as f64),
            if taken > 0.0 { format!(" and claimed {taken:.0} with them") } else { String::new() },
        );
        let cost = taken + rounds as f64 * self.rate;
        (rounds.min(erased.len()) >= UNANSWERED).then(|| cause("chaser", ply, cost, Some(first), None, text))
    }

    /// The projection sees a claim coming, so those just after the rounds count too.
    fn rival_claims(&self) -> impl Iterator<Item = Cause> {
        let claims = self.claims(self.plies.start..self.plies.end + self.chronicle.span / 4);
        claims.filter(|(_, claim)| claim.player != self.player).map(|(ply, &Claim { rect, player, cells: count })| {
            let text = format!(
                "Player {} was left to close the outline {}, for {}.",
                player.0,
                corners(rect),
                cells(count.into())
            );
            cause("rivalClaim", ply, count.into(), None, Some(rect), text)
        })
    }

    fn idleness(&self) -> Option<Cause> {
        let team = self.chronicle.rules.team(self.player);
        let steps = || self.chronicle.rounds[self.plies.clone()].iter().flat_map(|round| &round.steps[team.clone()]);
        let (idle, all) = (steps().filter(|step| step.work == Work::None).count(), steps().count());
        let text = format!("The robots painted nothing new on {idle} of their {all} steps.");
        (2 * idle >= all).then(|| cause("idle", self.plies.start, idle as f64 * self.rate, None, None, text))
    }
}
