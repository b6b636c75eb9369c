//! What a life that has ended can leave to be done.

use crate::prefab::Source;
use crate::{AnyHandle, Cause, Handle};

/// A life whose object waits for a drain.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Departure {
    pub(crate) handle: Handle<()>,
    pub(crate) source: Source,
    pub(crate) cause: Cause,
}

/// A child that is still to be released, and the cause that it will have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Orphan {
    pub(crate) handle: AnyHandle,
    pub(crate) cause: Cause,
}
