//! Weaker play. A low skill restricts the plans: small outlines, little teamwork, no defence.

use crate::games::rectangle::geometry::Rect;
use crate::games::rectangle::rules::Rules;

/// What the planner may consider.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Handicap {
    pub longest_side: i16,
    pub largest_crew: usize,
    /// Whether it ever sets out to hinder a rival.
    pub spoils: bool,
}

impl Handicap {
    /// `strength` runs from 0 to 1, at which nothing is ruled out.
    pub fn new(rules: &Rules, strength: f32) -> Self {
        Self {
            longest_side: 3 + (strength * strength * f32::from(rules.size)) as i16,
            largest_crew: 1 + (strength * f32::from(rules.robots)) as usize,
            spoils: strength >= 0.6,
        }
    }

    pub fn allows(&self, rect: Rect) -> bool {
        (rect.x1 - rect.x0).max(rect.y1 - rect.y0) <= self.longest_side
    }
}
