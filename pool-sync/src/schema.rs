//! `Schema`, which is what the two ends of a connection must agree on.

use std::convert::Infallible;

use pool_core::__private::mirror::pool_name;
use pool_core::__private::sync_set::{Member, SyncSet, Visitor};

use crate::words::schema::describe;

pub(crate) struct Schema {
    /// The names of the pools, in the order of the set.
    pub(crate) names: Vec<String>,
    /// A hash of the packet format's version, and of the names, fields and variants of the types.
    pub(crate) fingerprint: u32,
}

impl Schema {
    /// Change this whenever the same state would be written as another packet.
    const FORMAT_VERSION: u32 = 1;

    pub(crate) fn of<S: SyncSet>() -> Self {
        let mut schema = Self { names: Vec::new(), fingerprint: Self::FORMAT_VERSION };
        let Ok(()) = S::for_each(&mut 0, &mut schema);
        schema
    }
}

impl Visitor for Schema {
    type Error = Infallible;

    fn visit<T: Member>(&mut self, _: usize) -> Result<(), Infallible> {
        let (name, mut hasher) =
            (pool_name::<T>(), crc32fast::Hasher::new_with_initial(self.fingerprint));
        hasher.update(name.as_bytes());
        describe::<T>(&mut hasher);
        self.fingerprint = hasher.finalize();
        self.names.push(name);
        Ok(())
    }
}
