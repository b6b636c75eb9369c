//! Tests of the derive's output. One compares it with the expansion that the manual shows. After
//! changing the generated code, run that test with `UPDATE_EXPECT=1` and read the new expansion.

use quote::quote;

use crate::model::Derive;

#[test]
fn expansion_is_as_the_manual_shows() {
    let input = quote! {
        #[pool(prewarm = 256, max_live = 4096, when_full = recycle_oldest, lifetime = 3.0)]
        struct Bullet {
            position: [f32; 2],
            #[reset = 0.0]
            travelled: f32,
            #[reset(-9.81)]
            gravity: f32,
            trail: Vec<[f32; 2]>,
        }
    };
    let file = syn::parse2(crate::run(Derive::Poolable, input)).expect("valid Rust");
    expect_test::expect_file!["bullet.expanded"].assert_eq(&prettyplease::unparse(&file));
}

/// Tries every sequence of up to three of these tokens, in each attribute that takes a list.
#[test]
fn no_attribute_makes_the_derive_panic_or_emit_bad_syntax() {
    let words = [
        "", ",", "=", "-", "1", "1e999", "'a", "\"é\"", "keep", "with", "r#keep", "é", "crate",
        "lifetime", "Self", "()", "||",
    ];
    for a in words {
        for (b, c) in words.iter().flat_map(|b| words.map(|c| (b, c))) {
            let list = format!("({a} {b} {c})");
            let input = format!("#[pool{list}] struct S<T>(#[reset{list}] T, #[pool{list}] u8);");
            let output = crate::run(Derive::Poolable, input.parse().expect("valid tokens"));
            assert!(syn::parse2::<syn::File>(output).is_ok(), "{input}");
        }
    }
}
