//! Reading the parameters in a request's URL.

use std::str::FromStr;

use pool_core::Handle;

use crate::listing::OBJECTS_PER_PAGE;

/// The part of a URL after the `?`.
#[derive(Clone, Copy)]
pub(crate) struct Query<'a>(pub(crate) &'a str);

impl Query<'_> {
    pub(crate) fn text(self, name: &str) -> Option<String> {
        let value = self.0.split('&').find_map(|it| it.strip_prefix(name)?.strip_prefix('='))?;
        let value = value.replace('+', " ");
        let mut parts = value.split('%');
        let mut bytes = Vec::from(parts.next()?);
        for part in parts {
            let (digits, rest) = part.split_at_checked(2)?;
            bytes.push(u8::from_str_radix(digits, 16).ok()?);
            bytes.extend(rest.bytes());
        }
        String::from_utf8(bytes).ok()
    }

    pub(crate) fn number<T: FromStr>(self, name: &str) -> Option<T> {
        self.text(name)?.parse().ok()
    }

    /// At most a page of handles, from a list of their [ids](id_of) with commas between them.
    pub(crate) fn handles(self, name: &str) -> Option<Vec<Handle<()>>> {
        let handle = |id| Handle::from_bits(u64::from_str_radix(id, 16).ok()?);
        Some(self.text(name)?.split(',').filter_map(handle).take(OBJECTS_PER_PAGE).collect())
    }
}

/// The name by which a page asks for an object. It is text, because a number in JavaScript cannot
/// hold all the bits of a handle.
pub(crate) fn id_of(handle: Handle<()>) -> String {
    format!("{:x}", handle.to_bits())
}
