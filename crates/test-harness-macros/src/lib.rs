//! The `#[test]` attribute of `vkreel-test-harness`.
#![forbid(unsafe_code)]

use proc_macro::TokenStream;
use quote::quote;
use syn::{ItemFn, parse_macro_input};

/// Registers a function that returns nothing as a test. It may also have `#[ignore = "reason"]`.
#[proc_macro_attribute]
pub fn test(_arguments: TokenStream, item: TokenStream) -> TokenStream {
    let mut function = parse_macro_input!(item as ItemFn);
    let mut ignored_because = quote!(None);
    for attribute in function.attrs.extract_if(.., |it| it.path().is_ident("ignore")) {
        ignored_because = match attribute.meta {
            syn::Meta::NameValue(syn::MetaNameValue { value, .. }) => quote!(Some(#value)),
            _ => quote!(Some("it has #[ignore]")),
        };
    }
    let name = &function.sig.ident;
    quote! {
        #function

        ::vkreel_test_harness::submit! {
            ::vkreel_test_harness::Test {
                path: concat!(module_path!(), "::", stringify!(#name)),
                ignored_because: #ignored_because,
                function: #name,
            }
        }
    }
    .into()
}
