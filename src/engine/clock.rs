//! The one clock of the library. The time decides only when a search stops or pauses, never which
//! course the search takes.
//!
//! WebAssembly has no clock of its own, and `std::time::Instant` panics there. So on that target
//! the host supplies one, and everywhere else [`Instant`] is the standard type.

use std::time::Duration;
#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
pub(crate) use std::time::Instant;

#[cfg(all(target_family = "wasm", target_os = "unknown"))]
pub(crate) use hosted::Instant;

/// The moment that lies this far ahead, or `None` if the clock cannot count that far.
pub(crate) fn after(time: Duration) -> Option<Instant> {
    Instant::now().checked_add(time)
}

#[cfg(all(target_family = "wasm", target_os = "unknown"))]
pub(crate) mod hosted {
    use std::sync::OnceLock;
    use std::time::Duration;

    static CLOCK: OnceLock<fn() -> Duration> = OnceLock::new();

    /// Gives the library its clock: the time since any fixed moment, such as `performance.now()`.
    /// Call it once, before the first search. Later calls change nothing.
    pub fn set_clock(now: fn() -> Duration) {
        CLOCK.get_or_init(|| now);
    }

    /// The part of `std::time::Instant` that the library uses.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
    pub(crate) struct Instant(Duration);

    impl Instant {
        pub fn now() -> Self {
            Self(CLOCK.get().expect("sokosolve::set_clock has not been called")())
        }

        pub fn elapsed(&self) -> Duration {
            Self::now().saturating_duration_since(*self)
        }

        pub fn checked_add(&self, time: Duration) -> Option<Self> {
            self.0.checked_add(time).map(Self)
        }

        pub fn saturating_duration_since(&self, earlier: Self) -> Duration {
            self.0.saturating_sub(earlier.0)
        }
    }
}
