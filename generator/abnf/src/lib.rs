//! Reads the ABNF of RFC 5234 and RFC 7405, into a grammar whose tokens are classes of characters.
//!
//! `scan` and `parse` give the `syntax` of a file, and `definitions` looks up its names and picks the rules that are
//! needed. `characters` finds those that match one character, `classes` the tokens, and `lower` builds the grammar.

mod characters;
mod classes;
mod definitions;
mod lower;
mod parse;
mod scan;
mod syntax;
#[cfg(test)]
mod tests;
mod words;

use model::dialect::Context;
use model::grammar::{Allowance, Grammar};
use model::lists::CollectVec;
use model::source::{Location, SourceId};

use self::definitions::Definitions;

/// Reads the file `source` and its companions. No rule of the result is public yet, and an error gives `None`.
pub fn read(source: SourceId, mut context: Context) -> Option<Grammar> {
    context.require_own_lexer("ABNF");
    let Context { options, nocase, starts, companions, sources, diagnostics, .. } = context;
    let (dialect, mut files) = (parse::Settings { encoding: options.encoding, nocase }, Vec::new());
    for &source in [source].iter().chain(companions) {
        let text = sources.text(source)?;
        files.push(parse::rules(text, source, dialect, diagnostics));
        // A specification has rules for others to borrow, and alternatives that are there only to be read.
        let scope = Some(Location { source, start: 0, end: text.len() as u32 + 1 });
        options
            .allowances
            .extend(["unused-rule", "unused-token", "never-taken"].map(|code| Allowance { code, scope }));
    }
    let rules = files.into_iter().collect::<Option<Vec<_>>>()?.into_iter().flatten().collect_vec();
    let definitions =
        Definitions::new(rules, starts, dialect, diagnostics)?.needed_by(starts, diagnostics)?;
    lower::lower(&definitions, options.encoding, source).map_err(|mistake| diagnostics.push(*mistake)).ok()
}
