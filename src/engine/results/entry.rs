//! One kept result: which requests it can serve, and which of two is the better.

use crate::search::{Analysis, Reason, Request, TableUse};
use std::time::Duration;

/// The version of the code that proves results. Raise it with any change to what is proven, or how.
const PROVER: u32 = 1;
/// The provers before this one are known to have made false proofs. 0 stands for all that did not record a version.
const FIRST_SOUND_PROVER: u32 = 1;

/// What a result was asked to be. A position has at most one result of each kind.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Kind {
    /// The algorithm that ran.
    pub algorithm: String,
    /// Whether `auto` chose it.
    pub auto: bool,
    /// The largest `multiPv` that the lines are an answer to.
    pub multi_pv: u32,
    pub ownership: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Entry {
    pub kind: Kind,
    pub analysis: Analysis,
    pub prover: u32,
}

impl Entry {
    /// None for what is not worth keeping: a search that has not looked at anything yet, or a scripted player's move.
    pub fn new(request: &Request, analysis: &Analysis) -> Option<Self> {
        let searched = matches!(analysis.algorithm.as_str(), "minimax" | "mcts" | "network");
        if !searched || analysis.lines.is_empty() || (analysis.depth == 0 && analysis.score.outcome.is_none()) {
            return None;
        }
        // A finished search with fewer lines than were asked for has listed every move.
        let finished = matches!(analysis.reason, Some(Reason::Solved | Reason::Depth));
        let multi_pv = if finished { request.multi_pv } else { analysis.lines.len() };
        let kind = Kind {
            algorithm: analysis.algorithm.clone(),
            auto: request.algorithm == "auto",
            multi_pv: u32::try_from(multi_pv).unwrap_or(u32::MAX),
            ownership: request.ownership,
        };
        Some(Self { kind, analysis: analysis.clone(), prover: PROVER })
    }

    /// Proof, then depth, then nodes. A result gives way only to one of a higher rank.
    pub fn rank(&self) -> (u8, u32, u64) {
        (proof(&self.analysis), self.analysis.depth, self.analysis.nodes)
    }

    /// Whether it holds everything that the request asks to see.
    pub fn suits(&self, request: &Request) -> bool {
        let kind = &self.kind;
        // A forced search by playouts may know less than `auto` would find at the same depth, or prove only the winner.
        let as_good_as_auto = kind.auto || kind.algorithm != "mcts" || self.analysis.score.exact;
        (request.algorithm == kind.algorithm || (request.algorithm == "auto" && as_good_as_auto))
            && kind.multi_pv as usize >= request.multi_pv
            && (kind.ownership || !request.ownership)
    }

    /// False if any of its lines rests on a proof by a faulty prover.
    pub fn is_sound(&self) -> bool {
        let mut scores = self.analysis.lines.iter().map(|line| line.score);
        self.prover >= FIRST_SOUND_PROVER
            || (proof(&self.analysis) == 0 && scores.all(|score| score.outcome.is_none() && !score.exact))
    }

    /// Whether the request would use a network, and this is from a weaker algorithm. Then only its proofs count.
    pub fn is_outclassed(&self, request: &Request, has_network: bool) -> bool {
        has_network && request.algorithm == "auto" && self.kind.algorithm != "network"
    }

    /// Why no search is needed, if none is.
    pub fn meets(&self, depth: Option<u32>) -> Option<Reason> {
        if self.analysis.reason == Some(Reason::Solved) {
            return Some(Reason::Solved);
        }
        depth.filter(|&depth| self.analysis.depth >= depth).map(|_| Reason::Depth)
    }

    /// The result cut down to what a request that it suits asks for.
    pub fn as_answer(&self, request: &Request, reason: Option<Reason>) -> Analysis {
        let mut analysis = self.analysis.clone();
        analysis.lines.truncate(request.multi_pv);
        analysis.ownership.take_if(|_| !request.ownership);
        Analysis { nodes: 0, time: Duration::ZERO, table: TableUse::default(), reason, cached: true, ..analysis }
    }

    /// What to report for a search that has not caught up with this result: these lines, with its own counts.
    pub fn in_place_of(&self, request: &Request, live: &Analysis) -> Option<Analysis> {
        let kept = &self.analysis;
        // The depth of MCTS goes up and down, so alone it says little.
        let is_further = kept.algorithm == live.algorithm
            && kept.depth > live.depth
            && (kept.algorithm == "minimax" || kept.nodes > live.nodes);
        let &Analysis { nodes, time, table, reason, .. } = live;
        ((proof(kept), is_further) > (proof(live), false)).then(|| Analysis {
            nodes,
            time,
            table,
            cached: false,
            ..self.as_answer(request, reason)
        })
    }

    /// Roughly the memory that it holds.
    pub fn bytes(&self) -> usize {
        let analysis = &self.analysis;
        let moves = analysis.lines.iter().flat_map(|line| &line.pv).map(|text| text.len() + 48);
        let cells = analysis.ownership.iter().flatten().map(|row| row.len() * 8 + 48);
        let insights = analysis.insights.as_ref().map_or(0, |insights| insights.to_string().len() * 16);
        512 + analysis.lines.len() * 128 + moves.chain(cells).sum::<usize>() + insights
    }
}

fn proof(Analysis { score, reason, .. }: &Analysis) -> u8 {
    u8::from(score.outcome.is_some()) + 2 * u8::from(score.exact) + 4 * u8::from(*reason == Some(Reason::Solved))
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use crate::games::Player;
    use crate::search::{Line, Outcome, Score};

    pub fn result(algorithm: &'static str, depth: u32, reason: Reason) -> Entry {
        let solved = reason == Reason::Solved;
        let score = if solved { Score::proven(Outcome::Win, 1.0, false) } else { Score::estimate(1.0, 0.6) };
        let lines = vec![Line::new(vec!["1".into()], score)];
        let found = Analysis::new(Player(0), algorithm, depth, score, lines);
        let request = Request { algorithm: algorithm.into(), ..Request::default() };
        Entry::new(&request, &Analysis { reason: Some(reason), ..found }).unwrap()
    }

    #[test]
    fn only_the_estimates_of_a_faulty_prover_are_used() {
        let faulty = |entry| Entry { prover: FIRST_SOUND_PROVER - 1, ..entry };
        let (proven, mut estimate) = (result("minimax", 9, Reason::Solved), faulty(result("mcts", 9, Reason::Time)));
        assert!(proven.is_sound() && !faulty(proven).is_sound() && estimate.is_sound());
        estimate.analysis.lines.push(Line::new(vec!["2".into()], Score::proven(Outcome::Draw, 0.0, true)));
        assert!(!estimate.is_sound());
    }

    #[test]
    fn a_result_serves_only_requests_that_it_fully_answers() {
        let (kept, plain) = (result("minimax", 6, Reason::Time), Request::default);
        assert!(kept.suits(&plain()));
        assert!(!kept.suits(&Request { multi_pv: 2, ..plain() }));
        assert!(!kept.suits(&Request { ownership: true, ..plain() }));
        assert!(!kept.suits(&Request { algorithm: "mcts".into(), ..plain() }));
        assert!(!result("mcts", 6, Reason::Solved).suits(&plain()));
        assert_eq!([None, Some(6), Some(7)].map(|depth| kept.meets(depth)), [None, Some(Reason::Depth), None]);
        assert_eq!(result("minimax", 2, Reason::Solved).meets(Some(9)), Some(Reason::Solved));
    }
}
