//! What each part of a state's JSON holds, as samples show it, and reading a state by that.

use super::json::{self, for_each_part};
use super::layout::Features;
use super::plane::Plane;
use crate::games::{hash_text, mix};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

const MAX_DEPTH: usize = 8;
pub(super) const MAX_PLANES: usize = 4;
/// The most parts that a state is read as, and the most items of a bag.
const MAX_LEAVES: usize = 400;
const MAX_ITEMS: usize = 128;
/// A string with more values than this is read letter by letter.
const MAX_SYMBOLS: usize = 24;
const MAX_COUNTED: usize = 16;
/// Whole numbers that go beyond this are taken for sets of bits.
const LEAST_BITBOARD: u64 = 1 << 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Shape {
    Ignored,
    /// Each of these two takes a place among the features' numbers. A set of bits gives its count.
    Number(usize),
    Bits(usize),
    Symbol,
    List(Vec<Shape>),
    Fields(Vec<(String, Shape)>),
    /// A list or a string of cells. `start` is the first one's place among the cells of all planes.
    Row {
        plane: usize,
        start: usize,
        length: usize,
        is_plain: bool,
    },
    /// A collection whose size changes. From `slot` on, the numbers are its size, and the count of each of `counted`.
    Bag {
        slot: usize,
        counted: Vec<String>,
        is_plain: bool,
    },
}

/// What the shapes so far have taken.
#[derive(Default)]
pub(super) struct Survey {
    pub players: usize,
    pub planes: Vec<Plane>,
    pub numbers: usize,
    /// Whether long strings are left out, since the drawing shows the position better.
    pub skips_letters: bool,
    pub has_letters: bool,
    leaves: usize,
}

impl Survey {
    pub fn new(players: usize, numbers: usize, skips_letters: bool) -> Self {
        Self { players, numbers, skips_letters, ..Self::default() }
    }

    pub fn shape(&mut self, samples: &[&str], depth: usize) -> Shape {
        let is_constant = samples.iter().all(|each| *each == samples[0]);
        // A small constant may yet change in better play.
        if self.leaves >= MAX_LEAVES || depth > MAX_DEPTH || (is_constant && samples[0].len() > 64) {
            return Shape::Ignored;
        }
        let all_start = |letter: char| samples.iter().all(|each| each.starts_with(letter));
        if let Some(rows) = (all_start('[') || all_start('"')).then(|| self.grid(samples)).flatten() {
            return rows;
        }
        let parts: Vec<_> = samples.iter().map(|each| json::parts(each)).collect();
        let is_like_first = |each: &Vec<(String, String)>| {
            each.len() == parts[0].len() && each.iter().all(|(key, _)| parts[0].iter().any(|first| first.0 == *key))
        };
        let is_fixed = parts.iter().all(is_like_first) && !parts[0].is_empty();
        if all_start('[') && is_fixed {
            let column = |index: usize| Vec::from_iter(parts.iter().map(|each| &*each[index].1));
            return Shape::List(
                (0..parts[0].len().min(MAX_LEAVES)).map(|at| self.shape(&column(at), depth + 1)).collect(),
            );
        }
        if all_start('{') && (is_fixed || depth == 0 || has_nested_fields(&parts)) {
            let keys = BTreeSet::from_iter(parts.iter().flatten().map(|(key, _)| key));
            let field = |key: &String| {
                let value_in = |each| find(each, key).unwrap_or("null");
                (key.clone(), self.shape(&Vec::from_iter(parts.iter().map(|each| value_in(each))), depth + 1))
            };
            return Shape::Fields(keys.into_iter().take(MAX_LEAVES).map(field).collect());
        }
        self.leaves += 1;
        let distinct = BTreeSet::from_iter(samples).len();
        match () {
            _ if samples.iter().all(|each| json::number(each).is_some()) => {
                let wholes = samples.iter().map(|each| each.parse().ok()).collect::<Option<Vec<u64>>>();
                let is_bits = !is_constant && wholes.is_some_and(|all| all.into_iter().max() > Some(LEAST_BITBOARD));
                (if is_bits { Shape::Bits } else { Shape::Number })(self.slots(1))
            }
            _ if samples.iter().any(|each| json::is_composite(each)) => self.bag(samples),
            _ if distinct <= MAX_SYMBOLS || !all_start('"') => Shape::Symbol,
            _ if self.skips_letters => Shape::Ignored,
            _ => {
                self.has_letters = true;
                self.bag(samples)
            }
        }
    }

    fn slots(&mut self, count: usize) -> usize {
        self.numbers += count;
        self.numbers - count
    }

    fn grid(&mut self, samples: &[&str]) -> Option<Shape> {
        (self.planes.len() < MAX_PLANES).then_some(())?;
        let (index, start) = (self.planes.len(), self.planes.iter().map(Plane::cells).sum::<usize>());
        let row = |plane: &Plane, start, length| {
            let is_plain = !plane.symbols.iter().any(|symbol| json::is_composite(symbol));
            Shape::Row { plane: index, start, length, is_plain }
        };
        let (shape, plane) = match Plane::of_rows(samples, self.players) {
            Some((plane, lengths)) => {
                let rows =
                    lengths.into_iter().enumerate().map(|(at, length)| row(&plane, start + at * plane.width, length));
                (Shape::List(rows.collect()), plane)
            }
            None => Plane::of_list(samples).map(|plane| (row(&plane, start, plane.cells()), plane))?,
        };
        self.planes.push(plane);
        Some(shape)
    }

    /// Only what comes several times is counted. The rest is known by its presence.
    fn bag(&mut self, samples: &[&str]) -> Shape {
        let (mut repeats, mut is_plain) = (BTreeMap::<String, usize>::new(), true);
        for sample in samples {
            let mut seen = BTreeSet::new();
            for (_, item) in json::parts(sample).into_iter().take(MAX_ITEMS) {
                is_plain &= !json::is_composite(&item);
                for_each_trait(&item, &mut |name| {
                    if !seen.insert(name.to_string()) {
                        *repeats.entry(name.into()).or_default() += 1;
                    }
                });
            }
        }
        let mut repeats = Vec::from_iter(repeats.into_iter().filter(|(_, count)| 8 * count >= samples.len()));
        repeats.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let counted: Vec<_> = repeats.into_iter().take(MAX_COUNTED).map(|(name, _)| name).collect();
        self.leaves += counted.len();
        Shape::Bag { slot: self.slots(1 + counted.len()), counted, is_plain }
    }
}

fn find<'a>(fields: &'a [(String, String)], key: &str) -> Option<&'a str> {
    fields.iter().find(|field| field.0 == key).map(|field| &*field.1)
}

/// Whether objects whose keys come and go are records all the same, since a large part of them is always there.
fn has_nested_fields(samples: &[Vec<(String, String)>]) -> bool {
    let is_lasting = |key: &str| samples.iter().all(|each| find(each, key).is_some());
    samples[0].iter().any(|(key, value)| json::is_composite(value) && value.len() > 40 && is_lasting(key))
}

/// What can be counted of a bag's item: the item itself, or else each of its parts.
fn for_each_trait(item: &str, visit: &mut dyn FnMut(&str)) {
    if !json::is_composite(item) {
        return visit(item);
    }
    let (mut name, mut count) = (String::new(), 0);
    for_each_part(item, &mut |key, part| {
        if count < 10 {
            name.clear();
            name.extend(key.is_empty().then_some(char::from(b'0' + count)));
            name.extend([key, ":", part]);
            visit(&name);
            count += 1;
        }
    });
}

impl Shape {
    /// `path` tells its tokens from those of other parts. What does not fit the shape is left out.
    pub fn read(&self, json: &str, path: u64, planes: &[Plane], features: &mut Features) {
        let mut index = 0;
        match self {
            Shape::Ignored => {}
            Shape::Number(slot) => features.add_number(*slot, json::number(json).unwrap_or(0.0)),
            Shape::Bits(slot) => {
                let bits: u64 = json.parse().unwrap_or(0);
                features.add_number(*slot, bits.count_ones().into());
                (0..64).filter(|bit| bits >> bit & 1 == 1).for_each(|bit| features.add_token(mix(path, bit)));
            }
            Shape::Symbol => features.add_token(hash_text(path, json)),
            Shape::List(shapes) => for_each_part(json, &mut |_, item| {
                shapes.get(index).inspect(|shape| shape.read(item, mix(path, index as u64), planes, features));
                index += 1;
            }),
            Shape::Fields(fields) => for_each_part(json, &mut |key, value| {
                if let Ok(at) = fields.binary_search_by(|field| field.0.as_str().cmp(key)) {
                    fields[at].1.read(value, mix(path, at as u64), planes, features);
                }
            }),
            Shape::Row { plane, start, length, .. } => for_each_part(json, &mut |_, item| {
                if let Some(plane) = planes.get(*plane).filter(|_| index < *length) {
                    features.set_cell(start.saturating_add(index), plane, item);
                }
                index += 1;
            }),
            Shape::Bag { slot, counted, .. } => {
                let mut last = 0;
                for_each_part(json, &mut |key, item| {
                    features.add_number(*slot, 1.0);
                    for_each_trait(item, &mut |name| {
                        let place = counted.iter().position(|each| each == name);
                        place.inspect(|place| features.add_number(slot.saturating_add(1 + place), 1.0));
                    });
                    last = hash_text(hash_text(path, key), item);
                    if index < MAX_ITEMS && !json.starts_with('"') {
                        features.add_token(last);
                    }
                    index += 1;
                });
                // The top of a stack.
                if json.starts_with('[') {
                    features.add_token(mix(last, path));
                }
            }
        }
    }

    /// Whether a state's grids and lists are as long as those of the survey.
    pub fn fits(&self, json: &str) -> bool {
        let parts = json::parts(json);
        match self {
            Shape::List(shapes) if shapes.iter().any(Shape::has_cells) => {
                shapes.len() == parts.len() && shapes.iter().zip(&parts).all(|(shape, part)| shape.fits(&part.1))
            }
            Shape::Fields(fields) => fields.iter().all(|(key, shape)| shape.fits(find(&parts, key).unwrap_or("null"))),
            // The last row may lack its separator.
            Shape::Row { length, .. } => *length == parts.len() || *length == parts.len() + 1,
            _ => true,
        }
    }

    fn has_cells(&self) -> bool {
        match self {
            Shape::Row { .. } => true,
            Shape::List(shapes) => shapes.iter().any(Shape::has_cells),
            Shape::Fields(fields) => fields.iter().any(|field| field.1.has_cells()),
            _ => false,
        }
    }
}
