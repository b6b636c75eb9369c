//! The rules that involve more than one attribute, with one function for each rule.
//!
//! A rule that fails also changes the model, if expanding the model as written would cause more
//! errors.

use proc_macro2::TokenTree;
use syn::{Member, Meta};

use crate::errors::Errors;
use crate::model::{Derive, Model, Plan, Setting, Shape, WhenFull, value_of};
use crate::tokens::literal_count;

pub(crate) fn model(model: &mut Model<'_>, errors: &mut Errors) {
    pooled_types_borrow_nothing(model, errors);
    fields_are_aligned(model, errors);
    prewarm_fits_the_limits(model, errors);
    recycling_has_a_limit(model, errors);
    objects_in_place_are_fresh(model, errors);
    own_handle_is_single_and_pooled(model, errors);
    factory_supplies_kept_fields(model, errors);
    prefabs_never_lose_kept_fields(model, errors);
    children_belong_to_one_life(model, errors);
    transient_fields_outlast_a_restore(model, errors);
    only_structs_start_from_default(model, errors);
    files_set_named_fields_of_fresh_objects(model, errors);
}

fn pooled_types_borrow_nothing(model: &Model<'_>, errors: &mut Errors) {
    if model.derive == Derive::Poolable {
        for param in model.input.generics.lifetimes() {
            errors.at(
                &param.lifetime,
                "a pooled object outlives any borrow; own the data (`String`, `Arc`, a `Handle`), \
                 or derive only `Reset`",
            );
        }
    }
}

fn fields_are_aligned(model: &mut Model<'_>, errors: &mut Errors) {
    let reprs = model.input.attrs.iter().filter_map(|attribute| match &attribute.meta {
        Meta::List(list) if list.path.is_ident("repr") => Some(list.tokens.clone()),
        _ => None,
    });
    let is_packed = |token: &TokenTree| matches!(token, TokenTree::Ident(word) if word == "packed");
    if let Some(packed) = reprs.flatten().find(is_packed) {
        errors.at(
            packed,
            "the fields of a packed struct cannot be borrowed, so they cannot be reset; remove \
             `packed`, or give it `Default` and make it a field of the pooled type",
        );
        model.shape = Shape::Broken;
        model.fields.clear();
    }
}

/// Compares the settings that are literals. For other constants, the generated code has the
/// compiler compare them.
fn prewarm_fits_the_limits(model: &Model<'_>, errors: &mut Errors) {
    for (prewarm, name, limit) in model.settings.prewarm_and_limits() {
        match (literal_count(prewarm), literal_count(limit)) {
            (Some(count), Some(limit)) if count > limit => errors.at(
                prewarm,
                format!(
                    "`prewarm = {count}` is above `{name} = {limit}`; lower `prewarm` or raise \
                     `{name}`"
                ),
            ),
            _ => {}
        }
    }
}

fn recycling_has_a_limit(model: &Model<'_>, errors: &mut Errors) {
    let settings = &model.settings;
    if value_of(&settings.when_full) == Some(&WhenFull::RecycleOldest)
        && settings.max_live.is_none()
    {
        errors.at(
            settings.when_full.as_ref().map(|setting| &setting.name),
            "`when_full = recycle_oldest` needs `max_live`, or the pool is never full; add \
             `max_live = N`",
        );
    }
}

fn objects_in_place_are_fresh(model: &mut Model<'_>, errors: &mut Errors) {
    let settings = &mut model.settings;
    if let Some(in_place) = settings.in_place.take_if(|_| settings.factory.is_some()) {
        errors.at(
            in_place.name,
            "`in_place` conflicts with `factory`: a gap between live objects is filled with a fresh \
             one; remove `in_place`, or remove `factory` and give each kept field a starting value",
        );
    }
}

fn own_handle_is_single_and_pooled(model: &mut Model<'_>, errors: &mut Errors) {
    let marked = model.fields.iter_mut().filter(|field| matches!(field.plan, Plan::OwnHandle));
    for (earlier, field) in marked.enumerate() {
        let message = match model.derive {
            Derive::Reset => {
                "only a pooled object has a handle; derive `Poolable` instead of `Reset`, or \
                 remove this"
            }
            Derive::Poolable if earlier > 0 => {
                "another field holds the object's own handle already; remove this"
            }
            Derive::Poolable => continue,
        };
        errors.at(field.attribute, message);
        field.plan = Plan::Broken;
    }
}

fn factory_supplies_kept_fields(model: &Model<'_>, errors: &mut Errors) {
    if model.settings.factory.is_none() || model.shape.can_change_variant() {
        return;
    }
    for field in &model.fields {
        if let Plan::Keep(Some(value)) = &field.plan {
            errors.at(
                value,
                "this value is never used, since a `factory` type gets its kept fields from the \
                 factory; write `#[reset(keep)]`",
            );
        }
    }
}

fn prefabs_never_lose_kept_fields(model: &Model<'_>, errors: &mut Errors) {
    if model.settings.prefab.is_none() || !model.shape.can_change_variant() {
        return;
    }
    for field in model.fields.iter().filter(|field| matches!(field.plan, Plan::Keep(_))) {
        errors.at(
            field.attribute,
            "an object that is released as another variant would lose its prefab's value of this field; \
             remove `keep`, or pool a struct that holds this field beside the enum",
        );
    }
}

fn children_belong_to_one_life(model: &mut Model<'_>, errors: &mut Errors) {
    for field in model.all_fields_mut().filter(|field| field.marks.owns.is_some()) {
        let message = match field.plan {
            Plan::Keep(_) => {
                "`owns` conflicts with `keep`: the children go when their owner does, so the next \
                 life would start with dead handles; remove one"
            }
            Plan::OwnHandle => {
                "`owns` conflicts with `handle`: an object is not its own child; remove one"
            }
            _ => continue,
        };
        errors.at(field.marks.owns.take(), message);
    }
}

fn transient_fields_outlast_a_restore(model: &mut Model<'_>, errors: &mut Errors) {
    let (is_part, has_others) = (model.derive == Derive::Reset, model.shape.can_change_variant());
    for field in model.all_fields_mut().filter(|field| field.marks.transient.is_some()) {
        let message = if is_part {
            "a restore may overwrite a part whole, so `transient` goes only on a pooled type's own \
             fields; move this field up into the type that derives `Poolable`"
        } else if has_others {
            "a restore that changes the variant cannot leave this field alone; pool a struct that \
             holds it beside the enum"
        } else if !matches!(field.plan, Plan::Keep(_) | Plan::Broken) {
            "a `transient` field stays with its object from life to life; add `#[reset(keep)]`"
        } else {
            continue;
        };
        errors.at(field.marks.transient.take(), message);
    }

    // Only a copy that goes field by field can leave one out, so `transient` implies `rollback`.
    if let Some(mark) = model.fields.iter().find_map(|field| field.marks.transient.clone()) {
        model.settings.rollback.get_or_insert(Setting { name: mark, value: Some(()) });
    }
}

fn only_structs_start_from_default(model: &mut Model<'_>, errors: &mut Errors) {
    let Some(setting) =
        model.settings.from_default.take_if(|_| !matches!(model.shape, Shape::Struct))
    else {
        return;
    };
    if matches!(model.shape, Shape::Enum { .. }) {
        errors.at(
            setting.name,
            "an enum's `Default` may be any variant; remove this, and give the `#[reset]` variant's \
             fields their values with `#[reset(VALUE)]`",
        );
    }
}

fn files_set_named_fields_of_fresh_objects(model: &mut Model<'_>, errors: &mut Errors) {
    let Some(setting) = &model.settings.from_file else { return };
    let is_named = model.fields.iter().all(|field| matches!(field.member, Member::Named(_)));
    if matches!(model.shape, Shape::Enum { .. }) || !is_named {
        let message = "a file sets fields by their names; use a struct with named fields, or for a \
                       field's own type, remove `from_file` and derive `Deserialize`";
        errors.at(&setting.name, message);
        model.settings.from_file = None;
    } else if model.settings.factory.is_some() {
        let message = "`from_file` conflicts with `factory`: a prefab starts as a fresh object; remove \
                       `factory`, and give each kept field a starting value";
        errors.at(&setting.name, message);
        model.settings.from_file = None;
    }
    for field in model.fields.iter().filter(|_| model.derive == Derive::Poolable) {
        if matches!(&field.member, Member::Named(name) if name == "extends" || name == "pool") {
            errors.at(
                &field.member,
                "this key has a meaning of its own in a prefab file; rename the field",
            );
        }
    }
}
