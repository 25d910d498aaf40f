//! Turning the best plans into a report.

use super::Method;
use super::plan_search::PlanSearch;
use super::population::Ranked;
use crate::games::{Planning, Player};
use crate::search::{Analysis, Line, Outcome, Request, Score, Search, Worker, rounded};

pub(super) struct Reporter<'a, P: Planning> {
    pub search: &'a PlanSearch<'a, P>,
    pub request: &'a Request,
    pub player: Player,
    pub algorithm: &'static str,
}

impl<P: Planning> Search for Reporter<'_, P> {
    fn work(&self, worker: &mut Worker) {
        self.search.work(worker);
    }

    fn analysis(&self) -> Analysis {
        let (planner, best) = (self.search.planner, self.search.best_lines());
        let lines = self.lines(&best);
        let analysis = Analysis::new(self.player, self.algorithm, planner.depth(), lines[0].score, lines)
            .with_ownership(self.request.ownership.then(|| planner.ownership(&best[0].sampled.ends)));
        Analysis { insights: serde_json::to_value(planner.insights(&best[0].sampled.plan)).ok(), ..analysis }
    }
}

impl<P: Planning> Reporter<'_, P> {
    fn lines(&self, best: &[Ranked<P>]) -> Vec<Line> {
        let planner = self.search.planner;
        let shortfalls: Vec<f32> = best.iter().map(|ranked| ranked.shortfall).collect();
        let is_minimax = self.search.method == Method::Minimax;
        let estimates = planner.estimate(P::first_move(&best[0].sampled.plan), &shortfalls, is_minimax);
        let chances = planner.chances(is_minimax);
        let line = |(ranked, (margin, win_probability)): (&Ranked<P>, (f64, f64))| {
            let plan = &ranked.sampled.plan;
            let (least, most) = planner.margin_bounds(P::first_move(plan)).into_inner();
            let margin = margin.clamp(least.into(), most.into());
            let score = match Outcome::between(least, most) {
                Some(Outcome::Draw) => {
                    Score::new(margin, rounded(planner.share_of_draw(), 4), Some(Outcome::Draw), true)
                }
                Some(outcome) => Score::proven(outcome, margin, least == most),
                None => Score::estimate(margin, win_probability),
            };
            let moves = planner.principal_variation(plan, self.request.multi_pv);
            debug_assert!(moves.first() == Some(P::first_move(plan)));
            let pv: Vec<String> = moves.iter().map(ToString::to_string).collect();
            Line::new(pv, score.dividing_rest(self.player, &chances))
        };
        best.iter().zip(estimates).map(line).collect()
    }
}
