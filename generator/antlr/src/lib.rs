//! Reads an ANTLR 4 grammar, so that the parser gives the trees that ANTLR's would.
//!
//! `load` gathers the files, and `parse` gives the `syntax` of each. From those, `modes` builds the lexer
//! and `rules` the parser, and the two agree on tokens through the `vocabulary`. Code becomes `hooks`.

mod calls;
mod characters;
mod cursor;
mod hooks;
mod load;
mod modes;
mod parse;
mod patterns;
mod precedence;
mod properties;
mod rules;
mod syntax;
#[cfg(test)]
mod tests;
mod vocabulary;
mod words;

use model::diagnostic::{Diagnostic, words::duplicate, words::too_large};
use model::dialect::Context;
use model::grammar::{Ambiguity, Grammar, Hooks, Options, Policies, TokenId};
use model::hashed::HashMap;
use model::lists::CollectVec;
use model::ordered::Sort;
use model::source::SourceId;

use self::load::Halves;
use self::patterns::Patterns;
use self::syntax::Role;
use self::vocabulary::Vocabulary;

/// The default of `max_depth`. ANTLR's grammars often write a list as a rule that nests.
const MAX_DEPTH: u32 = 10_000;

/// Reads the file `main` and those it leads to. No rule of the result is public yet.
///
/// `None` comes after an error that leaves the rules unknown. A lexer with no parser is an error too, but is read.
pub fn read(main: SourceId, mut context: Context) -> Option<Grammar> {
    context.require_own_lexer("an ANTLR grammar");
    context.options.max_depth.get_or_insert(MAX_DEPTH);
    let halves = load::load(main, &mut context).map_err(|error| context.diagnostics.push(*error)).ok()?;
    let mut found = Vec::new();
    if halves.parser_rules().next().is_none() {
        found.push(words::no_parser_rules(&halves.parser.name));
    }
    report_duplicates(&halves, &mut found);
    let has_hooks = context.options.hooks.is_some();
    let grammar = build(&halves, context.nocase, has_hooks, &mut found);
    report_code(&halves, &grammar.hooks, has_hooks, &mut found);
    if grammar.tokens.len() > TokenId::LIMIT {
        found.push(too_large(halves.parser.name.location, "tokens", TokenId::LIMIT));
    }
    // A token that is also a fragment is built twice, and so are its errors.
    found.order_by(|diagnostic| diagnostic.location);
    found.dedup();
    context.diagnostics.append(&mut found);
    Some(grammar)
}

fn build(halves: &Halves, nocase: bool, has_hooks: bool, diagnostics: &mut Vec<Diagnostic>) -> Grammar {
    let mut vocabulary = Vocabulary::new(halves);
    let ignores_case = halves.lexer_file().options.flag("caseInsensitive").unwrap_or(nocase);
    let mut patterns = Patterns::new(halves, ignores_case);
    let modes = modes::build(&mut vocabulary, &mut patterns);
    diagnostics.append(&mut patterns.diagnostics);
    if has_hooks {
        vocabulary.open_to_hooks();
    }
    let mut grammar = Grammar {
        options: Options { ambiguity: Ambiguity::First, ..Options::default() },
        policies: Policies {
            tolerates_mistakes: true,
            has_no_marks: true,
            backtracks_from_nesting: true,
            searches_large_lexers: true,
            reads_byte_order_mark: true,
            has_token_wildcards: true,
            ..Policies::default()
        },
        fragments: patterns.fragments,
        modes,
        ..Grammar::default()
    };
    rules::add(&mut vocabulary, &mut grammar, &mut patterns.hooks, diagnostics);
    let hooks = Hooks { twins: vocabulary.twins(), ..patterns.hooks.hooks };
    Grammar { tokens: vocabulary.finish(), hooks, ..grammar }
}

/// Reports what ANTLR would hand to the compiler of its target language, and no hook stands in for.
fn report_code(halves: &Halves, hooks: &Hooks, has_hooks: bool, diagnostics: &mut Vec<Diagnostic>) {
    let of_parser = halves.parser_rules().flat_map(|rule| &rule.code).filter(|code| code.role == Role::Other);
    let of_lexer = halves.lexer_rules().flat_map(|rule| &rule.code);
    let others = halves.files().flat_map(|file| &file.code).chain(of_lexer).chain(of_parser).collect_vec();
    if has_hooks {
        return diagnostics.extend(others.into_iter().map(words::code_without_hook));
    }
    let pieces = hooks
        .all
        .values()
        .filter(|hook| !hook.is_empty())
        .map(|hook| (hook.location, hook.role.noun(), &*hook.text));
    let first = pieces.chain(others.iter().map(|code| (code.location, "action", &*code.text))).min();
    diagnostics.extend(first.map(|first| words::foreign_code(first, hooks)));
    diagnostics
        .extend(halves.files().filter_map(|file| file.options.get("superClass")).map(words::super_class));
}

fn report_duplicates(halves: &Halves, diagnostics: &mut Vec<Diagnostic>) {
    let mut defined = HashMap::new();
    for name in halves.lexer_rules().chain(halves.parser_rules()).map(|rule| &rule.name) {
        if name.text == "EOF" {
            diagnostics.push(words::reserved(name));
        } else if let Some(earlier) = defined.insert(&name.text, name.location) {
            diagnostics.push(duplicate(
                name.location,
                &name.text,
                earlier,
                "join the two with `|`, or rename one",
            ));
        }
    }
}
