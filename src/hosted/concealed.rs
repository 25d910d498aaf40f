//! A hosted game with hidden hands, as a search over information sets sees it.
//!
//! The real position serves only as what the host deals from. Each simulation gets a deal of its own, and positions
//! share a node if their mover cannot tell them apart.

use super::deals::Deals;
use super::game::{Fault, Hosted};
use super::state::{Hands, Part, State};
use super::{CallError, Node, Results, Turn, hash, mix};
use crate::games::{AnyEvaluator, Bounds, Interrupted, KeepGoing, Move, Player, PlayerValues, Rng, Step, Steps, Value};
use crate::search::{Chooser, Deal, Dealer, Need, Pooled, Sample, Score, Searchable, Worker};
use parking_lot::Mutex;
use std::collections::HashSet;
use std::sync::Arc;

/// So many random lines are tried from an earlier position. If the second number of them end in the mover's view, the
/// moves since were unseen. With the third, simulations from there would still come to the root often enough.
const TRIAL: (usize, usize, usize) = (12, 11, 3);
/// The shares of the simulations that get one, two, three and four deals, once the game is known.
const CHAINS: [f64; 4] = [0.4, 0.35, 0.125, 0.125];
/// The others' views that are remembered, and about how many of the latest count.
const RECURRENCE: (usize, f64) = (4096, 128.0);
/// Above this recurrence, the others learn enough to answer the mover's strategy.
const ADAPTING: f64 = 0.85;
/// The game is known once nearly all of so many simulations have reached its end, and so added nothing to the graph.
const KNOWING: usize = 64;
/// Dice are thrown at most so many times running.
const MAX_THROWS: usize = 4000;

pub(super) struct Concealed {
    pub hosted: Hosted,
    root: State,
    /// Where simulations start, if not at the root: until the game is known, and from then on.
    starts: Mutex<[Option<Arc<Node>>; 2]>,
    recurrence: Mutex<Recurrence>,
    progress: Mutex<Progress>,
    deals: Mutex<Deals>,
}

#[derive(Default)]
struct Progress {
    /// The simulations that have begun, and those that have reached the end of the game.
    counts: (usize, usize),
    is_known: bool,
}

/// How often the first view of another player in a simulation is one that an earlier simulation has had.
struct Recurrence {
    seen: Vec<u64>,
    rate: f64,
    count: f64,
}

impl Recurrence {
    fn add(&mut self, key: u64) {
        let is_known = std::mem::replace(&mut self.seen[key as usize % RECURRENCE.0], key) == key;
        self.count = RECURRENCE.1.min(self.count + 1.0);
        self.rate += (f64::from(u8::from(is_known)) - self.rate) / self.count;
    }
}

impl Concealed {
    pub fn new(hosted: Hosted, root: &Node) -> Self {
        // Its own key keeps it apart from a deal that happens to be the real one.
        let root = State::new(root.with_key(0).into(), true, Default::default());
        let recurrence = Recurrence { seen: vec![0; RECURRENCE.0], rate: 0.0, count: 0.0 }.into();
        Self { hosted, root, starts: Mutex::default(), recurrence, progress: Mutex::default(), deals: Mutex::default() }
    }

    pub fn root(&self) -> &State {
        &self.root
    }

    fn has_views(&self) -> bool {
        self.hosted.game.description.has_views()
    }

    /// Finds how far back simulations can start and still come to the root. A sealed bid is then chosen by its
    /// player's strategy, and not by a blind draw. `past` has the latest position first.
    pub fn look_back(&self, past: &[Arc<Node>], worker: &mut Worker) {
        let is_others = |node: &&Arc<Node>| matches!(node.turn, Turn::Player(player) if player != self.hosted.analysed);
        let (mut rng, mut is_unseen) = (Rng::new(self.hosted.seed), true);
        for (node, moves) in past.iter().take_while(is_others).zip(1..) {
            let hits = worker.wait_for(|keep_going| self.hits_from(node, moves, &mut rng, keep_going)).unwrap_or(0);
            if !worker.tick(moves as u64) || hits < TRIAL.2 {
                return;
            }
            is_unseen &= hits >= TRIAL.1;
            self.starts.lock()[usize::from(!is_unseen)..].fill(Some(node.with_key(moves as u64).into()));
        }
    }

    fn hits_from(&self, node: &Node, moves: usize, rng: &mut Rng, keep_going: KeepGoing) -> Result<usize, Interrupted> {
        let mut nodes = self.redeal(&[(node, self.hosted.analysed); TRIAL.0], rng, keep_going)?;
        // A player with many possible views would not learn to play any of them.
        if HashSet::<u64>::from_iter(nodes.iter().map(|node| node.sight)).len() > TRIAL.0 / 2 {
            return Ok(0);
        }
        for _ in 0..moves {
            let open = nodes.iter().filter(|node| node.move_count() > 0);
            let jobs = Vec::from_iter(open.map(|node| (node, node.draw(rng.fraction()))));
            nodes = self.hosted.make(&jobs, false, keep_going).map_err(|error| self.hosted.interrupted(error))?;
        }
        Ok(nodes.iter().filter(|node| node.sight == self.root.node.sight).count())
    }

    fn redeal(&self, jobs: &[(&Node, Player)], rng: &mut Rng, keep_going: KeepGoing) -> Result<Vec<Node>, Interrupted> {
        let nodes = self.hosted.game.redeal(jobs, self.hosted.wants_boards(), rng, keep_going);
        let nodes = nodes.map_err(|error| self.hosted.interrupted(error))?;
        let fault = jobs.iter().zip(&nodes).find_map(|(&(before, player), after)| before.fault_of_deal(after, player));
        match fault {
            Some(fault) => Err(self.hosted.fail(Fault::Host(CallError::Broken(fault)), Need::Rules)),
            None => Ok(nodes),
        }
    }

    /// Replaces each position by a deal of it for the player.
    fn deal_again(
        &self,
        mut jobs: Vec<(&mut Arc<Node>, Player)>,
        rng: &mut Rng,
        keep_going: KeepGoing,
    ) -> Result<(), Interrupted> {
        let pool = &self.hosted.nodes;
        jobs.retain_mut(|(node, player)| {
            let known = self.deals.lock().again(node, *player, rng).and_then(|key| pool.get(key));
            known.map(|known| **node = known).is_none()
        });
        let dealt =
            self.redeal(&Vec::from_iter(jobs.iter().map(|(node, player)| (&***node, *player))), rng, keep_going)?;
        for ((node, player), dealt) in jobs.into_iter().zip(dealt) {
            let dealt = pool.insert(dealt.key, dealt.into());
            pool.make_room(dealt.bytes());
            self.deals.lock().add(node, player, &dealt);
            *node = dealt;
        }
        Ok(())
    }

    /// Positions after the throws that are due at the root. A host deals again only while a player is to move.
    fn throw_from_root(
        &self,
        count: usize,
        rng: &mut Rng,
        keep_going: KeepGoing,
    ) -> Result<Vec<Arc<Node>>, Interrupted> {
        let thrown = |_| State { hands: Hands { luck: rng.bits(), ..Hands::default() }, ..self.root.clone() };
        let mut states = Vec::from_iter((0..count).map(thrown));
        self.fetch(&mut Vec::from_iter(&mut states), Need::Rules, keep_going)?;
        Ok(states.into_iter().map(|state| state.node).collect())
    }

    fn note_arrival(&self, state: &mut State) {
        if matches!(self.chooser(state), Chooser::Other(_)) && !std::mem::replace(&mut state.hands.has_met_other, true)
        {
            self.recurrence.lock().add(self.key(state));
        }
    }

    /// Counts so many more simulations, and says whether the game is known.
    fn is_known(&self, count: usize) -> bool {
        let Progress { counts: (begun, ended), is_known } = &mut *self.progress.lock();
        if *begun >= KNOWING {
            *is_known |= self.do_others_adapt() && 20 * *ended >= 19 * *begun;
            (*begun, *ended) = (0, 0);
        }
        *begun += count;
        *is_known
    }

    /// The players for whom a simulation's cards are dealt again, in turn. A deal for another player changes the
    /// mover's own hand too, and without those the others come to play against it (Cowling and others, 2015). It takes
    /// many times the simulations, and in a game that is not yet known it loses more than it gains.
    fn chain(&self, rng: &mut Rng) -> Vec<Player> {
        let (players, mut chain, fraction) = (self.hosted.players, vec![self.hosted.analysed], rng.fraction());
        while fraction < CHAINS[chain.len()..].iter().sum() {
            chain.push(Player(((chain[chain.len() - 1].index() + 1 + rng.below(players - 1)) % players) as u8));
        }
        chain
    }
}

impl Dealer for Concealed {
    fn deal(
        &self,
        count: usize,
        is_at_root: bool,
        rng: &mut Rng,
        keep_going: KeepGoing,
    ) -> Result<Vec<Deal<State>>, Interrupted> {
        let is_known = self.is_known(count);
        let (is_free, start) = (is_known && !is_at_root, self.starts.lock()[usize::from(is_known)].clone());
        let start = start.filter(|_| !is_at_root);
        let chains =
            Vec::from_iter((0..count).map(|_| if is_free { self.chain(rng) } else { vec![self.hosted.analysed] }));
        let mut nodes = vec![start.unwrap_or_else(|| self.root.node.clone()); count];
        if self.root.node.turn == Turn::Chance {
            nodes = self.throw_from_root(count, rng, keep_going)?;
        }
        for round in 0..CHAINS.len() {
            let open = nodes.iter_mut().zip(&chains).filter(|(node, _)| node.move_count() > 0);
            let jobs = open.filter_map(|(node, chain)| Some((node, *chain.get(round)?)));
            self.deal_again(jobs.collect(), rng, keep_going)?;
        }
        // Only the last player's beliefs are right in a deal.
        let deal = |(node, chain): (_, Vec<Player>)| {
            let hands = Hands { luck: rng.bits(), ..Hands::default() };
            let mut state = State { hands, ..State::new(node, true, Default::default()) };
            self.note_arrival(&mut state);
            Deal { state, learner: chain.last().copied().filter(|_| is_known) }
        };
        Ok(nodes.into_iter().zip(chains).map(deal).collect())
    }

    fn do_others_adapt(&self) -> bool {
        self.has_views() && self.hosted.players > 1 && self.recurrence.lock().rate > ADAPTING
    }
}

impl Searchable for Concealed {
    type State = State;
    type Values = Results;

    fn player(&self, _: &State) -> Player {
        self.hosted.analysed
    }

    fn chooser(&self, state: &State) -> Chooser {
        match state.node.turn {
            Turn::Player(player) if player != self.hosted.analysed => Chooser::Other(player),
            Turn::Chance => Chooser::Chance,
            _ => Chooser::Mover,
        }
    }

    fn is_over(&self, state: &State) -> bool {
        self.hosted.is_over(state)
    }

    fn final_values(&self, state: &State) -> Option<Results> {
        let values = self.hosted.final_values(state)?.estimated();
        self.progress.lock().counts.1 += 1;
        self.hosted.spread.lock().add(&values, self.hosted.analysed, self.hosted.players);
        Some(values)
    }

    /// A model's policy is left out, since it sees the cards of the one deal that a node begins with.
    fn steps(&self, state: &State, steps: &mut Steps) {
        self.hosted.steps_by_experience(state, steps);
    }

    fn apply(&self, state: &State, step: Step) -> State {
        let mut next = self.hosted.apply(state, step);
        if let Some(index) = state.move_of(step).filter(|_| !self.has_views()) {
            next.hands.trail = hash(state.hands.trail, state.node.name(index));
        }
        if self.is_at_hand(&next) {
            self.note_arrival(&mut next);
        }
        next
    }

    fn ends_move(&self, state: &State, mover: Player) -> bool {
        self.hosted.ends_move(state, mover)
    }

    fn legal_move_count(&self, state: &State) -> u64 {
        self.hosted.legal_move_count(state)
    }

    fn legal_move(&self, state: &State, index: u64) -> Move {
        self.hosted.legal_move(state, index)
    }

    fn name_move(&self, state: &State, steps: &[Step]) -> Option<String> {
        self.hosted.name_move(state, steps)
    }

    /// Without views, a player is taken to know their own legal moves, and every move that a player has made.
    fn key(&self, state: &State) -> u64 {
        let group = if let Part::Group(group) = state.part { u64::from(group) + 1 } else { 0 };
        mix(state.node.sight ^ state.hands.trail, group)
    }

    fn transposition_key(&self, state: &State) -> Option<u64> {
        Some(self.key(state))
    }

    fn may_reach(&self, _: &State, _: &State) -> bool {
        false
    }

    fn is_at_hand(&self, state: &State) -> bool {
        self.hosted.is_at_hand(state) && state.node.turn != Turn::Chance
    }

    /// Chance gets no nodes, since nobody may see what it does. It is drawn here.
    fn fetch(&self, states: &mut [&mut State], need: Need, keep_going: KeepGoing) -> Result<(), Interrupted> {
        for _ in 0..MAX_THROWS {
            self.hosted.make_moves(states, need, keep_going)?;
            if states.iter().all(|state| self.is_at_hand(state)) {
                states.iter_mut().for_each(|state| self.note_arrival(state));
                return Ok(());
            }
            for state in states.iter_mut().filter(|state| state.node.turn == Turn::Chance) {
                let mut rng = Rng::new(state.hands.luck);
                (state.part, state.hands.luck) = (Part::After(state.node.draw(rng.fraction()) as u32), rng.bits());
            }
        }
        let fault = CallError::Broken(format!("chance has moved {MAX_THROWS} times running"));
        Err(self.hosted.fail(Fault::Host(fault), need))
    }

    /// What holds of one deal proves nothing.
    fn bounds(&self, _: &State) -> Bounds {
        Bounds { lower: -1, upper: 1 }
    }

    fn max_bound(&self) -> i16 {
        1
    }

    fn is_mid_move(&self, state: &State) -> bool {
        self.hosted.is_mid_move(state)
    }

    fn evaluate(&self, _: &State) -> Value {
        0
    }

    fn evaluator_name(&self, algorithm: &str) -> Option<&'static str> {
        self.hosted.evaluator_name(algorithm)
    }

    fn quick_evaluator(&self) -> AnyEvaluator<'_, State, Results> {
        self.hosted.quick_evaluator()
    }

    fn labels(&self, state: &State) -> Box<[u64]> {
        self.hosted.labels(state)
    }

    fn value_per_point(&self) -> Option<Value> {
        None
    }

    fn lead(&self, value: Value) -> f64 {
        value.into()
    }

    fn win_probability(&self, _: &State, _: Value) -> f64 {
        self.par().into()
    }

    fn par(&self) -> f32 {
        self.hosted.par()
    }

    fn spread(&self) -> f32 {
        self.hosted.spread()
    }

    fn with_expected(&self, score: Score, player: Player, sample: Option<Sample<Results>>) -> Score {
        self.hosted.with_expected(score, player, sample)
    }
}
