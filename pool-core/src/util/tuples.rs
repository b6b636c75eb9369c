//! Macros for implementing a trait for tuples. The `for_each_` macros call `$each!` once for each
//! tuple length, with the type parameter and index of every element.

/// Calls `$each!` for tuples of up to twelve values.
macro_rules! for_each_tuple {
    ($each:ident) => {
        $each!(L 0);
        $each!(K 0, L 1);
        $each!(J 0, K 1, L 2);
        $each!(I 0, J 1, K 2, L 3);
        $each!(H 0, I 1, J 2, K 3, L 4);
        $each!(G 0, H 1, I 2, J 3, K 4, L 5);
        $each!(F 0, G 1, H 2, I 3, J 4, K 5, L 6);
        $each!(E 0, F 1, G 2, H 3, I 4, J 5, K 6, L 7);
        $each!(D 0, E 1, F 2, G 3, H 4, I 5, J 6, K 7, L 8);
        $each!(C 0, D 1, E 2, F 3, G 4, H 5, I 6, J 7, K 8, L 9);
        $each!(B 0, C 1, D 2, E 3, F 4, G 5, H 6, I 7, J 8, K 9, L 10);
        $each!(A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7, I 8, J 9, K 10, L 11);
    };
}

/// Calls `$each!` for tuples that name a set of pools, with up to 8 or up to 12 members.
macro_rules! for_each_set {
    ($each:ident, up to 8) => {
        $each!(A 0);
        $each!(A 0, B 1);
        $each!(A 0, B 1, C 2);
        $each!(A 0, B 1, C 2, D 3);
        $each!(A 0, B 1, C 2, D 3, E 4);
        $each!(A 0, B 1, C 2, D 3, E 4, F 5);
        $each!(A 0, B 1, C 2, D 3, E 4, F 5, G 6);
        $each!(A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7);
    };
    ($each:ident, up to 12) => {
        for_each_set!($each, up to 8);
        $each!(A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7, I 8);
        $each!(A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7, I 8, J 9);
        $each!(A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7, I 8, J 9, K 10);
        $each!(A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7, I 8, J 9, K 10, L 11);
    };
}

/// Finds the `$set` that contains `$index`, and returns that set's `$found` expression from the
/// enclosing function. The sets are laid end to end, and each covers `$set::LEN` indices. Inside
/// `$found`, `$index` counts from the start of that set.
macro_rules! in_member {
    ($index:ident, $($set:ident => $found:expr),*) => {{
        let mut $index = $index;
        $(match $index.checked_sub($set::LEN) {
            None => return $found,
            Some(further) => $index = further,
        })*
        unreachable!("an index is {} beyond the set", $index)
    }};
}

pub(crate) use {for_each_set, for_each_tuple, in_member};
