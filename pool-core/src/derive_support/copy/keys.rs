//! Which keys of a map or a set are wholly told by their `Eq`. A user's may leave some fields out.
//!
//! Only a type's name can say so here, since a `TypeId` needs `'static` and cannot see into a tuple.
//! Each name is compared with the compiler's own spelling of a type that is known. One that is
//! not recognised is copied whole, which costs an allocation and is never wrong.

use alloc::string::String;
use core::any::type_name;

use crate::{AnyHandle, Handle, PrefabId};

/// Whether a key need not be copied over an equal one.
#[inline]
pub(super) fn is_known_by_equality<K>() -> bool {
    macro_rules! names {
        ($($type:ty),*) => { [$(type_name::<$type>()),*] };
    }
    let plain = names!(
        u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize, bool, char, String, str,
        AnyHandle
    );
    // The compiler answers these for itself.
    size_of::<K>() <= 1
        || plain.contains(&type_name::<K>())
        || type_name::<K>().starts_with(before_parameter(type_name::<Handle<()>>()))
        || type_name::<K>().starts_with(before_parameter(type_name::<PrefabId<()>>()))
        || is_made_of(&plain, type_name::<K>())
}

/// `Option<` for `Option<()>`.
#[inline]
fn before_parameter(name: &'static str) -> &'static str {
    &name[..name.len() - "()>".len()]
}

/// Whether `name` is only tuples, arrays, references and `Option`s of the `plain` types.
fn is_made_of(plain: &[&str], name: &str) -> bool {
    let option = before_parameter(type_name::<Option<()>>()).trim_end_matches('<');
    name.split(['(', ')', '[', ']', '<', '>', '&', ',', ';', ' ']).all(|word| {
        plain.contains(&word) || word == option || word.bytes().all(|it| it.is_ascii_digit())
    })
}
