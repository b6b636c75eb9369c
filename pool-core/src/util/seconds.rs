//! Converting times that are given as `f32` seconds.

use alloc::string::ToString;
use core::time::Duration;

/// Converts a game engine's time step to a `Duration`. A negative or NaN step becomes zero, and one
/// that is too large becomes `Duration::MAX`.
pub(crate) fn step_of(seconds: f32) -> Duration {
    let nearest = if seconds > 0.0 { Duration::MAX } else { Duration::ZERO };
    Duration::try_from_secs_f32(seconds).unwrap_or(nearest)
}

/// Widens an `f32` to the shortest decimal number that rounds to it, which is normally the number
/// that the user typed. A cast would turn 0.1 into 0.100000001, and a lifetime of that many seconds
/// would outlast a tick of 100 ms.
pub(crate) fn as_written(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(f64::NAN)
}
