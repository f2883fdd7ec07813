//! Parses the options of `#[parsegen::grammar(...)]`.

use model::diagnostic::{Diagnostic, Parsed};
use model::grammar::{Ambiguity, Encoding, Options};
use model::source::Location;
use proc_macro2::Delimiter;

use super::notation::syntax::Name;
use super::notation::words;
use super::notation::{self, Cursor, Kind};
use super::rust::{self, Written};

/// Each option, and how it is written.
const FORMS: [(&str, &str); 19] = [
    ("tree", "`tree`"),
    ("complete", "`complete`"),
    ("file", r#"`file = "path"`"#),
    ("lib", r#"`lib = "folder"`"#),
    ("start", r#"`start = "rule"`"#),
    ("state", "`state = Type`"),
    ("tokens", "`tokens = Type`"),
    ("error", "`error = Type`"),
    ("generics", "`generics = <'a, T: Trait>`"),
    ("hooks", "`hooks = Type`"),
    ("bytes", "`bytes`"),
    ("nocase", "`nocase`"),
    ("contextual", "`contextual`"),
    ("ambiguity", r#"`ambiguity = "first"` or `ambiguity = "deny"`"#),
    ("linear", "`linear`"),
    ("max_depth", "`max_depth = 100`, with a number from 1 to 4294967295"),
    ("max_stack", "`max_stack = 65536`, with a number of bytes from 1 to 4294967295"),
    ("crate", "`crate = ::path`"),
    ("allow", "`allow(unused_rule)`"),
];

#[derive(Default)]
pub struct Settings {
    /// Of all the options.
    pub location: Location,
    pub options: Options,
    /// Its default depends on the kind of file.
    pub ambiguity: Option<Ambiguity>,
    pub files: Vec<Name>,
    /// The further folders in which the files that a grammar names are looked for.
    pub libraries: Vec<String>,
    pub starts: Vec<Name>,
    pub nocase: bool,
    pub contextual: bool,
}

impl Settings {
    /// Adds the options at `cursor`. After a mistake it goes on at the next comma.
    pub fn parse(&mut self, mut cursor: Cursor, diagnostics: &mut Vec<Diagnostic>) {
        let mut seen = Vec::new();
        while !cursor.is_at_end() {
            if let Err(mistake) = self.option(&mut cursor, &mut seen) {
                diagnostics.push(*mistake);
                skip_to_comma(&mut cursor);
            }
            cursor.eat(",");
        }
    }

    fn option(&mut self, cursor: &mut Cursor, seen: &mut Vec<&str>) -> Parsed<()> {
        let name = cursor.word().ok_or_else(|| cursor.expected("an option", "write one such as `tree`"))?;
        let Some(&(option, form)) = FORMS.iter().find(|(option, _)| *option == name.text) else {
            return Err(
                words::unknown_option(name.location, &name.text, &FORMS.map(|(option, _)| option)).into()
            );
        };
        if seen.contains(&option) {
            return Err(words::repeated_option(name.location, option).into());
        }
        seen.extend(Some(option).filter(|option| !["file", "start", "lib", "allow"].contains(option)));
        let is_valid = if option == "allow"
            && let Some(arguments) = cursor.group(Delimiter::Parenthesis)
        {
            self.options.allowances.extend(notation::allowances(arguments, None)?);
            true
        } else {
            self.value(option, cursor).is_some()
        };
        if is_valid && (cursor.is_at_end() || cursor.is_at(",")) {
            return Ok(());
        }
        skip_to_comma(cursor);
        Err(words::option_form(name.location.to(cursor.previous), option, form).into())
    }

    fn value(&mut self, option: &str, cursor: &mut Cursor) -> Option<()> {
        match (option, cursor.eat("=")) {
            ("tree", false) => self.options.tree = true,
            ("complete", false) => self.options.complete = true,
            ("linear", false) => self.options.linear = true,
            ("bytes", false) => self.options.encoding = Encoding::Bytes,
            ("nocase", false) => self.nocase = true,
            ("contextual", false) => self.contextual = true,
            ("file", true) => self.files.push(cursor.text()?),
            ("lib", true) => self.libraries.push(cursor.text()?.text),
            ("start", true) => self.starts.push(cursor.text()?),
            ("state", true) => self.options.state = Some(code(cursor, rust::value_type)?),
            ("tokens", true) => self.options.tokens = Some(code(cursor, rust::value_type)?),
            ("error", true) => self.options.error = Some(code(cursor, rust::value_type)?),
            ("generics", true) => self.options.generics = code(cursor, rust::generics)?,
            ("hooks", true) => self.options.hooks = Some(code(cursor, rust::value_type)?),
            ("crate", true) => self.options.library = Some(code(cursor, rust::path)?),
            ("max_depth", true) => self.options.max_depth = Some(positive_number(cursor)?),
            ("max_stack", true) => self.options.max_stack = Some(positive_number(cursor)?),
            ("ambiguity", true) => {
                self.ambiguity = Some(match &*cursor.text()?.text {
                    "first" => Ambiguity::First,
                    "deny" => Ambiguity::Deny,
                    _ => return None,
                });
            }
            _ => return None,
        }
        Some(())
    }
}

fn positive_number(cursor: &mut Cursor) -> Option<u32> {
    let Kind::Number(digits) = cursor.kind()? else { return None };
    let number =
        syn::parse_str::<syn::LitInt>(digits).ok()?.base10_parse().ok().filter(|&number| number > 0)?;
    cursor.advance();
    Some(number)
}

fn code<T>(cursor: &mut Cursor, parse: fn(Written) -> Parsed<T>) -> Option<T> {
    let start = *cursor;
    skip_to_comma(cursor);
    cursor.code_since(start, "Rust").and_then(parse).ok()
}

/// Passes the commas of `HashMap<A, B>`.
fn skip_to_comma(cursor: &mut Cursor) {
    let mut open_angles = 0usize;
    while !cursor.is_at_end() && (open_angles > 0 || !cursor.is_at(",")) {
        if !cursor.eat("->") {
            open_angles += usize::from(cursor.is_at("<"));
            open_angles = open_angles.saturating_sub(usize::from(cursor.is_at(">")));
            cursor.advance();
        }
    }
}
