//! Finding the places in which two values differ.

use std::collections::{BTreeMap, BTreeSet};

use super::value::Value;

/// The most characters of a value that a message shows.
const LONGEST_SHOWN: usize = 80;

/// Calls `report` with a sentence for each difference. `path` leads to the two values from their
/// object, and is empty for the object itself.
pub(super) fn compare(path: &str, ours: &Value, theirs: &Value, report: &mut dyn FnMut(String)) {
    let subject = if path.is_empty() { "it" } else { path.trim_start_matches('.') };
    match (ours, theirs) {
        _ if ours == theirs => {}
        (Value::Struct(ours), Value::Struct(theirs)) => {
            let parts = [ours, theirs]
                .map(|it| it.iter().map(|(name, value)| (format!(".{name}"), value)).collect());
            compare_parts(path, parts, report);
        }
        (Value::Map(ours), Value::Map(theirs)) => {
            let parts = [ours, theirs]
                .map(|it| it.iter().map(|(key, value)| (format!("[{key}]"), value)).collect());
            compare_parts(path, parts, report);
        }
        (Value::List(ours), Value::List(theirs))
            if ours.len() > 2 && sorted(ours) == sorted(theirs) =>
        {
            report(format!("{subject} has the same items here as there, but in another order"));
        }
        (Value::List(ours), Value::List(theirs)) => {
            if ours.len() != theirs.len() {
                report(format!(
                    "the length of {subject} is {} here and {} there",
                    ours.len(),
                    theirs.len()
                ));
            }
            for (index, (ours, theirs)) in ours.iter().zip(theirs).enumerate() {
                compare(&format!("{path}[{index}]"), ours, theirs, report);
            }
        }
        (Value::Variant(own, ours), Value::Variant(other, theirs)) if own == other => {
            compare(path, ours, theirs, report);
        }
        _ => report(is_here_and_there(subject, Some(ours), Some(theirs))),
    }
}

/// Compares the fields of two structs, or the entries of two maps. Each comes with the text that
/// extends the `path` to it.
fn compare_parts(path: &str, parts: [Vec<(String, &Value)>; 2], report: &mut dyn FnMut(String)) {
    let [ours, theirs] = parts
        .each_ref()
        .map(|it| it.iter().map(|(step, value)| (step, *value)).collect::<BTreeMap<_, _>>());
    let mut seen = BTreeSet::new();
    for (step, _) in parts.iter().flatten().filter(|(step, _)| seen.insert(step)) {
        let path = format!("{path}{step}");
        match (ours.get(step), theirs.get(step)) {
            (Some(ours), Some(theirs)) => compare(&path, ours, theirs, report),
            (ours, theirs) => report(is_here_and_there(
                path.trim_start_matches('.'),
                ours.copied(),
                theirs.copied(),
            )),
        }
    }
}

fn sorted(items: &[Value]) -> Vec<&Value> {
    let mut items: Vec<_> = items.iter().collect();
    items.sort();
    items
}

pub(super) fn is_here_and_there(
    subject: &str,
    ours: Option<impl ToString>,
    theirs: Option<impl ToString>,
) -> String {
    let [ours, theirs] =
        [ours.map(|it| it.to_string()), theirs.map(|it| it.to_string())].map(|text| match text {
            None => "missing".into(),
            Some(text) if text.chars().count() > LONGEST_SHOWN => {
                text.chars().take(LONGEST_SHOWN).chain(['…']).collect()
            }
            Some(text) => text,
        });
    format!("{subject} is {ours} here and {theirs} there")
}
