//! A position of a hosted game as a search holds it.

use super::mobility::Mobility;
use super::{Node, Results, Turn};
use crate::games::Step;
use std::ops::Range;
use std::sync::Arc;

#[derive(Clone)]
pub(super) struct State {
    pub node: Arc<Node>,
    pub part: Part,
    /// False once the line has reached a `key` for which another state is kept. That state's moves may not be legal here.
    pub is_literal: bool,
    /// The position after each of [`State::moves`], once fetched. Holding them keeps them from being recycled.
    pub children: Option<Arc<[State]>>,
    pub mobility: Mobility,
    /// Only for a game with hidden hands.
    pub hands: Hands,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Hands {
    /// A hash of the players' moves since the root.
    pub trail: u64,
    /// The seed of the next throw of dice.
    pub luck: u64,
    /// Whether another player than the root's has had a choice.
    pub has_met_other: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    Whole,
    /// Where a node has more moves than there are steps, a first step picks a group of them.
    Group(u16),
    /// After this move, which the host has not made yet.
    After(u32),
}

impl State {
    /// The move that leads to it, if the host has not made that yet.
    pub fn unmade_move(&self) -> Option<usize> {
        if let Part::After(index) = self.part { Some(index as usize) } else { None }
    }

    pub fn final_results(&self) -> Option<Results> {
        if let Turn::Over(results) = self.node.turn { Some(results) } else { None }
    }

    /// The moves in a group, if the node has groups.
    pub fn group_size(&self) -> Option<usize> {
        let count = self.node.move_count();
        (count > Step::LIMIT).then(|| (count - 1).isqrt() + 1)
    }

    /// The moves that are still to be chosen among.
    pub fn moves(&self) -> Range<usize> {
        let (count, size) = (self.node.move_count(), self.group_size().unwrap_or(0));
        match self.part {
            Part::Whole => 0..count,
            Part::Group(group) => usize::from(group) * size..count.min((usize::from(group) + 1) * size),
            Part::After(_) => 0..0,
        }
    }

    /// The moves that one step stands for.
    pub fn step_size(&self) -> usize {
        self.group_size().filter(|_| self.part == Part::Whole).unwrap_or(1)
    }

    /// The move that a step completes, if it does.
    pub fn move_of(&self, step: Step) -> Option<usize> {
        (self.step_size() == 1).then(|| self.moves().start + usize::from(step.0))
    }

    /// The step's share of the node's weights.
    pub fn weight(&self, step: Step) -> f64 {
        let (moves, size) = (self.moves(), self.step_size());
        moves.skip(usize::from(step.0) * size).take(size).map(|index| self.node.weight(index)).sum()
    }

    /// What is left of the node's weights for all the steps together.
    pub fn total_weight(&self) -> f64 {
        if self.part == Part::Whole { 1.0 } else { self.moves().map(|index| self.node.weight(index)).sum() }
    }

    pub fn child(&self, node: Arc<Node>, is_literal: bool) -> Self {
        Self { hands: self.hands, ..Self::new(node, self.is_literal && is_literal, self.mobility) }
    }

    /// `mobility` is that of the positions before it.
    pub fn new(node: Arc<Node>, is_literal: bool, mobility: Mobility) -> Self {
        let mobility = match node.turn {
            Turn::Player(player) => mobility.with(player.index(), node.move_count()),
            _ => mobility,
        };
        Self { node, part: Part::Whole, is_literal, children: None, mobility, hands: Hands::default() }
    }
}
