//! What the spelling of a type or an expression says about it.
//!
//! Generated code asks the compiler which traits a field's type implements, and each question adds
//! to the user's build time. A well-known spelling lets the derive leave some questions out.

use proc_macro2::{Literal, TokenStream};
use quote::quote;
use syn::{Expr, Generics, Type, UnOp};

use crate::tokens::{is_parameter, literal_count, type_arguments, ungrouped, ungrouped_type};

const PRIMITIVES: &[&str] = &[
    "f32", "f64", "bool", "char", "u8", "u16", "u32", "u64", "u128", "usize", "i8", "i16", "i32",
    "i64", "i128", "isize",
];

/// The standard library implements its traits for tuples up to this length.
pub(crate) const LONGEST_TUPLE: usize = 12;

/// The longest array that is reset by assigning a literal. A longer one is reset element by element,
/// because an unoptimised build may put the literal on the stack first.
const LONGEST_ARRAY: u64 = 16;

/// The kinds of type, from the best known to the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Spelling {
    /// A number, `bool` or `char`, or an array or tuple of those. It is `Reset` and `Fresh`.
    Primitive,
    /// A `String` or `Duration`, or a `Vec` or `Option` of well-known types. It holds no part.
    Standard,
    /// A `Vec` or `Option` of some other type. A reset empties it, but its items may have children.
    Container,
    /// Any other type: an alias, a part, or another crate's type.
    Unknown,
}

impl Spelling {
    pub(crate) fn of(ty: &Type) -> Self {
        match ungrouped_type(ty) {
            Type::Array(array) => Self::of(&array.elem),
            Type::Tuple(tuple) if tuple.elems.len() <= LONGEST_TUPLE => {
                tuple.elems.iter().map(Self::of).max().unwrap_or(Self::Primitive)
            }
            Type::Path(path) if path.qself.is_none() => {
                let (name, arguments) = type_arguments(&path.path);
                match (name.as_str(), arguments.as_slice()) {
                    (name, []) if PRIMITIVES.contains(&name) && path.path.get_ident().is_some() => {
                        Self::Primitive
                    }
                    ("String" | "Duration", []) => Self::Standard,
                    ("Vec" | "Option", [item]) => {
                        Self::of(item).clamp(Self::Standard, Self::Container)
                    }
                    _ => Self::Unknown,
                }
            }
            _ => Self::Unknown,
        }
    }
}

/// How a field's type holds one of the type's parameters, which may stand for a part.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Holds {
    /// The type is a parameter, or a box or an array of one.
    Parameter,
    /// The type's only argument is such a type, as in `Vec<T>` or `Option<Box<T>>`.
    ParameterItems,
    Other,
}

impl Holds {
    pub(crate) fn of(ty: &Type, generics: &Generics) -> Self {
        let holds_parameter = |inner| Self::of(inner, generics) == Self::Parameter;
        match ungrouped_type(ty) {
            _ if is_parameter(ty, generics) => Self::Parameter,
            Type::Array(array) if holds_parameter(&array.elem) => Self::Parameter,
            Type::Path(path) => match type_arguments(&path.path) {
                (name, arguments) if arguments.len() == 1 && holds_parameter(arguments[0]) => {
                    if name == "Box" {
                        Self::Parameter
                    } else {
                        Self::ParameterItems
                    }
                }
                _ => Self::Other,
            },
            _ => Self::Other,
        }
    }
}

/// Whether the type is spelled `String` or `Vec`.
pub(crate) fn has_buffer(ty: &Type) -> bool {
    matches!(ungrouped_type(ty), Type::Path(path) if matches!(type_arguments(&path.path).0.as_str(), "String" | "Vec"))
}

/// The literal that a number, a `bool` or a `char` starts as, or a tuple or short array of those.
pub(crate) fn zero_of(ty: &Type) -> Option<TokenStream> {
    match ungrouped_type(ty) {
        Type::Path(path) => match path.path.get_ident()?.to_string().as_str() {
            "bool" => Some(quote!(false)),
            "char" => Some(quote!('\0')),
            "f32" | "f64" => Some(quote!(0.0)),
            name => PRIMITIVES.contains(&name).then(|| quote!(0)),
        },
        Type::Tuple(tuple) if (1..=LONGEST_TUPLE).contains(&tuple.elems.len()) => {
            let zeros: Vec<_> = tuple.elems.iter().map(zero_of).collect::<Option<_>>()?;
            Some(quote!((#(#zeros,)*)))
        }
        Type::Array(array) => {
            let len = literal_count(&array.len).filter(|len| (1..=LONGEST_ARRAY).contains(len))?;
            let (zero, len) = (zero_of(&array.elem)?, Literal::u64_unsuffixed(len));
            Some(quote!([#zero; #len]))
        }
        _ => None,
    }
}

/// Whether an expression clearly has the same value each time, so that it does not matter when it
/// is evaluated. Such an expression is made of literals, constants and constructors, and calls no
/// function.
pub(crate) fn is_plainly_constant(expr: &Expr) -> bool {
    match ungrouped(expr) {
        Expr::Lit(_) | Expr::Path(_) | Expr::Const(_) => true,
        // A `*` may read a static that is computed lazily.
        Expr::Unary(unary) => {
            !matches!(unary.op, UnOp::Deref(_)) && is_plainly_constant(&unary.expr)
        }
        Expr::Binary(binary) => {
            is_plainly_constant(&binary.left) && is_plainly_constant(&binary.right)
        }
        Expr::Cast(cast) => is_plainly_constant(&cast.expr),
        Expr::Reference(reference) => is_plainly_constant(&reference.expr),
        Expr::Repeat(repeat) => is_plainly_constant(&repeat.expr),
        Expr::Array(array) => array.elems.iter().all(is_plainly_constant),
        Expr::Tuple(tuple) => tuple.elems.iter().all(is_plainly_constant),
        Expr::Struct(literal) => {
            literal.rest.is_none() && literal.fields.iter().all(|it| is_plainly_constant(&it.expr))
        }
        Expr::Call(call) => is_constructor(&call.func) && call.args.iter().all(is_plainly_constant),
        _ => false,
    }
}

/// Whether this names a tuple struct or a variant, as `Some` and `Mode::Fast` do.
fn is_constructor(function: &Expr) -> bool {
    let Expr::Path(path) = ungrouped(function) else { return false };
    path.path.segments.last().is_some_and(|it| it.ident.to_string().starts_with(char::is_uppercase))
}
