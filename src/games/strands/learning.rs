//! Learning the weights of patterns from nothing but the rules, by policy gradient (REINFORCE; Williams, 1992).
//! Both sides pick each stone at random by its weights, and the weights move towards what the winner did.

use super::game::{State, Strands};
use super::patterns::{PLACES_IN_TURN, SHAPES, STAGES};
use super::scoring::largest_group;
use super::setup::Setup;
use crate::cpu::Isa;
use crate::games::{Game, Player, Rng, Step};
use serde_json::Value;

const ROUNDS: usize = 1500;
const GAMES_PER_ROUND: usize = 500;
const INITIAL_LEARNING_RATE: f32 = 0.15;
/// Pulls every weight towards 0, so that no stone is ever ruled out.
const WEIGHT_DECAY: f32 = 0.07;
/// The weights are one list: those of shapes, and from here those of numbers.
const NUMBERS_OFFSET: usize = SHAPES * PLACES_IN_TURN;
const WEIGHTS: usize = NUMBERS_OFFSET + STAGES * 9;

/// The source of `weights.rs`. It is the same on every run and every machine.
pub(crate) fn learn_weights() -> String {
    let setup = Setup::read(&Value::Null, &Value::Null).expect("the default Setup is valid");
    let ((game, start), mut rng) = (Strands::<2>::new(setup, Isa::PORTABLE), Rng::new(0));
    let (mut weights, mut mean_squares) = (vec![0.0f32; WEIGHTS], vec![100.0f32; WEIGHTS]);
    for round in 0..ROUNDS {
        let odds: Vec<_> = weights.iter().map(|&weight| libm::expf(weight)).collect();
        let mut gradient = vec![0.0; WEIGHTS];
        (0..GAMES_PER_ROUND).for_each(|_| play(&game, start, &odds, &mut rng, &mut gradient));
        let rate = INITIAL_LEARNING_RATE * (1.0 - round as f32 / ROUNDS as f32);
        for ((weight, mean_square), derivative) in weights.iter_mut().zip(&mut mean_squares).zip(gradient) {
            *mean_square += 0.05 * (derivative * derivative - *mean_square);
            *weight += rate * (derivative / (mean_square.sqrt() + 0.5) - WEIGHT_DECAY * *weight);
        }
    }
    source(&weights.iter().map(|weight| (weight * 100.0).round() as i16).collect::<Vec<_>>())
}

/// Plays one game, and adds to `gradient` how each weight would have made its result likelier.
fn play(game: &Strands<2>, mut state: State<2>, odds: &[f32], rng: &mut Rng, gradient: &mut [f32]) {
    let (mut stones, mut black_gradient) = (vec![], vec![0.0; WEIGHTS]);
    while !game.is_over(&state) {
        stones.clear();
        game.for_each_stone(&state, |stone| {
            let shape = stone.shape * PLACES_IN_TURN + stone.place_in_turn;
            let number = stone.choice.map(|(stage, more)| NUMBERS_OFFSET + stage * 9 + more);
            stones.push((stone.cell, shape, number, odds[shape] * number.map_or(1.0, |number| odds[number])));
        });
        let total: f32 = stones.iter().map(|stone| stone.3).sum();
        let mut pick = rng.fraction() as f32 * total;
        let picked = stones.iter().find(|stone| {
            pick -= stone.3;
            pick < 0.0
        });
        let (chosen, sign) = (picked.unwrap_or(&stones[0]).0, if state.player == Player(0) { 1.0 } else { -1.0 });
        for &(cell, shape, number, odds) in &stones {
            let log_gradient = sign * (f32::from(cell == chosen) - odds / total);
            black_gradient[shape] += log_gradient;
            number.into_iter().for_each(|number| black_gradient[number] += log_gradient);
        }
        state = game.apply(&state, Step(chosen as u16));
    }
    let [black, white] = state.stones.map(|stones| largest_group(stones, game.centre) as f32);
    let result = libm::tanhf((black - white) / 8.0);
    gradient.iter_mut().zip(black_gradient).for_each(|(derivative, change)| *derivative += result * change);
}

fn source(weights: &[i16]) -> String {
    let table = |name: &str, weights: &[i16], width: usize, per_line: usize| {
        let rows: Vec<_> = weights.chunks(width).map(|row| format!("{row:?},")).collect();
        let lines: String = rows.chunks(per_line).map(|rows| format!("    {}\n", rows.join(" "))).collect();
        format!("\n#[rustfmt::skip]\npub(super) static {name}: [[i16; {width}]; {}] = [\n{lines}];\n", rows.len())
    };
    let (by_shape, by_number) = weights.split_at(NUMBERS_OFFSET);
    "//! Written by `kibitzer learn strands-patterns`. `ordering.rs` says what the weights mean.\n".to_owned()
        + &table("BY_NUMBER", by_number, 9, 1)
        + &table("BY_SHAPE", by_shape, PLACES_IN_TURN, 5)
}
