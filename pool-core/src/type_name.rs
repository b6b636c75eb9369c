//! Type names for messages.

use core::fmt;

/// Shows a type's name without module paths: `Shell<Vec<u8>>`.
#[derive(Clone, Copy)]
pub(crate) struct ShortName(pub(crate) &'static str);

impl ShortName {
    pub(crate) fn of<T>() -> Self {
        Self(core::any::type_name::<T>())
    }
}

impl fmt::Display for ShortName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0
            .split_inclusive(['<', '>', '(', ')', '[', ']', ',', ';', '&', ' '])
            .filter_map(|path| path.rsplit("::").next())
            .try_for_each(|name| f.write_str(name))
    }
}
