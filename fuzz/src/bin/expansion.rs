//! All that the macros do. Two bytes pick the form and the options, then come a grammar, and after a NUL more options.
#![no_main]

use parsegen_core::expand::{self, File, Host};
use proc_macro2::TokenStream;
use quote::quote;

const OPTIONS: [&str; 8] = [
    "tree",
    r#"start = "s""#,
    r#"start = "expr""#,
    "state = Vec<u8>",
    "tokens = Token",
    "nocase",
    "linear, bytes",
    r#"ambiguity = "first""#,
];

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    fuzz::forget_spans();
    _ = expand(data);
});

fn expand(data: &[u8]) -> Option<TokenStream> {
    let [form, picked, rest @ ..] = data else { return None };
    let mut parts = rest.split(|&byte| byte == 0);
    let (grammar, more) = (parts.next()?, parts.next().unwrap_or_default());
    let picked = (0..8).filter(|bit| picked >> bit & 1 == 1).map(|bit| format!("{}, ", OPTIONS[bit]));
    let options = tokens(&[String::from_iter(picked).as_bytes(), more].concat())?;

    // The grammar is also each file that it imports, if that starts with a `G`.
    let read = |path: &str| {
        let file = File { bytes: grammar.to_vec(), full_path: path.to_owned() };
        if path.starts_with('G') { Ok(file) } else { Err(std::io::ErrorKind::NotFound.into()) }
    };
    let host = Host { read: &read, quote: &|_| None };
    let path = ["G.bnf", "G.g4", "G.y", "missing.bnf", "G.abnf", "G.cfg"][usize::from(form / 5 % 6)];
    Some(match form % 5 {
        0 => expand::attribute(
            quote!(file = #path, #options),
            quote!(
                mod g {}
            ),
            &host,
        ),
        1 => expand::derive(
            quote!(
                #[grammar(file = #path, #options)]
                struct G;
            ),
            &host,
        ),
        2 => tokens(grammar).map(|body| {
            expand::attribute(
                options,
                quote!(
                    mod g {
                        bnf! { #body }
                    }
                ),
                &host,
            )
        })?,
        3 => expand::attribute(options, tokens(grammar)?, &host),
        _ => expand::derive(tokens(grammar)?, &host),
    })
}

fn tokens(text: &[u8]) -> Option<TokenStream> {
    str::from_utf8(text).ok()?.parse().ok()
}
