//! Helpers for inspecting and rewriting tokens and their spans.

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Expr, GenericArgument, Generics, Ident, Lit, Path, PathArguments, Type, TypePath};

/// Puts real parentheses around each operation that came in as a `macro_rules!` fragment.
///
/// rustc ignores a fragment's invisible parentheses in a derive's output. Without real ones,
/// `$a * 2` with `$a` as `1 - 3` would mean `1 - 3 * 2`.
pub(crate) fn keep_precedence(tokens: TokenStream) -> TokenStream {
    if !has_fragment(tokens.clone()) {
        return tokens;
    }
    let tokens: Vec<_> = tokens.into_iter().collect();
    let is_one_of = |index: usize, marks: &str| matches!(tokens.get(index), Some(TokenTree::Punct(mark)) if marks.contains(mark.as_char()));
    let rewrite = |(index, token): (usize, &TokenTree)| {
        let TokenTree::Group(old) = token else { return token.clone() };
        let before = index.wrapping_sub(1);
        let is_assigned = is_one_of(before, "=") && !is_one_of(before.wrapping_sub(1), "=!<>");
        // Generic arguments and defaults take no parentheses, and need none.
        let stands_alone = (is_one_of(before, "<,") || is_assigned) && is_one_of(index + 1, ">,");
        let (delimiter, span) = match old.delimiter() {
            Delimiter::None if !stands_alone && is_operation(old.stream()) => {
                (Delimiter::Parenthesis, generated_at(old))
            }
            visible => (visible, old.span()),
        };
        let mut group = Group::new(delimiter, keep_precedence(old.stream()));
        group.set_span(span);
        group.into()
    };
    tokens.iter().enumerate().map(rewrite).collect()
}

fn has_fragment(tokens: TokenStream) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Group(it) => it.delimiter() == Delimiter::None || has_fragment(it.stream()),
        _ => false,
    })
}

fn is_operation(tokens: TokenStream) -> bool {
    use Expr::{Binary, Cast, Closure, Range, Reference, Unary};
    match syn::parse2(tokens.clone()) {
        Ok(expr) => {
            matches!(expr, Binary(_) | Cast(_) | Closure(_) | Range(_) | Reference(_) | Unary(_))
        }
        Err(_) => matches!(syn::parse2(tokens), Ok(Type::TraitObject(_))),
    }
}

/// The expression inside any parentheses, visible or not.
pub(crate) fn ungrouped(expr: &Expr) -> &Expr {
    match expr {
        Expr::Group(group) => ungrouped(&group.expr),
        Expr::Paren(group) => ungrouped(&group.expr),
        bare => bare,
    }
}

/// The type inside any parentheses, visible or not.
pub(crate) fn ungrouped_type(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => ungrouped_type(&group.elem),
        Type::Paren(group) => ungrouped_type(&group.elem),
        bare => bare,
    }
}

pub(crate) fn as_literal(expr: &Expr) -> Option<&Lit> {
    match ungrouped(expr) {
        Expr::Lit(literal) => Some(&literal.lit),
        _ => None,
    }
}

pub(crate) fn literal_count(expr: &Expr) -> Option<u64> {
    match as_literal(expr)? {
        Lit::Int(count) => count.base10_parse().ok(),
        _ => None,
    }
}

pub(crate) fn as_word(expr: &Expr) -> Option<&Ident> {
    match ungrouped(expr) {
        Expr::Path(path) if path.qself.is_none() => path.path.get_ident(),
        _ => None,
    }
}

/// A path's last name, and the types in its angle brackets. A slice counts as its element.
pub(crate) fn type_arguments(path: &Path) -> (String, Vec<&Type>) {
    let last = path.segments.last().expect("a path has a name");
    let PathArguments::AngleBracketed(list) = &last.arguments else {
        return (last.ident.to_string(), Vec::new());
    };
    let types = list.args.iter().filter_map(|argument| match argument {
        GenericArgument::Type(Type::Slice(slice)) => Some(&*slice.elem),
        GenericArgument::Type(ty) => Some(ty),
        _ => None,
    });
    (last.ident.to_string(), types.collect())
}

/// The tokens roughly as the user wrote them, for an error message.
pub(crate) fn written(tokens: impl ToTokens) -> String {
    let text = tokens.to_token_stream().to_string();
    let tight = [(" :: ", "::"), (" !", "!"), ("! (", "!("), (" (", "(")];
    let text = tight.iter().fold(text, |text, (loose, tight)| text.replace(loose, tight));
    text.strip_prefix("- ").map_or_else(|| text.clone(), |number| format!("-{number}"))
}

/// Whether the tokens depend on a type or const parameter, directly or through `Self`.
pub(crate) fn mentions_parameter(tokens: impl ToTokens, generics: &Generics) -> bool {
    let types = generics.type_params().map(|param| &param.ident);
    let names: Vec<_> = types.chain(generics.const_params().map(|param| &param.ident)).collect();
    !names.is_empty() && mentions(tokens, &|word| word == "Self" || names.contains(&word))
}

/// Whether the type is a type parameter, or an associated type of one.
pub(crate) fn is_parameter(ty: &Type, generics: &Generics) -> bool {
    let is_named = |word: &Ident| generics.type_params().any(|param| param.ident == *word);
    match ungrouped_type(ty) {
        Type::Path(path) => match &path.qself {
            Some(qself) => mentions(&qself.ty, &is_named),
            None => is_named(&path.path.segments[0].ident),
        },
        _ => false,
    }
}

/// Whether any path in the tokens starts with a word that `is_wanted` accepts.
pub(crate) fn mentions(tokens: impl ToTokens, is_wanted: &dyn Fn(&Ident) -> bool) -> bool {
    let mut colons = 0;
    tokens.into_token_stream().into_iter().any(|token| {
        let continues_path = colons == 2;
        colons = if matches!(&token, TokenTree::Punct(it) if it.as_char() == ':') {
            colons + 1
        } else {
            0
        };
        match token {
            TokenTree::Ident(word) => !continues_path && is_wanted(&word),
            TokenTree::Group(group) => mentions(group.stream(), is_wanted),
            _ => false,
        }
    })
}

/// Rewrites every token but the brackets, at every depth.
pub(crate) fn map_leaves(tokens: TokenStream, map: &dyn Fn(TokenTree) -> TokenTree) -> TokenStream {
    let rewrite = |token| match token {
        TokenTree::Group(old) => {
            let mut group = Group::new(old.delimiter(), map_leaves(old.stream(), map));
            group.set_span(old.span());
            TokenTree::Group(group)
        }
        leaf => map(leaf),
    };
    tokens.into_iter().map(rewrite).collect()
}

/// A span for generated code. Errors point at the user's `tokens`, but lints know that the user did
/// not write the code.
pub(crate) fn generated_at(tokens: impl ToTokens) -> Span {
    let first = tokens.into_token_stream().into_iter().next();
    first.map_or_else(Span::call_site, |token| Span::call_site().located_at(token.span()))
}

/// Like [`generated_at`], but it does not turn the whole of a common type into tokens to find the
/// first of them. That is slow, because a derive is compiled without optimisation.
pub(crate) fn generated_at_type(ty: &Type) -> Span {
    let first = match ty {
        Type::Path(TypePath { qself: None, path, .. }) if path.leading_colon.is_none() => {
            path.segments[0].ident.span()
        }
        Type::Array(array) => array.bracket_token.span.join(),
        Type::Tuple(tuple) => tuple.paren_token.span.join(),
        _ => return generated_at(ty),
    };
    Span::call_site().located_at(first)
}

/// Returns a copy of the user's identifier with the given `span`, for use in generated code.
pub(crate) fn respanned(name: &Ident, span: Span) -> Ident {
    // The span carries this crate's edition, in which `gen` is a keyword.
    let mut name = if name == "gen" { Ident::new_raw("gen", span) } else { name.clone() };
    name.set_span(span);
    name
}
