//! Finding the fields of a derived type that may not behave as their author expects. A survey looks
//! for two problems, and both affect only *unmarked* fields, which have no `#[reset]` attribute.
//!
//! A field has an *ignored* value if the containing type's `Default` sets the field to one value,
//! such as 100, while the pool starts each life with another, such as 0. A field is *rebuilt* if
//! each release drops its value, and so any memory that it holds, and builds a new one.

use alloc::string::ToString;
use alloc::vec::Vec;
use core::any::type_name;
use core::fmt;

use crate::error::ConfigError;
use crate::handle::name::ShortName;

/// How many times the survey calls a type's `Default`. The survey reports a field only if its value
/// is ignored every time. One call is not enough, because a field whose own type has a random
/// `Default` can differ from its starting value by chance.
const DEFAULTS_TO_SAMPLE: usize = 16;

/// One question about a type's fields, and the answers so far. A derived type answers for its own
/// fields, and then passes the survey to its parts.
#[derive(Debug)]
pub struct Survey(Question);

#[derive(Debug)]
enum Question {
    IgnoredDefault(Option<ConfigError>),
    RebuiltFields(Vec<RebuiltField>),
}

/// The function with which a type answers a [`Survey`].
pub(crate) type Surveyor = fn(&mut Survey);

/// Fails if the type's own `Default`, or a part's, gives a field a value that no life starts with.
pub(crate) fn check_defaults(surveyor: Surveyor) -> Result<(), ConfigError> {
    let mut survey = Survey(Question::IgnoredDefault(None));
    surveyor(&mut survey);
    match survey.0 {
        Question::IgnoredDefault(Some(error)) => Err(error),
        _ => Ok(()),
    }
}

/// Like [`check_defaults`], but it panics with the error. It is for constructors that do not return
/// a `Result`.
#[track_caller]
pub(crate) fn require_honoured_defaults(surveyor: Surveyor) {
    if let Err(error) = check_defaults(surveyor) {
        panic!("{error}");
    }
}

/// The fields of the type and of its parts that each release rebuilds.
pub(crate) fn rebuilt_fields(surveyor: Surveyor) -> Vec<RebuiltField> {
    let mut survey = Survey(Question::RebuiltFields(Vec::new()));
    surveyor(&mut survey);
    match survey.0 {
        Question::RebuiltFields(fields) => fields,
        Question::IgnoredDefault(_) => Vec::new(),
    }
}

impl Survey {
    /// Whether the survey should also visit the parts in fields marked `#[reset(keep)]` or
    /// `#[reset(with = ..)]`. The search for rebuilt fields skips those parts, because a release
    /// does not call their `Reset`. The search for ignored values visits them, because the pool
    /// builds such a part with `Fresh`, and so ignores the part's `Default`.
    #[must_use]
    pub fn concerns_kept_parts(&self) -> bool {
        matches!(self.0, Question::IgnoredDefault(_))
    }

    /// Narrows the survey to one field of the type `Owner`.
    pub fn field<Owner: ?Sized>(&mut self, field: &'static str) -> FieldSurvey<'_> {
        FieldSurvey { survey: self, field: RebuiltField { type_name: type_name::<Owner>(), field } }
    }

    /// Records an error if one of the `fields`, whose names are separated by spaces, has an ignored
    /// value in every sampled default. Each call to `sample` builds one default of the type, and
    /// pushes a flag for each field, which is true if the field's value is ignored. It pushes none if
    /// the default is another variant of an enum.
    pub(crate) fn check_default(
        &mut self,
        type_name: &'static str,
        fields: &'static str,
        sample: &dyn Fn(&mut Vec<bool>),
    ) {
        let Question::IgnoredDefault(error @ None) = &mut self.0 else { return };
        let fields: Vec<_> = fields.split(' ').collect();
        let mut suspects: Vec<_> = (0..fields.len()).collect();
        for _ in 0..DEFAULTS_TO_SAMPLE {
            let mut is_ignored = Vec::new();
            sample(&mut is_ignored);
            suspects.retain(|&index| is_ignored.get(index) == Some(&true));
            if suspects.is_empty() {
                return;
            }
        }
        let type_name = ShortName(type_name).to_string();
        *error = Some(ConfigError::IgnoredDefault { type_name, field: fields[suspects[0]] });
    }
}

/// A [`Survey`] of one field.
#[derive(Debug)]
pub struct FieldSurvey<'a> {
    survey: &'a mut Survey,
    field: RebuiltField,
}

impl FieldSurvey<'_> {
    pub(crate) fn note_rebuilt_if(&mut self, is_rebuilt: bool) {
        if let Question::RebuiltFields(fields) = &mut self.survey.0 {
            // A type may hold the same kind of part twice.
            if is_rebuilt && !fields.contains(&self.field) {
                fields.push(self.field);
            }
        }
    }
}

/// A field that has no `#[reset]` attribute, and that every release drops and builds again, so that
/// it loses any memory it has. [`Report::rebuilt_fields`](crate::Report::rebuilt_fields) lists such
/// fields.
///
/// It displays as a sentence that names the field and the fix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct RebuiltField {
    /// The pooled type or the part that has the field, as [`core::any::type_name`] gives it.
    pub type_name: &'static str,
    /// The field's name, or its index in a tuple struct.
    pub field: &'static str,
}

impl fmt::Display for RebuiltField {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "`{}.{}` is rebuilt at each release, so it loses its memory; derive `Reset` on its type \
             or reset it with `#[reset(with = ..)]`, or if you want it rebuilt, mark it `#[reset(default)]`",
            ShortName(self.type_name),
            self.field
        )
    }
}
