//! Each check on its seed files, and on seeded mutations of them.

use crate::games::Rng;
use std::path::Path;

const MUTANTS: u64 = 2000;
/// Pieces that mean something to one parser or another.
const PIECES: [&str; 24] = [
    "\n",
    "\r",
    "\r\n",
    " ",
    "\t",
    ",",
    "/",
    ".",
    "0",
    "1",
    "9",
    "-1",
    "1e999",
    "18446744073709551616",
    "\"",
    "\\",
    "{",
    "}",
    "[",
    "]",
    ":",
    "null",
    "\u{feff}",
    "é",
];

fn mutate(bytes: &mut Vec<u8>, donor: &[u8], rng: &mut Rng) {
    let mut stretch = |length: usize, most: usize| {
        let start = rng.below(length + 1);
        start..length.min(start + rng.below(most + 1))
    };
    let (place, gift) = (stretch(bytes.len(), 2), stretch(donor.len(), 40));
    match rng.below(8) {
        0 => bytes.truncate(place.start),
        1 => drop(bytes.drain(place)),
        2 => drop(bytes.splice(place, [rng.bits() as u8])),
        3 | 4 => drop(bytes.splice(place, donor[gift].iter().copied())),
        _ => drop(bytes.splice(place, PIECES[rng.below(PIECES.len())].bytes())),
    }
}

fn check(target: &str, holds: fn(&[u8])) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fuzz/seeds").join(target);
    let mut seeds: Vec<_> =
        folder.read_dir().unwrap().map(|file| std::fs::read(file.unwrap().path()).unwrap()).collect();
    seeds.sort();
    let mutant = |number| {
        let mut rng = Rng::new(number);
        let mut bytes = seeds[rng.below(seeds.len())].clone();
        for _ in 0..=rng.below(3) {
            mutate(&mut bytes, &seeds[rng.below(seeds.len())], &mut rng);
        }
        bytes
    };
    for input in seeds.iter().cloned().chain((0..MUTANTS).map(mutant)) {
        assert!(std::panic::catch_unwind(|| holds(&input)).is_ok(), "{target} fails on b\"{}\"", input.escape_ascii());
    }
}

macro_rules! targets {
    ($($target:ident),*) => {$(
        #[test]
        fn $target() {
            check(stringify!($target), super::$target);
        }
    )*};
}

targets!(lines, headers, envelopes, boards, moves, transcripts, records, ugi, gtp, hosts);
