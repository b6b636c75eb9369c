//! `#[pool(..)]` on the type.

use syn::{Attribute, Ident, Meta};

use super::item::{Item, Named, items};
use super::words::{PART_SETTINGS, RESET_OPTIONS, SETTINGS};
use super::{named, value};
use crate::errors::{Errors, closest, suggest};
use crate::model::{Derive, Setting, Settings};

/// The names that Unity and other pools use for settings, each with this crate's name for it.
const KNOWN_AS: &[(&str, &str)] = &[
    ("capacity", "prewarm"),
    ("default_capacity", "prewarm"),
    ("size", "prewarm"),
    ("max_size", "max_idle"),
    ("default", "from_default"),
    ("ttl", "lifetime"),
    ("on_get", "on_spawn"),
];

pub(super) fn parse(derive: Derive, attributes: &[Attribute], errors: &mut Errors) -> Settings {
    let mut settings = Settings::default();
    for attribute in named("pool", attributes) {
        let Meta::List(list) = &attribute.meta else {
            errors.at(attribute, "settings go in parentheses, as in `#[pool(prewarm = 64)]`");
            continue;
        };
        for item in items(list) {
            match item {
                Item::Option(option) => apply(derive, &option, &mut settings, errors),
                other => errors.at(
                    other,
                    "this is not a setting; write `name = value` or a flag, with commas between, \
                     as in `#[pool(prewarm = 64, manual)]`",
                ),
            }
        }
    }
    if derive == Derive::Poolable && settings.prefab.is_none() {
        settings.prefab = settings.from_file.clone();
    }
    settings
}

fn apply(derive: Derive, option: &Named, settings: &mut Settings, errors: &mut Errors) {
    let name = option.name.to_string();
    let needs_pool = SETTINGS.contains(&name.as_str()) && !PART_SETTINGS.contains(&name.as_str());
    if derive == Derive::Reset && needs_pool {
        let message = format!(
            "`{name}` is a setting of a pool, and `Reset` makes none; derive `Poolable` instead, \
             or remove it"
        );
        return errors.at(&option.name, message);
    }
    apply_as(&name, option, settings, errors);
}

fn apply_as(name: &str, option: &Named, settings: &mut Settings, errors: &mut Errors) {
    match name {
        "prewarm" => set(&mut settings.prewarm, option, value::count, errors),
        "max_idle" => set(&mut settings.max_idle, option, value::count, errors),
        "max_live" => set(&mut settings.max_live, option, value::count, errors),
        "when_full" => set(&mut settings.when_full, option, value::when_full, errors),
        "lifetime" => set(&mut settings.lifetime, option, value::lifetime, errors),
        "on_spawn" => set(&mut settings.on_spawn, option, value::function, errors),
        "on_release" => set(&mut settings.on_release, option, value::function, errors),
        "in_place" => set(&mut settings.in_place, option, Named::flag, errors),
        "manual" => set(&mut settings.manual, option, Named::flag, errors),
        "watched" => set(&mut settings.watched, option, Named::flag, errors),
        "rollback" => set(&mut settings.rollback, option, Named::flag, errors),
        "transient" => set(&mut settings.transient, option, Named::flag, errors),
        "name" => set(&mut settings.name, option, value::name, errors),
        "tag" => set(&mut settings.tag, option, value::tag, errors),
        "alias" => set(&mut settings.alias, option, value::switch, errors),
        "factory" => set(&mut settings.factory, option, Named::flag, errors),
        "from_default" => set(&mut settings.from_default, option, Named::flag, errors),
        "prefab" => set(&mut settings.prefab, option, Named::flag, errors),
        "from_file" => set(&mut settings.from_file, option, Named::flag, errors),
        "implements" => set(&mut settings.implements, option, value::traits, errors),
        "crate" => set(&mut settings.krate, option, value::crate_path, errors),
        _ => {
            // Parsing goes on with the setting that was probably meant, to avoid the errors that
            // its absence would cause.
            if let Some(meant) = report_unknown(&option.name, errors).filter(|&it| it != name) {
                apply_as(meant, option, settings, &mut Errors::default());
            }
        }
    }
}

fn set<T>(
    setting: &mut Option<Setting<T>>,
    option: &Named,
    parse: fn(&Named, &mut Errors) -> Option<T>,
    errors: &mut Errors,
) {
    if setting.as_ref().is_some_and(|earlier| earlier.name == option.name) {
        return errors.at(option, format!("`{}` is set twice; remove one", option.name));
    }
    *setting = Some(Setting { name: option.name.clone(), value: parse(option, errors) });
}

/// Reports an unknown setting, and returns the setting that was probably meant.
fn report_unknown(name: &Ident, errors: &mut Errors) -> Option<&'static str> {
    let typed = name.to_string();
    if typed == "handle" {
        return errors.refuse(name, "`#[pool(handle)]` goes on a field of type `Handle<Self>`");
    }
    if typed == "owns" {
        return errors
            .refuse(name, "`#[pool(owns)]` goes on the field that holds the children's handles");
    }
    let known_as = KNOWN_AS.iter().find(|&&(theirs, _)| theirs == typed).map(|&(_, ours)| ours);
    if RESET_OPTIONS.contains(&typed.as_str()) && known_as.is_none() {
        return errors
            .refuse(name, format!("`{name}` is for a field: put it there, in `#[reset(..)]`"));
    }
    errors.at(
        name,
        format!("unknown setting `{name}`; {}", suggest(known_as.unwrap_or(&typed), SETTINGS)),
    );
    known_as.or_else(|| closest(&typed, SETTINGS))
}
