//! Times that come as `f32` seconds.

use alloc::string::ToString;
use core::time::Duration;

/// An engine's step. A negative or NaN one is zero.
pub(crate) fn step_of(seconds: f32) -> Duration {
    let nearest = if seconds > 0.0 { Duration::MAX } else { Duration::ZERO };
    Duration::try_from_secs_f32(seconds).unwrap_or(nearest)
}

/// The number that someone typed: 0.1, and not 0.100000001, which would outlast a tick of 100 ms.
pub(crate) fn as_written(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(f64::NAN)
}
