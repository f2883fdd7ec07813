//! Runs the two peers that generate their parsers in a build script, and names the grammars that lie elsewhere.

fn main() {
    println!("cargo:rerun-if-changed=grammars");
    #[cfg(feature = "all-peers")]
    generate::all();
    #[cfg(feature = "abnf")]
    name_grammar("TOML_ABNF", "", "toml_abnf", "");
    #[cfg(feature = "grammars")]
    for (file, module, start) in [
        ("/java/java20/Java20Parser.g4", "java", "start_"),
        ("/sql/sqlite/SQLiteParser.g4", "sqlite", "parse"),
    ] {
        name_grammar(
            "GRAMMARS_V4",
            file,
            module,
            &format!("start = {start:?}, allow(never_taken, shadowed_token)"),
        );
    }
}

/// Writes a module for the grammar whose path is the value of `variable` and then `suffix`.
#[cfg(any(feature = "abnf", feature = "grammars"))]
fn name_grammar(variable: &str, suffix: &str, module: &str, options: &str) {
    println!("cargo:rerun-if-env-changed={variable}");
    let file = std::env::var(variable)
        .unwrap_or_else(|_| panic!("set `{variable}`: see docs/performance.md"))
        + suffix;
    let code = format!("#[parsegen::grammar(file = {file:?}, tree, {options})] mod {module} {{}}");
    std::fs::write(format!("{}/{module}.rs", std::env::var("OUT_DIR").unwrap()), code).unwrap();
}

#[cfg(feature = "all-peers")]
mod generate {
    use std::path::{Path, PathBuf};
    use std::{env, fs};

    pub fn all() {
        let out = PathBuf::from(env::var("OUT_DIR").unwrap());
        lalrpop(&out);
        lelwel(&out);
    }

    /// Each grammar has three `//--` sections: built-in lexer, logos lexer, rules. Every pairing of lexer
    /// and back end is generated from the same rules.
    fn lalrpop(out: &Path) {
        for name in ["json", "expr", "stmts"] {
            let text = fs::read_to_string(format!("grammars/{name}.lalrpop")).unwrap();
            let sections: Vec<_> = text.split("//--").collect();
            let [builtin, logos, rules] = sections[..] else { panic!("{name} needs three sections") };
            let ascent = logos.replace("grammar<", "#[recursive_ascent] grammar<");
            for (kind, head) in [("builtin", builtin), ("logos", logos), ("ascent", &ascent)] {
                let grammar = format!("use crate::model::*;\n{head}{rules}");
                fs::write(out.join(format!("{name}_{kind}.lalrpop")), grammar).unwrap();
            }
        }
        lalrpop::Configuration::new().set_in_dir(out).set_out_dir(out).process().unwrap();
    }

    /// lelwel writes skeleton files beside the grammar, so it is given a copy.
    fn lelwel(out: &Path) {
        for name in ["json", "stmts"] {
            let folder = out.join(name).display().to_string();
            let grammar = format!("{folder}/{name}.llw");
            fs::create_dir_all(&folder).unwrap();
            fs::copy(format!("grammars/{name}.llw"), &grammar).unwrap();
            assert!(lelwel::compile(&grammar, &folder, false, false, 0, false, false).unwrap());
        }
    }
}
