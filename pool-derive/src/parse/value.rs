//! The kinds of value that options take. Literals are checked here; rustc checks the rest.

use std::time::Duration;

use quote::ToTokens;
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::{Expr, Lit, LitStr, Path, Token, TraitBound, UnOp};

use super::item::{Argument, Named};
use crate::errors::{Errors, suggest};
use crate::model::{Lifetime, WhenFull};
use crate::tokens::{as_literal, as_word, mentions, ungrouped, written};

/// A constant count of objects.
pub(super) fn count(option: &Named, errors: &mut Errors) -> Option<Expr> {
    whole_number(option, u64::MAX, "64", errors)
}

pub(super) fn tag(option: &Named, errors: &mut Errors) -> Option<Expr> {
    whole_number(option, u8::MAX.into(), "7", errors)
}

fn whole_number(option: &Named, max: u64, example: &str, errors: &mut Errors) -> Option<Expr> {
    let (name, value) = (&option.name, not_negative(option, example, errors)?);
    match as_literal(value) {
        Some(Lit::Int(number)) if !number.base10_parse().is_ok_and(|it: u64| it <= max) => {
            errors.refuse(value, format!("`{name}` is too large; the most is {max}"))
        }
        Some(Lit::Int(_)) | None => Some(value.clone()),
        Some(_) => {
            errors.refuse(value, format!("`{name}` is a whole number, as in `{name} = {example}`"))
        }
    }
}

pub(super) fn lifetime(option: &Named, errors: &mut Errors) -> Option<Lifetime> {
    let value = not_negative(option, "3.0", errors)?;
    let has_no_unit = |suffix: &str| ["", "f32", "f64", "u32", "u64"].contains(&suffix);
    let seconds = match as_literal(value) {
        None => return Some(Lifetime::Expr(Box::new(value.clone()))),
        Some(Lit::Int(whole)) if has_no_unit(whole.suffix()) => {
            whole.base10_parse().ok().map(Duration::from_secs)
        }
        Some(Lit::Float(real)) if has_no_unit(real.suffix()) => {
            real.base10_parse().ok().and_then(|it| Duration::try_from_secs_f64(it).ok())
        }
        Some(_) => {
            return errors.refuse(
                value,
                "`lifetime` is a number of seconds, as in `lifetime = 0.5`, or a `Duration`, as in \
                 `lifetime = Duration::from_millis(500)`",
            );
        }
    };
    seconds.map(Lifetime::Seconds).or_else(|| {
        errors
            .refuse(value, "`lifetime` is too long for a `Duration`; leave it out to never expire")
    })
}

fn not_negative<'a>(option: &'a Named, example: &str, errors: &mut Errors) -> Option<&'a Expr> {
    let (name, value) = (&option.name, option.value(example, errors)?);
    let is_negative = match ungrouped(value) {
        Expr::Unary(unary) => matches!(unary.op, UnOp::Neg(_)) && as_literal(&unary.expr).is_some(),
        _ => as_literal(value).is_some_and(|literal| written(literal).starts_with('-')),
    };
    if is_negative {
        return errors.refuse(
            value,
            format!("`{name}` cannot be negative; write 0 or more, or leave it out"),
        );
    }
    Some(value)
}

pub(super) fn when_full(option: &Named, errors: &mut Errors) -> Option<WhenFull> {
    let value = unquoted(option, "recycle_oldest", errors)?;
    let typed = match ungrouped(value) {
        Expr::Path(path) => written(path.path.segments.last()),
        other => written(other),
    };
    match (as_word(value), typed.as_str()) {
        (Some(_), "reject") => Some(WhenFull::Reject),
        (Some(_), "recycle_oldest") => Some(WhenFull::RecycleOldest),
        _ => {
            let hint = suggest(&typed, &["reject", "recycle_oldest"]);
            errors.refuse(value, format!("`when_full` cannot be `{}`; {hint}", written(value)))
        }
    }
}

pub(super) fn function(option: &Named, errors: &mut Errors) -> Option<Expr> {
    let (name, value) = (&option.name, unquoted(option, "path::to::function", errors)?);
    if as_literal(value).is_some() {
        return errors
            .refuse(value, format!("`{name}` is a function, as in `{name} = path::to::function`"));
    }
    Some(value.clone())
}

pub(super) fn name(option: &Named, errors: &mut Errors) -> Option<LitStr> {
    let value = option.value("\"ship\"", errors)?;
    match as_literal(value) {
        Some(Lit::Str(name)) if !name.value().trim().is_empty() => Some(name.clone()),
        _ => errors.refuse(value, "`name` is some text in quotes, as in `name = \"ship\"`"),
    }
}

pub(super) fn switch(option: &Named, errors: &mut Errors) -> Option<bool> {
    let (name, value) = (&option.name, option.value("false", errors)?);
    match as_literal(value) {
        Some(Lit::Bool(switch)) => Some(switch.value),
        _ => errors.refuse(
            value,
            format!("`{name}` is `true` or `false`; for another name, write `{name} = false` and your own `type`"),
        ),
    }
}

pub(super) fn crate_path(option: &Named, errors: &mut Errors) -> Option<Path> {
    let value = option.value("my_engine::pools", errors)?;
    if let Some(Lit::Str(quoted)) = as_literal(value) {
        // The path is used despite the error, because every generated line would fail without it.
        errors.at(value, format!("remove the quotes: `crate = {}`", quoted.value()));
        return quoted.parse().ok();
    }
    Path::parse_mod_style
        .parse2(ungrouped(value).to_token_stream())
        .ok()
        .filter(|path| !mentions(path, &|word| word == "Self"))
        .or_else(|| errors.refuse(value, "`crate` is a path, as in `crate = my_engine::pools`"))
}

/// Returns the value of an option that takes code. It refuses a quoted value, which users may write
/// because some other derives want code in a string.
fn unquoted<'a>(option: &'a Named, example: &str, errors: &mut Errors) -> Option<&'a Expr> {
    let value = option.value(example, errors)?;
    match as_literal(value) {
        Some(Lit::Str(quoted)) => errors
            .refuse(value, format!("remove the quotes: `{} = {}`", option.name, quoted.value())),
        _ => Some(value),
    }
}

pub(super) fn traits(option: &Named, errors: &mut Errors) -> Option<Vec<Path>> {
    let listed = match &option.value {
        Argument::List(list) => {
            Punctuated::<TraitBound, Token![,]>::parse_terminated.parse2(list.stream()).ok()
        }
        _ => None,
    };
    let paths = listed.map(|listed| listed.into_iter().map(|bound| bound.path).collect());
    paths.or_else(|| errors.refuse(option, "list the traits in parentheses, with no `dyn`, as in `implements(Draw, combat::Damageable)`"))
}
