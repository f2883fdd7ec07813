//! The option `bytes`.
#![deny(warnings)]

use std::borrow::Cow;
use std::rc::Rc;

use parsegen::{Error, ErrorKind, Event, Finish, Node, Tree, View, Visit};

#[parsegen::grammar(bytes, tree)]
mod records {
    use super::Finish;

    fn payload(matched: &[u8], _: &[u8]) -> Finish {
        if matched[1] == 0xff { Finish::Invalid } else { Finish::Take(matched[1].into()) }
    }

    bnf! {
        skip b'\xfe';
        token WORD: u16 ::= b"\x01" r"(?s).."  => { u16::from_be_bytes([text[1], text[2]]) };
        #[finish(payload)]
        token BLOB: &'input [u8] ::= b"\x02" b'\0'...b'\xff' => { &text[2..] };
        token NAME ::= r"(?u)\p{Greek}+";

        pub record: Vec<String> ::= b"\xff\x00" field* "é";
        field: String ::= word=WORD                   => { word.to_string() }              # Word
                        | blob=BLOB                   => { format!("{blob:?}") }           # Blob
                        | if { next != b"\x8f" } small=b'\x80'...b'\x8f' => { (small[0] - 0x80).to_string() }
                        | name=NAME                   => { String::from_utf8_lossy(name).into() }
                        | "<" pair!(b"\x90") ">"      => { text.len().to_string() };
        pair!(x): (x, x) ::= x x;
    }
}

const RECORD: &[u8] = b"\xff\0\x01\0\0\xfe\x02\x02\xff\0\x83\xce\xb1\xcf\x89<\x90\x90>\xc3\xa9";

#[test]
fn values_are_made_of_bytes() {
    assert_eq!(records::record(RECORD).unwrap(), ["0", "[255, 0]", "3", "αω", "4"]);
    assert_eq!(records::prefix::record(b"\xff\0\xc3\xa9\xa9\0"), Ok((vec![], &b"\xa9\0"[..])));
}

#[test]
fn errors_show_bytes_with_escapes() {
    let text = b"\xff\0\x01\xc3\xa9\x90\r\n";
    let error = records::record(text).unwrap_err();
    assert_eq!((error.span().range(), error.line(), error.column()), (5..6, 1, 6));
    assert_eq!(
        error.render(text).to_string(),
        r#"error: expected WORD, BLOB, NAME, "é", "<" or b"\x80"...b"\x8f", found b"\x90"
 --> 1:6
  |
1 | \xff\x00\x01\xc3\xa9\x90\r\n
  |                     ^^^^"#
    );
    let message = |text| records::record(text).unwrap_err().message().to_owned();
    assert_eq!(message(b""), r#"expected b"\xff\x00", found end of input"#);
    assert_eq!(message(b"\xef\xbb\xbf\xff\0\xc3\xa9"), r#"unrecognized text b"\xef""#);
    assert_eq!(message(b"\xff\0\x01\0"), r#"the input ends inside the token "\x01\x00""#);
    assert_eq!(message(b"\xff\0\x02\x09\""), r#"the input ends inside the token "\x02\t\"""#);
    assert_eq!(message(b"\xff\0\x02\xff"), r#"unrecognized text b"\x02\xff""#);
    assert!(message(b"\xff\0\x8f").ends_with(r#"found b"\x8f", which is not allowed here"#));

    let long = vec![0x80; 100];
    let own = Error::at(&long, 50..100, "too long");
    let (before, marked) = (r"\x80".repeat(16), r"\x80".repeat(24));
    assert_eq!(own.column(), 51);
    assert!(own.render(&long).to_string().contains(&format!("| ...{before}{marked}...\n")));
}

#[test]
fn an_error_takes_whatever_dereferences_to_its_input() {
    fn check<T: std::ops::Deref<Target = str>>(text: T) {
        assert!(Error::at(&text, 0..2, "no").render(&text).to_string().ends_with("1 | é\n  | ^"));
    }
    check("é");
    check(String::from("é"));
    check(Cow::from("é"));
    check(Rc::<str>::from("é"));
    assert_eq!(Error::at(&Rc::new(String::from("éa")), 2..3, "no").column(), 2);
}

#[test]
fn a_tree_holds_bytes() {
    use records::tree::{Field, FieldBlob, Record, TokenKind, Visitor};

    struct Blobs;
    impl<'tree> Visitor<'tree> for Blobs {
        type Value = &'tree [u8];
        fn visit_field_blob(&mut self, field: FieldBlob<'tree>) -> Visit<&'tree [u8]> {
            Visit::Value(field.blob().text())
        }
    }

    let tree: Tree<[u8]> = records::tree::record(RECORD).clone();
    assert_eq!((tree.text(), tree.errors()), (RECORD, &[][..]));
    assert_eq!(Blobs.visit(tree.root()), b"\x02\x02\xff\0");
    let Field::Word(word) = Record::cast(tree.root()).unwrap().field()[0] else { panic!() };
    let token: Node<[u8]> = word.word();
    assert_eq!((word.text(), TokenKind::of(token)), (&b"\x01\0\0"[..], Some(TokenKind::Word)));
    assert_eq!(tree.root().walk().next(), Some(Event::Enter(tree.root())));
    assert_eq!(format!("{:?}", tree.node_at(0).unwrap()), r#"b"\xff\x00" 0..2 b"\xff\x00""#);
    assert!(tree.to_sexpr().starts_with(r"(record \xff\x00 (field \x01\x00\x00) (field \x02"));
}

#[test]
fn broken_bytes_give_a_lossless_tree() {
    let random = &mut fastrand::Rng::with_seed(1);
    for _ in 0..500 {
        let mut text = RECORD.to_vec();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..text.len());
            text.splice(at..at + random.usize(..2), random.bool().then(|| random.u8(..)));
        }
        let tree = records::tree::record(&text);
        assert_eq!(Vec::from_iter(tree.tokens().map(Node::text)).concat(), text);
        assert_eq!(tree.errors().first(), records::record(&text).err().as_ref());
        tree.errors().iter().for_each(|error| assert!(error.render(&text).to_string().contains('^')));
    }
}

/// With `$extra` as a mode, the table reads the tokens instead of generated code.
macro_rules! tokens {
    ($name:ident $($extra:tt)*) => {
        #[parsegen::grammar(bytes, allow(unused_token))]
        mod $name {
            bnf! {
                skip r"[\x90-\x93 ]+" | b"\x94" r"[^\x00]*" b"\0";
                token NAME ::= r"[a-z][a-z\xfe\xff]*";
                token HIGH ::= r"[\xa0-\xaf][\xa0-\xaf\x00]*";
                token SMALL ::= r"[\x00-\x07]";
                token FIXED ::= b"\x08" r"(?s).{3}";
                token UTF8 ::= r"(?u)[é-ÿ]+";
                pub all: Vec<(u8, usize)> ::= (
                    NAME => { (0, span.end) } | HIGH => { (1, span.end) } | SMALL => { (2, span.end) }
                    | FIXED => { (3, span.end) } | UTF8 => { (4, span.end) } | "if" => { (5, span.end) }
                    | b"i\xff" => { (6, span.end) } | b"\xb0\0\0" => { (7, span.end) } | b"\xb0" => { (8, span.end) }
                    | b"\0\xff\xfe" => { (9, span.end) } | b'\xb1'...b'\xb3' => { (10, span.end) }
                )*;
                $($extra)*
            }
        }
    };
}
tokens!(scanned);
tokens!(tabled #[push(default)] token NEVER ::= "NEVER";);

#[test]
fn the_generated_scanner_agrees_with_the_table() {
    let pieces: [&[u8]; 15] = [
        b"\0",
        b"\0",
        b"\x07",
        b"\x08",
        b"if",
        b"i",
        b"i\xff",
        b"\0\xff\xfe",
        b"\x90 ",
        b"\x94",
        b"\xa0",
        b"\xb0",
        b"\xb2",
        "é".as_bytes(),
        &[0xaf; 20],
    ];
    let (random, mut accepted) = (&mut fastrand::Rng::with_seed(2), 0);
    for _ in 0..5_000 {
        let text = Vec::from_iter((0..random.usize(..8)).map(|_| random.choice(pieces).unwrap())).concat();
        let result = scanned::all(&text);
        assert_eq!(result, tabled::all(&text), "{text:x?}");
        accepted += usize::from(result.is_ok());
    }
    assert!(accepted > 2_500);
    assert_eq!(scanned::all(b"if\xff if\0"), Ok(vec![(0, 3), (5, 6), (2, 7)]));
}

#[parsegen::grammar(bytes)]
mod letters {
    bnf! {
        pub letter: u8 ::= "a"..."λ" => { 0 } | "μ" => { 1 } | "!" "β"..."ω" => { 2 } | b'\xce' "?" => { 3 };
        pub split ::= #[split] b"\xf0\xf0" | "(" b"\xf0" b"\xf0";
    }
}

#[test]
fn a_range_of_characters_means_their_utf8() {
    for (text, wanted) in [("z", 0), ("é", 0), ("β", 0), ("μ", 1), ("!β", 2), ("!μ", 2), ("!ω", 2)] {
        assert_eq!(letters::letter(text.as_bytes()), Ok(wanted), "{text}");
    }
    assert_eq!(letters::letter(b"\xce?"), Ok(3));
    assert_eq!(letters::letter("!α".as_bytes()).unwrap_err().kind(), ErrorKind::Syntax);
    assert_eq!(letters::letter(b"\xe9").unwrap_err().kind(), ErrorKind::Lexical);
}

#[test]
fn a_literal_is_split_into_bytes() {
    assert_eq!((letters::split(b"\xf0\xf0"), letters::split(b"(\xf0\xf0")), (Ok(()), Ok(())));
    assert_eq!(
        letters::split(b"").unwrap_err().message(),
        r#"expected b"\xf0\xf0" or "(", found end of input"#
    );
}

#[parsegen::grammar(bytes, tree, tokens = u8)]
mod own {
    bnf! {
        token b"\xff" ::= b'\xff';
        token LOW ::= 0..0x80;
        pub low: &'input [u8] ::= b"\xff" LOW;
    }
}

#[test]
fn your_own_tokens_may_cover_bytes() {
    let tokens =
        |text: &'static [u8]| text.iter().zip(0..).map(|(&byte, at)| (Ok::<_, &str>(byte), at..at + 1));
    assert_eq!(own::low(b"\xff\x05", tokens(b"\xff\x05")), Ok(&b"\x05"[..]));
    let tree = own::tree::low(b"\xff\xff", tokens(b"\xff\xff"));
    assert_eq!(tree.errors()[0].message(), r#"expected LOW, found b"\xff""#);
}

#[parsegen::grammar(bytes, file = "tests/antlr/Binary.g4")]
mod binary {}

#[test]
fn in_antlr_a_character_is_a_byte() {
    assert_eq!(binary::file(b"\xca\xfe\x01\xff\x01\0"), Ok(()));
    assert_eq!(binary::file("\u{ca}\u{fe}".as_bytes()).unwrap_err().span().start, 0);
}

#[parsegen::grammar(bytes, tree, contextual)]
mod tagged {
    bnf! {
        token TAG ::= b'\x80'...b'\xff';
        token BODY ::= r"(?s)..";
        pub fields: Vec<(&'input [u8], &'input [u8])> ::= (TAG BODY)*;
    }
}

#[test]
fn the_same_bytes_can_be_different_tokens() {
    assert_eq!(tagged::fields(b"\x80\x80\xff"), Ok(vec![(&b"\x80"[..], &b"\x80\xff"[..])]));
    let tree = tagged::tree::fields(b"\x80\x80\xff\x81\0");
    assert_eq!((tree.errors().len(), tree.errors()[0].is_incomplete()), (1, true));
}
