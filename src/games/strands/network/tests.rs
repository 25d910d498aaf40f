use super::features::{Extract, FEATURES, legal_cells};
use super::reference::{FloatNetwork, Plain};
use super::{Network, Output, Scratch};
use crate::cpu::Isa;
use crate::games::strands::game::{State, Strands};
use crate::games::strands::setup::Setup;
use crate::games::{Game, Rng, Step};
use serde_json::{Value, json};
use std::hint::black_box;
use std::time::Instant;

/// Four words hold a board of any side.
fn load(position: &Value, isa: Isa) -> (Strands<4>, State<4>) {
    Strands::new(Setup::read(&Value::Null, position).unwrap(), isa)
}

fn hexagon(side: usize, marks: &str, rng: &mut Rng) -> Vec<String> {
    let mut mark = || char::from(marks.as_bytes()[rng.below(marks.len())]);
    (0..2 * side - 1).map(|row| (0..2 * side - 1 - row.abs_diff(side - 1)).map(|_| mark()).collect()).collect()
}

/// Positions that no training has seen: every side, any digits, and stones from none to a full board of one colour.
fn wild_positions() -> Vec<Value> {
    let (mut rng, mut positions) = (Rng::new(1), vec![]);
    for side in 3..=8 {
        let kinds =
            [("123456789", "01.."), ("1", "."), ("9", "0000000."), ("2", "1"), ("29", "01..........."), ("6", "0")];
        for (numbers, stones) in kinds {
            let mut layout = hexagon(side, numbers, &mut rng);
            layout[0].replace_range(..1, "2");
            positions.push(json!({"layout": layout, "stones": hexagon(side, stones, &mut rng), "turn": rng.below(2)}));
        }
    }
    positions
}

fn evaluate<const W: usize>(game: &Strands<W>, state: &State<W>) -> Output {
    Network::SHIPPED.evaluate(game, state, &mut Scratch::default(), &mut || true).unwrap()
}

/// Every state of a game but the last, with stones drawn from the network's policy.
fn play<const W: usize>(game: &Strands<W>, mut state: State<W>, rng: &mut Rng) -> Vec<State<W>> {
    let mut states = vec![];
    while !game.is_over(&state) {
        states.push(state);
        let policy = evaluate(game, &state).policy;
        let noisy = legal_cells(game, &state).map(|cell| (f64::from(policy[cell]) - (-rng.fraction().ln()).ln(), cell));
        state = game.apply(&state, Step(noisy.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap().1 as u16));
    }
    states
}

fn check_features<const W: usize>((game, start): (Strands<W>, State<W>), rng: &mut Rng) {
    let mut state = start;
    loop {
        let mut fast = vec![[-1; FEATURES]; game.all.size() as usize];
        game.isa.run(Extract(&game, &state, &mut fast));
        assert_eq!(fast, Plain::new(&game, &state).features(), "{}", game.describe(&state).position);
        let legal: Vec<_> = legal_cells(&game, &state).collect();
        if legal.is_empty() {
            return assert!(game.is_over(&state));
        }
        state = game.apply(&state, Step(legal[rng.below(legal.len())] as u16));
    }
}

#[test]
fn features_match_the_plain_ones() {
    let mut rng = Rng::new(2);
    for position in wild_positions().into_iter().chain([json!({}), json!({"layout": "side7"})]) {
        let setup = Setup::read(&Value::Null, &position).unwrap();
        match setup.layout.side() {
            ..=6 => check_features(Strands::<2>::new(setup, Isa::chosen()), &mut rng),
            _ => check_features(Strands::<4>::new(setup, Isa::chosen()), &mut rng),
        }
    }
}

#[test]
fn every_instruction_set_gives_the_same_bits_whatever_the_scratch_held() {
    let mut used = Scratch::default();
    for position in wild_positions().iter().rev() {
        let (game, state) = load(position, Isa::PORTABLE);
        let expected = evaluate(&game, &state);
        for isa in Isa::available() {
            let output = Network::SHIPPED.evaluate(&load(position, isa).0, &state, &mut used, &mut || true);
            assert_eq!(output.as_ref(), Some(&expected), "{} on {position}", isa.name());
        }
    }
}

#[test]
fn the_width_of_the_bitboard_changes_only_the_cell_indices() {
    let (wide, wide_start) = load(&json!({}), Isa::chosen());
    let (narrow, start) = Strands::<2>::new(Setup::read(&Value::Null, &json!({})).unwrap(), Isa::chosen());
    let a = evaluate(&wide, &wide.apply(&wide_start, Step(wide.cell(3, 2) as u16)));
    let b = evaluate(&narrow, &narrow.apply(&start, Step(narrow.cell(3, 2) as u16)));
    assert_eq!((a.value, a.win, a.lead), (b.value, b.win, b.lead));
    for (i, j) in wide.all.zip(narrow.all) {
        assert_eq!((a.policy[i], a.ownership[i]), (b.policy[j], b.ownership[j]));
    }
}

#[test]
fn an_evaluation_stops_at_the_first_refusal() {
    let (game, state) = load(&json!({}), Isa::chosen());
    for allowed in 0..Network::SHIPPED.0.blocks {
        let mut asked = 0;
        let output = Network::SHIPPED.evaluate(&game, &state, &mut Scratch::default(), &mut || {
            asked += 1;
            asked <= allowed
        });
        assert_eq!((output, asked), (None, allowed + 1));
    }
}

/// How far the integer network is from the float one. Each error is a mean and a maximum.
#[derive(Debug)]
struct Accuracy {
    same_best_cell: f32,
    policy: (f32, f32),
    ownership: (f32, f32),
    value: (f32, f32),
    win: (f32, f32),
    lead: (f32, f32),
}

fn accuracy(games: &[(Strands<4>, Vec<State<4>>)]) -> Accuracy {
    let (float, mut agreed, mut errors) = (FloatNetwork::read(), vec![], [const { Vec::new() }; 5]);
    for (game, state) in games.iter().flat_map(|(game, states)| states.iter().map(move |state| (game, state))) {
        let (plain, output) = (Plain::new(game, state), evaluate(game, state));
        let (cells, scalars) = float.evaluate(&plain);
        let (policy, all) = (|cell: usize| output.policy[plain.bits[cell]], 0..cells.len());
        let (legal, empty) =
            (all.clone().filter(|&cell| plain.is_legal(cell)), all.filter(|&cell| plain.is_empty(cell)));
        let best = legal.clone().max_by(|&a, &b| policy(a).total_cmp(&policy(b)));
        agreed.push(f32::from(best == legal.clone().max_by(|&a, &b| cells[a][0].total_cmp(&cells[b][0]))));
        errors[0].extend(legal.map(|cell| policy(cell) - cells[cell][0]));
        errors[1].extend(empty.map(|cell| output.ownership[plain.bits[cell]] - cells[cell][1]));
        for (i, scalar) in [output.value, output.win, output.lead].into_iter().enumerate() {
            errors[2 + i].push(scalar - scalars[i]);
        }
    }
    let summary = |values: Vec<f32>| {
        let sizes = values.iter().map(|value| value.abs());
        (sizes.clone().sum::<f32>() / values.len() as f32, sizes.fold(0.0, f32::max))
    };
    let (count, [policy, ownership, value, win, lead]) = (agreed.len(), errors.map(summary));
    let accuracy = Accuracy { same_best_cell: summary(agreed).0, policy, ownership, value, win, lead };
    println!("{count} positions: {accuracy:.4?}");
    accuracy
}

/// Compares the network with its float one on every `stride`th state of `rounds` games on each named layout.
fn check_accuracy_in_games(rounds: usize, stride: usize) {
    let mut rng = Rng::new(3);
    let game = |layout: &str| {
        let (game, start) = load(&json!({"layout": layout}), Isa::chosen());
        let states = play(&game, start, &mut rng).into_iter().skip(rng.below(stride)).step_by(stride).collect();
        (game, states)
    };
    let games: Vec<_> = ["classic", "side4", "side5", "side6", "side7"].repeat(rounds).into_iter().map(game).collect();
    let Accuracy { same_best_cell, policy, ownership, value, win, lead } = accuracy(&games);
    assert!(same_best_cell > 0.9 && policy.0 < 0.05 && policy.1 < 0.6 && ownership.1 < 0.4);
    assert!(value.0 < 0.011 && value.1 < 0.16 && win.1 < 0.12 && lead.1 < 0.8);
}

#[test]
fn integers_follow_the_float_network_in_games() {
    check_accuracy_in_games(1, 7);
}

#[test]
#[ignore = "slow: prints the figures of docs/strands-network.md"]
fn integers_follow_the_float_network_in_many_games() {
    check_accuracy_in_games(5, 1);
}

#[test]
fn integers_follow_the_float_network_in_wild_positions() {
    let loaded = wild_positions().into_iter().map(|position| load(&position, Isa::chosen()));
    let games: Vec<_> = loaded.map(|(game, state)| (game, vec![state])).collect();
    let Accuracy { policy, value, .. } = accuracy(&games);
    assert!(policy.0 < 0.1 && value.1 < 0.04);
}

#[test]
#[ignore = "a benchmark: prints the figures of docs/strands-network.md"]
fn time_an_evaluation() {
    fn time<const W: usize>(layout: &str, isa: Isa) {
        let (game, start) = Strands::<W>::new(Setup::read(&Value::Null, &json!({"layout": layout})).unwrap(), isa);
        let (states, mut scratch) = (play(&game, start, &mut Rng::new(4)), Scratch::default());
        let timed = |state| {
            let began = Instant::now();
            assert!(black_box(Network::SHIPPED.evaluate(&game, state, &mut scratch, &mut || true)).is_some());
            began.elapsed()
        };
        let mut times: Vec<_> = states.iter().cycle().take(5 * states.len()).map(timed).collect();
        times.sort();
        println!("{} {layout}: {:.1?}, fastest {:.1?}", isa.name(), times[times.len() / 2], times[0]);
    }
    for isa in Isa::available() {
        time::<2>("classic", isa);
        time::<4>("side7", isa);
    }
}
