//! Converting the constant in `#[pool(lifetime = ..)]` to a `Duration`.

use core::time::Duration;

use crate::util::seconds::as_written;

#[diagnostic::on_unimplemented(
    message = "`lifetime` is a number of seconds or a `Duration`, and this is `{Self}`",
    label = "write it like `lifetime = 2.5`"
)]
pub trait Lifetime {
    /// Returns `None` if the value is negative, not a number, or too long for a `Duration`.
    fn duration(self) -> Option<Duration>;
}

macro_rules! lifetimes {
    (|$seconds:ident| $duration:expr; $($type:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl Lifetime for $type {
            fn duration(self) -> Option<Duration> {
                let $seconds = self;
                $duration
            }
        }
    )*};
}

lifetimes!(|duration| Some(duration); Duration);
lifetimes!(|seconds| Duration::try_from_secs_f64(seconds).ok(); f64);
lifetimes!(|seconds| as_written(seconds).duration(); f32);
lifetimes! {
    |seconds| u64::try_from(seconds as i128).ok().map(Duration::from_secs);
    u8, u16, u32, u64, usize, i8, i16, i32, i64, isize
}

#[track_caller]
pub fn lifetime(given: impl Lifetime) -> Duration {
    given.duration().expect(
        "`lifetime` is negative, not a number, or too long for a `Duration`; make it 0 or more \
         seconds, or leave it out to never expire",
    )
}
