//! Every error that a user can meet at compile time, word for word.
//!
//! After changing a message, run with `TRYBUILD=overwrite` and read the difference.

#[test]
fn errors_are_on_the_right_tokens_and_say_what_to_write() {
    let cases = trybuild::TestCases::new();
    cases.compile_fail("ui/*.rs");
    // One passing case makes trybuild build instead of check, which evaluates generic constants.
    cases.pass("ui/pass/*.rs");
}
