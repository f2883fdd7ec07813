//! Parses by the LR table of a `.y` file, which is what such a file means.

use parsegen_core::grammar::TokenId;
use parsegen_runtime::{NodeKind, Span};

use crate::failure::Outcome;
use crate::input::{Input, Token, Tokenizer};
use crate::report;
use crate::subject::Subject;
use crate::textbook::shift_reduce::{ShiftReduce, Step};
use crate::textbook::{Lists, Plain, default_method, loops};
use crate::tree::{Node, Tree};

/// There is no recovery: after a mistake, the root is an error node of all the tokens.
pub fn tree<'a>(subject: &'a Subject, tokenizer: &Tokenizer, input: &'a Input) -> Outcome<Tree<'a>> {
    let grammar = &subject.grammar;
    let plain = Plain::new(subject, &subject.starts[..1], Lists::LeftRecursive);
    let automaton = plain.automaton(default_method(subject))?;
    let table = plain.table(&automaton);
    let are_expected = subject.yacc.as_ref().is_some_and(|yacc| yacc.expected[0].is_some());
    if !are_expected && table.conflicts().next().is_some() {
        report::note("the LR table has conflicts: as in yacc, a shift wins, or else the earlier rule");
    }

    let tokens = input.significant_tokens(grammar, tokenizer);
    let leaf = |token: &Token| Node {
        kind: NodeKind::Token(&grammar.tokens[token.id].name),
        span: token.span,
        size: 1,
    };
    let mut parser = ShiftReduce::new(&plain, &table, &tokens);
    // For each symbol on the stack, the indices of its first node and of its first token.
    let (mut nodes, mut starts) = (Vec::new(), Vec::new());
    loop {
        let position = parser.position();
        match parser.step() {
            Step::Shift(_) => {
                starts.push((nodes.len(), position));
                nodes.push(leaf(&tokens[position]));
            }
            Step::Reduce(production) => {
                let parts = starts.drain(starts.len() - plain.bnf.production(production).right.len()..);
                let (first_node, first_token) = { parts }.next().unwrap_or((nodes.len(), position));
                starts.push((first_node, first_token));
                let kind =
                    NodeKind::Rule(plain.rule_of(production).map_or("", |rule| &grammar.rules[rule].name));
                nodes.push(Node {
                    kind,
                    span: span(&tokens, first_token, position),
                    size: nodes.len() - first_node + 1,
                });
            }
            Step::Accept => {
                return Ok(Tree::from_post_order(input.text(), &nodes[..nodes.len() - 1], Vec::new()));
            }
            Step::Loop => return Err(loops::endless(input, tokens[position])),
            Step::Error => break,
        }
    }
    let mut nodes = Vec::from_iter(tokens.iter().filter(|token| token.id != TokenId::END).map(leaf));
    nodes.push(Node { kind: NodeKind::Error, span: span(&tokens, 0, nodes.len()), size: tokens.len() });
    Ok(Tree::from_post_order(input.text(), &nodes, vec![parser.error(input)]))
}

/// Of the tokens from `first` to before `next`. If there is none, it is empty at the end of the one before.
fn span(tokens: &[Token], first: usize, next: usize) -> Span {
    let end = next.checked_sub(1).map_or(tokens[0].span.start, |last| tokens[last].span.end);
    Span { start: tokens[first].span.start.min(end), end }
}
