//! Collecting mistakes, and guessing what was meant.

use std::fmt::Display;

use proc_macro2::TokenStream;
use quote::ToTokens;

#[derive(Default)]
pub(crate) struct Errors(Vec<syn::Error>);

impl Errors {
    /// Reports a mistake, underlining `tokens`.
    pub(crate) fn at(&mut self, tokens: impl ToTokens, message: impl Display) {
        self.0.push(syn::Error::new_spanned(tokens, message));
    }

    /// Like [`Self::at`], but it also returns `None` for the caller to return.
    pub(crate) fn refuse<T>(&mut self, tokens: impl ToTokens, message: impl Display) -> Option<T> {
        self.at(tokens, message);
        None
    }

    pub(crate) fn count(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn into_compile_errors(self) -> TokenStream {
        self.0.into_iter().map(syn::Error::into_compile_error).collect()
    }
}

/// Returns the known word that `typed` is probably a misspelling of.
pub(crate) fn closest<'a>(typed: &str, known: &[&'a str]) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let scored = known.iter().map(|&word| (slips(typed.as_bytes(), word.as_bytes()), word));
    let (slips, word) = scored.min_by_key(|&(slips, _)| slips)?;
    (slips <= word.len().div_ceil(3)).then_some(word)
}

/// The edit distance. It is written here because a dependency would add to every user's compile
/// time.
fn slips(typed: &[u8], word: &[u8]) -> usize {
    let mut above: Vec<usize> = (0..=word.len()).collect();
    for (row, letter) in typed.iter().enumerate() {
        let mut current = vec![row + 1];
        for (column, wanted) in word.iter().enumerate() {
            let replace = above[column] + usize::from(letter != wanted);
            current.push(replace.min(above[column + 1] + 1).min(current[column] + 1));
        }
        above = current;
    }
    above[word.len()]
}

/// Returns "did you mean `x`?" if one word is close, and otherwise lists every choice.
pub(crate) fn suggest(typed: &str, known: &[&str]) -> String {
    match closest(typed, known) {
        Some(word) => format!("did you mean `{word}`?"),
        None => format!("the choices are `{}`", known.join("`, `")),
    }
}
