//! Turning the best plans into a report.

use super::Method;
use super::plan_search::PlanSearch;
use super::population::SampledPlan;
use crate::games::{Planning, Player};
use crate::search::{Analysis, Line, Outcome, Request, Score, Search, Worker};
use std::sync::Arc;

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
            .with_ownership(self.request.ownership.then(|| planner.ownership(&best[0].ends)));
        Analysis { insights: serde_json::to_value(planner.insights(&best[0].plan)).ok(), ..analysis }
    }
}

impl<P: Planning> Reporter<'_, P> {
    fn lines(&self, best: &[Arc<SampledPlan<P>>]) -> Vec<Line> {
        let planner = self.search.planner;
        // Plans are ranked by playout value, which is not the margin alone: early gains count for more, for example.
        // So each line's margin and win probability are capped by those of the line above it.
        let mut cap = (f64::INFINITY, 1.0);
        let line = |sampled: &Arc<SampledPlan<P>>| {
            let SampledPlan { plan, values, ends } = &**sampled;
            let worst = (0..values.len()).min_by(|&one, &other| values[one].total_cmp(&values[other]));
            let (margin, win_probability) = match worst.filter(|_| self.search.method == Method::Minimax) {
                Some(worst) => planner.estimate(&ends[worst..=worst]),
                None => planner.estimate(ends),
            };
            let (least, most) = planner.margin_bounds(P::first_move(plan)).into_inner();
            cap = (margin.min(cap.0).clamp(least.into(), most.into()), win_probability.min(cap.1));
            let score = match Outcome::between(least, most) {
                Some(outcome) => Score::proven(outcome, cap.0, least == most),
                None => Score::estimate(cap.0, cap.1),
            };
            let moves = planner.principal_variation(plan, self.request.multi_pv);
            debug_assert!(moves.first() == Some(P::first_move(plan)));
            let pv: Vec<String> = moves.iter().map(ToString::to_string).collect();
            Line { score, pv }
        };
        best.iter().map(line).collect()
    }
}
