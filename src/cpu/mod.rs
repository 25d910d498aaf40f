//! Run-time choice of vector code. Every instruction set computes the same results, bit for bit.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod bits;
mod dot;
#[cfg(target_arch = "aarch64")]
mod dot_neon;
#[cfg(target_arch = "x86_64")]
mod dot_sse2;
#[cfg(target_arch = "x86_64")]
mod dot_x86;
mod floats;
#[cfg(target_arch = "x86_64")]
mod floats_x86;
mod multiword;
#[cfg(target_arch = "aarch64")]
mod neon;
mod pack;
mod portable;
#[cfg(test)]
mod tests;

pub(crate) use bits::{Bits, Lanes, Stored, bit_operators, each};
pub(crate) use dot::{HalfLine, Ints, LANES, Line, Shorts};
pub(crate) use floats::{Arithmetic, Floats};
pub(crate) use multiword::Multiword;
use std::sync::OnceLock;

/// The vector types of one instruction set. Only [`Isa::run`] hands one out, and only where the CPU has it.
pub(crate) trait Vectors {
    /// Single bitboards of 4, 16 and 64 words.
    type Words4: Lanes;
    type Words16: Stored;
    type Words64: Stored;
    /// A vector of at most four lanes.
    type Narrow: Lanes;
    /// The vector with the fastest number of lanes for independent work. That number divides 8.
    type Batch: Lanes;
    /// The sums of a network's dot products.
    type Ints: Ints;
    type Floats: Arithmetic;
}

/// Code to be compiled once for each instruction set. `run`, and all that it calls with vectors, must be
/// `#[inline(always)]` and free of closures, or it is compiled without the instructions and is slow.
pub(crate) trait Kernel {
    type Output;

    fn run<V: Vectors>(self) -> Self::Output;
}

/// An instruction set that this CPU has. The field is private, so holding one is the proof of that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Isa(Level);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "aarch64")]
    Neon,
}

impl Isa {
    pub const PORTABLE: Isa = Isa(Level::Portable);

    /// Every instruction set of this CPU, slowest first.
    pub fn available() -> Vec<Isa> {
        #[allow(unused_mut)]
        let mut found = vec![Isa::PORTABLE];
        #[cfg(target_arch = "x86_64")]
        {
            use std::arch::is_x86_feature_detected as has;
            if has!("avx2") && has!("popcnt") && has!("bmi1") && has!("bmi2") && has!("lzcnt") {
                found.push(Isa(Level::Avx2));
                if has!("avx512f") && has!("avx512vl") && has!("avx512bw") && has!("avx512vpopcntdq") {
                    found.push(Isa(Level::Avx512));
                }
            }
        }
        // The network's weights are loaded as they are stored, which is little-endian.
        #[cfg(target_arch = "aarch64")]
        if cfg!(target_endian = "little") && std::arch::is_aarch64_feature_detected!("neon") {
            found.push(Isa(Level::Neon));
        }
        found
    }

    /// The fastest instruction set, unless `KIBITZER_ISA` names another that the CPU has.
    pub fn chosen() -> Isa {
        static CHOSEN: OnceLock<Isa> = OnceLock::new();
        *CHOSEN.get_or_init(|| {
            let (available, wanted) = (Isa::available(), std::env::var("KIBITZER_ISA").unwrap_or_default());
            available.iter().copied().find(|isa| isa.name() == wanted).unwrap_or(available[available.len() - 1])
        })
    }

    #[inline(always)]
    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self.0 {
            Level::Portable => portable::run(kernel),
            // SAFETY: an `Isa` of this level is made only by `available`, which has seen these features.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe { avx2::run(kernel) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe { avx512::run(kernel) },
            // SAFETY: as above.
            #[cfg(target_arch = "aarch64")]
            Level::Neon => unsafe { neon::run(kernel) },
        }
    }

    pub fn name(self) -> &'static str {
        match self.0 {
            Level::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => "avx2",
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => "avx512",
            #[cfg(target_arch = "aarch64")]
            Level::Neon => "neon",
        }
    }
}

/// Makes the caller align its stack frame to 64 bytes. Otherwise spilled vectors may straddle cache lines or pages.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn align_stack() {
    #[repr(align(64))]
    struct Line(#[allow(dead_code)] u8);
    std::hint::black_box(&mut std::mem::MaybeUninit::<Line>::uninit());
}

/// Starts loading `target` into the cache, where the CPU has a way to.
#[inline]
pub(crate) fn prefetch<T>(target: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has SSE, and a prefetch changes nothing that a program can see.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(std::ptr::from_ref(target).cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch changes nothing that a program can see.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) target, options(nostack, readonly, preserves_flags));
    }
    let _ = target;
}
