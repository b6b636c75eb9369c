//! What `Poolable` adds to `Reset`: settings, hooks, prefabs and registration.

use proc_macro2::{Ident, Literal, TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syn::Expr;

use super::{Expander, FieldCode, call, local, receiver, typed};
use crate::check::literal_count;
use crate::model::{Lifetime, Setting, Shape, WhenFull, value_of};
use crate::tokens::{generated_at, map_leaves, mentions_parameter, respanned};

impl Expander<'_> {
    pub(super) fn poolable(&self) -> TokenStream {
        let settings = &self.model.settings;
        let (checks_now, checks_at_instantiation) = self.limit_checks();
        let header = self.impl_header(quote!(Poolable), &self.is_static());
        let methods = [
            self.settings(&checks_at_instantiation),
            self.set_handle(),
            hook(quote!(__on_spawn), &settings.on_spawn),
            hook(quote!(__on_release), &settings.on_release),
        ];
        let (prefab, registration) = (self.prefab(), self.registration());
        quote! {
            #header { #(#methods)* }
            #checks_now
            #prefab
            #registration
        }
    }

    fn is_generic(&self) -> bool {
        !self.model.input.generics.params.is_empty()
    }

    fn is_static(&self) -> Vec<TokenStream> {
        self.is_generic().then(|| quote!(Self: 'static)).into_iter().collect()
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

    /// Assertions that `prewarm` fits its limits: those that can be items, which even `cargo check`
    /// evaluates, and those that must wait for the type's parameters.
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
        self.fields.iter().find_map(|field| field.set_handle(quote!(), &handle))?;
        let body = self.for_each_field(|field, place| field.set_handle(place, &handle), quote!());
        Some(quote! {
            #[inline]
            fn __set_handle(&mut #this, #handle: __pool::Handle<Self>) { #body }
        })
    }

    fn prefab(&self) -> Option<TokenStream> {
        let span = generated_at(&self.model.settings.prefab.as_ref()?.name);
        let mut bounds = self.is_static();
        bounds.extend(self.is_generic().then(|| quote!(Self: __pool::Clone)));
        bounds.extend(self.fields.iter().filter_map(|field| field.template_bound()));
        let header = self.impl_header(quote_spanned!(span=> FromTemplate), &bounds);

        let (this, template) = (receiver(), local("template"));
        let body = self.copy_template(&template);
        Some(quote! {
            #header {
                #[inline]
                fn __copy_template(&mut #this, #template: &Self) { #body }
            }
        })
    }

    fn copy_template(&self, template: &Ident) -> TokenStream {
        let Shape::Enum { fresh, has_others } = self.model.shape else {
            let copy =
                |field: &FieldCode<'_>, place| field.copy_template(place, field.place_in(template));
            return self.for_each_field(copy, quote!());
        };
        // Field by field if both are the fresh variant; any other variant has no plans to follow.
        let this = receiver();
        let whole = quote!(__pool::Clone::clone_from(#this, #template););
        let copy = |field: &FieldCode<'_>, place| {
            field.copy_template(place, field.place_behind(&field.binding("template")))
        };
        let bindings =
            self.fields.iter().filter(|field| copy(field, quote!()).is_some()).map(|field| {
                let (member, binding) = (field.member(), field.binding("template"));
                quote!(#member: #binding)
            });
        let pattern = quote!(Self::#fresh { #(#bindings,)* .. });
        let by_field = self.for_each_field(copy, whole.clone());
        if has_others {
            quote!(if let #pattern = #template { #by_field } else { #whole })
        } else {
            quote!(let #pattern = #template; #by_field)
        }
    }

    /// A `Fresh` type is registrable already, and can be discovered unless it is generic.
    fn registration(&self) -> Option<TokenStream> {
        if self.model.settings.factory.is_some() {
            let header = self.impl_header(quote!(Registrable), &self.is_static());
            return Some(quote!(#header {}));
        }
        let name = respanned(&self.model.input.ident, generated_at(&self.model.input.ident));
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
        Lifetime::Expr(duration) => setting_of("Duration", duration),
        Lifetime::Seconds(duration) => {
            let seconds = Literal::u64_unsuffixed(duration.as_secs());
            let nanos = Literal::u32_unsuffixed(duration.subsec_nanos());
            quote!(__pool::Duration::new(#seconds, #nanos))
        }
    }
}
