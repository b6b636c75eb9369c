//! What `Poolable` adds to `Reset`: settings, hooks and registration.

use proc_macro2::{Ident, Literal, TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syn::Expr;
use syn::ext::IdentExt;

use super::{Expander, call, local, receiver, typed};
use crate::model::{Lifetime, Setting, WhenFull, value_of};
use crate::tokens::{generated_at, literal_count, map_leaves, mentions_parameter, ungrouped};

impl Expander<'_> {
    pub(super) fn poolable(&self) -> TokenStream {
        let settings = &self.model.settings;
        let (checks_now, checks_at_instantiation) = self.limit_checks();
        let header = self.impl_header(quote!(Poolable), &self.pooled_bounds());
        let methods = [
            Some(self.constants()),
            self.layout(),
            self.are_idle_alike(),
            self.children(),
            self.child_type_names(),
            Some(self.derived()),
            self.casters(),
            self.longest_list(),
            self.rollback_methods(),
            self.settings(&checks_at_instantiation),
            self.set_handle(),
            hook(quote!(__on_spawn), &settings.on_spawn),
            hook(quote!(__on_release), &settings.on_release),
        ];
        let (prefab, upcasts, registration) = (self.prefab(), self.upcasts(), self.registration());
        quote! {
            #header { #(#methods)* }
            #checks_now
            #prefab
            #upcasts
            #registration
        }
    }

    /// The bounds that a generic type needs in order to be `Poolable`, beyond those for `Reset`.
    pub(super) fn pooled_bounds(&self) -> Vec<TokenStream> {
        if !self.is_generic() {
            return Vec::new();
        }
        [self.bounds_to_be_pooled(), self.children_bounds()].concat()
    }

    /// Like [`Self::pooled_bounds`], without what the children need.
    pub(super) fn bounds_to_be_pooled(&self) -> Vec<TokenStream> {
        let rollback = self.model.settings.rollback.as_ref().map(|_| quote!(Self: __pool::Refill));
        let traits = self.traits().map(|it| quote!(Self: #it));
        [quote!(Self: 'static)].into_iter().chain(rollback).chain(traits).collect()
    }

    /// The constant that holds the type's name, and the function with which the type answers a
    /// survey (see `survey.rs`). That is normally `Fresh::__survey`, but a `factory` type is not
    /// `Fresh`, so its survey is written out here.
    fn derived(&self) -> TokenStream {
        let name = self.model.input.ident.unraw().to_string();
        let surveyor = if self.model.settings.factory.is_some() {
            self.survey().map_or(quote!(|_| {}), |(survey, body)| quote!(|#survey| { #body }))
        } else {
            quote!(<Self as __pool::Fresh>::__survey)
        };
        quote!(const __DERIVED: __pool::Derived = __pool::Derived { name: #name, surveyor: #surveyor };)
    }

    fn constants(&self) -> TokenStream {
        let settings = &self.model.settings;
        let name = value_of(&settings.name).into_iter();
        let transient = value_of(&settings.transient).map(|()| {
            quote!(
                const __TRANSIENT: __pool::bool = true;
            )
        });
        quote!(#(const __NAME: __pool::Option<&'static __pool::str> = __pool::Some(#name);)* #transient)
    }

    fn layout(&self) -> Option<TokenStream> {
        value_of(&self.model.settings.in_place)?;
        Some(quote! {
            const __IN_PLACE: __pool::bool = true;
            const __FILLER: __pool::Option<fn() -> Self> = __pool::Some(<Self as __pool::Fresh>::fresh);
        })
    }

    fn are_idle_alike(&self) -> Option<TokenStream> {
        self.model.settings.prefab.as_ref()?;
        let forgets_all = self.forgets_all()?;
        Some(
            quote!(const __ARE_IDLE_ALIKE: __pool::bool = __pool::are_idle_alike::<Self>(#forgets_all);),
        )
    }

    fn settings(&self, checks: &TokenStream) -> Option<TokenStream> {
        let settings = &self.model.settings;
        let count = |setting| value_of(setting).map(|it| constant("usize", it));
        let some = |value| quote!(__pool::Some(#value));
        let when_full = value_of(&settings.when_full).map(|policy| match policy {
            WhenFull::Reject => quote!(__pool::WhenFull::Reject),
            WhenFull::RecycleOldest => quote!(__pool::WhenFull::RecycleOldest),
        });
        let all = local("settings");
        let assignments: TokenStream = [
            (quote!(prewarm), count(&settings.prewarm)),
            (quote!(max_idle), count(&settings.max_idle).map(some)),
            (quote!(max_live), count(&settings.max_live).map(some)),
            (quote!(when_full), when_full),
            (quote!(lifetime), value_of(&settings.lifetime).map(duration).map(some)),
            (quote!(manual), value_of(&settings.manual).map(|()| quote!(true))),
            (quote!(watched), value_of(&settings.watched).map(|()| quote!(true))),
            (quote!(tag), value_of(&settings.tag).map(|it| some(constant("u8", it)))),
        ]
        .into_iter()
        .filter_map(|(name, value)| value.map(|value| quote!(#all.#name = #value;)))
        .collect();

        (!assignments.is_empty()).then(|| {
            quote! {
                fn __settings(#all: &mut __pool::Settings) { #checks #assignments }
            }
        })
    }

    /// Assertions that `prewarm` fits its limits, in two groups. The first are `const` items, which
    /// even `cargo check` evaluates. The second mention the type's parameters, so they are
    /// evaluated only when the type is instantiated.
    fn limit_checks(&self) -> (TokenStream, TokenStream) {
        let (mut now, mut at_instantiation) = (TokenStream::new(), TokenStream::new());
        for (prewarm, name, limit) in self.model.settings.prewarm_and_limits() {
            if literal_count(prewarm).and(literal_count(limit)).is_some() {
                continue;
            }
            let span = generated_at(prewarm);
            let message = format!("`prewarm` is above `{name}`; lower `prewarm` or raise `{name}`");
            let (prewarm, limit) = (setting_of("usize", prewarm), setting_of("usize", limit));
            let fits = quote_spanned!(span=> __pool::fits(#prewarm, #limit));
            let check = quote_spanned!(span=> __pool::assert!(#fits, #message));
            if mentions_parameter(&check, &self.model.input.generics) {
                at_instantiation.extend(quote_spanned!(span=> const { #check };));
            } else {
                let check = self.without_self(check);
                now.extend(quote_spanned!(span=> const _: () = #check;));
            }
        }
        (now, at_instantiation)
    }

    fn without_self(&self, tokens: TokenStream) -> TokenStream {
        map_leaves(tokens, &|token| match token {
            TokenTree::Ident(word) if word == "Self" => self.model.input.ident.clone().into(),
            other => other,
        })
    }

    fn set_handle(&self) -> Option<TokenStream> {
        let (this, handle) = (receiver(), local("handle"));
        self.fresh.fields.iter().find_map(|field| field.set_handle(quote!(), &handle))?;
        let body = self.for_each_field(|field, place| field.set_handle(place, &handle), quote!());
        Some(quote! {
            const __KNOWS_HANDLE: __pool::bool = true;
            #[inline]
            fn __set_handle(&mut #this, #handle: __pool::Handle<Self>) { #body }
        })
    }

    /// The code that lets a registry hold the type. A `Fresh` type is already `Registrable`, so
    /// only a `factory` type needs that impl. A `Fresh` type that is not generic is also listed for
    /// the `discover` feature.
    fn registration(&self) -> Option<TokenStream> {
        if self.model.settings.factory.is_some() {
            let header = self.impl_header(quote!(Registrable), &self.pooled_bounds());
            return Some(quote!(#header {}));
        }
        let name = self.own_name();
        (!self.is_generic()).then(|| quote!(__pool::discoverable!(#name);))
    }
}

fn hook(method: TokenStream, function: &Option<Setting<Expr>>) -> Option<TokenStream> {
    let function = value_of(function)?;
    let this = Ident::new("self", receiver().span().located_at(generated_at(function)));
    let call = call(function, &quote!(#this));
    Some(quote! {
        #[inline]
        fn #method(&mut #this) { #call }
    })
}

fn constant(ty: &str, value: &Expr) -> TokenStream {
    let typed = setting_of(ty, value);
    if literal_count(value).is_some() { quote!(#value) } else { quote!(const #typed) }
}

fn setting_of(ty: &str, value: &Expr) -> TokenStream {
    let span = generated_at(value);
    let ty = Ident::new(ty, span);
    typed(quote_spanned!(span=> __pool::#ty), value)
}

fn duration(lifetime: &Lifetime) -> TokenStream {
    match lifetime {
        Lifetime::Expr(given) => match ungrouped(given) {
            Expr::Path(_) | Expr::Field(_) | Expr::Index(_) | Expr::Binary(_) | Expr::Cast(_) => {
                quote_spanned!(generated_at(given)=> __pool::lifetime(#given))
            }
            // A call such as `.into()` needs to be told its type.
            _ => setting_of("Duration", given),
        },
        Lifetime::Seconds(duration) => {
            let seconds = Literal::u64_unsuffixed(duration.as_secs());
            let nanos = Literal::u32_unsuffixed(duration.subsec_nanos());
            quote!(__pool::Duration::new(#seconds, #nanos))
        }
    }
}
