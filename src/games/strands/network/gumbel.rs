//! The search of self-play: Gumbel AlphaZero (Danihelka and others, 2022), for one stone.
//!
//! It improves on the policy even with a few evaluations. It pauses at each leaf, so that many games can share a batch.

use super::features::legal_cells;
use crate::games::strands::game::{State, Strands};
use crate::games::strands::scoring::{break_tie, largest_group};
use crate::games::{Game, Player, Rng, Step};
use std::ops::Range;

/// The paper's c_visit and c_scale, which weigh action values against logits.
const C_VISIT: f32 = 50.0;
const C_SCALE: f32 = 0.1;
/// Action values are normalised by at least this range, so that noise between nearly equal stones stays small.
const MIN_RANGE: f32 = 0.15;

/// The end of a game, for one player.
pub(super) struct Outcome {
    /// 1, 0 or -1.
    pub result: f32,
    pub lead: f32,
}

impl Outcome {
    pub fn of(game: &Strands<4>, end: &State<4>, player: Player) -> Self {
        let (mine, theirs) = (end.stones[player.index()], end.stones[player.opponent().index()]);
        let (my_group, their_group) = (largest_group(mine, game.centre), largest_group(theirs, game.centre));
        let order = my_group.cmp(&their_group).then_with(|| break_tie(game.rules.tie_break, mine, theirs));
        Self { result: f32::from(order as i8), lead: my_group as f32 - their_group as f32 }
    }

    /// What search maximises, and the network's value estimates: mostly the win, and a little the lead.
    pub fn utility(&self) -> f32 {
        0.7 * self.result + 0.3 * libm::tanhf(self.lead / 10.0)
    }
}

struct Edge {
    cell: usize,
    child: Option<usize>,
    /// Relative to the highest logit of the node.
    logit: f32,
    visits: f32,
    total: f32,
}

struct Node {
    state: State<4>,
    value: f32,
    edges: Range<usize>,
}

/// The result of a search.
pub(super) struct Choice {
    pub cell: usize,
    /// For the mover.
    pub value: f32,
    /// The improved policy: each legal cell with its probability.
    pub policy: Vec<(usize, f32)>,
}

pub(super) struct Search {
    /// The root is first, and the leaf that awaits its evaluation is last.
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    /// The nodes and edges from the root to the leaf.
    path: Vec<(usize, usize)>,
    /// The root's edges that sequential halving has kept, each with its Gumbel noise.
    candidates: Vec<(usize, f32)>,
    /// The root's edges that this round has yet to visit.
    queue: Vec<usize>,
}

impl Search {
    /// `root` must not be the end of the game.
    pub fn new(root: State<4>) -> Self {
        let nodes = vec![Node { state: root, value: 0.0, edges: 0..0 }];
        Self { nodes, edges: vec![], path: vec![], candidates: vec![], queue: vec![] }
    }

    pub fn root(&self) -> &State<4> {
        &self.nodes[0].state
    }

    /// The position whose evaluation `resume` needs.
    pub fn leaf(&self) -> &State<4> {
        &self.nodes[self.nodes.len() - 1].state
    }

    /// Takes the leaf's evaluation, and searches until there is a new leaf or a choice. `width` stones are sampled at
    /// the root, and each round of halving makes about that many visits.
    pub fn resume(
        &mut self,
        game: &Strands<4>,
        logit: impl Fn(usize) -> f32,
        value: f32,
        width: usize,
        rng: &mut Rng,
    ) -> Option<Choice> {
        self.expand(game, logit, value);
        if self.nodes.len() == 1 {
            let mut gumbel = || -libm::log(-libm::log(rng.fraction().max(1e-9))) as f32;
            self.candidates = (0..self.edges.len()).map(|edge| (edge, gumbel())).collect();
            self.start_round(width, width);
        }
        loop {
            if self.queue.is_empty() {
                self.start_round(self.candidates.len().div_ceil(2), width);
            }
            if let [(edge, _)] = self.candidates[..] {
                return Some(self.choose(edge));
            }
            let (node, edge) = self.select();
            let state = game.apply(&self.nodes[node].state, Step(self.edges[edge].cell as u16));
            if !game.is_over(&state) {
                self.edges[edge].child = Some(self.nodes.len());
                self.nodes.push(Node { state, value: 0.0, edges: 0..0 });
                return None;
            }
            self.back_up(Outcome::of(game, &state, state.player).utility(), state.player);
        }
    }

    fn expand(&mut self, game: &Strands<4>, logit: impl Fn(usize) -> f32, value: f32) {
        let (state, leaf, first) = (*self.leaf(), self.nodes.len() - 1, self.edges.len());
        let legal = legal_cells(game, &state);
        let highest = legal.map(&logit).fold(f32::MIN, f32::max);
        let edge = |cell| Edge { cell, child: None, logit: logit(cell) - highest, visits: 0.0, total: 0.0 };
        self.edges.extend(legal.map(edge));
        self.nodes[leaf] = Node { state, value, edges: first..self.edges.len() };
        self.back_up(value, state.player);
    }

    /// Adds `value`, which is for `player`, to every edge of the path.
    fn back_up(&mut self, value: f32, player: Player) {
        for (node, edge) in self.path.drain(..) {
            self.edges[edge].visits += 1.0;
            self.edges[edge].total += if self.nodes[node].state.player == player { value } else { -value };
        }
    }

    /// Keeps the best `count` candidates, and shares `visits` among them.
    fn start_round(&mut self, count: usize, visits: usize) {
        let logits = self.improved_logits(0);
        self.candidates.sort_by(|a, b| (logits[b.0] + b.1).total_cmp(&(logits[a.0] + a.1)));
        self.candidates.truncate(count);
        let edges = self.candidates.iter().map(|&(edge, _)| edge);
        self.queue = edges.cycle().take(visits - visits % self.candidates.len()).collect();
    }

    /// Descends to an edge without a child. Below the root, it takes the edge whose share of the visits lags most
    /// behind the improved policy.
    fn select(&mut self) -> (usize, usize) {
        let (mut node, mut edge) = (0, self.queue.pop().expect("a round visits every candidate"));
        loop {
            self.path.push((node, edge));
            let Some(child) = self.edges[edge].child else { return (node, edge) };
            let (policy, edges) = (self.improved_policy(child), self.nodes[child].edges.clone());
            let visits = 1.0 + edges.clone().map(|edge| self.edges[edge].visits).sum::<f32>();
            let lags = edges.zip(policy).map(|(edge, share)| (share - self.edges[edge].visits / visits, edge));
            (node, edge) = (child, lags.max_by(|a, b| a.0.total_cmp(&b.0)).expect("a node has a legal stone").1);
        }
    }

    /// Each edge's logit plus its scaled action value. An unvisited edge takes the paper's mixed value.
    fn improved_logits(&self, node: usize) -> Vec<f32> {
        let edges = &self.edges[self.nodes[node].edges.clone()];
        let (mut visits, mut most, mut weight, mut weighted) = (0.0, 0.0f32, 1e-12, 0.0);
        for edge in edges.iter().filter(|edge| edge.visits > 0.0) {
            let prior = libm::expf(edge.logit);
            (visits, most) = (visits + edge.visits, most.max(edge.visits));
            (weight, weighted) = (weight + prior, weighted + prior * edge.total / edge.visits);
        }
        let mixed = (self.nodes[node].value + visits * weighted / weight) / (1.0 + visits);
        let value = |edge: &Edge| if edge.visits > 0.0 { edge.total / edge.visits } else { mixed };
        let (low, high) = edges.iter().map(value).fold((1.0f32, -1.0f32), |(low, high), q| (low.min(q), high.max(q)));
        let scale = (C_VISIT + most) * C_SCALE / (high - low).max(MIN_RANGE);
        edges.iter().map(|edge| edge.logit + (value(edge) - low) * scale).collect()
    }

    fn improved_policy(&self, node: usize) -> Vec<f32> {
        let mut policy = self.improved_logits(node);
        let highest = policy.iter().copied().fold(f32::MIN, f32::max);
        policy.iter_mut().for_each(|logit| *logit = libm::expf(*logit - highest));
        let sum: f32 = policy.iter().sum();
        policy.iter_mut().for_each(|odds| *odds /= sum);
        policy
    }

    fn choose(&self, edge: usize) -> Choice {
        let Edge { cell, visits, total, .. } = self.edges[edge];
        let value = if visits > 0.0 { total / visits } else { self.nodes[0].value };
        Choice { cell, value, policy: self.edges.iter().map(|edge| edge.cell).zip(self.improved_policy(0)).collect() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cpu::Isa;
    use crate::games::strands::setup::Setup;
    use serde_json::{Value, json};

    /// The centre joins the mover's two groups, or else the opponent's.
    #[test]
    fn search_finds_the_only_winning_stone_against_its_priors() {
        let layout = ["211", "1111", "11111", "1111", "111"];
        let position = json!({"layout": layout, "stones": ["000", "100.", "11.11", ".001", "000"]});
        let (game, root) = Strands::<4>::new(Setup::read(&Value::Null, &position).unwrap(), Isa::chosen());
        let centre = game.cell(2, 2);
        for seed in 0..20 {
            let (mut search, mut rng) = (Search::new(root), Rng::new(seed));
            let logit = |cell: usize| if cell == centre { -1.0 } else { 0.0 };
            let choice = (0..100).find_map(|_| search.resume(&game, logit, 0.0, 32, &mut rng)).unwrap();
            assert_eq!(choice.cell, centre);
            assert!(choice.value > 0.5, "{}", choice.value);
            assert!(choice.policy.iter().all(|&(cell, share)| (cell == centre) == (share > 0.5)));
        }
    }
}
