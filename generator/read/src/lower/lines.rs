//! Completes the tokens that `#[newline]`, `#[indent]`, `#[dedent]`, `#[open]` and `#[close]` mark.

use model::grammar::{LexerRule, LineRole, Pattern, Token, TokenId};
use model::id::IdVec;

use super::{Lowering, words};
use crate::notation::syntax::Name;

/// What a `#[newline]` token matches.
pub fn line_break() -> Pattern {
    let spellings = ["\n", "\r\n", "\r"].map(|text| Pattern::Literal { text: text.into(), nocase: false });
    Pattern::Choice(spellings.into())
}

/// Lets a `skip` with a condition, such as `NEWLINE &"|"`, win its tie with the `#[newline]` token.
pub fn let_conditions_join_lines(rules: &mut [LexerRule], tokens: &IdVec<TokenId, Token>) {
    let Some(newline) = rules.iter().position(|rule| tokens[rule.token].is_made_by_lexer()) else { return };
    let may_join = |rule: &LexerRule| {
        let is_condition = |part| matches!(part, &Pattern::Condition { .. });
        tokens[rule.token].is_skipped && rule.pattern.parts().into_iter().any(is_condition)
    };
    if let Some(last) = rules[newline..].iter().rposition(may_join) {
        rules[newline..=newline + last].rotate_left(1);
    }
}

impl Lowering<'_> {
    /// Several modes may declare one literal, and a mark in any of them counts for all.
    pub(super) fn give_line_role(&mut self, id: TokenId, role: LineRole, mark: &Name) {
        let token = &mut self.grammar.tokens[id];
        if token.line_role.replace(role).is_some_and(|earlier| earlier != role) {
            self.diagnostics.push(words::opens_and_closes(mark.location, &token.name));
        }
        token.description = token.description.take().or(role.description().map(String::from));
    }

    /// Checks that the marks belong together, and adds the token for what the lexer skips by itself.
    pub(super) fn settle_lines(&mut self) {
        let marks = || self.declarations.tokens.iter().filter_map(|token| token.marks.line_role.as_ref());
        let first = |wanted| marks().find(|(role, _)| *role == wanted).map(|(_, mark)| mark.location);
        let mut lacked = Vec::new();
        for (role, mark) in marks() {
            if let Some(earlier) = first(*role).filter(|&at| role.is_made_by_lexer() && at != mark.location) {
                self.diagnostics.push(words::second_line_token(mark, earlier));
            }
            let partner = match role {
                LineRole::Indent => LineRole::Dedent,
                LineRole::Dedent => LineRole::Indent,
                LineRole::Open => LineRole::Close,
                LineRole::Close => LineRole::Open,
                LineRole::Newline | LineRole::Margin => continue,
            };
            for needed in [LineRole::Newline, partner] {
                if !lacked.contains(&needed) && first(needed).is_none() {
                    lacked.push(needed);
                    self.diagnostics.push(words::lone_line_mark(mark, needed));
                }
            }
        }
        if let Some(at) = first(LineRole::Newline) {
            self.add_token(Token {
                is_skipped: true,
                line_role: Some(LineRole::Margin),
                ..Token::new("skip", at)
            });
        }
    }
}
