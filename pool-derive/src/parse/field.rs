//! `#[reset ..]` and `#[pool(..)]` on a field.

use std::slice;

use quote::ToTokens;
use syn::{Attribute, Expr, Fields, Ident, Lit, Meta};

use super::item::{Argument, Item, Named, items};
use super::words::{FIELD_FLAGS, RESET_OPTIONS, SETTINGS};
use super::{ours, value};
use crate::errors::{Errors, closest, suggest};
use crate::model::{Field, Marks, Plan, Reading};
use crate::tokens::{as_literal, ungrouped, written};

pub(super) fn parse_all<'a>(fields: &'a Fields, errors: &mut Errors) -> Vec<Field<'a>> {
    let parse = |(field, member): (&'a syn::Field, _)| {
        let mut marks = Marks::default();
        let plan = plan(&field.attrs, &mut marks, errors);
        let attribute = ours(&field.attrs).find(|attribute| !has_only_marks(attribute));
        Field { member, ty: &field.ty, plan, attribute, marks, reading: Reading::default() }
    };
    fields.iter().zip(fields.members()).map(parse).collect()
}

/// Parses the fields of a variant that every reset replaces with the `fresh` one. Such fields can
/// have marks such as `owns`, but no plan.
pub(super) fn parse_replaced<'a>(
    fields: &'a Fields,
    fresh: &Ident,
    errors: &mut Errors,
) -> Vec<Field<'a>> {
    let parse = |(field, member): (&'a syn::Field, _)| {
        let mut marks = Marks::default();
        for attribute in ours(&field.attrs) {
            if has_only_marks(attribute) {
                plan(slice::from_ref(attribute), &mut marks, errors);
            } else {
                errors.at(
                    attribute,
                    format!("a reset replaces this variant with `{fresh}`; remove this"),
                );
            }
        }
        Field {
            member,
            ty: &field.ty,
            plan: Plan::ByTrait,
            attribute: None,
            marks,
            reading: Reading::default(),
        }
    };
    fields.iter().zip(fields.members()).map(parse).collect()
}

fn has_only_marks(attribute: &Attribute) -> bool {
    let is_mark = |item: &Item| matches!(item, Item::Option(it) if it.name == "owns" || it.name == "transient");
    matches!(&attribute.meta, Meta::List(list) if list.path.is_ident("pool") && items(list).iter().all(is_mark))
}

fn plan(attributes: &[Attribute], marks: &mut Marks, errors: &mut Errors) -> Plan {
    let errors_before = errors.count();
    let mut plans = Vec::new();
    for attribute in ours(attributes) {
        let is_reset = attribute.path().is_ident("reset");
        let listed = if let Meta::List(list) = &attribute.meta { items(list) } else { Vec::new() };
        match &attribute.meta {
            Meta::NameValue(pair) if is_reset => {
                plans.extend(
                    literal(&pair.value, errors).map(|plan| (plan, pair.value.to_token_stream())),
                );
            }
            _ if listed.is_empty() && is_reset => errors.at(
                attribute,
                "say how to reset it, as in `#[reset = 0]`, `#[reset(-1.0)]` or `#[reset(keep)]`; \
                 with no attribute, a field is reset to empty or zero",
            ),
            _ if listed.is_empty() => errors.at(attribute, ONLY_FLAGS),
            _ => {
                for item in &listed {
                    let plan = if is_reset {
                        reset_item(item, errors)
                    } else {
                        pool_item(item, marks, errors)
                    };
                    plans.extend(plan.map(|plan| (plan, item.to_token_stream())));
                }
            }
        }
    }

    let mut plans = plans.into_iter();
    let Some((plan, first)) = plans.next() else {
        return if errors.count() == errors_before { Plan::ByTrait } else { Plan::Broken };
    };
    for (second_plan, second) in plans {
        errors.at(&second, conflict((&plan, &written(&first)), (&second_plan, &written(&second))));
    }
    if errors.count() == errors_before { plan } else { Plan::Broken }
}

fn conflict((first_plan, first): (&Plan, &str), (second_plan, second): (&Plan, &str)) -> String {
    let fix = match (first_plan, second_plan) {
        _ if first == second => return format!("`{first}` is repeated; remove one"),
        (Plan::Clear { .. }, Plan::Clear { .. }) => "one `shrink_to` is enough: it clears too",
        (Plan::Keep(None), Plan::Value(_)) | (Plan::Value(_), Plan::Keep(None)) => {
            "to start from a value and then keep it, write `#[reset(keep = VALUE)]`"
        }
        _ => "a field is reset in one way, so remove one",
    };
    format!("`{second}` conflicts with `{first}`; {fix}")
}

/// Parses what follows `#[reset =`. rustc allows only a literal with no suffix there.
fn literal(value: &Expr, errors: &mut Errors) -> Option<Plan> {
    if as_literal(value).is_some_and(|it| it.suffix().is_empty() && !written(it).starts_with('-')) {
        return Some(value_plan(value));
    }
    let message = format!(
        "only a plain literal can follow `=`; write `#[reset({})]`",
        written(ungrouped(value))
    );
    errors.refuse(value, message)
}

fn value_plan(value: &Expr) -> Plan {
    match as_literal(value) {
        Some(Lit::Str(text)) => Plan::Text(text.clone()),
        _ => Plan::Value(value.clone()),
    }
}

fn reset_item(item: &Item, errors: &mut Errors) -> Option<Plan> {
    match item {
        Item::Option(option) => reset_option(option, errors),
        Item::Value(value) => Some(value_plan(value)),
        Item::Garbled(tokens) => errors.refuse(
            tokens,
            "this is neither an expression nor an option; write it like `#[reset(-1.0)]` or \
             `#[reset(keep)]`",
        ),
    }
}

fn reset_option(option: &Named, errors: &mut Errors) -> Option<Plan> {
    let name = &option.name;
    match name.to_string().as_str() {
        "default" => option.flag(errors).map(|()| Plan::Default),
        "clear" => option.flag(errors).map(|()| Plan::Clear { shrink_to: None }),
        "shrink_to" => value::count(option, errors).map(|it| Plan::Clear { shrink_to: Some(it) }),
        "with" => value::function(option, errors).map(Plan::With),
        "keep" if matches!(option.value, Argument::Nothing) => Some(Plan::Keep(None)),
        "keep" => option.value("VALUE", errors).map(|value| Plan::Keep(Some(value.clone()))),
        typed if FIELD_FLAGS.contains(&typed) => {
            errors.refuse(name, format!("`{name}` goes in `#[pool(..)]`: write `#[pool({name})]`"))
        }
        "skip" | "ignore" => {
            errors.refuse(name, format!("unknown option `{name}`; did you mean `keep`?"))
        }
        typed if SETTINGS.contains(&typed) => misplaced_setting(option, errors),
        typed => {
            let mut message = format!("unknown option `{name}`; {}", suggest(typed, RESET_OPTIONS));
            if closest(typed, RESET_OPTIONS).is_none() && matches!(option.value, Argument::Nothing)
            {
                message += &format!("; if it is a value, write `#[reset({{ {name} }})]`");
            }
            errors.refuse(name, message)
        }
    }
}

const ONLY_FLAGS: &str = "on a field, `#[pool(..)]` takes only `handle`, `owns` and `transient`; how it is reset goes in `#[reset(..)]`";

fn pool_item(item: &Item, marks: &mut Marks, errors: &mut Errors) -> Option<Plan> {
    let Item::Option(option) = item else { return errors.refuse(item, ONLY_FLAGS) };
    match option.name.to_string().as_str() {
        "handle" => option.flag(errors).map(|()| Plan::OwnHandle),
        "owns" => mark(&mut marks.owns, option, errors),
        "transient" => mark(&mut marks.transient, option, errors),
        typed if RESET_OPTIONS.contains(&typed) => {
            errors.refuse(option, format!("write this as `#[reset({})]`", written(option)))
        }
        typed if SETTINGS.contains(&typed) => misplaced_setting(option, errors),
        typed => match closest(typed, FIELD_FLAGS) {
            Some(meant) => {
                errors.refuse(option, format!("unknown option `{typed}`; did you mean `{meant}`?"))
            }
            None => errors.refuse(option, ONLY_FLAGS),
        },
    }
}

/// Records a flag such as `owns`, and reports it if it is repeated. It always returns `None`,
/// because such a flag does not choose a plan.
fn mark(mark: &mut Option<Ident>, option: &Named, errors: &mut Errors) -> Option<Plan> {
    option.flag(errors)?;
    mark.replace(option.name.clone())?;
    errors.refuse(option, format!("`{}` is repeated; remove one", option.name))
}

fn misplaced_setting(option: &Named, errors: &mut Errors) -> Option<Plan> {
    let setting = written(option);
    errors.refuse(
        option,
        format!("this is a setting of the pool: put `#[pool({setting})]` on the type"),
    )
}
