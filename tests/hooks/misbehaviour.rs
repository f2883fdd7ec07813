//! Hooks that go wrong get an error. The parser here is derived, has no `tree`, and has hooks with a lifetime.

use parsegen::ErrorKind;
use wild_hook::{Hooks, Kind, Lexer, Mode, Token};

#[derive(parsegen::Parser)]
#[grammar(file = "tests/hooks/Wild.g4", complete, hooks = Acts<'_>)]
struct Wild;

/// Acts on every word but the first.
struct Acts<'a>(&'a dyn Fn(&mut Lexer<'_>));

impl Hooks for Acts<'_> {
    fn act(&mut self, lexer: &mut Lexer<'_>) {
        if lexer.previous().is_some() {
            self.0(lexer);
        }
    }
}

fn error(act: impl Fn(&mut Lexer<'_>)) -> (ErrorKind, usize) {
    let error = Wild::all("a éb c", &mut Acts(&act)).unwrap_err();
    assert_eq!(Wild::all_prefix("a éb c", &mut Acts(&act)).unwrap_err().kind(), error.kind());
    (error.kind(), error.column())
}

#[test]
fn a_bad_place_is_an_error() {
    for end in [0, 3, 8, usize::MAX] {
        assert_eq!(error(|lexer| lexer.set_end(end)), (ErrorKind::Action, 3));
    }
    for (start, end) in [(0, 1), (2, 3), (5, 4), (2, 8), (8, 8), (usize::MAX, usize::MAX)] {
        let span = parsegen::Span { start, end };
        assert_eq!(error(|lexer| lexer.emit(Token::new(Kind::Word, span))), (ErrorKind::Action, 3));
    }
}

#[test]
fn getting_nowhere_is_an_error() {
    let go_back = |lexer: &mut Lexer<'_>| lexer.set_end(lexer.span().start);
    assert_eq!(error(go_back), (ErrorKind::Limit, 3));
    assert_eq!(error(|lexer| (go_back(lexer), lexer.skip()).1), (ErrorKind::Limit, 3));
    assert_eq!(error(|lexer| (go_back(lexer), lexer.more()).1), (ErrorKind::Limit, 3));
    assert_eq!(
        error(|lexer| (0..100_000).for_each(|_| lexer.emit(Token::new(Kind::Word, 2..2)))).0,
        ErrorKind::Limit
    );
    assert_eq!(
        error(|lexer| (0..100_000).for_each(|_| lexer.push_mode(Mode::DefaultMode))).0,
        ErrorKind::Limit
    );
}

#[test]
#[should_panic = "endless loop"]
fn a_hook_that_never_returns_does_not_hang() {
    error(|lexer| while lexer.consume() != Some('!') {});
}

#[test]
fn a_hook_can_reject_a_token_or_end_the_input() {
    let reject = |lexer: &mut Lexer<'_>| lexer.reject(lexer.span(), "no more words");
    assert_eq!(
        Wild::all("a b", &mut Acts(&reject)).unwrap_err().to_string(),
        "no more words at line 1, column 3"
    );
    assert_eq!(Wild::all("a b ?", &mut Acts(&|lexer| lexer.set_kind(Kind::Eof))), Ok(()));
}

#[test]
fn completion_reads_the_tokens_that_hooks_leave() {
    let offers_word = |act: &dyn Fn(&mut Lexer<'_>)| {
        Wild::all_complete("a b c", 5, &mut Acts(act)).tokens().any(|it| it == "WORD")
    };
    assert_eq!((offers_word(&|_| {}), offers_word(&|lexer| lexer.skip())), (true, false));
}
