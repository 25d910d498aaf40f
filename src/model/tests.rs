//! Reading states of many shapes, and files that are damaged.

use super::*;
use crate::games::{Rng, hash_bytes};
use serde_json::{Value, json};

/// Players take turns to claim the 16 cells of a board. Whoever has more corners wins.
#[derive(Clone)]
struct Claim {
    cells: [u8; 16],
    names: Vec<String>,
    spell: Spelling,
    state: String,
    board: String,
}

type Spelling = fn(&[u8; 16]) -> Value;

fn rows(cells: &[u8; 16]) -> Vec<String> {
    cells.chunks(4).map(|row| row.iter().map(|&cell| ['.', 'x', 'é'][usize::from(cell)]).collect()).collect()
}

fn owned(cells: &[u8; 16], owner: u8) -> Vec<usize> {
    (0..16).filter(|&cell| cells[cell] == owner).collect()
}

/// The last tells nothing, so the drawing must be read.
const SPELLINGS: [Spelling; 6] = [
    |cells| json!({"board": cells, "left": owned(cells, 0).len()}),
    |cells| json!([rows(cells), "constant"]),
    |cells| json!(rows(cells).join("/")),
    |cells| {
        json!(Vec::from_iter(cells.chunks(4).map(|row| Vec::from_iter(row.iter().map(|&cell| cell.checked_sub(1))))))
    },
    |cells| json!({"first": owned(cells, 1), "second": owned(cells, 2)}),
    |cells| json!(format!("{:x}", hash_bytes(0, cells))),
];

impl Claim {
    fn new(cells: [u8; 16], spell: Spelling) -> Self {
        let names = owned(&cells, 0).iter().map(usize::to_string).collect();
        Self { cells, names, spell, state: spell(&cells).to_string(), board: json!(rows(&cells)).to_string() }
    }

    fn after(&self, index: usize) -> Self {
        let mut cells = self.cells;
        cells[owned(&cells, 0)[index]] = 1 + self.names.len() as u8 % 2;
        Self::new(cells, self.spell)
    }
}

impl Position for Claim {
    fn state(&self) -> &str {
        &self.state
    }

    fn board(&self) -> Option<&str> {
        Some(&self.board)
    }

    fn scores(&self) -> Option<&[f64]> {
        None
    }

    fn estimate(&self) -> Option<Values> {
        None
    }

    fn result(&self) -> Option<Values> {
        let share = [0.0, 0.0, 0.5, 1.0, 1.0][[0, 3, 12, 15].iter().filter(|&&cell| self.cells[cell] == 1).count()];
        self.names.is_empty().then_some([share, 1.0 - share, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0])
    }

    fn mover(&self) -> Option<Player> {
        (!self.names.is_empty()).then_some(Player(self.names.len() as u8 % 2))
    }

    fn move_count(&self) -> usize {
        self.names.len()
    }

    fn name(&self, index: usize) -> &str {
        &self.names[index]
    }

    fn draw(&self, fraction: f64) -> usize {
        (fraction * self.names.len() as f64) as usize
    }
}

fn apply(jobs: &[(&Claim, usize)]) -> Result<Vec<Claim>, ()> {
    Ok(jobs.iter().map(|(position, index)| position.after(*index)).collect())
}

fn first_model(start: &Claim) -> Model {
    let mut study = Study::new(2, 48, true, 1);
    while study.ended < 100 {
        study.start_game(start);
        study.step(&mut apply).unwrap();
    }
    study.model().unwrap().clone()
}

fn train(model: Model, start: &Claim, steps: usize) -> Model {
    let mut games = SelfPlay::new(vec![start.clone()], model.clone().into(), 16, 2);
    let mut trainer = Trainer::new(model, 3);
    for step in 0..steps {
        trainer.add(games.step(&trainer.model, &mut apply).unwrap());
        while trainer.step(step as f32 / steps as f32) {}
    }
    trainer.model
}

fn file_of(model: Model) -> Vec<u8> {
    let identity = Identity { game: "claim".into(), rules: Value::Null, start: 0, edition: 0 };
    Learned::write(&Guide::new(model.into(), Usage::Mcts, Calibration::NONE), &identity)
}

#[test]
fn corners_are_learned_however_the_state_is_spelled() {
    for spell in SPELLINGS {
        let start = Claim::new([0; 16], spell);
        let learned = Learned::read(&file_of(train(first_model(&start), &start, 300))).unwrap();
        let value = |position: &Claim| learned.guide.model.values(position, &mut Scratch::default())[0];
        // One player takes a corner, and the other does not.
        let (corner, middle) = (value(&start.after(15).after(5)), value(&start.after(5).after(0)));
        assert!(corner > middle + 0.15, "{}: {corner} and {middle}", start.state);
        let priorities = learned.guide.opinion(&start).unwrap().priorities;
        assert!([0, 3, 12, 15].iter().any(|&cell| priorities[cell] == 0), "{}: {priorities:?}", start.state);
    }
}

#[test]
fn a_file_that_is_cut_or_has_a_wrong_bit_is_refused() {
    let start = Claim::new([0; 16], SPELLINGS[0]);
    let (file, mut rng) = (file_of(train(first_model(&start), &start, 30)), Rng::new(4));
    assert!(Learned::read(&file).is_ok());
    for place in (0..40).chain((0..100).map(|_| rng.below(file.len()))).chain(file.len() - 9..file.len()) {
        let mut flipped = file.clone();
        flipped[place] ^= 1 << (place % 8);
        assert!(Learned::read(&flipped).is_err() && Learned::read(&file[..place]).is_err(), "at {place}");
    }
}

fn numbers<'a>(value: &'a mut Value, found: &mut Vec<&'a mut Value>) {
    match value {
        Value::Number(_) => found.push(value),
        Value::Array(items) => items.iter_mut().take(5).for_each(|item| numbers(item, found)),
        Value::Object(fields) => fields.values_mut().for_each(|field| numbers(field, found)),
        _ => {}
    }
}

#[test]
fn no_header_with_a_right_checksum_makes_inference_panic() {
    for spell in SPELLINGS {
        let start = Claim::new([0; 16], spell);
        let file = file_of(train(first_model(&start), &start, 30));
        let (header, weights) =
            file[24..file.len() - 8].split_at(u32::from_le_bytes(file[20..24].try_into().unwrap()) as usize);
        let (header, mut rng, mut accepted): (Value, _, _) = (serde_json::from_slice(header).unwrap(), Rng::new(5), 0);
        for _ in 0..150 {
            let (mut changed, mut found) = (header.clone(), vec![]);
            numbers(&mut changed, &mut found);
            let place = rng.below(found.len());
            *found[place] = [0, 1, 3, 17, 255, 65_535, 1 << 40, u64::MAX][rng.below(8)].into();
            let changed = changed.to_string();
            let mut bytes = [&file[..20], &(changed.len() as u32).to_le_bytes(), changed.as_bytes(), weights].concat();
            bytes.extend(hash_bytes(0, &bytes).to_le_bytes());
            let Ok(Learned { guide, .. }) = Learned::read(&bytes) else { continue };
            let position = start.after(3).after(7).after(0);
            guide.model.layout.fits(&position);
            assert!(guide.opinion(&position).unwrap().outputs.iter().all(|output| output.is_finite()));
            accepted += 1;
        }
        assert!((10..150).contains(&accepted), "{accepted}");
    }
}

/// What a term of `rules/search` is worth, as the manual has it.
fn worth(term: &Value, state: &Value) -> f64 {
    let step = |at: &Value, step: &Value| {
        step.as_str().map_or_else(|| at[step.as_u64().unwrap() as usize].clone(), |key| at[key].clone())
    };
    let found = term["path"].as_array().unwrap().iter().fold(state.clone(), |at, each| step(&at, each));
    if let Some(factor) = term["factor"].as_f64() {
        return factor * found.as_f64().unwrap();
    }
    let letters = found.as_str().map(|text| text.chars().map(|letter| json!(letter)).collect());
    let (values, rows) = (term["values"].as_array().unwrap(), term["weights"].as_array().unwrap());
    let weight = |(index, item): (usize, &Value)| {
        rows[index.min(rows.len() - 1)][values.iter().position(|value| value == item).unwrap_or(values.len())].as_f64()
    };
    letters.or(found.as_array().cloned()).unwrap().iter().enumerate().map(|each| weight(each).unwrap()).sum()
}

#[test]
fn the_terms_for_a_host_add_up_to_the_models_figure() {
    for spell in &SPELLINGS[..5] {
        let mut position = Claim::new([0; 16], *spell);
        let (model, mut rng) = (first_model(&position), Rng::new(6));
        let Some(spelled) = model.terms(0) else {
            assert!(model.layout.reads_board(), "{}", position.state);
            continue;
        };
        while let Some(mover) = position.mover() {
            let (state, terms) = (spell(&position.cells), spelled["terms"].as_array().unwrap());
            let sum = spelled["movers"][mover.index()].as_f64().unwrap()
                + terms.iter().map(|term| worth(term, &state)).sum::<f64>();
            let figure = model.figure(model.outputs(&position, &mut Scratch::default()));
            assert!((sum - figure).abs() < 1e-3, "{state}: {sum} and {figure}");
            position = position.after(rng.below(position.move_count()));
        }
    }
}
