//! Each operation of each instruction set against the portable one, on values that games seldom reach.

use super::*;
use proptest::prelude::*;

/// The name and the result of each operation.
type Results = Vec<(&'static str, Vec<u64>)>;

fn stored<S: Stored>(bits: S, length: usize) -> Vec<u64> {
    let mut words = vec![0; length];
    bits.store(&mut words);
    words
}

fn on_a_bitboard<S: Stored>(a: &[u64], b: &[u64], by: u32, length: usize) -> Results {
    let (a, b) = (S::load(a), S::load(b));
    let mut results = vec![("and", a & b), ("or", a | b), ("xor", a ^ b), ("and_not", a.and_not(b))];
    results.extend([("shl", a.shl(by)), ("shr", a.shr(by))]);
    for by in [16, 32, 64] {
        results.extend([("wide_shl", a.wide_shl(by)), ("wide_shr", a.wide_shr(by))]);
    }
    let one_bit = |word| S::load(&each!([0; 64], |i| u64::from(i == word) << by));
    let emptiness = (0..=length).map(|word| one_bit(word).is_empty().into()).collect();
    let sets = results.into_iter().map(|(name, bits)| (name, stored(bits, length)));
    sets.chain([("count", vec![a.count().into()]), ("is_empty", emptiness)]).collect()
}

fn on_lanes<L: Lanes>(a: &[u64], b: &[u64]) -> Results {
    let apply = |operation: &dyn Fn(L, L) -> L| {
        let pairs = a.chunks(L::COUNT).zip(b.chunks(L::COUNT));
        pairs.flat_map(|(a, b)| stored(operation(L::load(a), L::load(b)), L::COUNT)).collect()
    };
    let (small, factor) = (|lanes: L| lanes & L::splat(i32::MAX as u64), b[0] as u32);
    vec![
        ("add", apply(&L::add)),
        ("sub", apply(&L::sub)),
        ("mul", apply(&|a, _| small(a).mul(factor))),
        ("lane_max", apply(&|a, b| small(a).lane_max(small(b)))),
        ("lane_min", apply(&|a, b| small(a).lane_min(small(b)))),
        ("select", apply(&|a, b| a.select(b, b ^ L::splat(u64::MAX)))),
        ("eq_zero", apply(&|a, _| a.eq_zero())),
        ("popcounts", apply(&|a, _| a.popcounts())),
    ]
}

fn on_integers<I: Ints>(a: &[u64], b: &[u64], by: u32) -> Results {
    let line: Line = each!([0; 4 * LANES], |i| b[i / 8].to_le_bytes()[i % 8]);
    let (x, y) = (I::load(&each!([0; LANES], |i| a[i] as i32)), I::from_line(&line));
    let [p, q] = [a, b].map(|words| I::Shorts::load(&each!([0; LANES], |i| words[i] as i16)));
    [
        ("add of ints", x.add(y)),
        ("shr of ints", x.shr(by % 32)),
        ("add_dot", x.add_dot(&line, [a[62] as i16, a[63] as i16])),
        ("widen", I::widen(p)),
        ("narrow", I::widen(x.shr(by % 32).narrow())),
        ("add of shorts", I::widen(p.add(q))),
        ("add_product", I::widen(p.add_product(&line.as_chunks().0[0], Shorts::splat(a[61] as i16 & i16::MAX)))),
        ("lanes_above", I::load(&[p.lanes_above(q).into(); LANES])),
        ("lane_min of shorts", I::widen(p.lane_min(q))),
        ("lane_max of shorts", I::widen(p.lane_max(q))),
    ]
    .map(|(name, ints)| {
        let (mut wide, mut narrow) = ([0; LANES], [0; LANES]);
        ints.store(&mut wide);
        ints.narrow().store(&mut narrow);
        (name, wide.map(|lane| lane as u64).into_iter().chain(narrow.map(|lane| lane as u64)).collect())
    })
    .into()
}

struct EveryOperation<'a>(&'a [u64], &'a [u64], u32);

impl Kernel for EveryOperation<'_> {
    type Output = Results;

    fn run<V: Vectors>(self) -> Results {
        let EveryOperation(a, b, by) = self;
        [
            on_a_bitboard::<V::Words4>(a, b, by, 4),
            on_a_bitboard::<V::Words16>(a, b, by, 16),
            on_a_bitboard::<V::Words64>(a, b, by, 64),
            on_lanes::<V::Narrow>(a, b),
            on_lanes::<V::Batch>(a, b),
            on_integers::<V::Ints>(a, b, by),
        ]
        .concat()
    }
}

fn words() -> impl Strategy<Value = Vec<u64>> {
    let extremes = vec![0, u64::MAX, 1 << 31, 1 << 32, 1 << 63, 0x8000_8000_8000_8000, 0x7FFF_7FFF_7FFF_7FFF];
    prop::collection::vec(prop_oneof![any::<u64>(), prop::sample::select(extremes)], 64)
}

proptest! {
    #[test]
    fn every_instruction_set_computes_each_operation_alike(a in words(), b in words(), by in 0..64u32) {
        let expected = Isa::PORTABLE.run(EveryOperation(&a, &b, by));
        prop_assert!(expected.ends_with(&on_integers::<[i32; LANES]>(&a, &b, by)), "plain loops differ");
        for isa in Isa::available() {
            for (result, expected) in isa.run(EveryOperation(&a, &b, by)).iter().zip(&expected) {
                prop_assert_eq!(result, expected, "{}", isa.name());
            }
        }
    }
}

#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
#[test]
fn arm_has_neon() {
    assert_eq!(Isa::available().into_iter().map(Isa::name).collect::<Vec<_>>(), ["portable", "neon"]);
}
