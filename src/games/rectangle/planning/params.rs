//! The settings of planning, chosen by matches against the scripts and the sparring bots.

/// The rounds in which a claim loses all but 1/e of its worth, under the default rules.
pub(super) const PATIENCE: f32 = 8.0;
/// Once fewer rounds are left than this many times that, haste matters less and less.
pub(super) const ENDGAME: f32 = 3.5;
/// A playout lasts this many times as long.
pub(super) const HORIZON: f32 = 4.3;
/// What a cell of the rival to beat costs, where one of ours is worth 1.
pub(super) const SPITE: f32 = 1.2;
/// How much more an outline is worth for being the one that the robots were on.
pub(super) const LOYALTY: f32 = 1.15;
/// What a plan pays for each robot that leaves its outline, and for each that turns back, as shares of what a robot
/// was expected to earn. That counts as at least a little, so that there is always a cost.
pub(super) const LEAVING_COST: f32 = 0.07;
pub(super) const TURNING_COST: f32 = 0.03;
pub(super) const LEAST_WAGE: f32 = 0.2;
/// What a plan gets for its outlines even when they are spoilt, so that it is never indifferent.
pub(super) const HOPE: f32 = 0.03;
/// What is left of that while a rival stands on the outline.
pub(super) const BLOCKED: f32 = 0.05;

/// How often each kind of change is made to a plan.
pub(super) const START_AFRESH: f32 = 24.0;
pub(super) const EMPLOY: f32 = 8.0;
pub(super) const PREPEND: f32 = 8.0;
pub(super) const APPEND: f32 = 6.0;
pub(super) const RESHAPE: f32 = 20.0;
pub(super) const RECREW: f32 = 10.0;
pub(super) const RESCHEDULE: f32 = 4.0;
pub(super) const DROP: f32 = 4.0;
pub(super) const SIDESTEP: f32 = 5.0;
pub(super) const SPOIL: f32 = 14.0;
pub(super) const CHASE: f32 = 2.0;
/// The chance that a change is about a robot without a job, if there is one.
pub(super) const IDLE_FIRST: f64 = 0.4;
/// How strongly the climb to an outline avoids rival robots.
pub(super) const FEAR: f32 = 0.4;
/// The failures in a row that end a climb.
pub(super) const CLIMB_PATIENCE: u32 = 12;

/// The chance each round that a rival robot takes up a new habit.
pub(super) const HABIT_CHANGE: f32 = 0.04;
/// The chance that a rival robot goes to spoil an outline that it sees: one that builds, one that chases, and one
/// that raids or rests.
pub(super) const BUILDER_WATCHES: f32 = 0.08;
pub(super) const CHASER_WATCHES: f32 = 0.05;
pub(super) const IDLER_WATCHES: f32 = 0.2;
/// The rounds of standing still that cut that chance to a quarter.
pub(super) const DOZE: f32 = 4.0;
/// The climbs that look for the rivals' outlines: in all, and at least for each rival.
pub(super) const RIVAL_CLIMBS: usize = 18;
pub(super) const CLIMBS_PER_RIVAL: usize = 6;
/// How fast the belief in a rival's outline grows with the share that is painted.
pub(super) const PAINT_AS_EVIDENCE: f32 = 1.3;
/// What is left of that belief if no robot is working towards it.
pub(super) const NEGLECT: f32 = 0.15;
