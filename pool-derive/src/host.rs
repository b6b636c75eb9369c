//! `#[derive(Host)]`.
//!
//! A type alias can hide a pool, so the derive cannot tell a pool from how a field's type is
//! spelled. Instead, the generated code asks the compiler about each field that could be one.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::{Data, DeriveInput, Member, Type};

use crate::errors::Errors;
use crate::parse;
use crate::spelling::Spelling;
use crate::tokens::{generated_at, mentions, respanned, type_arguments, ungrouped_type, written};

/// A field that may be a pool.
struct Candidate<'a> {
    member: Member,
    ty: &'a Type,
    /// Whether its type mentions one of the struct's parameters, so that no `const` item can name
    /// it.
    is_generic: bool,
}

pub(crate) fn derive(input: &DeriveInput, errors: &mut Errors) -> TokenStream {
    let krate = parse::host_crate(input, errors).map_or(quote!(::pool_core), |path| quote!(#path));
    let fields = candidates(input, errors);
    let checks = (errors.count() == 0).then(|| checks_at_compile_time(input, &fields));
    let host = host_impl(input, &fields);
    quote! {
        const _: () = {
            use #krate::__private::{self as __pool, fallbacks::*};
            #host
            #checks
        };
    }
}

fn candidates<'a>(input: &'a DeriveInput, errors: &mut Errors) -> Vec<Candidate<'a>> {
    const NOT_A_STRUCT: &str = "only a struct can derive `Host`; keep the pools in a struct, or \
                                implement the three required methods of `Host` by hand";
    let fields = match &input.data {
        Data::Struct(data) => &data.fields,
        Data::Enum(data) => {
            return errors.refuse(data.enum_token, NOT_A_STRUCT).unwrap_or_default();
        }
        Data::Union(data) => {
            return errors.refuse(data.union_token, NOT_A_STRUCT).unwrap_or_default();
        }
    };
    let generics = &input.generics;
    let is_parameter = |word: &syn::Ident| {
        word == "Self"
            || generics.type_params().any(|param| param.ident == *word)
            || generics.const_params().any(|param| param.ident == *word)
            || generics.lifetimes().any(|param| param.lifetime.ident == *word)
    };
    let may_be_pool = |ty: &Type| {
        matches!(ungrouped_type(ty), Type::Path(_) | Type::Macro(_))
            && Spelling::of(ty) == Spelling::Unknown
    };
    let fields = fields.iter().zip(fields.members()).filter(|(field, _)| may_be_pool(&field.ty));
    fields
        .map(|(field, member)| Candidate {
            member,
            ty: &field.ty,
            is_generic: mentions(&field.ty, &is_parameter),
        })
        .collect()
}

fn host_impl(input: &DeriveInput, fields: &[Candidate<'_>]) -> TokenStream {
    let name = &input.ident;
    let (params, arguments, clause) = input.generics.split_for_impl();
    let own_bounds = clause.into_iter().flat_map(|clause| &clause.predicates);
    let pooled = fields.iter().filter_map(Candidate::generic_pooled_type);

    let members: Vec<_> = fields.iter().map(|field| &field.member).collect();
    let probes = fields.iter().map(Candidate::probe);
    let in_host: Vec<_> = fields.iter().map(Candidate::in_host).collect();
    let checks = pairs(fields).filter(|(a, b)| a.is_generic || b.is_generic).map(|(a, b)| {
        let (message, a, b) = (same_pool_message(a, b), a.in_host(), b.in_host());
        quote!(#a.must_differ_from(#b, #message);)
    });
    let checks: TokenStream = checks.collect();
    quote! {
        #[automatically_derived]
        impl #params __pool::Host for #name #arguments
        where
            #(#own_bounds,)*
            #(__pool::Same<#pooled>: __pool::Poolable,)*
        {
            #[inline(always)]
            fn pool_count(&self) -> __pool::usize {
                #checks
                __pool::count_pools(&[#(#probes::__IS_POOL),*])
            }

            #[inline(always)]
            fn index_of_pool(&self, __wanted: __pool::TypeId) -> __pool::Option<__pool::usize> {
                #checks
                let __index = &mut 0;
                #(if #in_host.holds(__wanted, __index) {
                    return __pool::Some(*__index);
                })*
                __pool::None
            }

            #[inline(always)]
            fn pool_at(&self, mut __index: __pool::usize) -> __pool::Option<__pool::PoolRef<'_>> {
                #(if let __pool::Some(__found) = #in_host.lend(&self.#members, &mut __index) {
                    return __pool::Some(__found);
                })*
                __pool::None
            }

            #[inline(always)]
            fn pool_at_mut(&mut self, mut __index: __pool::usize) -> __pool::Option<__pool::PoolMut<'_>> {
                #(if let __pool::Some(__found) = #in_host.lend_mut(&mut self.#members, &mut __index) {
                    return __pool::Some(__found);
                })*
                __pool::None
            }
        }
    }
}

/// Constants that fail the build if the struct has no pool, has two of one type, or lacks the pool
/// of an owner's children.
fn checks_at_compile_time(input: &DeriveInput, fields: &[Candidate<'_>]) -> TokenStream {
    let mut checks = TokenStream::new();
    if !fields.iter().any(|field| field.is_generic) {
        let name = respanned(&input.ident, generated_at(&input.ident));
        let message = format!(
            "`{name}` has no field of type `Pool`, so there is nothing for `Host` to do; the derive does \
             not look inside an `Option`, a `Box` or another struct"
        );
        let probes = fields.iter().map(Candidate::probe);
        checks.extend(quote_spanned! {name.span()=>
            const _: () = __pool::assert!(__pool::count_pools(&[#(#probes::__IS_POOL),*]) > 0, #message);
        });
        checks.extend(child_pool_checks(fields));
    }
    for later in fields.iter().filter(|field| !field.is_generic) {
        let earlier =
            fields.iter().take_while(|it| it.member != later.member).filter(|it| !it.is_generic);
        let asserts = earlier.map(|earlier| {
            let (a, b, message) = (earlier.ty, later.ty, same_pool_message(earlier, later));
            quote_spanned! {generated_at(b)=>
                __pool::assert!(!__pool::Pair::<#a, #b>::__IS_SAME_POOL, #message);
            }
        });
        checks.extend(quote!(const _: () = { #(#asserts)* };));
    }
    checks
}

/// Each check is a constant of its own, so that the errors of all the owners are shown together.
fn child_pool_checks(fields: &[Candidate<'_>]) -> TokenStream {
    let probes = fields.iter().map(Candidate::probe);
    let checks = fields.iter().map(|field| {
        let probe = field.probe();
        quote_spanned! {generated_at(field.ty)=>
            const _: () = #probe::__POOLED.require_child_pools(__FIELDS);
        }
    });
    quote! {
        const __FIELDS: &[__pool::Pooled] = &[#(#probes::__POOLED),*];
        #(#checks)*
    }
}

fn same_pool_message(earlier: &Candidate<'_>, later: &Candidate<'_>) -> String {
    format!(
        "the fields `{}` and `{}` are pools of one type, but a host has one pool for each type; merge \
         them, or give one of them a type of its own",
        written(&earlier.member),
        written(&later.member)
    )
}

/// Yields each pair of fields once, with the earlier field first.
fn pairs<T>(fields: &[T]) -> impl Iterator<Item = (&T, &T)> {
    let earlier = move |index| fields[..index].iter().map(move |earlier| (earlier, &fields[index]));
    (0..fields.len()).flat_map(earlier)
}

impl Candidate<'_> {
    fn probe(&self) -> TokenStream {
        let ty = self.ty;
        quote_spanned!(generated_at(ty)=> __pool::Field::<#ty>)
    }

    /// The call that tells a host how to reach this field. Every use has the same tokens, so that
    /// rustc shows a mistake in the field's type only once.
    fn in_host(&self) -> TokenStream {
        let probe = self.probe();
        quote_spanned!(generated_at(self.ty)=> #probe::__in_host())
    }

    /// The `X` of a generic field that is spelled `Pool<X>`. The impl needs it to be `Poolable`.
    fn generic_pooled_type(&self) -> Option<&Type> {
        let Type::Path(path) = ungrouped_type(self.ty) else { return None };
        match type_arguments(&path.path) {
            (name, arguments) if self.is_generic && name == "Pool" => arguments.first().copied(),
            _ => None,
        }
    }
}
