//! Run-time choice of vector code. Every instruction set computes the same results, bit for bit.

use std::sync::OnceLock;

/// An instruction set that this CPU has. The field is private, so holding one is the proof of that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Isa(Level);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Level {
    Portable,
    Avx2,
    Avx512,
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
        found
    }

    /// The fastest one, unless `KIBITZER_ISA` names another that the CPU has.
    pub fn chosen() -> Isa {
        static CHOSEN: OnceLock<Isa> = OnceLock::new();
        *CHOSEN.get_or_init(|| {
            let (available, wanted) = (Isa::available(), std::env::var("KIBITZER_ISA").unwrap_or_default());
            available.iter().copied().find(|isa| isa.name() == wanted).unwrap_or(available[available.len() - 1])
        })
    }

    pub fn level(self) -> Level {
        self.0
    }

    pub fn name(self) -> &'static str {
        match self.0 {
            Level::Portable => "portable",
            Level::Avx2 => "avx2",
            Level::Avx512 => "avx512",
        }
    }
}

/// Starts loading `target` into the cache, where the CPU has a way to.
#[inline]
pub(crate) fn prefetch<T>(target: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has SSE, and a prefetch changes nothing that a program can see.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(std::ptr::from_ref(target).cast());
    }
    let _ = target;
}
