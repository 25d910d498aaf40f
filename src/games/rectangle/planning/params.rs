//! The settings of planning, chosen by matches against the scripts and the sparring bots.

/// The time constant of the discount: the rounds in which a claim's value falls to 1/e, under the default rules.
pub(super) const DISCOUNT_ROUNDS: f32 = 8.0;
/// The discount weakens once fewer rounds are left than this many time constants.
pub(super) const ENDGAME: f32 = 3.5;
/// The length of a playout, in time constants.
pub(super) const HORIZON: f32 = 4.3;
/// The evaluation's weight against the rivals' cells, where one of ours has weight 1.
pub(super) const RIVAL_WEIGHT: f32 = 1.2;
/// The factor on the value of an outline that the robots were already on.
pub(super) const CONTINUATION_BONUS: f32 = 1.15;
/// What a plan pays for each robot that leaves its outline, and for each that turns back, as shares of the value that
/// one robot was expected to earn.
pub(super) const LEAVING_COST: f32 = 0.07;
pub(super) const TURNING_COST: f32 = 0.03;
/// Added to the value that a robot was expected to earn, so that those costs are never 0.
pub(super) const BASE_ROBOT_VALUE: f32 = 0.2;
/// The weight of a plan's undisturbed value in every playout. It breaks ties between plans whose outlines are spoilt.
pub(super) const UNDISTURBED_WEIGHT: f32 = 0.03;
/// The factor on an outline's undisturbed value while a rival stands on it.
pub(super) const BLOCKED_FACTOR: f32 = 0.05;

/// The relative frequency of each mutation.
pub(super) const START_AFRESH: f32 = 24.0;
pub(super) const ASSIGN_IDLE: f32 = 8.0;
pub(super) const PREPEND: f32 = 8.0;
pub(super) const APPEND: f32 = 6.0;
pub(super) const RESHAPE: f32 = 20.0;
pub(super) const CHANGE_CREW: f32 = 10.0;
pub(super) const RESCHEDULE: f32 = 4.0;
pub(super) const DROP: f32 = 4.0;
pub(super) const SIDESTEP: f32 = 5.0;
pub(super) const SPOIL: f32 = 14.0;
pub(super) const CHASE: f32 = 2.0;
/// The chance that a mutation picks a robot without a job, if there is one.
pub(super) const IDLE_FIRST: f64 = 0.4;
/// How strongly the hill climb to an outline avoids rival robots.
pub(super) const RISK_WEIGHT: f32 = 0.4;
/// The failures in a row that end a hill climb.
pub(super) const MAX_CLIMB_FAILURES: u32 = 12;

/// The chance each round that a rival robot's behaviour is drawn anew from the prior.
pub(super) const BEHAVIOUR_CHANGE: f32 = 0.04;
/// The chance that a rival robot goes to spoil an outline that it sees: one that builds, one that chases, and one
/// that raids or rests.
pub(super) const BUILDER_SPOIL_CHANCE: f32 = 0.08;
pub(super) const CHASER_SPOIL_CHANCE: f32 = 0.05;
pub(super) const IDLER_SPOIL_CHANCE: f32 = 0.2;
/// The rounds of standing still that cut a resting robot's chance of spoiling to a quarter.
pub(super) const REST_DECAY_ROUNDS: f32 = 4.0;
/// The hill climbs that look for the rivals' outlines: in all, and at least for each rival.
pub(super) const RIVAL_CLIMBS: usize = 18;
pub(super) const CLIMBS_PER_RIVAL: usize = 6;
/// How fast the probability of a rival's outline grows with the share of it that is painted.
pub(super) const PAINT_EVIDENCE_WEIGHT: f32 = 1.3;
/// The factor on that probability if no robot is working towards the outline.
pub(super) const UNATTENDED_FACTOR: f32 = 0.15;
