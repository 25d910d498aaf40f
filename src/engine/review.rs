//! Judging the moves of a game.

use super::any_position::{AnyPosition, final_analysis};
use super::{Error, Position, Stretch, stretches};
use crate::games::Player;
use crate::search::{Context, Limits, Outcome, Request, Score};

/// The least drop in the chance of winning that earns each verdict, worst first.
const DROPS: [(f64, Verdict); 3] = [(0.25, Verdict::Blunder), (0.12, Verdict::Mistake), (0.05, Verdict::Inaccuracy)];
/// Giving away this share of all the points is an inaccuracy, even if the result is not in doubt.
const CARELESS_SHARE: f64 = 0.05;
/// Chances that differ by less than this are as good as equal, and then the margin decides.
const NEGLIGIBLE_DROP: f64 = 0.02;
/// The moves that a clock is taken to last for.
const CLOCK_MOVES: u32 = 20;

/// How a move compares with the best one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// It loses nothing.
    Best,
    /// It loses little.
    Good,
    /// It lowers the chance of winning by 0.05 or more, or gives away much of the lead.
    Inaccuracy,
    /// It lowers the chance of winning by 0.12 or more.
    Mistake,
    /// It lowers the chance of winning by 0.25 or more.
    Blunder,
}

/// One move of a game, judged. Both scores are the mover's.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Judgement {
    /// The move's place in the game, from 0.
    pub ply: usize,
    /// Who played it.
    pub player: Player,
    /// The move played.
    pub played: String,
    /// The score after the move played.
    pub score: Score,
    /// The best move found.
    pub best_move: String,
    /// The score after the best move.
    pub best_score: Score,
    /// The margin of the best move, less that of the move played; 0 if that would be negative.
    pub loss: f64,
    /// What the loss amounts to.
    pub verdict: Verdict,
}

/// The moves of a game, judged.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Review {
    /// In the order played. A review works backwards, so a stopped one holds only the last moves.
    pub moves: Vec<Judgement>,
    /// Where all move at once, in place of `moves`: the stretches where a player lost most, in the order played.
    pub stretches: Vec<Stretch>,
    /// With those: each player's expected result, at the start and after each round.
    pub expected: Vec<Vec<f64>>,
    /// Whether the review was stopped before every move was judged.
    pub stopped: bool,
}

/// Judges the moves that led to `position`, last first, so that the table knows what each one led to. Chance is not judged.
/// The request's limits are for each move. Besides those, only its algorithm, seed and threads count.
pub(super) fn review(
    mut position: Position,
    request: &Request,
    context: Context,
    on_judged: &dyn Fn(&Judgement),
) -> Result<Review, Error> {
    let end = position.current().describe();
    let points = end.scores.iter().map(|score| score.abs()).sum();
    let Request { limits, seed, threads, ref algorithm, .. } = *request;
    let request = Request { limits, seed, threads, algorithm: algorithm.clone(), ..Request::default() };
    if position.current().is_simultaneous() {
        return stretches::review(position, &request, context);
    }
    let end = end.to_move.is_empty().then(|| final_analysis(&end, "minimax", None));
    let (mut review, mut next) = (Review::default(), end.map(|end| (end.player, end.score)));
    while let Some(played) = position.moves().last().cloned() {
        position.undo(1)?;
        let (before, ply) = (&***position.current(), position.moves().len());
        if before.to_move().is_empty() {
            continue;
        }
        // Reversing a score takes two players with opposite results, which a host does not promise.
        let known = next.filter(|_| before.hosted().is_none());
        let (judgement, position_score) = match judge(before, ply, played, known, points, &request, context) {
            Ok(judged) => judged,
            Err(Unjudged::Failed(error)) => return Err(error),
            Err(Unjudged::Stopped) => {
                review.stopped = true;
                break;
            }
        };
        on_judged(&judgement);
        next = Some((judgement.player, position_score));
        review.moves.push(judgement);
    }
    review.moves.reverse();
    Ok(review)
}

enum Unjudged {
    /// Half a search is no ground for a verdict.
    Stopped,
    Failed(Error),
}

/// The judgement, and the mover's score in `before`. `next` is the mover and that score after the move.
fn judge(
    before: &dyn AnyPosition,
    ply: usize,
    played: String,
    next: Option<(Player, Score)>,
    points: f64,
    request: &Request,
    context: Context,
) -> Result<(Judgement, Score), Unjudged> {
    let search = |only: Option<&str>, quarters: u32| {
        let request = Request { limits: share(request.limits, quarters), ..request.clone() }.search_moves(only);
        let analysis = before.analyse(&request, context).map_err(Unjudged::Failed)?;
        if context.stop.is_stopped() { Err(Unjudged::Stopped) } else { Ok(analysis) }
    };
    let best = search(None, 2)?;
    let (mut best_move, mut best_score) = (best.best_move().ok_or(Unjudged::Stopped)?.to_owned(), best.score);
    let known = next.and_then(|next| proven_for(best.player, next));
    let found = match known {
        _ if played == best_move => best_score,
        Some(known) if known.exact => known,
        _ => search(Some(&played), 1)?.score,
    };
    let found = known.filter(|known| proof(*known) > proof(found)).unwrap_or(found);
    let score = bounded_by(found, best.score).following(&found, best.player);
    // MCTS overrates its choice, which is the luckiest of many, so that move is searched again like the one played.
    if played != best_move && best.algorithm != "minimax" && best_score.outcome.is_none() {
        best_score = search(Some(&best_move), 1)?.score;
    }
    if played == best_move || surpasses(score, best_score, best.score) {
        (best_move, best_score) = (played.clone(), score);
    }
    let loss = ((best_score.margin - score.margin).max(0.0) * 100.0).round() / 100.0;
    let verdict = verdict(score, best_score, loss, points);
    // One winning move proves a position won, where one losing move proves nothing.
    let is_newly_won = best.score.outcome.is_none() && best_score.outcome == Some(Outcome::Win);
    let position_score = if is_newly_won { best_score.with_margin(best_score.margin, false) } else { best.score };
    Ok((Judgement { ply, player: best.player, played, score, best_move, best_score, loss, verdict }, position_score))
}

/// The score of `owner` as `player` sees it, if its outcome is proven.
fn proven_for(player: Player, (owner, score): (Player, Score)) -> Option<Score> {
    let reversed = Score::proven(score.outcome?.reversed(), -score.margin, score.exact).between_two(player);
    Some(if owner == player { score } else { reversed })
}

fn proof(score: Score) -> (bool, bool) {
    (score.outcome.is_some(), score.exact)
}

/// A move's time and nodes are divided between the search of all moves and the closer looks at one.
fn share(limits: Limits, quarters: u32) -> Limits {
    Limits {
        depth: limits.depth,
        nodes: limits.nodes.map(|nodes| (nodes / 4 * u64::from(quarters)).max(1)),
        time: limits.time_for_move(CLOCK_MOVES).map(|time| time / 4 * quarters),
        clock: None,
    }
}

/// Whether a closer look showed the played move to be as good as the search's choice. `position` is the score of the
/// position, whose proofs hold against every move: no estimate beats them.
fn surpasses(played: Score, best: Score, position: Score) -> bool {
    if position.exact || position.outcome.is_some_and(|outcome| played.outcome != Some(outcome)) {
        return false;
    }
    let class = |score: Score| score.outcome.unwrap_or(Outcome::Draw);
    let is_as_good = played.margin >= best.margin && played.win_probability >= best.win_probability - NEGLIGIBLE_DROP;
    class(played) > class(best) || (class(played) == class(best) && is_as_good)
}

/// A move's score, with what the position's proofs show of every move: none is better than the position.
fn bounded_by(played: Score, position: Score) -> Score {
    let margin = if position.exact { played.margin.min(position.margin) } else { played.margin };
    // A host's scores need not decide its game, so a player can lead in a position that is lost or drawn.
    let unless_won = margin.min(position.margin.max(0.0));
    match (played.outcome, position.outcome) {
        (None, Some(Outcome::Loss)) => Score::proven(Outcome::Loss, unless_won, false),
        (None, Some(Outcome::Draw)) => Score::estimate(unless_won, played.win_probability.min(0.5)),
        _ => played.with_margin(margin, true),
    }
}

fn verdict(played: Score, best: Score, loss: f64, points: f64) -> Verdict {
    let drop = best.win_probability - played.win_probability;
    if loss == 0.0 && played.outcome == best.outcome && drop <= NEGLIGIBLE_DROP {
        return Verdict::Best;
    }
    let careless = loss > (CARELESS_SHARE * points).max(2.0);
    let otherwise = if careless { Verdict::Inaccuracy } else { Verdict::Good };
    DROPS.into_iter().find(|&(least, _)| drop >= least).map_or(otherwise, |(_, verdict)| verdict)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_estimate_never_beats_a_proof() {
        let hopeful = Score::estimate(9.0, 0.9);
        for outcome in [Outcome::Loss, Outcome::Draw, Outcome::Win] {
            let best = Score::proven(outcome, f64::from(outcome as u8) - 1.0, outcome == Outcome::Draw);
            assert!(!surpasses(hopeful, best, best));
            let played = bounded_by(hopeful, best);
            assert_eq!(played.margin, if outcome == Outcome::Win { 9.0 } else { 0.0 });
            assert_eq!(played.outcome, Some(outcome).filter(|&outcome| outcome == Outcome::Loss));
        }
    }

    #[test]
    fn a_choice_that_turns_out_to_lose_proves_nothing_of_other_moves() {
        let (position, refuted) = (Score::estimate(8.0, 0.9), Score::proven(Outcome::Loss, -1.0, false));
        assert!(surpasses(Score::estimate(-3.0, 0.2), refuted, position));
        assert!(surpasses(Score::estimate(9.0, 0.9), position, position));
        assert!(!surpasses(refuted, Score::estimate(-3.0, 0.2), position));
    }

    #[test]
    fn a_lead_in_a_drawn_position_is_kept() {
        assert_eq!(bounded_by(Score::estimate(2.0, 0.4), Score::proven(Outcome::Draw, 3.0, false)).margin, 2.0);
    }

    #[test]
    fn verdicts_follow_the_chance_of_winning_and_then_the_margin() {
        let judge = |played: Score, best: Score| verdict(played, best, best.margin - played.margin, 56.0);
        let won_by = |margin| Score::proven(Outcome::Win, margin, true);
        assert_eq!(judge(won_by(10.0), won_by(10.0)), Verdict::Best);
        assert_eq!(judge(won_by(8.0), won_by(10.0)), Verdict::Good);
        assert_eq!(judge(won_by(2.0), won_by(10.0)), Verdict::Inaccuracy);
        assert_eq!(judge(Score::estimate(0.0, 0.5), Score::estimate(1.0, 0.65)), Verdict::Mistake);
        assert_eq!(judge(Score::proven(Outcome::Draw, 0.0, true), won_by(2.0)), Verdict::Blunder);
        assert_eq!(judge(Score::estimate(2.0, 0.99), won_by(2.0)), Verdict::Good);
    }
}
