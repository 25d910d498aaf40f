//! Seeded properties of the rules and both searches, checked against plain references that share no code with them.

mod plain_fill;
mod plain_strands;
mod proofs;
mod rules;
mod searches;
mod waiting;

use super::any_position::AnyPosition;
use super::turn_based::Erase;
use crate::cpu::Isa;
use crate::games::{MoveQuery, Rng, fill, strands};
use crate::search::{Analysis, Context, Limits, Request, Resources, StopSignal};
use serde_json::{Value, json};
use std::time::Duration;

/// A game's name, rules and position.
#[derive(Clone, Debug)]
struct Setup(&'static str, Value, Value);

impl Setup {
    fn fill(rng: &mut Rng, width: usize, height: usize) -> Self {
        let rules = json!({
            "preset": pick(rng, &["battle", "filler"]),
            "captureTrapped": rng.below(2) == 0,
            "allowOpponentColor": rng.below(2) == 0,
            "corners": pick(rng, &["topLeft", "bottomLeft"]),
            "colorCount": pick(rng, &[3, 4, 5, 6, 6, 10]),
        });
        Self("fill", rules, json!({"width": width, "height": height, "seed": rng.bits()}))
    }

    /// A random layout, with a 2 in the first cell so that the game can begin.
    fn strands(rng: &mut Rng, side: usize) -> Self {
        let rules = json!({"cover": pick(rng, &["exact", "upTo"]), "tieBreak": pick(rng, &["cascade", "draw"])});
        let most = pick(rng, &[2, 3, 4, 9]);
        let mut digit = |first: bool| char::from(b'1' + if first { 1 } else { rng.below(most) as u8 });
        let rows: Vec<String> = (0..2 * side - 1)
            .map(|row| (0..side + row.min(2 * side - 2 - row)).map(|place| digit(row + place == 0)).collect())
            .collect();
        Self("strands", rules, json!({"layout": rows}))
    }

    fn load(&self) -> Box<dyn AnyPosition> {
        self.load_for(Isa::chosen())
    }

    fn load_for(&self, isa: Isa) -> Box<dyn AnyPosition> {
        let load = if self.0 == "fill" { fill::load } else { strands::load };
        load(&self.1, &self.2, isa, Erase).unwrap()
    }

    /// The same rules, with the position that `position` shows.
    fn at(&self, position: &dyn AnyPosition) -> Self {
        let shown = position.describe();
        Self(self.0, shown.rules, shown.position)
    }
}

fn pick<T: Clone>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.below(choices.len())].clone()
}

fn rows(board: &Value) -> Vec<Vec<u8>> {
    board.as_array().unwrap().iter().map(|row| row.as_str().unwrap().into()).collect()
}

fn legal_moves(position: &dyn AnyPosition, offset: u64, limit: usize) -> (Vec<String>, u64) {
    let listed = position.legal_moves(&MoveQuery { offset, limit, ..MoveQuery::default() }).unwrap();
    (listed.moves.unwrap(), listed.total.unwrap())
}

/// Plays a random move, unless the game is over.
fn play_random(position: &mut dyn AnyPosition, rng: &mut Rng) -> Option<String> {
    let total = legal_moves(position, 0, 0).1;
    let chosen = legal_moves(position, rng.below(total as usize) as u64, 1).0.pop()?;
    assert_eq!(position.play(&chosen).as_ref(), Ok(&chosen));
    Some(chosen)
}

/// Four cores whatever the machine has, so that searches on four threads get them.
fn new_resources(hash_mb: usize) -> Resources {
    Resources::new(hash_mb, 4).unwrap()
}

fn request(algorithm: &str) -> Request {
    Request { algorithm: algorithm.into(), ..Request::default() }
}

fn nodes(nodes: u64) -> Limits {
    Limits { nodes: Some(nodes), ..Limits::default() }
}

/// Searches, and checks what must hold of every answer and every report on the way.
fn search(
    resources: &Resources,
    position: &dyn AnyPosition,
    request: &Request,
    limits: Limits,
    threads: usize,
) -> Analysis {
    let check = |analysis: &Analysis| {
        assert!(!analysis.lines.is_empty());
        assert!(analysis.score.margin.is_finite() && (0.0..=1.0).contains(&analysis.score.win_probability));
        for line in &analysis.lines {
            let mut ahead = position.boxed_clone();
            line.pv.iter().for_each(|text| assert_eq!(ahead.play(text).as_ref(), Ok(text), "{line:?}"));
        }
    };
    let request = Request { limits, threads, info_interval: Duration::ZERO, ..request.clone() };
    let (stop, on_report) = (&StopSignal::default(), &|analysis: &Analysis, _| check(analysis));
    let analysis = position
        .analyse(&request, Context { resources, session: 0, stop, deterministic: threads == 1, on_report })
        .unwrap();
    check(&analysis);
    analysis
}
