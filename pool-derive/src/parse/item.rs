//! The comma-separated items inside `#[reset(..)]` and `#[pool(..)]`.

use proc_macro2::{Group, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::parse::discouraged::Speculative;
use syn::parse::{ParseStream, Parser};
use syn::{Expr, Ident, MetaList, Token, token};

use crate::errors::Errors;

pub(super) enum Item {
    /// `name`, or `name = value`.
    Option(Named),
    Value(Expr),
    /// Anything else, as far as the next comma.
    Garbled(TokenStream),
}

pub(super) struct Named {
    pub(super) name: Ident,
    pub(super) value: Argument,
}

pub(super) enum Argument {
    Nothing,
    Value(Expr),
    /// `implements(..)`, which is the only option that has a list.
    List(Group),
    /// What follows the `=` is not an expression.
    Garbled(TokenStream),
}

impl Named {
    /// Returns the value of an option that needs one. `example` is shown in the error if the value
    /// is missing or garbled.
    pub(super) fn value(&self, example: &str, errors: &mut Errors) -> Option<&Expr> {
        let name = &self.name;
        match &self.value {
            Argument::Value(value) => Some(value),
            Argument::Garbled(tokens) if !tokens.is_empty() => errors.refuse(
                tokens,
                format!(
                    "this is not one value; write it like `{name} = {example}`, with a comma \
                     before the next option"
                ),
            ),
            _ => errors.refuse(name, format!("`{name}` needs a value, as in `{name} = {example}`")),
        }
    }

    /// Checks an option that takes no value.
    pub(super) fn flag(&self, errors: &mut Errors) -> Option<()> {
        match self.value {
            Argument::Nothing => Some(()),
            _ => errors.refuse(
                self,
                format!("`{}` takes no value; write it alone, or leave it out", self.name),
            ),
        }
    }
}

impl ToTokens for Named {
    fn to_tokens(&self, out: &mut TokenStream) {
        let name = &self.name;
        out.extend(match &self.value {
            Argument::Nothing => quote!(#name),
            Argument::Value(value) => quote!(#name = #value),
            Argument::List(list) => quote!(#name #list),
            Argument::Garbled(tokens) => quote!(#name #tokens),
        });
    }
}

impl ToTokens for Item {
    fn to_tokens(&self, out: &mut TokenStream) {
        match self {
            Self::Option(option) => option.to_tokens(out),
            Self::Value(value) => value.to_tokens(out),
            Self::Garbled(tokens) => tokens.to_tokens(out),
        }
    }
}

/// Splits the list. It never fails, so that one bad item does not hide the next.
pub(super) fn items(list: &MetaList) -> Vec<Item> {
    let parse_all = |input: ParseStream<'_>| {
        let mut items = Vec::new();
        while !input.is_empty() {
            if input.parse::<Option<Token![,]>>()?.is_none() {
                items.push(item(input)?);
            }
        }
        Ok(items)
    };
    parse_all
        .parse2(list.tokens.clone())
        .unwrap_or_else(|_| vec![Item::Garbled(list.tokens.clone())])
}

fn item(input: ParseStream<'_>) -> syn::Result<Item> {
    let ahead = input.fork();
    if let Ok(name) = ahead.call(Ident::parse_any) {
        if ends_item(&ahead) && looks_like_option(&name) {
            input.advance_to(&ahead);
            return Ok(Item::Option(Named { name, value: Argument::Nothing }));
        }
        if name == "implements" && ahead.peek(token::Paren) {
            let value = Argument::List(ahead.parse()?);
            input.advance_to(&ahead);
            return Ok(Item::Option(Named { name, value }));
        }
        if ahead.peek(Token![=]) && !ahead.peek(Token![==]) {
            ahead.parse::<Token![=]>()?;
            input.advance_to(&ahead);
            let value = expression(input)?.map_or_else(Argument::Garbled, Argument::Value);
            return Ok(Item::Option(Named { name, value }));
        }
    }
    Ok(expression(input)?.map_or_else(Item::Garbled, Item::Value))
}

/// Parses an expression that makes up the whole item. If there is none, it returns the tokens up to
/// the next comma as `Err`.
fn expression(input: ParseStream<'_>) -> syn::Result<Result<Expr, TokenStream>> {
    let ahead = input.fork();
    if let Some(expr) = ahead.parse::<Expr>().ok().filter(|_| ends_item(&ahead)) {
        input.advance_to(&ahead);
        return Ok(Ok(expr));
    }
    let mut skipped = TokenStream::new();
    while !ends_item(input) {
        skipped.extend([input.parse::<TokenTree>()?]);
    }
    Ok(Err(skipped))
}

fn ends_item(input: ParseStream<'_>) -> bool {
    input.is_empty() || input.peek(Token![,])
}

/// A lone lower-case word is an option; `MAX` and `None` are values.
fn looks_like_option(word: &Ident) -> bool {
    let word = word.unraw().to_string();
    word.starts_with(char::is_lowercase) && word != "true" && word != "false"
}
