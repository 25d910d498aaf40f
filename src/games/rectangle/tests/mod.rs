//! Properties on seeded random games. The vectors, and what clients see, are tested through the protocol.

mod reference;

use super::geometry::{Cell, Heading, Rect};
use super::line::Line;
use super::memory::Memory;
use super::notation::Orders;
use super::rules::{Collision, Rules};
use super::{State, Thresholds};
use crate::games::{Player, Rng, SimultaneousGame};
use reference::Reference;

/// The states of a game in which robots mostly go round rectangles, all within one window of the grid. Some windows
/// lie across the 64th line, where the words of a [`Line`] meet.
fn random_game(seed: u64) -> Vec<State> {
    let mut rng = Rng::new(seed);
    let (side, offset) = (4 + rng.below(8), if seed.is_multiple_of(4) { 60 } else { 0 });
    let rules = Rules {
        size: (side + offset) as u16,
        players: 2 + rng.below(2) as u16,
        robots: 1 + rng.below(3) as u16,
        rounds: 10 + rng.below(50) as u32,
        collision: [Collision::Rivals, Collision::Any][rng.below(2)],
    };
    let cell = |rng: &mut Rng| Cell::new((offset + rng.below(side)) as i16, (offset + rng.below(side)) as i16);
    let rect = |rng: &mut Rng| Rect::spanning(cell(rng), cell(rng)).fitted(rules.size as i16);
    let mut rects: Vec<Rect> = (0..rules.all_robots()).map(|_| rect(&mut rng)).collect();
    let mut states = vec![State::new(rules)];
    while let Some(mut state) = states.last().filter(|state| !state.is_over()).cloned() {
        let step = |(robot, lap): (usize, &mut Rect)| {
            let Some(&here) = state.robots.get(robot) else { return lap.cell_at(0) };
            match rng.below(32) {
                0 => return here.after(Heading::ALL[rng.below(5)], state.board.size),
                1 => *lap = rect(&mut rng),
                _ => {}
            }
            here.ways_to(lap.cell_at((lap.place_of(here) + 1) % lap.perimeter()))[0]
        };
        let robots = rects.iter_mut().enumerate().map(step).collect();
        state.advance(robots);
        states.push(state);
    }
    states
}

#[test]
fn the_incremental_rules_equal_the_plain_ones() {
    let mut claimed = 0;
    for seed in 0..200 {
        let mut reference = Reference::default();
        for state in &random_game(seed)[1..] {
            reference.settle(&state.rules, &state.robots);
            let from = (state.board.size - 14).max(0);
            for cell in (Rect { x0: from, y0: from, ..state.board.bounds() }).cells() {
                assert_eq!(state.board.paint(cell), reference.paint.get(&cell).copied(), "game {seed}: {cell:?}");
                assert_eq!(state.owners[state.board.index(cell)], reference.claimed.get(&cell).copied(), "game {seed}");
            }
            for player in state.rules.all_players() {
                let cells = reference.claimed.values().filter(|&&owner| owner == player).count();
                assert_eq!(state.scores()[player.index()] as usize, cells, "game {seed}");
            }
        }
        claimed += reference.claimed.len();
    }
    assert!(claimed > 500, "the games closed too little to test anything: {claimed}");
}

#[test]
fn rewinding_takes_back_a_whole_game() {
    for seed in 0..100 {
        let states = random_game(seed);
        let (start, rest) = states[states.len() / 3..].split_first().unwrap();
        let mut board = start.board.clone();
        rest.iter().for_each(|state| board.settle(&state.standing()));
        assert_eq!(board.scores, states[states.len() - 1].board.scores, "game {seed}");
        board.rewind();
        assert!(board == start.board, "game {seed}");
    }
}

#[test]
fn a_state_loads_back_as_itself_and_plays_on_alike() {
    for seed in 0..60 {
        for pair in random_game(seed).windows(2).step_by(7) {
            let shown = pair[0].describe();
            let mut loaded = State::load(&shown.rules, &shown.position).unwrap();
            assert_eq!(loaded.describe(), shown, "game {seed}");
            let round: Vec<String> =
                loaded.rules.all_players().map(|player| played(pair, player).to_string()).collect();
            loaded.play(&round.join("/")).unwrap();
            assert_eq!(loaded.describe(), pair[1].describe(), "game {seed}");
        }
    }
}

#[test]
fn no_game_ends_outside_the_proven_bounds() {
    let mut exact = 0;
    for seed in 0..200 {
        let states = random_game(seed);
        let end = &states[states.len() - 1];
        for (pair, player) in states.windows(2).zip(end.rules.all_players().cycle()) {
            let memory = Memory::default();
            let planner = pair[0].planner(player, &[], &Thresholds::default(), &memory, None, 1.0);
            let bounds = planner.lead_bounds(&played(pair, player));
            assert!(bounds.contains(&end.lead(player, end.scores())), "game {seed}, round {}", pair[0].round);
            exact += usize::from(bounds.start() == bounds.end());
        }
    }
    assert!(exact > 50, "too few bounds were tight enough to test anything: {exact}");
}

#[test]
fn a_line_agrees_with_a_list_of_bits() {
    let mut rng = Rng::new(0);
    let (mut line, mut bits) = (Line::default(), [false; 200]);
    for _ in 0..5000 {
        let (one, other, present) = (rng.below(200) as i16, rng.below(200) as i16, rng.below(2) == 0);
        let (from, to) = (one.min(other), one.max(other));
        let places = |present| (from..=to).filter(move |&at| bits[at as usize] == present);
        assert_eq!(line.first(from, to, present), places(present).next());
        assert_eq!(line.last(from, to, present), places(present).next_back());
        assert_eq!(line.count(from, to) as usize, places(true).count());
        line.fill(from, to, present);
        bits[from as usize..=to as usize].fill(present);
    }
}

/// A player's move between two states.
fn played(pair: &[State], player: Player) -> Orders {
    Orders::between(pair[0].team(player), pair[1].team(player))
}
