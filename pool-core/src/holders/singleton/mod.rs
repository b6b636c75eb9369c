//! What is behind [`global`](crate::global): a lock for each type, and who holds it.

mod any_lock;
mod deadlock;
pub(crate) mod guard;
pub(crate) mod guard_set;
pub(crate) mod instance;
pub(crate) mod isolation;
pub(crate) mod lending;
mod pool_lock;
mod this_thread;

use crate::Poolable;

/// A poolable type that is `Send`, and so can be in the [singleton](crate::global).
#[diagnostic::on_unimplemented(
    message = "the singleton cannot hold `{Self}`",
    label = "this must be `Poolable` and `Send`, since any thread can reach its pool",
    note = "if it has a field such as an `Rc`, keep it in a `LocalRegistry` or a `Pool` of its own"
)]
pub trait FitsSingleton: Poolable + Send {}

#[diagnostic::do_not_recommend]
impl<T: Poolable + Send> FitsSingleton for T {}
