//! Finds out whether a crate has renamed its dependency on parsegen, which cargo does not tell a macro.
//!
//! This reads lines instead of TOML, since every user would have to compile a parser for that. The option
//! `crate` covers what it misses.

use std::fs;
use std::path::Path;

use proc_macro2::{Ident, TokenStream, TokenTree};

/// The new name, from the manifest in `folder` or else from that of its workspace.
pub fn library_name(folder: &Path) -> Option<Ident> {
    let manifests =
        folder.ancestors().filter_map(|folder| fs::read_to_string(folder.join("Cargo.toml")).ok());
    let key = manifests.filter_map(|manifest| dependency_key(&manifest)).next()?;
    match key.replace('-', "_").parse::<TokenStream>().ok()?.into_iter().next()? {
        TokenTree::Ident(name) if name != "parsegen" => Some(name),
        _ => None,
    }
}

/// The key under which `manifest` depends on parsegen.
fn dependency_key(manifest: &str) -> Option<String> {
    let (mut table, mut plain) = (String::new(), None);
    for line in manifest.lines() {
        let line = line.split('#').next()?.replace([' ', '\t', '"', '\''], "");
        if line.starts_with('[') {
            table = line.replace(['[', ']'], ".");
        }
        let path = format!("{table}{}", line.trim_start_matches('['));
        let Some((_, entry)) = path.split_once("dependencies.") else { continue };
        let mut parts = entry.split(['.', '=', '{', '}', ',']).filter(|part| !part.is_empty());
        let key = parts.next().map(str::to_owned);
        if Vec::from_iter(parts).windows(2).any(|pair| pair == ["package", "parsegen"]) {
            return key;
        }
        plain = plain.or(key.filter(|key| key == "parsegen"));
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::dependency_key;

    #[test]
    fn each_way_to_write_a_dependency_gives_its_key() {
        for (manifest, key) in [
            ("[dependencies]\nparsegen = '1'", Some("parsegen")),
            ("[dependencies]\r\nbnf = { path = '..', package = \"parsegen\" }", Some("bnf")),
            ("[dev-dependencies.my-bnf]\npath = '..'\npackage = 'parsegen' # ours", Some("my-bnf")),
            ("[target.'cfg(unix)'.dependencies]\nbnf.package = 'parsegen'", Some("bnf")),
            ("[workspace.dependencies]\nparsegen = '1'\nbnf = { package = 'parsegen' }", Some("bnf")),
            ("[dependencies]\n# bnf = { package = 'parsegen' }\ncore = { package = 'parsegen-core' }", None),
            ("[dependencies]\nbnf.workspace = true\n[package]\nname = 'parsegen'", None),
        ] {
            assert_eq!(dependency_key(manifest).as_deref(), key, "{manifest}");
        }
    }
}
