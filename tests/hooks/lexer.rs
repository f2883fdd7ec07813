//! Predicates, actions and the filter in a lexer.

use parsegen::NodeKind;
use words::hook::{Kind, Lexer, Mode, Token, channel};

#[parsegen::grammar(file = "tests/hooks/WordsParser.g4", tree, hooks = super::Words, allow(empty_token))]
mod words {}

#[derive(Default)]
struct Words {
    is_on: bool,
    log: Vec<String>,
}

impl words::Hooks for Words {
    fn in_column(&self, lexer: &Lexer<'_>, number: i64) -> bool {
        lexer.column() as i64 == number
    }

    fn toggle(&mut self, _: &mut Lexer<'_>) {
        self.is_on = !self.is_on;
    }

    fn is_on(&self, _: &Lexer<'_>) -> bool {
        self.is_on
    }

    fn before(&self, lexer: &Lexer<'_>, character: char) -> bool {
        lexer.peek(1) == Some(character)
    }

    fn follows(&self, lexer: &Lexer<'_>, text: &str) -> bool {
        lexer.previous().is_some_and(|previous| lexer.text_of(previous) == text)
    }

    fn digit_predicate(&self, lexer: &Lexer<'_>) -> bool {
        lexer.text().len() < 4
    }

    fn shout(&mut self, lexer: &mut Lexer<'_>) {
        if self.is_on {
            lexer.set_kind(Kind::Loud);
        }
    }

    fn log(&mut self, lexer: &mut Lexer<'_>, text: &str) {
        self.log.push(format!("{text}={}", lexer.text()));
    }

    fn give_back(&mut self, lexer: &mut Lexer<'_>, number: i64) {
        lexer.set_end(lexer.span().end - number as usize);
        lexer.set_kind(Kind::Number);
    }

    fn take_counted(&mut self, lexer: &mut Lexer<'_>) {
        for _ in 0..lexer.peek(-1).and_then(|digit| digit.to_digit(10)).unwrap() {
            lexer.consume();
        }
    }

    fn emit_extra(&mut self, lexer: &mut Lexer<'_>) {
        let start = lexer.span().start;
        lexer.emit_as(Token::new(Kind::Extra, start..start), "and");
    }

    fn set_text(&mut self, lexer: &mut Lexer<'_>, text: &str) {
        lexer.set_text(text);
    }

    fn skip(&mut self, lexer: &mut Lexer<'_>) {
        lexer.skip();
    }

    fn hide(&mut self, lexer: &mut Lexer<'_>) {
        lexer.set_channel(channel::HIDDEN);
    }

    fn more(&mut self, lexer: &mut Lexer<'_>) {
        lexer.more();
    }

    fn enter(&mut self, lexer: &mut Lexer<'_>) {
        lexer.push_mode(Mode::Raw);
    }

    fn pop_mode(&mut self, lexer: &mut Lexer<'_>) {
        assert_eq!((lexer.mode(), Vec::from_iter(lexer.outer_modes())), (Mode::Raw, vec![Mode::DefaultMode]));
        assert!(lexer.pop_mode());
    }

    fn filter(&mut self, lexer: &mut Lexer<'_>, mut token: Token) {
        if token.is_hidden() {
            self.log.push(format!("hidden{}={}", token.channel, lexer.text_of(token)));
        }
        match lexer.text_of(token) {
            "drop" => return,
            "quiet" => token.kind = Kind::Word,
            _ if token.kind == Kind::Eof && self.is_on => {
                lexer.emit_as(Token::new(Kind::End, token.span), "!")
            }
            _ => {}
        }
        lexer.emit(token);
    }
}

#[test]
fn hooks_run_as_in_antlr() {
    super::check_table(include_str!("words.tsv"), |text| {
        let mut hooks = Words::default();
        (words::tree::words(text, &mut hooks), hooks.log)
    });
}

#[test]
fn the_tree_keeps_what_hooks_drop_or_respell() {
    let tree = words::tree::words("\u{feff}drop @~$a", &mut Words::default());
    let tokens = Vec::from_iter(tree.tokens().map(|token| (token.kind(), token.text(), token.spelling())));
    let expected = [
        (NodeKind::Skipped(""), "\u{feff}", None),
        (NodeKind::Skipped("WORD"), "drop", None),
        (NodeKind::Skipped("SPACE"), " ", None),
        (NodeKind::Token("NAMED"), "@", Some("at sign")),
        (NodeKind::Token("EOF"), "", None),
        (NodeKind::Skipped("GONE"), "~", None),
        (NodeKind::Skipped("QUIET"), "$a", None),
    ];
    assert_eq!(tokens, expected);
}

#[test]
fn a_broken_input_is_lexed_once() {
    let mut hooks = Words::default();
    let tree = words::tree::words("1 é @ 2 é", &mut hooks);
    assert_eq!((tree.errors().len(), hooks.log), (2, vec!["number=1".to_owned(), "number=2".to_owned()]));
    assert!(tree.to_sexpr().contains("(other at sign)"));
}

#[test]
fn a_long_line_takes_linear_time() {
    let text = "#a".repeat(30_000);
    assert_eq!(words::tree::words(&text, &mut Words::default()).root().children().count(), 60_000);
}

#[test]
fn random_texts_give_lossless_trees() {
    let pieces = Vec::from_iter("#!bo n-->/1.[]<>(x)\"%&@~^$;_+{}\né\r".chars());
    let mut random = fastrand::Rng::with_seed(15);
    for _ in 0..2000 {
        let text = String::from_iter((0..random.usize(..12)).map(|_| pieces[random.usize(..pieces.len())]));
        let tree = words::tree::words(&text, &mut Words::default());
        assert_eq!(String::from_iter(tree.tokens().map(|token| token.text())), text);
        assert_eq!(words::words(&text, &mut Words::default()).err().as_ref(), tree.errors().first());
    }
}
